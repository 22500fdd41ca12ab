"""One random table, saved in each kind of source, with one change planted in one copy."""

import csv
import datetime
import random
import sqlite3
from contextlib import closing
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet
import pytest
import xlsxwriter

from harness import need_module

START = datetime.datetime(2024, 3, 9)
# Each column's Arrow type, and its value for a number. No two numbers give the same value.
COLUMNS = {
    "id": (pa.int64(), lambda n: (n - 20) * 10 ** (n % 3 * 6) + n),
    "amount": (pa.decimal128(20, 3), lambda n: Decimal(n - 20) / 8),
    "ratio": (pa.float64(), lambda n: (n + 0.5) / 10),
    "word": (pa.string(), lambda n: ["0", "é, ", "x" * 70][n % 3] + str(n)),
    "day": (pa.date32(), lambda n: START.date() + datetime.timedelta(days=n)),
    "seen": (pa.timestamp("us"), lambda n: START + datetime.timedelta(hours=12.5 * n)),
}


def arrow_table(rows):
    return pa.table({name: pa.array([row[i] for row in rows], kind)
                     for i, (name, (kind, _)) in enumerate(COLUMNS.items())})


def save_parquet(path, rows):
    pyarrow.parquet.write_table(arrow_table(rows), path, row_group_size=7)


def save_feather(path, rows):
    table = arrow_table(rows)
    with pa.ipc.new_file(path, table.schema) as writer:
        writer.write_table(table, max_chunksize=11)


def save_csv(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as out:
        csv.writer(out).writerows([COLUMNS, *rows])


def save_sqlite(path, rows):
    stored = [[value if isinstance(value, (int, float, type(None))) else str(value)
               for value in row] for row in rows]
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE t (id, amount NUMERIC, ratio, word, day, seen)")
        database.executemany("INSERT INTO t VALUES (?, ?, ?, ?, ?, ?)", stored)


def save_workbook(path, rows):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        styles = {"day": book.add_format({"num_format": "yyyy-mm-dd"}),
                  "seen": book.add_format({"num_format": "yyyy-mm-dd hh:mm"})}
        sheet.write_row(0, 0, COLUMNS)
        for number, row in enumerate(rows, 1):
            for i, name in enumerate(COLUMNS):
                sheet.write(number, i, row[i], styles.get(name))


SAVERS = {"a.parquet": save_parquet, "a.feather": save_feather, "a.csv": save_csv,
          "a.db": save_sqlite, "a.xlsx": save_workbook}


@pytest.mark.parametrize("seed", range(12))
def test_the_planted_change_is_all_that_is_found(cli, seed):
    need_module("parquet")
    draw = random.Random(seed)
    key = draw.sample(list(COLUMNS), draw.randint(1, 2))
    rows = [[None if name not in key and draw.random() < 0.2 else value(n)
             for name, (_, value) in COLUMNS.items()] for n in range(40)]
    column = draw.choice([name for name in COLUMNS if name not in key])
    changed = [list(row) for row in rows]
    draw.choice(changed)[list(COLUMNS).index(column)] = COLUMNS[column][1](41)
    files = draw.sample(list(SAVERS), draw.randint(2, 4))
    for file in files:
        SAVERS[file](cli.folder / file, draw.sample(changed if file == files[0] else rows, 40))

    report = cli.report("diff", *files, "--key", ",".join(key))
    assert [(found["kind"], found["at"].get("column")) for found in report["obstructions"]] == [
        ("mismatch", column)], (files, key)
    assert report["counts"]["checked_overlaps"] == 40 * (len(COLUMNS) - len(key))
    assert cli.report("diff", *files)["counts"]["by_kind"] == {"unmatched_row": 2}, files
