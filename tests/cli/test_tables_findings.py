"""What a check of tables reports: findings, hints, the summary, and glued files."""

import json

import pytest

from harness import ROOT, mismatch_places, problem


def inline(*tables, **fields):
    views = [{"name": name, "rows": rows} for name, rows in zip("abcd", tables)]
    return problem("tables", **{"key": ["id"], "views": views, **fields})


def values(*cells, **fields):
    return inline(*([{"id": 1, "v": cell, "w": 0}] for cell in cells), **fields)


def test_the_fixtures_say_what_the_manual_says(cli):
    def check(name):
        return cli.report("check", ROOT / "fixtures" / "tables" / name)
    assert mismatch_places(check("stock.json")) == [{"key": ["315"], "column": "price"}]
    means = check("daily-means.json")
    assert (means["verdict"], means["max_gap"]) == ("compatible", "1/30")
    assert check("faults.json")["counts"]["by_kind"] == {
        "mismatch": 1, "duplicate_key": 1, "missing_row": 1}


def test_a_mismatch_gives_values_gap_and_provenance(cli):
    cli.write("lines.csv", 'id,note,v\ny,"two\nlines",5\nx,,0.10\nx,,0.20\n')
    cli.write("a.csv", "id,v\ny,5\nx,0.30\n")
    cli.write("b.csv", "id;v\nx;0,31\ny;5\n")
    report = cli.check(problem("tables", key=["id"], views=[
        {"file": "lines.csv", "rollup": "sum"}, {"file": "a.csv"}, {"file": "b.csv"}]))
    [found] = report["obstructions"]
    assert (found["at"], found["gap"]) == ({"key": ["x"], "column": "v"}, "0.01")
    assert found["values"] == [{"value": "0.3", "views": ["lines.csv", "a.csv"]},
                               {"value": "0.31", "views": ["b.csv"]}]
    assert found["provenance"] == [
        {"view": "lines.csv", "file": "lines.csv", "line": 4, "rows": 2},
        {"view": "a.csv", "file": "a.csv", "line": 3, "text": "0.30"},
        {"view": "b.csv", "file": "b.csv", "line": 2, "text": "0,31"}]
    assert report["summary"]["columns"] == [
        {"column": "v", "checked_overlaps": 2, "mismatches": 1, "max_gap": "0.01",
         "worst": [found]}]
    assert [(view["rows"], view["mismatches"]) for view in report["summary"]["views"]] == [
        (3, 0), (2, 0), (2, 1)]
    assert report["summary"]["columns_by_view"] == [
        {"column": "v", "view": "b.csv", "mismatches": 1}]
    assert report["witnesses"][0] == {"view": "lines.csv", "at": found["at"], "value": "0.3"}


def test_findings_come_in_the_order_of_their_keys(cli):
    keys = ["", "2", "10", "100", "A", "a", "a0", "é"]
    report = cli.check(inline([{"id": key, "v": 1} for key in reversed(keys)],
                              [{"id": key, "v": 2} for key in keys]))
    assert [place["key"] for place in mismatch_places(report)] == [[key] for key in keys]


@pytest.mark.parametrize("first, second, column, view", [
    ("007", "7", {"type": "number"}, {}),
    ("a  b ", "a b", {"fold": ["space"]}, {}),
    ("Straße", "STRASSE", {"fold": ["case"]}, {}),
    ("e\u0301", "é", {"fold": ["accents"]}, {}),
    ("São  Paulo", "sao paulo", {"fold": ["space", "case", "accents"]}, {}),
    ("$1,200.00", "1200", {"type": "money"}, {}),
    ("2024-03-09T10:00:00+02:00", "2024-03-09 08:00:00", {"type": "timestamp"}, {}),
    ("31/03/2024", "2024-03-31", {"type": "date"}, {"date_format": "%d/%m/%Y"}),
    ("1,5", "1.5", {}, {"decimal": ","}),
    ("NULL", None, {}, {"blanks": ["", "NULL"]}),
    (None, "5", {"blank": "unknown"}, {}),
])
def test_a_hint_names_the_option_that_removes_the_mismatch(cli, first, second, column, view):
    hint = cli.check(values(first, second))["obstructions"][0]["hint"]
    for option in filter(None, (column, view)):
        assert json.dumps(option)[1:-1] in hint
    question = values(first, second, columns={"v": column})
    question["views"][0].update(view)
    assert cli.check(question)["verdict"] == "compatible"


def test_text_that_looks_like_a_number_is_pointed_out(cli):
    question = values("1.5", "1.5")
    question["views"][0]["thousands"] = "."
    assert '"decimal": "."' in cli.check(question)["obstructions"][0]["hint"]

    question["views"][1]["thousands"] = "."
    report = cli.report("glue", cli.write("problem.json", question), "--out", "out.csv")
    assert [warning["kind"] for warning in report["warnings"]] == ["retyped_text"]


def test_a_real_difference_gets_no_hint(cli):
    for cells in [("Oslo", "Lima"), (1, 2), ("a", "A", "b")]:
        assert "hint" not in cli.check(values(*cells))["obstructions"][0]


