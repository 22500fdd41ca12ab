"""Cohomology of a triangulated torus of 10^6 cells, and of the 6 x 6 chessboard complex."""

import importlib
import itertools
import json
import random
from pathlib import Path

import measure

SIDE = 408  # 6 * 408^2 = 998,784 cells
BOARD = 6
PRIME = 3
TORUS_RANKS = [1, 2, 1]
CHESSBOARD_RANKS = [1, 0, 0, 35, 220, 0]


def write_complex(folder: Path, simplices: list[list[int]]) -> None:
    question = {"sheafcheck": 1, "kind": "site", "complex": simplices}
    (folder / "problem.json").write_text(json.dumps(question))


def generate_torus(folder: Path) -> None:
    names = list(range(SIDE * SIDE))
    random.Random(1).shuffle(names)

    def vertex(row: int, column: int) -> int:
        return names[row % SIDE * SIDE + column % SIDE]

    write_complex(folder, [
        [vertex(row, column), vertex(row + down, column + 1 - down), vertex(row + 1, column + 1)]
        for row in range(SIDE) for column in range(SIDE) for down in (0, 1)])


def generate_chessboard(folder: Path) -> None:
    """Each simplex places a rook in every row and column."""
    write_complex(folder, [[row * BOARD + column for row, column in enumerate(columns)]
                           for columns in itertools.permutations(range(BOARD))])


def gudhi_ranks() -> list[int]:
    numpy = importlib.import_module("numpy")
    simplices = numpy.array(json.loads(Path("problem.json").read_text())["complex"])
    tree = importlib.import_module("gudhi").SimplexTree()
    tree.insert_batch(simplices.T, numpy.zeros(len(simplices)))
    tree.compute_persistence(homology_coeff_field=PRIME, persistence_dim_max=True)
    return list(tree.betti_numbers())


def time_cohomology(folder: Path, ring: str, ranks: list[int]) -> measure.Figure:
    arguments = ["cohomology", "problem.json", "--ring", ring]
    answer = measure.run_once([measure.PROGRAM, *arguments, "--format", "json"], folder, False)
    groups = json.loads(answer.output)["cohomology"]
    measure.expect_found("sheafcheck", [group["rank"] for group in groups], ranks)
    return measure.time_sheafcheck(arguments, folder, mismatches=None)


def run() -> None:
    folder = measure.dataset("torus", generate_torus)
    modular = time_cohomology(folder, f"Z/{PRIME}", TORUS_RANKS)
    integral = time_cohomology(folder, "Z", TORUS_RANKS)
    peer = measure.time_peer(gudhi_ranks, folder, TORUS_RANKS, imports=["gudhi"])
    measure.show("torus: sheafcheck over Z/3", modular)
    measure.show("torus: sheafcheck over Z", integral)
    measure.show("torus: GUDHI over Z/3", peer)
    measure.show_ratio("speed over Z/3 against GUDHI", peer.seconds / modular.seconds, "3 or more")
    measure.show_ratio("speed over Z against GUDHI's Z/3", peer.seconds / integral.seconds,
                       "1 or more")
    measure.show_ratio("resident memory over Z/3 against GUDHI",
                       modular.resident_mib / peer.resident_mib, "2 or less")

    folder = measure.dataset("chessboard", generate_chessboard)
    measure.show("chessboard: sheafcheck over Z/3",
                 time_cohomology(folder, f"Z/{PRIME}", CHESSBOARD_RANKS))
    measure.show("chessboard: GUDHI over Z/3",
                 measure.time_peer(gudhi_ranks, folder, CHESSBOARD_RANKS, imports=["gudhi"]))
