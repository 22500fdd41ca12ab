"""Two of the exports of `replicas`, as Arrow tables in Python."""

import importlib
from typing import Any

from measure import THREADS, Call, show, show_ratio, time_in_turns, time_peer
from workloads import replicas

COMPARED = replicas.COLUMNS[1:]


def load() -> list[Any]:
    database = replicas.duckdb_connection()
    return [database.sql(f"FROM {replicas.duckdb_table(file)}").to_arrow_table()
            for file in replicas.FILES[:2]]


def load_polars() -> list[Any]:
    return list(map(importlib.import_module("polars").from_arrow, load()))


def with_sheafcheck(a: Any, b: Any) -> int:
    result = importlib.import_module("sheafcheck").diff(a, b, key="id", partial=True,
                                                        threads=THREADS)
    return int(result.counts["obstructions"])


def with_duckdb(a: Any, b: Any) -> int:
    database = replicas.duckdb_connection()
    database.register("a", a)
    database.register("b", b)
    mismatches = " + ".join(f"count(*) FILTER (a.{name} <> b.{name})" for name in COMPARED)
    return int(database.execute(f"SELECT {mismatches} FROM a FULL JOIN b USING (id)").fetchone()[0])


def with_polars(a: Any, b: Any) -> int:
    polars: Any = importlib.import_module("polars")
    joined = a.lazy().join(b.lazy(), on="id", how="full", suffix="_b")
    mismatches = [(polars.col(name) != polars.col(f"{name}_b")).sum() for name in COMPARED]
    return int(sum(joined.select(mismatches).collect().row(0)))


def run() -> None:
    folder = replicas.exports("replicas", replicas.ROWS)
    ours, duckdb = time_in_turns(Call(with_sheafcheck, folder, imports=["sheafcheck"], load=load),
                                 Call(with_duckdb, folder, imports=["pyarrow.dataset"], load=load))
    show("sheafcheck.diff", ours)
    show("DuckDB", duckdb)
    show("Polars, on its own frames", time_peer(with_polars, folder, load=load_polars))
    show("sheafcheck.diff, on those",
         time_peer(with_sheafcheck, folder, imports=["sheafcheck"], load=load_polars))
    show_ratio("DuckDB's time over ours", duckdb.seconds / ours.seconds, "at least 2")