@pytest.mark.parametrize("first, second, option", [
    ("0042", "42", '"number"'), ("1.50", "1.5", '"number"'), ("1e30", "1" + "0" * 30, '"number"'),
    ("AB-1", "ab-1", '"case"'), ("Bogotá", "Bogota", '"accents"'), ("a  b", "a b", '"space"'),
    ("2024-03-09", "2024-03-09T00:00:00", '"timestamp"'), ("1,000", "1000", '"money"')])
def test_keys_that_one_option_would_match_are_pointed_out(cli, first, second, option):
    tables = [[{"id": key, "n": "x", "v": 1}, {"id": "z", "n": "x", "v": 1}]
              for key in (first, second)]
    report = cli.check(inline(*tables, key=["n", "id"]))
    assert [option in found["hint"] for found in report["obstructions"]] == [True, True]
    report = cli.check(inline(*tables, key=["n", "id"], partial=True))
    [warning] = report["warnings"]
    assert (report["verdict"], warning["kind"]) == ("compatible", "unmatched_keys")
    assert option in warning["message"]


def test_many_keys_with_one_hash_stay_apart(cli):
    rows = [{"id": "0" * zeros + "7", "v": zeros} for zeros in range(100)]
    report = cli.check(inline(rows, rows[:0:-1], partial=True))
    assert (report["counts"]["checked_overlaps"], report["obstructions"]) == (99, [])
    assert report["warnings"] == []


def test_only_a_timestamps_own_absolute_tolerance_applies(cli):
    times = ("2024-03-09T10:00:00Z", "2024-03-09T10:00:01.5Z")
    report = cli.check(values(*times, tolerance={"abs": 9},
                              columns={"v": {"type": "timestamp", "tolerance": {"rel": 1}}}))
    assert (report["obstructions"][0]["gap"], report["max_gap"]) == ("1.5", "0")
    column = {"type": "timestamp", "tolerance": {"abs": 1.5}}
    assert cli.check(values(*times, columns={"v": column}), "--abs-tol", 0)["obstructions"] == []


def test_dates_roll_up_by_min_and_max_only(cli):
    question = inline([{"id": 1, "v": "2024-03-09"}, {"id": 1, "v": "2023-12-31"}],
                      [{"id": 1, "v": "2024-03-09"}], columns={"v": {"type": "date"}})
    question["views"][0]["rollup"] = "max"
    assert cli.check(question)["verdict"] == "compatible"
    question["views"][0]["rollup"] = "sum"
    assert 'use "min" or "max"' in cli.refusal(question)


def test_where_guards_a_definition_and_sees_another(cli):
    question = inline([{"id": 1, "x": 4, "s": "a"}, {"id": 2, "x": 0, "s": " NA"}],
                      [{"id": 1, "v": 0.25, "big": "true"}])
    question["views"][0].update(define={"v": "1 / x", "t": "trim(s)", "big": "x > 3"},
                                where="t != 'NA'")
    report = cli.check(question)
    assert (report["verdict"], report["counts"]["checked_overlaps"]) == ("compatible", 2)


def glue(cli, question, out, *arguments):
    report = cli.report("glue", cli.write("problem.json", question), "--out", out, *arguments)
    return report, (cli.folder / out).read_text()


def test_glue_joins_rows_and_columns_exactly(cli):
    question = inline([{"id": "Bo", "v": "1.50", "only": {"x": [1]}}, {"id": "al", "v": "1e3"}],
                      [{"id": "BO", "v": 1.5, "b": 'say "x",'}, {"id": "cy", "v": None, "b": True}],
                      partial=True, columns={"id": {"fold": ["case"]}})
    assert glue(cli, question, "out.csv")[1] == (
        'id,v,only,b\nal,1e3,,\nBo,1.50,"{""x"":[1]}","say ""x"","\ncy,,,true\n')
    assert glue(cli, question, "out.jsonl")[1].splitlines()[1:] == [
        '{"id":"Bo","v":1.50,"only":{"x":[1]},"b":"say \\"x\\","}',
        '{"id":"cy","v":null,"only":null,"b":true}']


def test_glue_picks_no_winner_unless_told_to(cli):
    cli.write("out.csv", "earlier")
    question = values(1, 1.01, 3, tolerance={"abs": 5})
    report, written = glue(cli, question, "out.csv")
    assert (report["verdict"], written) == ("obstructed", "earlier")
    report, written = glue(cli, question, "out.csv", "--prefer", "c,a")
    assert (report["overridden_count"], written) == (1, "id,v,w\n1,3,0\n")
    assert report["overridden"][0]["view"] == "c"
    assert "unknown view" in cli.refusal(question, "--out", "o.csv", "--prefer", "z",
                                         command="glue")
    assert ".csv or .jsonl" in cli.refusal(question, "--out", "o.xlsx", command="glue")


def test_glue_keeps_formulas_from_running(cli):
    rows = [{"id": "-1", "=h": "=1+1", "b": "@x", "c": -2, "d": " +A1", "e": "a=b"}]
    report, written = glue(cli, inline(rows, rows), "out.csv")
    assert written == "id,'=h,b,c,d,e\n-1,'=1+1,'@x,-2,' +A1,a=b\n"
    assert "before 4 cells" in report["warnings"][0]["message"]
    assert "'" not in glue(cli, inline(rows, rows), "out.csv", "--verbatim")[1]
