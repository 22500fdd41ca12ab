"""Awkward shapes of input at two sizes: ten times the size should cost at most 15 times as much.

BENCH_SHAPES=WORD,... picks the shapes whose names hold one of those words.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

import numpy

from measure import PROGRAM, RUNS, THREADS

GOAL = 15
CHECK = ["check", "problem.json"]


@dataclass
class Shape:
    name: str
    size: int  # the smaller one
    generate: Callable[[Path, int], list[str]]  # writes the input, and gives the arguments
    status: int = 0


@dataclass
class Cost:
    seconds: float
    resident_mib: float
    lines: int


def write_problem(folder: Path, kind: str, views: list[Any], **fields: Any) -> list[str]:
    problem = {"sheafcheck": 1, "kind": kind, "views": views, **fields}
    (folder / "problem.json").write_text(json.dumps(problem))
    return CHECK


def write_table(path: Path, columns: list[str], keys: range, value: str = "1") -> None:
    cells = f",{value}" * len(columns)
    path.write_text(",".join(["id", *columns]) + "\n" + "".join(f"{k}{cells}\n" for k in keys))


def two_tables(folder: Path, columns: list[str], rows: int, view: Any = None,
               **fields: Any) -> list[str]:
    for name in "ab":
        write_table(folder / f"{name}.csv", columns, range(rows))
    views = [{"file": f"{name}.csv", **(view or {})} for name in "ab"]
    return write_problem(folder, "tables", views, key=["id"], **fields)


def names(count: int, start: str = "c") -> list[str]:
    return [f"{start}{i}" for i in range(count)]


def ignored_columns(folder: Path, size: int) -> list[str]:
    return two_tables(folder, ["v", *names(size)], 10, ignore=names(size))


def compared_columns(folder: Path, size: int) -> list[str]:
    return two_tables(folder, names(size), 10, compare=names(size))


def two_checkpoints(folder: Path, size: int, **fields: Any) -> list[str]:
    header = json.dumps({name: {"dtype": "U8", "shape": [1], "data_offsets": [i, i + 1]}
                         for i, name in enumerate(["kept", *names(size)])}).encode()
    for name in "ab":
        (folder / f"{name}.safetensors").write_bytes(
            len(header).to_bytes(8, "little") + header + bytes(size + 1))
    return write_problem(folder, "arrays", [{"file": "?.safetensors"}], **fields)


def ignored_pointers(folder: Path, size: int) -> list[str]:
    data = dict.fromkeys(["kept", *names(size)], 1)
    return write_problem(folder, "documents", [{"name": name, "data": data} for name in "ab"],
                         ignore=names(size, "/c"))


def long_in_list(folder: Path, size: int) -> list[str]:
    listed = ", ".join(f"'{2 * i}'" for i in range(size))
    return two_tables(folder, ["v"], 10 * size, {"where": f"id in ({listed})"})


def two_json_lines(folder: Path, rows: list[Any]) -> list[str]:
    for name in "ab":
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return ["tables", "a.jsonl", "b.jsonl", "--key", "id"]


def new_members(folder: Path, size: int) -> list[str]:
    return two_json_lines(folder, [{"id": i, f"m{i}": 1} for i in range(size)])


def long_row(folder: Path, size: int) -> list[str]:
    return two_json_lines(folder, [{"id": 1, **dict.fromkeys(names(10), "x" * (size // 10))}])


def files_with_own_columns(folder: Path, size: int) -> list[str]:
    for i in range(size):
        write_table(folder / f"part{i}.csv", ["v", f"c{i}"], range(i, i + 1))
    write_table(folder / "whole.csv", ["v"], range(size))
    return write_problem(folder, "tables", [{"file": "part*.csv"}, {"file": "whole.csv"}],
                         key=["id"])


def many_views(folder: Path, size: int) -> list[str]:
    """Each shares five columns with the view before it, and five with the one after."""
    for i in range(size):
        write_table(folder / f"{i}.csv", [f"c{5 * i + k}" for k in range(10)], range(100))
    return write_problem(folder, "tables", [{"file": f"{i}.csv"} for i in range(size)], key=["id"])


def many_definitions(folder: Path, size: int) -> list[str]:
    return two_tables(folder, ["v"], 10, {"define": {f"d{i}": f"v + {i}" for i in range(size)}})


def overlapping_tiles(folder: Path, size: int) -> list[str]:
    for i in range(size):
        numpy.save(folder / f"tile_{i}.npy", numpy.zeros((256, 256), numpy.float32))
    return write_problem(folder, "arrays", [{"file": "tile_{i}.npy", "origin": [
        "floor(i / 20) * 4", "i % 20 * 4"]}], shape=[512, 512], partial=True)


def large_baseline(folder: Path, size: int) -> list[str]:
    write_table(folder / "a.csv", ["v"], range(size))
    write_table(folder / "b.csv", ["v"], range(size), "2")
    arguments = ["tables", "a.csv", "b.csv", "--key", "id"]
    subprocess.run([PROGRAM, *arguments, "--write-baseline", "known.json"], cwd=folder,
                   stdout=subprocess.DEVNULL, check=False)
    return [*arguments, "--baseline", "known.json"]


def many_commas(folder: Path, size: int) -> list[str]:
    (folder / "a.csv").write_text("id,v\n1,2" + "," * size + "\n")
    (folder / "b.csv").write_text("id,v\n1,2\n")
    return ["tables", "a.csv", "b.csv", "--key", "id", "--memory", "64M"]


SHAPES = [
    Shape("columns in ignore", 1000, ignored_columns),
    Shape("columns in compare", 1000, compared_columns),
    Shape("tensors in ignore", 1000, lambda at, n: two_checkpoints(at, n, ignore=names(n))),
    Shape("tensors in compare", 1000, lambda at, n: two_checkpoints(at, n, compare=names(n))),
    Shape("tensors in sharded", 1000,
          lambda at, n: two_checkpoints(at, n, sharded=dict.fromkeys(names(n), 0))),
    Shape("pointers in ignore", 1000, ignored_pointers),
    Shape("literals of in (...)", 1000, long_in_list),
    Shape("JSON rows with a new member each", 1000, new_members),
    Shape("files with a column of their own", 50, files_with_own_columns),
    Shape("views of 10 columns", 100, many_views),
    Shape("bytes in one JSON row", 8_000_000, long_row),
    Shape("definitions", 2000, many_definitions),
    Shape("overlapping tiles", 40, overlapping_tiles),
    Shape("findings in a baseline", 100_000, large_baseline),
    Shape("commas in one row, refused", 25_000_000, many_commas, status=2),
]

# A child's peak memory starts at its parent's, so a bare interpreter (9 MiB) stands between.
LAUNCHER = """import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - started, usage.ru_maxrss, os.waitstatus_to_exitcode(status))"""


def cost_of(shape: Shape, size: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-IS", "-c", LAUNCHER, str(PROGRAM),
                   *shape.generate(Path(folder), size), "--threads", str(THREADS)]
        times = []
        for _ in range(RUNS):
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
            *lines, last = done.stdout.splitlines()
            seconds, kib, status = last.split()
            if int(status) != shape.status:
                raise RuntimeError(f"status {status}, not {shape.status}: {done.stderr[:200]}")
            times.append(float(seconds))
    return Cost(statistics.median(times), int(kib) / 1024, len(lines))


def run() -> None:
    words = os.environ.get("BENCH_SHAPES", "").split(",")
    for shape in SHAPES:
        if any(word in shape.name for word in words):
            small, large = cost_of(shape, shape.size), cost_of(shape, 10 * shape.size)
            ratios = (large.seconds / small.seconds, large.resident_mib / small.resident_mib,
                      large.lines / max(small.lines, 1))
            print(f"  {f'{10 * shape.size:,} {shape.name}':<42}{large.seconds:7.3f} s"
                  f"{large.resident_mib:6.0f} MiB; over a tenth: time {ratios[0]:.1f} x, memory "
                  f"{ratios[1]:.1f} x, lines {ratios[2]:.1f} x  (goal: at most {GOAL})", flush=True)
