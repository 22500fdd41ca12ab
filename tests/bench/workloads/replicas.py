"""Three shuffled CSV exports of 2 million customers, each lacking another 5%."""

import importlib
import json
from pathlib import Path
from typing import Any, Callable, Optional

import numpy

from measure import (PLANTED, THREADS, Call, checked_command, dataset, show, show_ratio,
                     time_in_turns, time_sheafcheck)

ROWS = 2_000_000
FILES = ["a.csv", "b.csv", "c.csv"]
COLUMNS = ["id", "email", "city", "day", "count", "amount", "status"]
CITIES = ["Oslo", "São Paulo", '"Washington, D.C."', "Zürich", '"Den Haag (""Haag"")"', "Lagos",
          "Kraków", "Lima", "Osaka", "Perth", "Québec"]
STATUSES = ["active", "closed", "trial", "paused"]
DAYS = [f"2024-{month:02}-{day:02}" for month in range(1, 13) for day in range(1, 29)]
BATCH = 100_000
REPORTING = ["check", "problem.json", "--report", "r.json"]


def cells(row: int, extra_cents: int, respelled: bool) -> list[str]:
    cents = row * 7919 % 1_000_000 + extra_cents
    count = str(row * 31 % 1000)
    amount = f"{cents // 100}.{cents % 100:02}"
    return [str(10_000_000 + row), f"user{row}@example.org", CITIES[row % len(CITIES)],
            DAYS[row % len(DAYS)], count + ".0" * respelled, amount + "0" * respelled,
            STATUSES[row % len(STATUSES)]]


def write_export(path: Path, view: int, rows: int, variant: str = "plain") -> None:
    """Rows 3, 23, 43, ... are in every export, and the first of them differ in the second."""
    order = numpy.random.default_rng(view).permutation(rows)
    order = order[order % 20 != view]
    columns = slice(None, None, -1 if variant == "reordered" else 1)
    with path.open("w", encoding="utf-8") as out:
        out.write(",".join(COLUMNS[columns]) + "\n")
        for start in range(0, len(order), BATCH):
            for row in order[start:start + BATCH].tolist():
                planted = row % 20 == 3 and row < 20 * PLANTED
                differs = view == 1 and (planted or variant == "different")
                out.write(",".join(cells(row, differs, variant == "respelled")[columns]) + "\n")


def write_problem(path: Path, files: list[str], version: int = 2) -> None:
    path.write_text(json.dumps({"sheafcheck": version, "kind": "tables", "key": ["id"],
                                "partial": True, "views": [{"file": name} for name in files]}))


def exports(name: str, rows: int) -> Path:
    """A folder with the three exports and problem.json."""
    def generate(folder: Path) -> None:
        for view, file in enumerate(FILES):
            write_export(folder / file, view, rows)
    folder = dataset(name, generate)
    write_problem(folder / "problem.json", FILES)
    return folder


def variant_of(plain: Path, variant: str) -> Path:
    def generate(folder: Path) -> None:
        write_export(folder / "b.csv", 1, ROWS, variant)
    folder = dataset(f"replicas-{variant}", generate)
    write_problem(folder / "problem.json",
                  [f"../{plain.name}/a.csv", "b.csv", f"../{plain.name}/c.csv"])
    return folder


def duckdb_connection() -> Any:
    database = importlib.import_module("duckdb").connect()
    database.execute(f"SET threads = {THREADS}; SET preserve_insertion_order = false")
    return database


def duckdb_table(file: str) -> str:
    types = ["BIGINT", "VARCHAR", "VARCHAR", "DATE", "INTEGER", "DECIMAL(12, 2)", "VARCHAR"]
    return (f"read_csv('{file}', header = true, auto_detect = false, escape = '\"', "
            f"columns = {dict(zip(COLUMNS, types))})")


def duckdb_mismatches(database: Any, tables: list[str]) -> int:
    a, b, c = tables
    mismatches = " + ".join(
        f"count(*) FILTER (a.{name} <> b.{name} OR a.{name} <> c.{name} OR b.{name} <> c.{name})"
        for name in COLUMNS[1:])
    query = f"SELECT {mismatches} FROM {a} a FULL JOIN {b} b USING (id) FULL JOIN {c} c USING (id)"
    return int(database.execute(query).fetchone()[0])


def duckdb_join(memory_limit: Optional[str] = None) -> int:
    database = duckdb_connection()
    if memory_limit is not None:
        database.execute(f"SET memory_limit = '{memory_limit}'")
    return duckdb_mismatches(database, list(map(duckdb_table, FILES)))


def polars_mismatches(frames: list[Any]) -> int:
    polars: Any = importlib.import_module("polars")
    a, b, c = frames
    joined = a.join(b, on="id", how="full", coalesce=True, suffix="_b").join(
        c, on="id", how="full", coalesce=True, suffix="_c")
    mismatches = []
    for name in COLUMNS[1:]:
        first, second, third = (polars.col(name + suffix) for suffix in ("", "_b", "_c"))
        mismatches.append(((first != second) | (first != third) | (second != third)).sum())
    return int(sum(joined.select(mismatches).collect().row(0)))


def polars_join() -> int:
    polars: Any = importlib.import_module("polars")
    types = [polars.Int64, polars.String, polars.String, polars.Date, polars.Int32,
             polars.Decimal(12, 2), polars.String]
    return polars_mismatches([polars.scan_csv(file, schema=dict(zip(COLUMNS, types)))
                              for file in FILES])


def show_against_peers(folder: Path, with_duckdb: Callable[[], int],
                       with_polars: Callable[[], int], goal: str) -> None:
    ours, duckdb, polars = time_in_turns((checked_command(REPORTING, folder), folder),
                                         Call(with_duckdb, folder, imports=["duckdb"]),
                                         Call(with_polars, folder, imports=["polars"]))
    show("sheafcheck, with a JSON report", ours)
    show("DuckDB", duckdb)
    show("Polars", polars)
    show_ratio("the faster peer's time over ours", min(duckdb.seconds, polars.seconds)
               / ours.seconds, goal)
    show_ratio("our private memory over DuckDB's", ours.private_mib / duckdb.private_mib,
               "at most 0.5")


def run() -> None:
    folder = exports("replicas", ROWS)
    write_problem(folder / "version-1.json", FILES, version=1)
    show_against_peers(folder, duckdb_join, polars_join, "at least 5")
    plain, old = time_in_turns(*((checked_command(["check", problem], folder), folder)
                                 for problem in ("problem.json", "version-1.json")))
    show("sheafcheck, text alone", plain)
    show("the same as a version 1 problem", old)
    show_ratio("version 2's time over version 1's", plain.seconds / old.seconds, "1, within noise")
    variants = [("reordered", "reordered columns", PLANTED),
                ("respelled", "respelled numbers", PLANTED),
                ("different", "every row differs", ROWS - ROWS // 20)]
    for variant, label, mismatches in variants:
        figure = time_sheafcheck(["check", "problem.json"], variant_of(folder, variant), mismatches)
        show(f"sheafcheck, {label}", figure)
        show_ratio("its time over the plain run's", figure.seconds / plain.seconds, "at most 3")
