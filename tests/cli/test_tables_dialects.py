"""Headers, quoting, unnamed columns, empty files and folders."""

import csv
import gzip
import random

import pytest

from harness import mismatch_places
from table_pairs import (column_file, csv_text, differing_rows, json_lines, pair, values_of,
                         warning, warning_kinds)

CLEAN = "id,v\n1,x\n2,y\n"
BOTH_JSON = ("a.jsonl", "b.jsonl")


def agrees(report, overlaps):
    return (report["verdict"], report["counts"]["checked_overlaps"]) == ("compatible", overlaps)


@pytest.mark.parametrize("contents, view", [
    ("id,77\n\nid,v\n1,x\n2,y\n", {"header": 3}),
    ("# id v\n1 x\n# note\n2\ty\n", {"header": 1, "comment": "#", "delimiter": "whitespace"}),
    ('  id    v  \r\n   1  "x"\r\n\r\n   2    y  ', {"delimiter": "whitespace"}),
    ("No.,Name\n1,x\n2,y\n", {"header": 1, "column_names": ["id", "v"]}),
    ("1;x\n2;y\n", {"header": False, "define": {"id": "#1", "v": "lower(#2)"}}),
    ("'id'|'v'\n1|'x'\n2|y\n", {"quote": "'"}),
])
def test_a_dialect_gives_the_clean_files_result(cli, contents, view):
    assert agrees(cli.check(pair(cli, contents, CLEAN, view, version=2)), 2)


@pytest.mark.parametrize("view, dialect", [
    ({"escape": "\\"}, {"escapechar": "\\", "doublequote": False, "quoting": csv.QUOTE_ALL}),
    ({"escape": "\\", "quote": None}, {"escapechar": "\\", "quotechar": None,
                                       "quoting": csv.QUOTE_NONE}),
    ({"quote": "'"}, {"quotechar": "'"})])
def test_random_text_survives_each_way_of_quoting(cli, view, dialect):
    rng = random.Random(3)
    cells = ["".join(rng.choices("ab\"'\\,\n é", k=rng.randrange(1, 40))) for _ in range(15000)]
    changed = list(cells)
    changed[14000] += "!"
    report = cli.check(pair(cli, column_file(cells, **dialect), column_file(changed), view))
    (found,) = report["obstructions"]
    assert values_of(found) == [cells[14000], changed[14000]]
    assert found["provenance"][0]["line"] == found["provenance"][1]["line"]


def test_a_database_dump_with_escapes(cli):
    view = {"escape": "\\", "quote": None, "blanks": ["\\N"]}
    dump = 'id\tv\n0\ta\\tb\\n"c"\n1\t\\N\n2\tC:\\x\n'
    assert agrees(cli.check(pair(cli, dump, column_file(['a\tb\n"c"', "", "C:\\x"]), view)), 3)


def test_an_escaped_null_mark_is_not_null(cli):
    view = {"escape": "\\", "quote": None, "blanks": ["\\N"]}
    report = cli.check(pair(cli, "id\tv\n0\t\\\\N\n1\tx\n", column_file(["", "x"]), view))
    assert report["counts"]["by_kind"] == {"mismatch": 1}


@pytest.mark.parametrize("contents, view, start, cause", [
    ('id,v\n1,"a \\"b\\""\n', {}, "a.csv:2:", '"escape"'),
    ('id,v\n1,x\n2,"a\\"\n', {"escape": "\\"}, "a.csv:3:3:", "never closed"),
    (b"id v\n1 \xe9\n", {"delimiter": "whitespace"}, "a.csv:2:3:", "not UTF-8"),
    ("id,7\n\nid,v,w\n1,x,y\n", {}, "a.csv:3:", '"header"'),
    (CLEAN, {"header": 2}, "a.csv:2:", "no header"), (CLEAN, {"header": 9}, "a.csv:4:", "ends"),
    (CLEAN, {"header": True}, "problem.json:", "line number"),
    (CLEAN, {"escape": "ab"}, "problem.json:", "one punctuation mark"),
    (CLEAN, {"define": {"id": "strip(id)"}}, "problem.json:", 'unknown function "strip"'),
    pytest.param("id,v\n1" + "," * 1_000_000 + "\n", {}, "a.csv:2:", "limit of 1000000", id="wide"),
    pytest.param("," * 3_000_000, {"quote": None}, "a.csv:1:", "limit of 1000000", id="header"),
])
def test_a_refusal_names_place_and_cause(cli, contents, view, start, cause):
    message = cli.refusal(pair(cli, contents, CLEAN, view))
    assert message.startswith(start) and cause in message


