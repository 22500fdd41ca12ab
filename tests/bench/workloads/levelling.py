"""Repair of a 100 x 100 grid of heights with noisy differences on its edges, in three norms."""

import json
import random
from fractions import Fraction
from pathlib import Path

import measure

SIDE = 100
SOLVERS = {"squares": "conjugate gradients", "max": "CLP", "sum": "CLP"}


def generate(folder: Path) -> None:
    chance = random.Random(1)
    count = SIDE * SIDE
    heights = [0.0] + [chance.uniform(-50, 50) for _ in range(count - 1)]
    legs = [(i, i + step, round(heights[i + step] - heights[i] + chance.gauss(0, 0.005), 4))
            for i in range(count) for step in (1, SIDE)
            if i + step < count and (step == SIDE or (i + 1) % SIDE)]
    rows = {"datum": {"0": 1}, **{f"{a}-{b}": {str(a): -1, str(b): 1} for a, b, _ in legs}}
    (folder / "problem.json").write_text(json.dumps({
        "sheafcheck": 2, "kind": "site", "opens": ["heights", *rows], "dims": {"heights": count},
        "restrictions": [{"from": "heights", "to": name, "map": {"matrix": [row]}}
                         for name, row in rows.items()],
        "sections": {"datum": 0, **{f"{a}-{b}": value for a, b, value in legs}}}))
    lines = [f"{count} {len(legs)}", *(f"{a} {b} {value}" for a, b, value in legs)]
    (folder / "legs.txt").write_text("\n".join(lines))


def run() -> None:
    folder = measure.dataset("levelling", generate)
    build = Path(measure.PROGRAM).parent
    for norm, solver in SOLVERS.items():
        command: measure.Command = [measure.PROGRAM, "repair", "problem.json", "--norm", norm,
                                    "--fix", "datum"]
        report = measure.run_once([*command, "--format", "json"], folder, False).output
        answer = json.loads(report)["repair"]
        gap = Fraction(answer["cost"]) / Fraction(answer["lower_bound"]) - 1
        measure.expect_found("sheafcheck's gap", gap <= (1e-12 if norm == "squares" else 0), True)
        alone: measure.Command = ["env", f"SHEAFCHECK_MODULES={build}/readers",
                                  build / "tests/bench/levelling_solver", norm, "legs.txt"]
        whole, floating = measure.time_in_turns((command, folder), (alone, folder), runs=3)
        measure.show(f"{norm}: sheafcheck", whole)
        measure.show(f"{norm}: {solver} alone", floating)
        measure.show_ratio(f"{norm}: time against the solver alone",
                           whole.seconds / floating.seconds, "3 or less")
