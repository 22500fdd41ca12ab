"""Seeded problems of every kind with planted mismatches, large enough to be divided."""

import random
from pathlib import Path
from typing import Callable

import numpy

from harness import Cli, Json, problem

PLANTED = 11


def tables(cli: Cli, rows: int = 6000) -> Json:
    draw = random.Random(1)
    planted = set(draw.sample(range(rows), PLANTED))
    for name in "abc":
        order = list(range(rows))
        draw.shuffle(order)
        lines = [f'{i},"line {i}\n""{i % 7}"", more",{i + (name == "b" and i in planted)}.50\n'
                 for i in order if name != "c" or i % 500]
        cli.write(f"{name}.csv", "id,note,amount\n" + "".join(lines))
    return problem("tables", key=["id"], views=[{"file": f"{name}.csv"} for name in "abc"])


def means(cli: Cli, accounts: int = 40) -> Json:
    """Each account has one large line at the start of the file and many small ones in its second
    half, so ranges of the file hold unequal numbers of its lines, with unequal means."""
    early = [f"{account},{900 + account}\n" for account in range(accounts)]
    filler = ["other,0\n"] * (2000 * accounts)
    late = [f"{account},{account}\n" for _ in range(899) for account in range(accounts)]
    cli.write("lines.csv", "account,amount\n" + "".join(early + filler + late))
    totals = [f"{account},{account + 1 + (account < PLANTED)}\n" for account in range(accounts)]
    cli.write("means.csv", "account,amount\n" + "".join(totals) + "other,0\n")
    return problem("tables", key=["account"],
                   views=[{"file": "lines.csv", "rollup": "mean"}, {"file": "means.csv"}])


def tiles(cli: Cli, count: int = 4, side: int = 16) -> Json:
    size = count * side
    grid = numpy.random.default_rng(1).random((size, size))
    for number in range(count * count):
        i, j = divmod(number, count)
        tile = numpy.roll(grid, (1 - i * side, 1 - j * side), (0, 1))[:side + 2, :side + 2].copy()
        tile[0, 5] += number < PLANTED
        numpy.save(cli.folder / f"tile_{i}_{j}.npy", tile)
    view = {"file": "tile_{i}_{j}.npy", "origin": [f"i * {side} - 1", f"j * {side} - 1"]}
    return problem("arrays", shape=[size, size], boundary="wrap", views=[view])


def replicas(cli: Cli, length: int = 1_500_000) -> Json:
    weights = numpy.random.default_rng(1).random(length, dtype=numpy.float32)
    numpy.save(cli.folder / "rank0.npy", weights)
    weights[numpy.linspace(0, length - 1, PLANTED, dtype=int)] += 1
    numpy.save(cli.folder / "rank1.npy", weights)
    return problem("arrays", views=[{"file": "rank*.npy"}])


def ring(cli: Cli, length: int = 3000) -> Json:
    sections = {str(vertex): int(vertex % 2 == 1 and vertex < PLANTED) for vertex in range(length)}
    sections[str(length - 1)] = 1
    return problem("site", complex=[[i, i + 1] for i in range(length - 1)], sections=sections)


def documents(cli: Cli, fields: int = 3000) -> Json:
    for name in "ab":
        cli.write(f"{name}.json", {f"f{i}": i + (name == "b" and i < PLANTED)
                                   for i in range(fields)})
    return problem("documents", views=[{"file": "a.json"}, {"file": "b.json"}])


SAMPLES: list[Callable[[Cli], Json]] = [tables, means, tiles, replicas, ring, documents]


def comparable(report: str) -> str:
    """A JSON report's bytes, less its "backend", which may differ between runs."""
    start = report.index('\n  "backend": ')
    return report[:start] + report[report.index('\n  "theorems": ', start):]


def listing(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
