"""The proved checker on a million claims of each kind (goal: 10 s). Needs `make theory`."""

import json
import random
from pathlib import Path
from typing import Any, Callable

import numpy

from measure import BUILD, PLANTED, PROGRAM, dataset, expect_found, run_once, show, time_process

CHECKER = BUILD / "sheafcheck-verify"
CLAIMS = 1_000_000
RUNS = 3


def save(folder: Path, kind: str, **fields: Any) -> None:
    (folder / "problem.json").write_text(json.dumps({"sheafcheck": 1, "kind": kind, **fields}))


def tables(folder: Path) -> None:
    """Two shuffled exports with four compared columns."""
    rows = CLAIMS // 8
    for name in "ab":
        lines = [f"{i},user{i}@example.org,2024-03-{i % 28 + 1:02},{i % 97},"
                 f"{i % 9973 + (name == 'b' and i < PLANTED)}.{i % 100:02}\n" for i in range(rows)]
        random.Random(name).shuffle(lines)
        (folder / f"{name}.csv").write_text("id,email,day,count,amount\n" + "".join(lines))
    save(folder, "tables", key=["id"], views=[{"file": "a.csv"}, {"file": "b.csv"}])


def arrays(folder: Path) -> None:
    """Two float32 replicas."""
    weights = numpy.random.default_rng(1).random((500, CLAIMS // 1000), dtype=numpy.float32)
    numpy.save(folder / "a.npy", weights)
    weights[:PLANTED, 7] += 1
    numpy.save(folder / "b.npy", weights)
    save(folder, "arrays", views=[{"file": "a.npy"}, {"file": "b.npy"}])


def documents(folder: Path) -> None:
    """Two documents of 500 objects."""
    for name in "ab":
        tree = {f"service{i}": {f"limit{j}": i * j + (name == "b" and j == 0 and i < PLANTED)
                                for j in range(CLAIMS // 1000)} for i in range(500)}
        (folder / f"{name}.json").write_text(json.dumps(tree))
    save(folder, "documents", views=[{"file": "a.json"}, {"file": "b.json"}])


def site(folder: Path) -> None:
    """A ring with a section on every cell: a vertex makes three claims and an edge one."""
    count = CLAIMS // 4
    sections = {**{f"v{i}": 1 for i in range(count)},
                **{f"e{i}": 1 + (i < PLANTED) for i in range(count)}}
    restrictions = [{"from": f"v{(i + step) % count}", "to": f"e{i}"}
                    for i in range(count) for step in (0, 1)]
    save(folder, "site", opens=list(sections), restrictions=restrictions, sections=sections)


def measure(generate: Callable[[Path], None]) -> None:
    folder = dataset(f"verify-{generate.__name__}", generate)
    run_once([PROGRAM, "check", "problem.json", "--report", "report.json"], folder, False)
    report = json.loads((folder / "report.json").read_text())
    expect_found("sheafcheck", report["counts"]["by_kind"], {"mismatch": PLANTED})
    expect_found("coverage", sum(view["claims"] for view in report["coverage"]), CLAIMS)
    figure = time_process([CHECKER, "problem.json", "report.json"], folder, RUNS)
    expect_found("sheafcheck-verify", figure.output, "verified\n")
    show(f"sheafcheck-verify, {generate.__name__}", figure)


def run() -> None:
    if not CHECKER.exists():
        print("  skipped: run make theory first")
        return
    for generate in (tables, arrays, documents, site):
        measure(generate)
