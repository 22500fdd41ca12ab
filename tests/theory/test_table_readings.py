"""The checker reads a table's corners as the manual does, or says that it cannot."""

import pytest

from harness import problem
from verifier import NOT_COVERED, WRONG, expect_only_the_truth, verify

DECIMAL_COMMA = {"decimal": ","}
AUTO_KEY = {"id": {"type": "auto"}}


def pair(first, second, view=None, **fields):
    """Two files and the fields of a problem about them. `view` is for the first."""
    return first, second, view or {}, fields


def cells(first, second, view=None, **column):
    return pair(f'id,w,v\n1,w,"{first}"\n', f'id,w,v\n1,w,"{second}"\n', view,
                columns={"v": column})


def defined(row, formula, expected, **view):
    return pair(row, f"id,v\n1,{expected}\n", {"define": {"v": formula}, **view})


def headless(text):
    return pair(text, "id,v\n1,1.5\n", {"column_names": ["id", "v"]}, partial=True)


def named(first, second, **fields):
    """The columns of these names disagree, and another agrees."""
    return pair(f"id,w,{first}\n1,0,1\n", f"id,w,{second}\n1,0,2\n", **fields)


def written(cli, case):
    first, second, view, fields = case
    views = [{"file": cli.write("a.csv", first), **view}, {"file": cli.write("b.csv", second)}]
    return problem("tables", key=["id"], views=views, **fields)


COMPATIBLE = {
    "date within tolerance": cells("2024-01-01", "2024-01-02", type="date",
                                   tolerance={"abs": 86400}),
    "count as text": cells("x", "1", {"rollup": {"v": "count"}}, type="text"),
    "sum as text": cells("2.50", "2.5", {"rollup": {"v": "sum"}}, type="text"),
    "expression before a name in another case": defined("id,A-B,a,b\n1,9,5,3\n", "a-b", 2),
    "expression before a padded name": defined("id, a-b,a,b\n1,9,5,3\n", "a-b", 2),
    "exact name before an expression": defined("id,a-b,a,b\n1,9,5,3\n", "a-b", 9),
    "name in another case that is no expression": defined("id,A-B\n1,9\n", "a-b", 9),
    "text of a cell in its dialect": defined("id;x\n1;$1,5\n", "replace(x, '$', '') * 2", 3),
    "text of a JSON number in no dialect": defined('{"id": 1, "x": 1.5}', "trim(x)", 1.5,
                                                   format="jsonl", decimal=","),
    "trim of any white space": defined("id,x\n1,\u00a0a\u2003\n", "trim(x)", "a"),
    "equals straight after a bracket": defined("id,x\n1,a\n", "trim(x)=x", "true"),
    "round to very many places": defined("id,x\n1,1.5\n", "round(x, 10^9)", 1.5),
    "no header, decimal commas": headless("1;1,5\n"),
    "no header, a short first row": headless("2\n1|1.5\n"),
    "no header, quotes": headless('1\t"1.5"\n2\t"a,b"\n'),
    "no header, past the sample": headless("".join(f"{i};1,5\n" for i in range(3000))),
    "header with unnamed columns": pair("id,v,x;id;;;;\n1,2\n", "id,v\n1,2\n"),
    "ignored name with brackets": named("v [m]", "v [m]", ignore=["v [m]"]),
    "ignored class as written": named("V", "V", ignore=["[!vw]"]),
    "ignored letter of two code points": named("café", "café", ignore=["caf?"]),
    "empty key that is no blank": pair("id,v\n,1\n", "id,v\n,1\n", {"blanks": ["NA"]}),
    "padded blank that is a numeral": cells(" 0", "", {"blanks": ["0"]}, type="number"),
    "padded blank under fold": cells("NA\u00a0", "", {"blanks": ["NA"]}, fold=["space"]),
    "folded spaces beyond ASCII": cells("a\u00a0\u2009b", "a b", fold=["space"]),
    "long first group": cells("1234,567", "1234567", {"thousands": ","}),
    "groups with a no-break space": cells("1\u00a0000", "1000", {"thousands": " "}),
    "Python's utf-8-sig": cells("é", "é", {"encoding": "utf-8-sig"}),
    "Python's latin-1": pair(b"id,v\n1,\xe9\n", "id,v\n1,é\n", {"encoding": "latin-1"}),
    "unfamiliar names written alike": pair("id,Σ,Δ\n1,1,1\n", "id,Σ,x\n1,1,1\n"),
}

