"""The replicas at ten times their size (4 GB): with all the memory, and within 512 MiB."""

from measure import checked_command, show, show_ratio, time_in_turns, time_peer, time_sheafcheck
from workloads.replicas import ROWS, duckdb_join, exports

LIMIT_MIB = 512
RUNS = 1


def duckdb_within_limit() -> int:
    return duckdb_join(f"{LIMIT_MIB}MiB")


def run() -> None:
    tenth = exports("replicas", ROWS)
    folder = exports("replicas-large", 10 * ROWS)
    small, large = time_in_turns((checked_command(["check", "problem.json"], tenth), tenth),
                                 (checked_command(["check", "problem.json"], folder), folder))
    show("sheafcheck", large)
    show_ratio("its time over that of a tenth of the rows", large.seconds / small.seconds,
               "at most 12")
    bounded = time_sheafcheck(["check", "problem.json", "--memory", f"{LIMIT_MIB}M"], folder,
                              runs=RUNS)
    show(f"sheafcheck --memory {LIMIT_MIB}M", bounded)
    show_ratio("its resident memory over the limit", bounded.resident_mib / LIMIT_MIB, "at most 1")
    duckdb = time_peer(duckdb_within_limit, folder, imports=["duckdb"], runs=RUNS)
    show("DuckDB under the same limit", duckdb)
    show_ratio("its time over ours", duckdb.seconds / bounded.seconds, "more than 1")
