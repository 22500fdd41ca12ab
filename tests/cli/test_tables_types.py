"""Booleans, JSON, floats, bytes, NaN, zones and counted dates."""

import json
import random
import struct
from datetime import datetime, timedelta, timezone
from fractions import Fraction
from zoneinfo import ZoneInfo

import pytest

from table_pairs import column_file, differing_rows, json_lines, pair, typed_pair, values_of

JSON_FIRST = ("a.jsonl", "b.csv")
BOTH_JSON = ("a.jsonl", "b.jsonl")


@pytest.mark.parametrize("type_name, alike, unlike", [
    ("boolean", [("t", "TRUE"), ("Yes", "1"), (" n ", "false"), ("0", "F")],
     [("y", "n"), ("0", "")]),
    ("bytes", [("\\xDEAD", "dead"), ("0X00", "00"), ("\\x", "0x")], [("00", "0000"), ("\\x", "")]),
    ("number", [("NaN", "-nan"), ("inf", "+Infinity"), ("-INF", "-infinity")],
     [("inf", "-inf"), ("nan", "inf"), ("nan", ""), ("inf", "1e999")]),
    ("float32", [("0.1", "0.10000000149011612"), ("16777217", "16777216"), ("1e-50", "0")],
     [("0.1", "0.10000001")]),
    ("float64", [("0.1", "0.10000000000000001"), ("nan", "NAN")], [("0.3", "0.30000000000000004")]),
    ("json", [('{"w": 2, "h": [1.0]}', '{"h":[1],"w":2e0}'), ('"\\u0041"', '"A"'), ("1.0", "1")],
     [("[1,2]", "[2,1]"), ('{"a":1}', '{"a":"1"}'), ('{"a":null}', "{}"), ('"1"', "1")]),
])
def test_spellings_of_a_type(cli, type_name, alike, unlike):
    report = cli.check(typed_pair(cli, type_name, unlike + alike))
    assert differing_rows(report) == list(range(len(unlike)))


@pytest.mark.parametrize("type_name, first, second", [
    ("boolean", "1", "yes"), ("bytes", "12", "0x12"), ("float32", "16777217", "16777216"),
    ("json", '{"a":1,"b":2}', '{"b": 2.0, "a": 1}'), ("number", "inf", "Infinity")])
def test_a_typed_key_has_one_spelling(cli, type_name, first, second):
    question = pair(cli, column_file([first]), column_file([second]), key=["v"],
                    columns={"v": {"type": type_name}})
    assert cli.check(question)["verdict"] == "compatible"


@pytest.mark.parametrize("type_name, cell", [
    ("boolean", "2"), ("bytes", "abc"), ("bytes", "0xzz"), ("json", "{a}"), ("float32", "1e39"),
    ("money", "nan"), ("number", "infinite")])
def test_a_cell_of_another_type_is_refused_even_in_both_views(cli, type_name, cell):
    message = cli.refusal(typed_pair(cli, type_name, [(cell, cell)]))
    assert message.startswith("a.csv:2:3:") and cell in message


def test_nan_has_no_sum(cli):
    question = pair(cli, "id,v\n1,2\n1,NaN\n", "id,v\n1,2\n", {"rollup": "sum"})
    assert cli.refusal(question).startswith("a.csv:3:3:")


def test_a_float_is_its_shortest_decimal(cli):
    rng = random.Random(1)
    floats = [struct.unpack("d", rng.randbytes(8))[0] for _ in range(300)]
    floats = [x for x in floats if x - x == 0] + [2.0 ** n for n in range(-1074, 1024, 7)]
    report = cli.check(typed_pair(cli, "float64", [(f"{x:.25e}", "nan") for x in floats]),
                       "--max-findings", "all")
    shown = [Fraction(values_of(found)[0]) for found in report["obstructions"]]
    assert shown == [Fraction(repr(x)) for x in floats]


def test_nested_values_and_the_text_beside_them_are_json(cli):
    rows = [{"id": i, "v": {"w": 2, "h": [1.0, "5"]}} for i in range(5)]
    texts = ['{"h": [1, "5"], "w": 2}', '{"h":[1.04,"5"],"w":2}', '{"h":[1.2,"5"],"w":2}',
             '{"h":[1,"5.01"],"w":2}', "{broken"]
    report = cli.check(pair(cli, json_lines(rows), column_file(texts), names=JSON_FIRST,
                            tolerance={"abs": 0.1}))
    assert differing_rows(report) == [2, 3, 4]
    assert values_of(report["obstructions"][0])[0] == '{"w":2,"h":[1.0,"5"]}'


def test_json_text_beside_text_is_text(cli):
    assert differing_rows(cli.check(typed_pair(cli, "auto", [("[1, 2]", "[1,2]")]))) == [0]


