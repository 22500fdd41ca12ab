"""Corners of table reading and comparing, where a wrong answer would be easy to miss."""

import json

import pytest

from harness import mismatch_places, problem

PLAIN = "id,v\n1,5\n2,6\n"


def pair(cli, first, second, view=None, other=None, **fields):
    views = [{"file": cli.write("a.csv", first), **(view or {})},
             {"file": cli.write("b.csv", second), **(other or {})}]
    return problem("tables", **{"key": ["id"], "views": views, **fields})


def one_cell(value, delimiter=","):
    return f'id{delimiter}v\n1{delimiter}"{value}"\n'


def glue(cli, question, name):
    report = cli.report("glue", cli.write("problem.json", question), "--out", name)
    assert report["counts"]["obstructions"] == 0
    return (cli.folder / name).read_text()


@pytest.mark.parametrize("cell, view, other, column, values", [
    ("1.500", {"thousands": "."}, {}, {}, ["1500", "1.5"]),
    ("1,5", {"decimal": ","}, {}, {}, ["1.5", "1,5"]),
    ("NA", {"blanks": ["", "NA"]}, {}, {}, [None, "NA"]),
    ("01/02/2024", {"date_format": "%d/%m/%Y"}, {"date_format": "%m/%d/%Y"}, {"type": "date"},
     ["2024-02-01", "2024-01-02"]),
])
def test_equal_bytes_in_two_dialects_are_different_values(cli, cell, view, other, column, values):
    table = one_cell(cell)
    report = cli.check(pair(cli, table, table, view, other, columns={"v": column}),
                       "--witnesses", "0")
    assert [group["value"] for group in report["obstructions"][0]["values"]] == values


@pytest.mark.parametrize("rows, values", [
    ("1;5,0\n2;6,0\n", ["5", "6"]),
    ("1\t5,0\n2\t6,0\n", ["5,0", "6,0"]),
    ("1\n2;6\n", ["", "6"]),
    ("1,a;b\n2,c;d\n", ["a;b", "c;d"]),
    ("1;a,b\n2;c\n", ["a,b", "c"]),
    ("1,5;x\n2,6\n", ["5;x", "6"]),
    ("1|5||\n2|6||\n", ["5", "6"]),
])
def test_without_a_header_many_rows_tell_the_delimiter(cli, rows, values):
    clean = f'id,v\n1,"{values[0]}"\n2,"{values[1]}"\n'
    report = cli.check(pair(cli, rows, clean, {"column_names": ["id", "v"]}))
    assert (report["verdict"], report["counts"]["checked_overlaps"]) == ("compatible", 2)


@pytest.mark.parametrize("first, second, view, advice", [
    (one_cell(" "), one_cell(""), {}, '"fold": ["space"]'),
    (one_cell(" NA "), one_cell(""), {"blanks": ["", "NA"]}, '"fold": ["space"]'),
    (one_cell("1.500", ";"), one_cell("1500"), {}, '"thousands": "."'),
    (one_cell("1,500", ";"), one_cell("1500"), {}, '"thousands": ","'),
    (one_cell("1500"), one_cell("1.500"), {}, '"thousands": "."'),
    (one_cell("1.234,5"), one_cell("1234.5"), {}, '"thousands": "."'),
    (one_cell("1,234.5"), one_cell("1234.5"), {}, '"thousands": ","'),
    (one_cell("1 234.5"), one_cell("1234.5"), {}, '"type": "money"'),
    (one_cell("1.5"), one_cell("1.5"), {"decimal": ","}, '"decimal": "."'),
    (one_cell("None"), one_cell(""), {}, '"blanks": ["", "None"]'),
    (one_cell("#N/A"), one_cell(""), {}, '"blanks": ["", "#N/A"]'),
    (one_cell("3/9/24"), one_cell("2024-03-09"), {}, '"%m/%d/%y"'),
    (one_cell("09/03/2024 10:30:00"), one_cell("2024-03-09T10:30Z"), {}, '"%d/%m/%Y %H:%M:%S"'),
    (one_cell("Mar 9, 2024"), one_cell("2024-03-09"), {}, '"%b %d, %Y"'),
])
def test_a_hint_names_the_option_that_fits(cli, first, second, view, advice):
    assert advice in cli.check(pair(cli, first, second, view))["obstructions"][0]["hint"]


@pytest.mark.parametrize("first, second", [("1.5", "15"), ("1.500", "1501"), ("5", "6")])
def test_different_numbers_get_no_hint(cli, first, second):
    assert "hint" not in cli.check(pair(cli, one_cell(first), one_cell(second)))["obstructions"][0]


def test_a_key_can_be_neither_rolled_up_nor_compared(cli):
    assert '"define"' in cli.refusal(pair(cli, PLAIN, PLAIN, {"rollup": {"id": "count"}}))
    assert "leave it out" in cli.refusal(pair(cli, PLAIN, PLAIN, compare=["id", "v"]))


def test_glue_keeps_the_spelling_of_what_only_looks_like_a_number(cli):
    table = "id,v,code\n1,5,12E3\n2,6,+33612345678\n"
    question = pair(cli, table, PLAIN)
    assert glue(cli, question, "whole.csv") == table
    lines = glue(cli, question, "whole.jsonl").splitlines()
    assert [json.loads(line, parse_float=str)["code"] for line in lines] == ["12E3", "+33612345678"]


@pytest.mark.parametrize("day, date_format", [
    ("25/03/2024", "%d/%m/%Y"), ("3/25/2024", "%m/%d/%Y"), ("25.3.2024", "%d.%m.%Y"),
    ("2024/03/25", "%Y/%m/%d"), ("2024-3-25", "%Y-%m-%d"), ("25-MAR-24", "%d-%b-%y")])
def test_keys_that_spell_one_day_differently_are_pointed_out(cli, day, date_format):
    tables = [f"id,v\n{key},1\nz,1\n" for key in (day, "2024-03-25")]
    [warning] = cli.check(pair(cli, *tables, partial=True))["warnings"]
    assert warning["kind"] == "unmatched_keys" and date_format in warning["message"]
    hints = [found["hint"] for found in cli.check(pair(cli, *tables))["obstructions"]]
    assert [date_format in hint for hint in hints] == [True, True]


def test_an_unnamed_index_can_be_the_key(cli):
    from_r = '"","v"\n"2",7\n"1",5\n'
    for question in (pair(cli, from_r, PLAIN, {"define": {"id": ""}}),
                     problem("tables", key=[""], views=[
                         {"file": "a.csv"}, {"file": cli.write("c.csv", ",v\n1,5\n2,6\n")}])):
        report = cli.check(question)
        assert mismatch_places(report) == [{"key": ["2"], "column": "v"}]
        assert report["warnings"] == []
