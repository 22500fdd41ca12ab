"""Cohomology of random 2-complexes of 10,000 triangles, over Z and Q against Z/3."""

import json
import random
from functools import partial
from pathlib import Path

import measure

TRIANGLES = 10_000
# The work is greatest near 149, where the triangles are about as many as the edges that they hold.
VERTICES = (130, 140, 149)
RINGS = ("Z/3", "Q", "Z")


def generate(vertices: int, folder: Path) -> None:
    chance = random.Random(1)
    triangles: set[tuple[int, ...]] = set()
    while len(triangles) < TRIANGLES:
        triangles.add(tuple(sorted(chance.sample(range(vertices), 3))))
    question = {"sheafcheck": 2, "kind": "site", "complex": sorted(triangles)}
    (folder / "problem.json").write_text(json.dumps(question))


def run() -> None:
    for vertices in VERTICES:
        folder = measure.dataset(f"triangles-{vertices}", partial(generate, vertices))
        commands: list[measure.Command] = [
            [measure.PROGRAM, "cohomology", "problem.json", "--ring", ring] for ring in RINGS]
        groups = [json.loads(measure.run_once([*command, "--format", "json"], folder, False)
                             .output)["cohomology"] for command in commands]
        modular, *exact = measure.time_in_turns(*((command, folder) for command in commands))
        measure.show(f"{vertices} vertices: over Z/3", modular)
        for ring, found, figure in zip(RINGS[1:], groups[1:], exact):
            # None of these complexes has torsion.
            measure.expect_found(f"sheafcheck over {ring}", found, groups[0])
            measure.show(f"{vertices} vertices: over {ring}", figure)
            measure.show_ratio(f"time over {ring} against Z/3", figure.seconds / modular.seconds,
                               "10 or less")