@pytest.mark.parametrize("above", ["", "Quarterly ledger\n", "Ledger,,\n,,\n", "A, b, c, d\n\n"])
@pytest.mark.parametrize("key", [["#row"], None])
def test_a_header_is_as_wide_as_its_rows_where_the_key_needs_no_column(cli, above, key):
    table = "item,amount,memo\nx,1,p\ny,2,\n"
    question = pair(cli, above + table, table, version=2, key=key)
    report = cli.check({name: value for name, value in question.items() if value is not None})
    assert agrees(report, 6 if key else 2)
    assert ("skipped_lines" in warning_kinds(report)) == (above != "")


def test_a_header_has_the_columns_that_its_view_reads(cli):
    view = {"define": {"id": "1"}, "rollup": {"amount": "sum"}}
    question = pair(cli, "Ledger,2024\nitem,amount\nx,1\ny,2\n", "id,amount\n1,3\n", view)
    assert agrees(cli.check(question), 1)


def test_short_rows_do_not_unseat_a_header(cli):
    table = "a,b,c\n1,2\n3,4\n"
    assert agrees(cli.check(pair(cli, table, table, key=["#row"])), 6)


def test_a_repeated_name_is_numbered_and_ignored_as_written(cli):
    question = pair(cli, "id,v,n,v\n1,p,1,p\n", "id,v,n,v\n1,p,1,q\n")
    assert mismatch_places(cli.check(question)) == [{"key": ["1"], "column": "#4"}]
    assert agrees(cli.check({**question, "ignore": ["v"]}), 1)
    assert agrees(cli.check({**question, "ignore": ["#4"]}), 2)


def test_a_column_with_no_name_is_compared_with_blanks(cli):
    question = pair(cli, "id,v,\n1,5\n2,7,CR\n", json_lines([{"id": 1, "v": 5}, {"id": 2, "v": 7}]),
                    names=("a.csv", "b.jsonl"), version=2)
    report = cli.check(question)
    assert [found["at"] for found in report["obstructions"]] == [{"key": ["2"], "column": "#3"}]
    assert report["warnings"] == []


def test_a_waiver_leaves_out_a_column_with_no_name_unless_it_is_named(cli):
    question = pair(cli, ",id,v\n0,1,x\n", ",id,v\n5,1,x\n", version=2, allow=["unnamed_columns"])
    report = cli.check(question)
    assert agrees(report, 1) and "column 1 of a.csv" in warning(report, "unnamed_columns")
    assert differing_rows(cli.check({**question, "compare": ["#1"]})) == [1]


def test_quoted_empty_text_differs_from_null(cli):
    view = {"quoted_empty": "text"}
    question = pair(cli, 'id,v,n\n1,"",1\n2,,1\n,,\n', 'id,v,n\n1,,1\n2,,1\n,,\n', view, view,
                    version=2)
    report = cli.check(question)
    assert (differing_rows(report), report["counts"]["checked_overlaps"]) == ([1], 6)
    waived = cli.check({**question, "allow": ["empty_as_blank"]})
    assert agrees(waived, 6) and "a.csv" in warning(waived, "empty_as_blank")


def test_lines_of_delimiters_are_counted(cli):
    assert "2 lines" in warning(cli.check(pair(cli, CLEAN + ",\n\n,\n", CLEAN)), "empty_rows")


def test_empty_text_in_json(cli):
    rows, nulls = [{"id": "", "v": "", "n": 1}], [{"id": "", "v": None, "n": 1}]
    question = pair(cli, json_lines(rows), json_lines(nulls), names=BOTH_JSON, version=2)
    assert mismatch_places(cli.check(question)) == [{"key": [""], "column": "v"}]
    beside_csv = cli.check(pair(cli, json_lines(rows), "id,v,n\n,,1\n", version=2,
                                names=("a.jsonl", "b.csv")))
    assert agrees(beside_csv, 2) and "1 cell" in warning(beside_csv, "empty_keys")


