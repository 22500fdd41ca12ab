"""10 million ledger lines summed to 100,000 accounts, against their totals."""

import importlib
import json
from pathlib import Path
from typing import Any

import numpy

from measure import PLANTED, dataset
from workloads.replicas import BATCH, DAYS, duckdb_connection, show_against_peers

LINES = 10_000_000
ACCOUNTS = 100_000


def units(cents: int) -> str:
    return f"{'-' * (cents < 0)}{abs(cents) // 100}.{abs(cents) % 100:02}"


def write_totals(folder: Path, totals: list[int]) -> None:
    lines = [f"AC{account:06},{units(cents + (account < PLANTED))}\n"
             for account, cents in enumerate(totals)]
    (folder / "totals.csv").write_text("account,amount\n" + "".join(lines))


def with_problem(folder: Path, **details: Any) -> Path:
    (folder / "problem.json").write_text(json.dumps({
        "sheafcheck": 2, "kind": "tables", "key": ["account"],
        "views": [{"file": "lines.csv", "rollup": {"amount": "sum"}, **details},
                  {"file": "totals.csv"}]}))
    return folder


def generate_ledger(folder: Path) -> None:
    draw = numpy.random.default_rng(1)
    totals = [0] * ACCOUNTS
    with (folder / "lines.csv").open("w") as out:
        out.write("account,day,amount\n")
        for _ in range(LINES // BATCH):
            for account, day, cents in draw.integers(
                    (0, 0, -9_999), (ACCOUNTS, len(DAYS), 50_000), (BATCH, 3)).tolist():
                totals[account] += cents
                out.write(f"AC{account:06},{DAYS[day]},{units(cents)}\n")
    write_totals(folder, totals)


def generate_orders(folder: Path) -> None:
    draw = numpy.random.default_rng(2)
    totals = [0] * ACCOUNTS
    with (folder / "lines.csv").open("w") as out:
        out.write("account,price,qty,status\n")
        for _ in range(LINES // BATCH):
            for account, cents, quantity, luck in draw.integers(
                    (0, 1, 1, 0), (ACCOUNTS, 50_000, 20, 10), (BATCH, 4)).tolist():
                totals[account] += cents * quantity * (luck > 0)
                status = "paid" if luck else "void"
                out.write(f"AC{account:06},{units(cents)},{quantity},{status}\n")
    write_totals(folder, totals)


def duckdb_sum(columns: dict[str, str], amount: str, where: str) -> int:
    database = duckdb_connection()
    read = "read_csv('{}', header = true, auto_detect = false, columns = {})".format
    totals = read("totals.csv", {"account": "VARCHAR", "amount": "DECIMAL(18, 2)"})
    sums = (f"SELECT account, sum({amount}) AS amount FROM {read('lines.csv', columns)} "
            f"WHERE {where} GROUP BY account")
    return int(database.execute(
        f"SELECT count(*) FROM ({sums}) s FULL JOIN {totals} t USING (account) "
        "WHERE s.amount IS DISTINCT FROM t.amount").fetchone()[0])


def duckdb_ledger() -> int:
    return duckdb_sum({"account": "VARCHAR", "day": "DATE", "amount": "DECIMAL(12, 2)"},
                      "amount", "true")


def duckdb_orders() -> int:
    columns = {"account": "VARCHAR", "price": "DECIMAL(8, 2)", "qty": "INTEGER",
               "status": "VARCHAR"}
    return duckdb_sum(columns, "price * qty", "status <> 'void'")


def polars_sum(polars: Any, lines: Any, amount: Any) -> int:
    totals = polars.scan_csv(
        "totals.csv", schema={"account": polars.String, "amount": polars.Decimal(18, 2)})
    joined = lines.group_by("account").agg(amount.sum().alias("sum")).join(
        totals, on="account", how="full")
    return int(joined.select(polars.col("sum").ne_missing(polars.col("amount")).sum())
               .collect().item())


def polars_ledger() -> int:
    polars: Any = importlib.import_module("polars")
    schema = {"account": polars.String, "day": polars.Date, "amount": polars.Decimal(12, 2)}
    return polars_sum(polars, polars.scan_csv("lines.csv", schema=schema), polars.col("amount"))


def polars_orders() -> int:
    polars: Any = importlib.import_module("polars")
    schema = {"account": polars.String, "price": polars.Decimal(8, 2), "qty": polars.Int32,
              "status": polars.String}
    lines = polars.scan_csv("lines.csv", schema=schema).filter(polars.col("status") != "void")
    return polars_sum(polars, lines, polars.col("price") * polars.col("qty"))


def run() -> None:
    ledger = with_problem(dataset("rollup", generate_ledger))
    show_against_peers(ledger, duckdb_ledger, polars_ledger, "at least 4")
    print("  the same with a `where`, and `price * qty` as the amount:")
    orders = with_problem(dataset("rollup-computed", generate_orders),
                          define={"amount": "price * qty"}, where="status != 'void'")
    show_against_peers(orders, duckdb_orders, polars_orders, "at least 2")
