"""One export of 1.9 million customers and a shuffled copy, matched with no key."""

import json
from pathlib import Path

import numpy

from measure import (PLANTED, PROGRAM, THREADS, Command, dataset, expect_found, run_once, show,
                     show_ratio, time_peer, time_process)
from workloads.replicas import BATCH, COLUMNS, ROWS, cells, duckdb_connection, duckdb_table, exports

UNMATCHED = 2 * PLANTED  # a changed row is one too few and one too many


def write_copy(path: Path, columns: slice) -> None:
    """The rows of the first replica in another order, a few of them a cent higher."""
    order = numpy.random.default_rng(9).permutation(ROWS)
    order = order[order % 20 != 0]
    with path.open("w", encoding="utf-8") as out:
        out.write(",".join(COLUMNS[columns]) + "\n")
        for start in range(0, len(order), BATCH):
            for row in order[start:start + BATCH].tolist():
                planted = row % 20 == 3 and row < 20 * PLANTED
                out.write(",".join(cells(row, planted, False)[columns]) + "\n")


def generate(folder: Path) -> None:
    write_copy(folder / "copy.csv", slice(None))
    write_copy(folder / "reordered.csv", slice(None, None, -1))


def duckdb_groups() -> int:
    rows = (f"SELECT *, 1 AS side FROM {duckdb_table('../replicas/a.csv')} UNION ALL "
            f"SELECT *, -1 AS side FROM {duckdb_table('copy.csv')}")
    return int(duckdb_connection().execute(
        f"SELECT count(*) FROM (SELECT 1 FROM ({rows}) GROUP BY {', '.join(COLUMNS)} "
        "HAVING sum(side) <> 0)").fetchone()[0])


def command_for(folder: Path, copy: str) -> Command:
    (folder / "problem.json").write_text(json.dumps({
        "sheafcheck": 2, "kind": "tables",
        "views": [{"file": "../replicas/a.csv"}, {"file": copy}]}))
    command: Command = [PROGRAM, "check", "problem.json", "--threads", str(THREADS)]
    report = json.loads(run_once([*command, "--format", "json"], folder, False).output)
    expect_found("sheafcheck", report["counts"]["by_kind"], {"unmatched_row": UNMATCHED})
    return command


def run() -> None:
    exports("replicas", ROWS)
    folder = dataset("keyless", generate)
    ours = time_process(command_for(folder, "copy.csv"), folder)
    duckdb = time_peer(duckdb_groups, folder, UNMATCHED, imports=["duckdb"])
    show("sheafcheck", ours)
    show("DuckDB, grouping by every column", duckdb)
    show_ratio("its time over ours", duckdb.seconds / ours.seconds, "at least 3")
    reordered = time_process(command_for(folder, "reordered.csv"), folder)
    show("sheafcheck, reordered columns", reordered)
