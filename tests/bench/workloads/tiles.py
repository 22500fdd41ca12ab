"""A periodic float64 grid in 64 x 64 tiles of 64 x 64 cells with halos of 2, beside NumPy."""

import json
from pathlib import Path

import numpy as np

from measure import (PLANTED, Call, checked_command, dataset, show, show_ratio, time_in_turns,
                     time_sheafcheck)

TILES = 64
CELLS = 64
HALO = 2
SIDE = TILES * CELLS


def indices_of(tile: int) -> "np.typing.NDArray[np.int64]":
    return np.arange(tile * CELLS - HALO, (tile + 1) * CELLS + HALO) % SIDE


def generate(folder: Path) -> None:
    random = np.random.default_rng(4)
    grid = random.standard_normal((SIDE, SIDE))
    spoiled = set(random.choice(TILES * TILES, PLANTED, replace=False))
    for i in range(TILES):
        for j in range(TILES):
            tile = grid[np.ix_(indices_of(i), indices_of(j))]
            if i * TILES + j in spoiled:
                tile[0, CELLS // 2] += 1
            np.save(folder / f"tile_{i}_{j}.npy", tile)
    view = {"file": "tile_{i}_{j}.npy", "origin": [f"{CELLS}*i - {HALO}", f"{CELLS}*j - {HALO}"]}
    (folder / "problem.json").write_text(json.dumps(
        {"sheafcheck": 1, "kind": "arrays", "shape": [SIDE, SIDE], "boundary": "wrap",
         "views": [view]}))


def with_numpy() -> int:
    """Assembles the grid from the tiles' interiors, and then compares each tile with it."""
    tiles = {(i, j): np.load(f"tile_{i}_{j}.npy") for i in range(TILES) for j in range(TILES)}
    grid = np.empty((SIDE, SIDE))
    for (i, j), tile in tiles.items():
        grid[i * CELLS:(i + 1) * CELLS, j * CELLS:(j + 1) * CELLS] = tile[HALO:-HALO, HALO:-HALO]
    differs = np.zeros((SIDE, SIDE), dtype=bool)
    for (i, j), tile in tiles.items():
        cells = np.ix_(indices_of(i), indices_of(j))
        differs[cells] |= grid[cells] != tile
    return int(np.count_nonzero(differs))


def run() -> None:
    folder = dataset("tiles", generate)
    ours, numpy = time_in_turns((checked_command(["check", "problem.json"], folder), folder),
                                Call(with_numpy, folder, imports=["numpy"]))
    show("sheafcheck", ours)
    show("sheafcheck, with digests",
         time_sheafcheck(["check", "problem.json", "--report", "report.json"], folder))
    show("NumPy", numpy)
    show_ratio("speed against NumPy", numpy.seconds / ours.seconds, "at least 10")
