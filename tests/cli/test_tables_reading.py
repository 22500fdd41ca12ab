"""Tables as people and programs save them, and the messages for those that cannot be read."""

import gzip
import json

import pytest

from harness import mismatch_places, problem

CLEAN = 'id,name,amount\n1,Ana,1234.50\n2,"Lee, B",20\n3,Zoë,\n'
ROWS = [{"id": 1, "name": "Ana", "amount": 1234.5}, {"id": "2", "name": "Lee, B", "amount": "20"},
        {"name": "Zoë", "id": 3}]
LINES = "".join(json.dumps(row) + "\r\n\n" for row in ROWS)


def against_clean(cli, contents, name="b.csv", view=None, **fields):
    views = [{"file": cli.write("a.csv", CLEAN)},
             {"file": cli.write(name, contents), **(view or {})}]
    return problem("tables", **{"key": ["id"], "views": views, **fields})


def warnings_of(report):
    return [(warning["kind"], warning["message"]) for warning in report["warnings"]]


@pytest.mark.parametrize("name, contents, view", [
    ("b.csv", CLEAN.replace("\n", "\r"), {}),
    ("b.csv", CLEAN.rstrip("\n"), {}),
    ("b.csv", "\ufeffsep=;\r\n ID ;NAME;Amount;;\r\n1;Ana;1234,5;;\r\n;;;;\r\n2;Lee, B;20;;\r\n"
              "3;Zoë;;;\r\n \r\n", {}),
    ("b.txt", 'Report "Q1\n\namount|name|id\n1234.5|Ana|1\n2e1|Lee, B| 2 \n""|Zoë|3\n', {}),
    ("b.csv", "id:name:amount\n1:Ana:1234.5\n2:Lee, B:20\n3:Zoë\n", {"delimiter": ":"}),
    ("b.csv", '# "a\nid,name,amount\n1,Ana,1234.5\n#,"\n2,"Lee, B",20\n3,Zoë,\n', {"comment": "#"}),
    ("b.tsv", "\n1\tAna\t1234.5\n2\tLee, B\t20\n3\tZoë\t\\N\n",
     {"column_names": ["id", "name", "amount"], "blanks": ["\\N"]}),
    ("b.csv", "id;name;amount\n1;Ana;1.234,50\n2;Lee, B;20\n3;Zoë;\n", {"thousands": "."}),
    ("b.csv", 'id,name,amount\n1,Ana,"1 234,5"\n2,"Lee, B",20\n3,Zoë,\n',
     {"decimal": ",", "thousands": " "}),
    ("b.csv", CLEAN.encode("latin-1"), {"encoding": "Latin-1"}),
    ("b.csv", CLEAN.encode("utf-8-sig"), {"encoding": "utf-8-sig"}),
    ("b.csv", CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
    ("b.csv", CLEAN.encode("cp1252"), {"encoding": "windows-1252"}),
    ("b.csv.gz", gzip.compress(CLEAN[:20].encode()) + gzip.compress(CLEAN[20:].encode()), {}),
    ("b.NDJSON.gz", gzip.compress(LINES.encode()), {}),
    ("b.dat", "\ufeff" + LINES, {"format": "jsonl", "decimal": ","}),
    ("b.json", {"data": {"rows": ROWS}}, {"pointer": "/data/rows"}),
    ("b.csv", CLEAN.replace("id,name", "Ref No,who"), {"define": {"id": "ref no", "name": "WHO"}}),
])
def test_every_spelling_of_a_table_agrees_with_the_clean_one(cli, name, contents, view):
    report = cli.check(against_clean(cli, contents, name, view))
    assert (report["verdict"], report["counts"]["checked_overlaps"]) == ("compatible", 6)


@pytest.mark.parametrize("name, contents, view, message", [
    ("b.csv", "", {}, "b.csv:1: the file is empty"),
    ("b.csv", "\n" * 100 + CLEAN, {}, "b.csv:1: the first 100 lines are empty"),
    ("b.csv", "Title\nidd,name\n1,x\n", {},
     'b.csv:2: none of the first 100 lines is a header with '
     'the key\'s columns: unknown column "id"; did you mean'),
    ("b.csv", "Id,ID\n1,1\n", {}, 'several columns match "id"'),
    ("b.csv", "id,Name,NAME\n1,x,y\n", {},
     'a.csv:1: in the view "a.csv": the column "name" matches several'),
    ("b.csv", "id,name\n1,a\n2,Lee, B\n", {}, "b.csv:3:7: cell 3 ( B) lies beyond the 2 named"),
    ("b.csv", 'id,name\n1,a\n2,"b\n', {}, "b.csv:3:3: this quote is never closed"),
    ("b.csv", '1,"b\n', {"column_names": ["id", "name"], "delimiter": ","}, "b.csv:1:3: this"),
    ("b.csv", b"id,n\xe4me\n1,a\n", {}, "b.csv:1:5: this is not UTF-8"),
    ("b.csv", b"id,name\n1,\x81\n", {"encoding": "cp1252"}, "b.csv:2:3: this is not cp1252"),
    ("b.csv", CLEAN, {"encoding": "runes"}, 'unknown encoding "runes"'),
    ("b.csv", CLEAN.encode("utf-16"), {}, "b.csv:1: this file is UTF-16"),
    ("b.csv", CLEAN.encode("utf-16-be"), {}, "b.csv:1: this file is UTF-16"),
    ("b.zip", b"PK\x03\x04\x14\x00", {}, "Excel workbook"),
    ("b.parquet", b"PAR1\x15\x04PAR1", {}, "Parquet"),
    ("b.csv.gz", gzip.compress(CLEAN.encode())[:-6], {}, "b.csv.gz:5:1: the gzip data is cut"),
    ("b.csv.gz", gzip.compress(CLEAN.encode()) + b"more", {}, "the gzip data is damaged"),
    ("b.csv.gz", CLEAN, {}, "this is not gzip data"),
    ("b.csv", "id;amount\n1;1,5\n2;3\n3;1.500\n4;5;6\n", {},
     'b.csv:4: the column "amount" has a decimal point on line 4 and a decimal comma on line 2; '
     'set the view\'s "decimal"'),
    ("b.csv", "id;x\n1;1,5\n3;1.5\n", {"define": {"amount": "x * 2"}}, 'b.csv:3: the column "x"'),
    ("b.csv", "id,amount\n1,2\n2,n/a\n", {"rollup": "sum"}, 'b.csv:3:3: in the column "amount"'),
    ("b.csv", "id,x\n1,2\n2,0\n3,z\n", {"define": {"amount": "1 / x"}},
     'b.csv:3: in the definition of "amount"'),
    ("b.csv", "id,name\n1,2\n2,z\n", {"where": "name > 1"}, 'b.csv:3: in "where"'),
    ("b.csv", CLEAN, {"where": "nme = 1"}, 'did you mean "name"'),
    ("b.csv", CLEAN, {"define": {"x": "Net EUR"}}, '"Net EUR" is no column, and as an expression'),
    ("b.csv", CLEAN, {"rollup": {"amont": "sum"}}, 'did you mean "amount"'),
    ("b.csv", "id,amount\n1," + "9" * 400_000, {}, "b.csv:2:3: "),
    ("b.jsonl", '{"id": 1}\n\n{"id": 2,}\n', {}, "b.jsonl:3:"),
    ("b.jsonl", '{"id": 1}\n[1]\n', {}, "b.jsonl:2:1: a row must be an object"),
    ("b.jsonl", '{"key": 1}\n', {}, 'b.jsonl:1: the rows lack a key column'),
    ("b.json", {"rows": ROWS}, {}, 'set "pointer"'),
    ("b.json", [{}], {}, "the rows have no columns"),
    ("b.csv", CLEAN, {"delimiter": "||"}, '"delimiter" must be one ASCII character'),
    ("b.csv", CLEAN, {"comment": ""}, '"comment" must be'),
    ("b.csv", CLEAN, {"encoding": "ascii//IGNORE"}, '"encoding" must be a name'),
    ("b.csv", CLEAN, {"decimal": ",", "thousands": ","}, '"thousands" must differ'),
    ("b.csv", CLEAN, {"rows": []}, 'either "file" or "rows"'),
    ("b.csv", CLEAN, {"name": "a.csv"}, 'two views are called "a.csv"'),
], ids=lambda value: str(value)[:24])
def test_bad_input_is_placed_and_explained(cli, name, contents, view, message):
    assert message in cli.refusal(against_clean(cli, contents, name, view))


@pytest.mark.parametrize("fields, message", [
    ({"key": []}, '"key" must name a column'),
    ({"views": []}, '"views" must list a view'),
    ({"views": [{"rows": []}]}, 'needs a "name"'),
    ({"compare": ["amont"]}, 'did you mean "amount"'),
    ({"compare": ["id"]}, "is already in"),
    ({"columns": {"amont": {"type": "money"}}}, 'did you mean "amount"'),
    ({"columns": {"name": {"type": "number"}}}, 'a.csv:2:3: in the column "name"'),
    ({"columns": {"name": {"type": "date"}}}, 'a.csv:2:3: in the column "name"'),
])
def test_a_wrong_problem_is_refused_even_where_the_files_are_the_same(cli, fields, message):
    assert message in cli.refusal(against_clean(cli, CLEAN, **fields))


def test_all_that_is_read_and_not_compared_is_named(cli):
    contents = 'Title\n,id,name,amount,note,totl\n0,1,Ana,1234.5\n#x\n1,2,Lee,20,a,b\n2,3,Zoë\n'
    view = {"comment": "#", "where": "id != 2", "partial": True}
    report = cli.check(against_clean(cli, contents, view=view, ignore=["NO*"]))
    assert sorted(warnings_of(report)) == [
        ("filtered_rows", '"where" dropped 1 row of "b.csv".'),
        ("ignored_columns", 'The column "note" was not compared, as asked.'),
        ("missing_columns",
         'Columns that a view lacks (allowed as missing_columns): 1, namely "totl" in a.csv.'),
        ("short_rows", 'Padded 2 short rows of "b.csv" with blanks; the first is b.csv:3.'),
        ("skipped_lines", 'Skipped 1 comment line of "b.csv".'),
        ("skipped_lines", "Skipped 1 line above the header of b.csv."),
        ("uncompared_columns",
         'The column "totl" of "b.csv" was not compared, for no other view has such a column.'),
        ("unnamed_columns", "Columns with an empty header that were left out (allowed as "
         "unnamed_columns): 1, namely column 1 of b.csv.")]


def test_the_files_of_a_glob_are_one_view_whatever_their_columns(cli):
    cli.write("part-2.csv", "NAME;id\nZoë;3\n")
    cli.write("part-3.csv", "id,name,amount\n")
    question = against_clean(cli, 'amount,name,id\n1234.5,Ana,1\n21,"Lee, B",2\n', "part-1.csv",
                             {"file": "part-*.csv"})
    report = cli.check(question)
    assert report["obstructions"][0]["provenance"][1] == {
        "view": "part-*.csv", "file": "part-1.csv", "line": 3, "text": "21"}
    assert report["counts"]["obstructions"] == 1
    assert [kind for kind, _ in warnings_of(report)] == ["absent_columns"]


def test_a_file_that_two_views_read_alike_gets_a_warning(cli):
    question = against_clean(cli, CLEAN, view={"file": "./a*.csv"})
    assert warnings_of(cli.check(question)) == [
        ("shared_file",
         '"a.csv" and "./a*.csv" both read ./a.csv, so it was compared with itself.')]
    question["views"][1]["define"] = {"amount": "amount * 1"}
    assert warnings_of(cli.check(question)) == []


def test_a_double_star_is_refused_rather_than_missing_deeper_files(cli):
    cli.write("x/y/b.csv", "id,name\n1,other\n")
    question = against_clean(cli, CLEAN, "x/b.csv", {"file": "**/b.csv"})
    assert "would match one level of folders" in cli.refusal(question)


@pytest.mark.parametrize("key", [["id"], ["v", "id"]])
def test_a_text_key_never_matches_the_number_that_it_looks_like(cli, key):
    views = [{"file": cli.write(name, f"id;v;w\n{written};1;1\n"), "decimal": ","}
             for name, written in (("a.csv", "1,5"), ("b.csv", "1.5"))]
    question = problem("tables", key=key, columns={"id": {"type": "auto"}}, views=views)
    refusal = cli.refusal(question)
    assert refusal.startswith("b.csv:2:1:") and "the key 1.5 looks like a number" in refusal


def test_an_exact_column_name_wins(cli):
    report = cli.check(against_clean(cli, "ID,id,NAME,name\n9,1,x,Ana\n", partial=True))
    assert (report["verdict"], report["counts"]["checked_overlaps"]) == ("compatible", 1)


def test_standard_input_is_a_view(cli):
    cli.write("a.csv", CLEAN)
    report = cli.report("tables", "a.csv", "-", "--key", "id", input=CLEAN.replace("20", "21"))
    assert mismatch_places(report) == [{"key": ["2"], "column": "amount"}]


def test_json_values_are_typed_as_cells(cli):
    cli.write("a.csv", 'id,a,b,c,d,e\n1.0,true,"{""x"":[1.50]}",1.5,,1.50\n')
    cli.write("b.json",
              '[{"id": 1.0, "a": true, "b": {"x": [1.50]}, "c": "1.50", "d": "", "e": 1.5}]')
    report = cli.report("tables", "a.csv", "b.json", "--key", "id", "--type", "e=text")
    assert mismatch_places(report) == [{"key": ["1.0"], "column": "e"}]


def test_an_empty_view_lacks_every_row(cli):
    for name, contents in [("b.jsonl", ""), ("b.json", []), ("b.csv", "id,name")]:
        report = cli.check(against_clean(cli, contents, name))
        assert report["counts"]["by_kind"] == {"missing_row": 3, "nothing_compared": 2}


def test_a_wrong_type_on_the_command_line_has_no_place(cli):
    files = [cli.write(name, "id,v\n1,2\n") for name in ("a.csv", "b.csv")]
    done = cli.run("tables", *files, "--key", "id", "--type", "v=int")
    assert done.returncode == 2 and "number" in done.stderr and ":1:" not in done.stderr