def test_codes_are_text_unless_waived(cli):
    first = column_file(["+4412", "12E3", "12e3", "1e-05", "1.0E7", "+1.5"])
    second = column_file(["4412", "12000", "12000", "0.00001", "10000000", "1.5"])
    assert differing_rows(cli.check(pair(cli, first, second, version=2))) == [0, 1, 2]
    report = cli.check(pair(cli, first, second))
    assert agrees(report, 6) and "3" in warning(report, "code_spellings")
    assert agrees(cli.check(pair(cli, '{"id":0,"v":12E3}', column_file(["12000"]), version=2,
                                 names=("a.jsonl", "b.csv"))), 1)


def test_empty_files_of_a_glob(cli):
    files = {"p-0.csv": "", "p-1.csv": CLEAN, "p-2.csv.gz": "", "p-3.json": "\n"}
    for name, contents in files.items():
        cli.write(name, contents)
    question = pair(cli, "", CLEAN, {"file": "p-*"})
    report = cli.check(question)
    assert agrees(report, 2) and "3 empty files" in warning(report, "empty_files")
    assert "the file is empty" in cli.refusal({**question, "partial": True})
    cli.write("p-1.csv", "")
    assert "empty" in cli.refusal(question)


def test_files_with_columns_of_their_own_give_few_warnings(cli):
    for i in range(40):
        cli.write(f"p{i}.csv", f"id,v,c{i}\n{i},{i},1\n")
    report = cli.check(pair(cli, "", column_file(range(40)), {"file": "p*.csv"}))
    assert agrees(report, 40) and warning_kinds(report).count("absent_columns") == 6


def test_folders_are_columns(cli):
    cli.write("x=1/lake/day=2024-03-09/city=A%2FB/0.csv", "id,v\n1,x\n")
    cli.write("x=1/lake/day=2024-03-10/city=__HIVE_DEFAULT_PARTITION__/0.jsonl", '{"id":1,"v":"y"}')
    whole = "day,city,id,v\n2024-03-09,A/B,1,x\n2024-03-10,,1,y\n"
    question = pair(cli, "", whole, {"file": "x=1/lake"}, version=2, key=["day", "id"])
    assert agrees(cli.check(question), 4)


def test_gzip_padded_with_zeros(cli):
    packed = gzip.compress(CLEAN.encode())
    names = ("a.csv.gz", "b.csv")
    assert agrees(cli.check(pair(cli, packed + bytes(512), CLEAN, names=names)), 2)
    assert "damaged" in cli.refusal(pair(cli, packed + bytes(512) + b"x", CLEAN, names=names))


def test_json_lines_named_as_json(cli):
    question = pair(cli, '{"id":1}\n{"id":2}\n', CLEAN, names=("a.json", "b.csv"))
    assert '"format": "jsonl"' in cli.refusal(question)


def test_a_key_that_is_a_whole_name_is_not_split(cli):
    table = csv_text([("a", "b", "a,b", "c"), (1, 1, "p", 5), (1, 1, "q", 5)], delimiter="\t")
    files = cli.write("a.tsv", table), cli.write("b.tsv", table)
    assert agrees(cli.report("tables", *files, "--key", "a,b"), 6)
    assert cli.report("tables", *files, "--key", "a,c")["counts"]["by_kind"]["duplicate_key"] == 2


def test_of_many_tables_one_may_be_all_key_and_one_may_lack_it(cli):
    for folder in ("old", "new"):
        cli.write(f"{folder}/links.csv", "a,b\n1,2\n")
        cli.write(f"{folder}/notes.jsonl", '{"text": "x"}\n')
        cli.write(f"{folder}/tags.csv", "tag\nx\n")
    reports = cli.report("diff", "-r", "old", "new", "--key", "a,b")["reports"]
    assert [report["verdict"] for report in reports] == ["compatible"] * 3
    assert ["no_key" in warning_kinds(report) for report in reports] == [False, True, True]
