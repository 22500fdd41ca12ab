"""An export and a shuffled copy in which every row differs, with all findings written to a CSV."""

import filecmp
import json
from pathlib import Path

import numpy

from measure import (checked_command, dataset, expect_found, show, show_ratio, time_in_turns,
                     time_peer)
from workloads.replicas import COLUMNS, ROWS, cells, duckdb_connection, duckdb_table

FINDINGS = ROWS - ROWS // 20


def generate(folder: Path) -> None:
    for view, name in enumerate(["a.csv", "b.csv"]):
        with (folder / name).open("w", encoding="utf-8") as out:
            out.write(",".join(COLUMNS) + "\n")
            for row in numpy.random.default_rng(view).permutation(FINDINGS).tolist():
                out.write(",".join(cells(row, view, False)) + "\n")
    (folder / "problem.json").write_text(json.dumps(
        {"sheafcheck": 2, "kind": "tables", "key": ["id"],
         "views": [{"file": "a.csv"}, {"file": "b.csv"}]}))


def duckdb_copy() -> int:
    """One pass: each joined row gives a list of its differing cells, which is unnested."""
    database = duckdb_connection()
    gaps = {"count": "abs(a.count - b.count)", "amount": "abs(a.amount - b.amount)"}
    differences = ", ".join(
        f"CASE WHEN a.{name} IS DISTINCT FROM b.{name} THEN {{'place': {place}, 'name': '{name}', "
        f"'gap': ({gaps.get(name, 'NULL')})::VARCHAR, 'a': a.{name}::VARCHAR, "
        f"'b': b.{name}::VARCHAR}} END" for place, name in enumerate(COLUMNS[1:]))
    query = f"""
        SELECT 'mismatch' AS kind, id, cell.name, cell.gap, cell.a, cell.b
        FROM (SELECT id, unnest([{differences}]) AS cell
              FROM {duckdb_table('a.csv')} a FULL JOIN {duckdb_table('b.csv')} b USING (id))
        WHERE cell IS NOT NULL ORDER BY id, cell.place"""
    return int(database.execute(f"COPY ({query}) TO 'duckdb.csv'").fetchone()[0])


def duckdb_copy_of_one_column() -> int:
    """The least that it could do, knowing already that only the amounts differ."""
    database = duckdb_connection()
    any_differs = " OR ".join(f"a.{name} IS DISTINCT FROM b.{name}" for name in COLUMNS[1:])
    query = f"""
        SELECT 'mismatch' AS kind, id, 'amount', abs(a.amount - b.amount), a.amount, b.amount
        FROM {duckdb_table('a.csv')} a FULL JOIN {duckdb_table('b.csv')} b USING (id)
        WHERE {any_differs} ORDER BY id"""
    return int(database.execute(f"COPY ({query}) TO 'duckdb.csv'").fetchone()[0])


def run() -> None:
    folder = dataset("export", generate)
    check = [*checked_command(["check", "problem.json"], folder, FINDINGS), "--report", "r.json"]
    ours, limited = time_in_turns(
        ([*check, "--report", "all.csv"], folder),
        ([*check, "--report", "limited.csv", "--memory", "256M"], folder))
    with (folder / "all.csv").open("rb") as lines:
        expect_found("the CSV report", sum(1 for _ in lines) - 1, FINDINGS)
    expect_found("the same bytes under --memory 256M",
                 filecmp.cmp(folder / "all.csv", folder / "limited.csv", shallow=False), True)
    general = time_peer(duckdb_copy, folder, FINDINGS, imports=["duckdb"])
    least = time_peer(duckdb_copy_of_one_column, folder, FINDINGS, imports=["duckdb"])
    show("sheafcheck, with a JSON report too", ours)
    show("the same under --memory 256M", limited)
    show("DuckDB's COPY, of any cell that differs", general)
    show("DuckDB's COPY, of the amounts only", least)
    show_ratio("DuckDB's faster time over ours", min(general.seconds, least.seconds) / ours.seconds,
               "at least 1")
    show_ratio("resident memory over 256 MiB", limited.resident_mib / 256, "at most 1")
