"""The three exports of `replicas` as typed, Snappy-compressed Parquet files."""

import importlib
from pathlib import Path
from typing import Any

from measure import Call, checked_command, dataset, show, show_ratio, time_in_turns, time_peer
from workloads import replicas

FILES = ["a.parquet", "b.parquet", "c.parquet"]


def generate(folder: Path) -> None:
    exports = replicas.exports("replicas", replicas.ROWS)
    database = replicas.duckdb_connection()
    for export, file in zip(replicas.FILES, FILES):
        database.execute(f"COPY (FROM {replicas.duckdb_table(str(exports / export))}) "
                         f"TO '{folder / file}' (FORMAT parquet, COMPRESSION snappy)")


def duckdb_join() -> int:
    return replicas.duckdb_mismatches(replicas.duckdb_connection(),
                                      [f"read_parquet('{file}')" for file in FILES])


def polars_join() -> int:
    polars: Any = importlib.import_module("polars")
    return replicas.polars_mismatches([polars.scan_parquet(file) for file in FILES])


def run() -> None:
    folder = dataset("parquet", generate)
    replicas.write_problem(folder / "problem.json", FILES)
    ours, duckdb = time_in_turns((checked_command(["check", "problem.json"], folder), folder),
                                 Call(duckdb_join, folder, imports=["duckdb"]))
    show("sheafcheck", ours)
    show("DuckDB", duckdb)
    show("Polars", time_peer(polars_join, folder, imports=["polars"]))
    show_ratio("DuckDB's time over ours", duckdb.seconds / ours.seconds, "at least 1.5")
    show_ratio("our private memory over DuckDB's", ours.private_mib / duckdb.private_mib, "below 1")