def test_only_cells_and_renames_are_blank_by_spelling(cli):
    def differing(formula, cell, **view):
        view = {"blanks": ["", "-999"], "define": {"v": formula}, **view}
        return differing_rows(cli.check(pair(cli, f"id,w\n0,{cell}\n1,\n", "id,v\n0,\n1,\n", view)))
    assert differing("w / 100", -99900) == differing("substr(w, 1, 4)", -99900) == [0]
    assert differing("w / 100", -99900, rollup="sum") == [0]
    assert differing("w / 100", -99900, where="v = -999") == [0]
    assert differing("w", -999) == differing("w / 100", -999) == []


def test_a_null_key_is_not_an_empty_one(cli):
    rows = [{"id": None, "v": 1}, {"id": "", "v": 2}]
    report = cli.check(pair(cli, json_lines(rows), json_lines(rows[1:]), {"blanks": []},
                            {"blanks": []}, names=BOTH_JSON))
    assert [(f["kind"], f["at"]) for f in report["obstructions"]] == [
        ("missing_row", {"key": [None]})]


@pytest.mark.parametrize("date_format, cell, instant", [
    ("excel", 45360.4166666667, "2024-03-09T10:00:00Z"), ("excel", 59, "1900-02-28T00:00:00Z"),
    ("excel", 61, "1900-03-01T00:00:00Z"), ("epoch", -0.5, "1969-12-31T23:59:59.5Z"),
    ("epoch_ms", 1709978400123, "2024-03-09T10:00:00.123Z"),
    ("epoch_us", 1709978400000001, "2024-03-09T10:00:00.000001Z"),
    ("%s", 1709978400, "2024-03-09T10:00:00Z"), ("%s.%f", 1709978400.25, "2024-03-09T10:00:00.25Z"),
    ("%s %z", "1709978400 +0100", "2024-03-09T10:00:00Z")])
def test_counted_times_whatever_the_machines_zone(cli, date_format, cell, instant):
    question = pair(cli, json_lines([{"id": 0, "v": cell}]),
                    f"id,v,day\n0,{instant},{instant[:10]}",
                    {"date_format": date_format, "define": {"day": "date(v)"}}, names=JSON_FIRST,
                    columns={"v": {"type": "timestamp"}})
    report = cli.check(question, env={"TZ": "Pacific/Kiritimati"})
    assert (report["verdict"], report["counts"]["checked_overlaps"]) == ("compatible", 2)


@pytest.mark.parametrize("name", ["Europe/Berlin", "America/Sao_Paulo", "Australia/Lord_Howe",
                                  "Europe/Dublin", "Asia/Kolkata", "America/Nuuk", "UTC"])
def test_zones_agree_with_python(cli, name):
    rng = random.Random(name)
    zone = ZoneInfo(name)
    start = datetime(1900, 1, 1, tzinfo=timezone.utc)
    instants = [start + timedelta(minutes=rng.randrange(100_000_000)) for _ in range(2000)]
    spring = datetime(2050, 3, 24, tzinfo=timezone.utc)
    instants += [spring + timedelta(hours=h) for h in range(300)]
    local = [(when.astimezone(zone), when) for when in instants]
    cells = [(clock.replace(tzinfo=None).isoformat(), when.isoformat()) for clock, when in local
             if clock.replace(fold=0).utcoffset() == clock.replace(fold=1).utcoffset()]
    question = typed_pair(cli, "timestamp", cells, view={"timezone": name})
    assert cli.check(question)["verdict"] == "compatible"


def test_a_zone_is_only_for_times_that_name_none(cli):
    cells = [("2024-07-01 12:00", "2024-07-01 12:00"), ("2024-07-01 12:00Z", "2024-07-01 12:00")]
    question = typed_pair(cli, "timestamp", cells, view={"timezone": "Europe/Berlin"})
    assert differing_rows(cli.check(question)) == [0]


@pytest.mark.parametrize("name, cell, cause", [
    ("Europe/Berlin", "2024-03-31 02:30", "does not exist"),
    ("Europe/Berlin", "2054-10-25 02:00", "occurs twice"),
    ("Europe/Berln", "2024-01-01", "unknown time zone"), ("Europe", "2024-01-01", "unknown time"),
    ("localtime", "2024-01-01", "unknown time zone")])
def test_times_that_a_zone_cannot_place_are_refused(cli, name, cell, cause):
    question = typed_pair(cli, "timestamp", [(cell, cell)], view={"timezone": name})
    assert cause in cli.refusal(question)


def test_typed_cells_are_glued_as_json_values(cli):
    question = pair(cli, 'id,ok,j\n1,Y,"{""a"": [1]}"\n', "id,ok\n1,t\n",
                    columns={"ok": {"type": "boolean"}, "j": {"type": "json"}})
    assert cli.run("glue", cli.write("p.json", question), "--out", "all.jsonl").returncode == 0
    assert json.loads((cli.folder / "all.jsonl").read_text()) == {
        "id": "1", "ok": True, "j": {"a": [1]}}
