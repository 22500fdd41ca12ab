"""Every allocation of the core and of the modules for databases and sheets is failed in turn."""

import sqlite3
from contextlib import closing

import xlsxwriter

from sweeping import sweep


def test_postgresql(cli, postgresql):
    postgresql.psql("CREATE TABLE swept AS SELECT 1 AS id, ARRAY['[1]'::json] AS v")
    cli.write("a.csv", "id,v\n1,{[2]}\n")
    sweep(cli, "out.json", "diff", "postgresql://tester:unused@/shop#swept", "a.csv", "--key", "id",
          "--report", "out.json", statuses=[1])


def test_sqlite_and_a_sheet(cli):
    with closing(sqlite3.connect(cli.folder / "shop.db")) as database:
        database.execute("CREATE TABLE items AS SELECT 1 AS id, 'text' AS v")
    with xlsxwriter.Workbook(cli.folder / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "v"])
        sheet.write_row(1, 0, [1, 0.5], book.add_format({"num_format": "[h]:mm:ss.0"}))
    sweep(cli, "out.json", "diff", "shop.db", "book.xlsx", "--key", "id", "--report", "out.json",
          statuses=[1])
