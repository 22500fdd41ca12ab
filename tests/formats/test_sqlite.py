"""Tables and queries of SQLite files."""

import os
import sqlite3
from contextlib import closing

import pytest

from harness import mismatch_places

ROWS = [(1, 2**63 - 1), (2, 0.1), (3, "007"), (4, b"\xde\xad"), (5, None), (6, ""), (7, 1e999),
        (8, 'Zo\u00eb, "x"\n'), (9, 0.1 + 0.2)]
EXPORT = ('id,v\n1,9223372036854775807\n2,0.10\n3,007\n4,\\xDEAD\n5,\n6,""\n7,Inf\n'
          '8,"Zo\u00eb, ""x""\n"\n9,0.30000000000000004\n')


def make(cli, name, rows=ROWS, table="items", before=""):
    with closing(sqlite3.connect(cli.folder / name)) as database, database:
        database.executescript(f"{before}; CREATE TABLE {table} (id INTEGER, v)")
        database.executemany(f"INSERT INTO {table} VALUES (?, ?)", rows)
    return name


def against(cli, **view):
    return {"sheafcheck": 2, "kind": "tables", "key": ["id"],
            "views": [{"file": cli.write("a.csv", EXPORT)}, view]}


@pytest.mark.parametrize("before", ["", "PRAGMA encoding = 'UTF-16be'"])
def test_each_cell_has_its_own_type(cli, before):
    make(cli, "shop.db", before=before)
    report = cli.report("diff", "shop.db#items", cli.write("a.csv", EXPORT), "--key", "id")
    assert (report["obstructions"], report["warnings"]) == ([], [])
    assert report["counts"]["checked_overlaps"] == len(ROWS)
    assert report["inputs"][0]["file"] == "shop.db#items"
    assert report["inputs"][0]["digest_of"] == "rows"


@pytest.mark.parametrize("key, value", [(1, 2**63 - 2), (3, 7), (4, b"\xde"), (5, ""), (6, None),
                                        (9, 0.3)])
def test_the_least_change_is_found(cli, key, value):
    make(cli, "old.db")
    make(cli, "new.sqlite", {**dict(ROWS), key: value}.items())
    report = cli.report("diff", "old.db", "new.sqlite", "--key", "id")
    assert mismatch_places(report) == [{"key": [str(key)], "column": "v"}]
    assert report["inputs"][0]["xxh128"] != report["inputs"][1]["xxh128"]


def test_tables_of_one_file_and_names_that_need_quotes(cli):
    make(cli, "a#b.db")
    make(cli, "a#b.db", table='"x""; drop table items; --"')
    report = cli.report("diff", "a#b.db#ITEMS", 'a#b.db#x"; drop table items; --', "--key", "id")
    assert (report["verdict"], report["warnings"]) == ("compatible", [])
    assert report["inputs"][0]["xxh128"] == report["inputs"][1]["xxh128"]
    twice = cli.report("diff", "a#b.db#items", "a#b.db#items", "--key", "id")
    assert "compared with itself" in str(twice["warnings"])
    assert '"items"' in cli.refusal(against(cli, database="a#b.db"))
    assert 'did you mean "items"' in cli.refusal(against(cli, database="a#b.db", table="item"))


def test_other_ways_to_name_the_file(cli):
    make(cli, "file:shop")
    for view in {"database": "file:shop"}, {"file": "file:sh*", "format": "sqlite"}:
        assert cli.check(against(cli, table="items", **view))["verdict"] == "compatible"
    assert cli.report("diff", "file:shop", "a.csv", "--key", "id")["verdict"] == "compatible"


def test_a_saved_problem_finds_the_file(cli):
    cli.write("kept/a.csv", EXPORT)
    first = cli.report("diff", make(cli, "shop.db") + "#items", "kept/a.csv", "--key", "id",
                       "--save-problem", "kept/p.json")
    again = cli.report("check", "kept/p.json")
    assert (again["verdict"], again["coverage"]) == ("compatible", first["coverage"])