OBSTRUCTED = {
    "definition in an empty list": pair("[]", "id,v\n1,1\n",
                                        {"format": "json", "define": {"v": "x y"}}),
    "date past tolerance": cells("2024-01-01", "2024-01-03", type="date", tolerance={"abs": 86400}),
    "sum as other text": cells("2", "2.0", {"rollup": {"v": "sum"}}, type="text"),
    "fraction that nothing computed": cells("0.5", "1/2", {"rollup": {"v": "sum"}}),
    "name with a no-break space": named("v\u00a0", "v"),
    "name in another Unicode form": named("É", "e\u0301"),
    "auto key that is text": pair("id;v\n1.0;1\n2;1\n", "id,v\n1,1\n2,1\n", DECIMAL_COMMA,
                                  columns=AUTO_KEY),
    "auto key that is a fraction": pair("x,v\n1,1\n3,1\n", "id,v\n1,1\n",
                                        {"define": {"id": "x / 3"}}, columns=AUTO_KEY),
    "group after a zero": cells("0,123", "123", {"thousands": ","}, type="auto"),
}

DECLINED = [
    (defined("id,x\n1,1\n", "x / 3", "1/3"), "1/3"),
    (pair("id,v\n1,1\n1,0\n1,0\n", "id,v\n1,1/3\n", {"rollup": "mean"}), "1/3"),
    (pair("x,v\n1,1\n", "id,v\n1/3,1\n", {"define": {"id": "x / 3"}}, columns=AUTO_KEY),
     "a key that is text"),
    (named("Σ", "σ"), "Unicode form"),
    (named("straße", "STRASSE"), "straße"),
    (named("ą", "a\u0328"), "Unicode form"),
    (named("σ", "σ", columns={"Σ": {"tolerance": {"abs": 1}}}), "Unicode form"),
    (named("σx", "σx", ignore=["Σ*"]), "Σ"),
    (defined("id,σ\n1,1\n", "Σ + 1", 2), "Unicode form"),
    (pair("σ,v\n1,1\n", "id,v\n1,1\n", {"define": {"id": "Σ"}}), "Σ"),
    (named("v", "v", ignore=["[^w]"]), "[^"),
]


@pytest.mark.parametrize("name", [*COMPATIBLE, *OBSTRUCTED])
def test_a_reading_is_followed(cli, name):
    report = cli.check(written(cli, {**COMPATIBLE, **OBSTRUCTED}[name]))
    assert report["verdict"] == ("compatible" if name in COMPATIBLE else "obstructed")
    expect_only_the_truth(cli, report)


@pytest.mark.parametrize("case, feature", DECLINED)
def test_a_reading_is_declined(cli, case, feature):
    status, output = verify(cli, cli.check(written(cli, case)))
    assert status == NOT_COVERED and feature in output


def test_a_key_that_is_text_is_not_the_number(cli):
    report = cli.check(written(cli, OBSTRUCTED["auto key that is text"]))
    first, second = report["obstructions"]
    first["at"], second["at"] = second["at"], first["at"]
    assert verify(cli, report)[0] == WRONG


@pytest.mark.parametrize("name", ["auto key that is text", "auto key that is a fraction",
                                  "count as text", "empty key that is no blank",
                                  "name in another case that is no expression",
                                  "expression before a name in another case"])
def test_a_reading_is_glued(cli, name):
    question = {**written(cli, {**COMPATIBLE, **OBSTRUCTED}[name]), "partial": True}
    report = cli.report("glue", cli.write("problem.json", question), "--out", "whole.csv")
    assert report["output"] == "whole.csv"
    expect_only_the_truth(cli, report)


def test_a_file_of_the_very_name_wins_over_the_pattern(cli):
    views = [{"file": cli.write("a[1].csv", "id,v\n1,1\n")},
             {"file": cli.write("a1.csv", "id,v\n1,2\n")}]
    report = cli.check(problem("tables", key=["id"], views=views))
    assert report["verdict"] == "obstructed"
    expect_only_the_truth(cli, report)


def test_a_pointer_with_brackets_is_ignored(cli):
    views = [{"name": name, "data": {"v [m]": name, "w": 1}} for name in "ab"]
    report = cli.check(problem("documents", views=views, ignore=["/v [m]"]))
    assert report["verdict"] == "compatible"
    expect_only_the_truth(cli, report)


def test_a_stated_number_may_have_spaces_around_it(cli):
    report = cli.check(problem("site", opens=["A", "B"], restrictions=[{"from": "A", "to": "B"}],
                               sections={"A": " 1", "B": "3/3 "}))
    assert report["verdict"] == "compatible"
    expect_only_the_truth(cli, report)


def test_unnamed_columns_are_compared_where_they_are_asked_for(cli):
    views = [{"file": cli.write(name, ",v\n1,1\n"), "define": {"id": ""}}
             for name in ("a.csv", "b.csv")]
    report = cli.check(problem("tables", key=["id"], views=views))
    assert report["counts"]["checked_overlaps"] == 2
    expect_only_the_truth(cli, report)