@pytest.mark.parametrize("query", [
    "DELETE FROM items", "DELETE FROM items RETURNING *", "SELECT * FROM items; DROP TABLE items",
    "VACUUM INTO 'copy.db'", "ATTACH 'copy.db' AS other", "PRAGMA journal_mode = wal", "",
    "SELECT * FROM items WHERE id > ?", 'SELECT id, "w" AS v FROM items'])
def test_nothing_is_written_or_guessed(cli, query):
    before = (cli.folder / make(cli, "shop.db")).read_bytes()
    cli.refusal(against(cli, database="shop.db", query=query))
    assert (cli.folder / "shop.db").read_bytes() == before
    assert {path.name for path in cli.folder.iterdir()} == {"a.csv", "problem.json", "shop.db"}


def test_no_output_replaces_the_file(cli):
    before = (cli.folder / make(cli, "shop.db")).read_bytes()
    done = cli.run("diff", "shop.db", cli.write("a.csv", EXPORT), "--save-problem", "shop.db")
    assert done.returncode == 2 and (cli.folder / "shop.db").read_bytes() == before


def test_a_checkpoint_sees_rows_that_are_only_in_the_log(cli):
    make(cli, "shop.db", before="PRAGMA journal_mode = wal")
    stated = against(cli, database="shop.db", table="items")
    with closing(sqlite3.connect(cli.folder / "shop.db", isolation_level=None)) as writer:
        assert cli.check(stated, "--checkpoint", "kept")["verdict"] == "compatible"
        writer.execute("UPDATE items SET v = 1 WHERE id = 2")
        assert len(mismatch_places(cli.check(stated, "--checkpoint", "kept"))) == 1


def test_damage_is_an_error(cli):
    make(cli, "shop.db", [(i, "some words") for i in range(5000)])
    whole = (cli.folder / "shop.db").read_bytes()
    for damaged in whole[:-4096], whole[:-4096] + bytes(4096), b"id,v\n" * 200, b"":
        cli.write("bad.db", damaged)
        assert "bad.db" in cli.refusal(against(cli, database="bad.db"))
    assert "absent.db" in cli.refusal(against(cli, database="absent.db"))
    assert not (cli.folder / "absent.db").exists()
    make(cli, "latin.db", [(1, b"Zo\xeb")])
    assert "UTF-8" in cli.refusal(against(cli, database="latin.db",
                                          query="SELECT id, CAST(v AS TEXT) AS v FROM items"))


def test_a_pipe_is_refused(cli):
    os.mkfifo(cli.folder / "piped.db")
    done = cli.run("diff", "piped.db", cli.write("a.csv", "id\n1\n"))
    assert done.returncode == 2 and "save the database as a file" in done.stderr


@pytest.mark.parametrize("options", [["--key", "id"], []])
def test_text_keeps_its_spelling_with_a_key_and_without(cli, options):
    for name, value in ("long.db", "1.10"), ("short.db", "1.1"), ("number.db", 1.1):
        make(cli, name, [(1, value), (2, "x")])
    cli.write("long.csv", "id,v\n1,1.10\n2,x\n")
    verdicts = [cli.report("diff", *pair, *options)["verdict"] for pair in (
        ("long.db", "short.db"), ("short.db", "number.db"), ("long.db", "long.csv"))]
    assert verdicts == ["obstructed", "compatible", "compatible"]


def test_the_hint_for_numbers_stored_as_text_works(cli):
    arguments = ["diff", make(cli, "a.db", [(1, "1000,25")]),
                 cli.write("b.csv", "id,v\n1,1000.25\n"), "--key", "id"]
    assert "--view '1:decimal=,'" in cli.report(*arguments)["obstructions"][0]["hint"]
    assert cli.report(*arguments, "--view", "1:decimal=,")["verdict"] == "compatible"
