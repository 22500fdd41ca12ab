"""The default report, and what all formats share."""

import json
import re
from xml.etree import ElementTree

import pytest

from harness import problem
from report_examples import cells, disagreements, documents


def shown(cli, stated, *options):
    done = cli.run("check", cli.write("problem.json", stated), *options)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def values_shown(cli, stated):
    """What stands before the views named a, b, c, ... in a finding's lines."""
    return re.findall(r"^  (\S.*?)  +[a-z](?:  .*)?$", shown(cli, stated), re.MULTILINE)


def vectors(*sections):
    names = [chr(ord("a") + i) for i in range(len(sections))]
    return problem("site", opens=[*names, "meet"], sections=dict(zip(names, sections)),
                   restrictions=[{"from": name, "to": "meet"} for name in names])


def test_a_compatible_problem_takes_two_lines(cli):
    assert shown(cli, disagreements(0)) == "demo: compatible\nCompared 2 views at 1 overlap.\n"


def test_a_finding_says_who_says_what_and_where(cli):
    views = [{"name": "books", "file": cli.write("a.csv", "id,sum\n1,5\n2,150.50\n")},
             {"file": cli.write("b.csv", "id,sum\n2,149\n1,5\n")}]
    assert shown(cli, problem("tables", name="demo", key=["id"], views=views)) == (
        "demo: obstructed (1 mismatch)\n"
        "Compared 2 views at 2 overlaps. The largest gap is 1.5.\n"
        "\n"
        "mismatch at key 2, column sum (gap 1.5)\n"
        "  150.5  books    a.csv:3, written 150.50\n"
        "  149    b.csv:2\n")


def test_a_tolerance_is_stated_beside_the_gap_that_it_allowed(cli):
    stated = documents({"x": 1}, {"x": 1.25}, tolerance={"abs": 0.5, "rel": "1/3"})
    assert "with tolerance abs 0.5 + rel 1/3. The largest gap is 0.25." in shown(cli, stated)


@pytest.mark.parametrize("exact, rounded", [
    ("0.00000011920928955078125", "≈1.19209e-7"), ("0.000123456789012345", "≈0.000123457"),
    ("12.3456789012345678", "≈12.3457"), ("999.99999999999999999", "≈1000"),
    ("1e300", "≈1e300"), ("1000000007/3000000000", "≈0.333333"), ("123456789.25", "123456789.25"),
])
def test_a_long_gap_is_rounded_and_marked(cli, exact, rounded):
    assert f"(gap {rounded})" in shown(cli, vectors(0, exact))


@pytest.mark.parametrize("first, second, expected", [
    ("Rome", "Rome ", ["Rome", '"Rome "']),
    ("a b", "a\u00a0b", ["a b", r'"a\u00a0b"']),
    ("ab", "a\u200bb", ["ab", r'"a\u200bb"']),
    ("a\\nb", "a\nb", [r"a\nb", r'"a\nb"']),
    ("caf\u00e9", "cafe\u0301", [r'"caf\u00e9"', r'"cafe\u0301"']),
    ("cat", "c\u0430t", ["cat", r'"c\u0430t"']),
    ("Zürich", "Zurich", ["Zürich", "Zurich"]),
    (None, "(blank)", ["(blank)", '"(blank)"']),
    ("\x1b[2J", "\u202eabc", [r'"\u001b[2J"', r'"\u202eabc"']),
])
def test_invisible_differences_show(cli, first, second, expected):
    assert sorted(values_shown(cli, cells(first, second))) == sorted(expected)


@pytest.mark.parametrize("before", [0, 39, 41, 59, 500])
@pytest.mark.parametrize("filler", ["x", "é", "東"])
def test_a_long_value_is_cut_around_its_difference(cli, before, filler):
    values = [filler * before + mark + filler * 500 for mark in "AB"]
    first, second = values_shown(cli, cells(*values))
    assert "A" in first and first.replace("A", "B") == second and len(first) <= 62


def test_a_long_vector_shows_the_coordinates_that_differ(cli):
    first = list(range(100))
    second = [value + (value in (40, 77)) for value in first]
    assert values_shown(cli, vectors(first, second)) == [
        "[x40 = 40, x77 = 77, …]", "[x40 = 41, x77 = 78, …]"]
    assert values_shown(cli, vectors([1, 2], [1, 3])) == ["[1, 2]", "[1, 3]"]


def test_crowds_of_views_and_values_are_counted(cli):
    text = shown(cli, documents(*[{"x": max(i, 10)} for i in range(22)]))
    assert "and 8 more views" in text and "and 4 more values" in text
    assert len(text.splitlines()) < 20


def test_a_cut_listing_says_so_and_ends_with_the_verdict(cli):
    lines = shown(cli, disagreements(12), "--max-findings", 10).splitlines()
    assert lines[-3].startswith("Listed 10 of 12 obstructions; --max-findings all")
    assert lines[0] == lines[-1] == "demo: obstructed (12 mismatches)"


def test_a_long_summary_keeps_the_columns_that_have_mismatches(cli):
    row = {"id": 1, **{f"c{i:02}": 0 for i in range(60)}}
    other = {**row, **{f"c{i}": 1 for i in range(54, 60)}}
    views = [{"name": "a", "rows": [row]}, {"name": "b", "rows": [other]}]
    summary = shown(cli, problem("tables", key=["id"], views=views)).split("Summary of columns")[1]
    assert re.search(r"c59 +1 +1 +1\n", summary) and "c00" not in summary


def test_hints_warnings_and_timings_are_shown(cli):
    stated = cells("Rome", "ROME")
    stated["views"][0]["rows"][0]["extra"] = 1
    report = cli.check(stated)
    text = shown(cli, stated, "--timings")
    assert f"  hint: {report['obstructions'][0]['hint']}\n" in text
    assert f"warning: {report['warnings'][0]['message']}\n" in text
    assert "Ran on the CPU" in text and re.search(r"\n  judge +\d+\.\d+ ", text)


def test_several_problems_end_with_one_verdict_and_those_that_failed(cli):
    files = [cli.write("good.json", disagreements(0)), cli.write("bad.json", disagreements(1))]
    assert cli.run("check", *files).stdout.endswith(
        "\n2 problems: obstructed (1 obstructed, 1 compatible)\n\nFailed\n"
        "  problem          why\n  demo (bad.json)  1 mismatch\n")
    report = cli.report("check", *files)
    assert [report["verdict"]] + [part["verdict"] for part in report["reports"]] == [
        "obstructed", "compatible", "obstructed"]


def test_no_format_passes_a_run_with_an_unchecked_problem(cli):
    files = [cli.write("good.json", disagreements(0)), cli.write("broken.json", "{")]

    def output(form):
        done = cli.run("check", *files, "--format", form)
        assert done.returncode == 2
        return done.stdout

    report = json.loads(output("json"))
    assert (report["verdict"], report["unchecked"], len(report["reports"])) == (None, 1, 1)
    assert ElementTree.fromstring(output("junit")).get("errors") == "1"
    for form in ("text", "markdown", "html"):
        assert "2 problems: incomplete" in output(form)
        assert "1 could not be checked" in output(form)


def test_json_has_short_lines_and_the_same_bytes_each_time(cli):
    first = shown(cli, disagreements(3), "--format", "json")
    assert first == shown(cli, disagreements(3), "--format", "json")
    assert '\n  "verdict": "obstructed",\n' in first and first.endswith("}\n")
    assert '"at": {"pointer": "/f000"}' in first


def test_two_paths_stand_beside_their_values(cli):
    arrows = [{"from": above, "to": below} for above, below in ["XU", "XV", "UW", "VW"]]
    arrows[3]["map"] = {"matrix": [[2]]}
    text = shown(cli, problem("site", opens=list("XUVW"), restrictions=arrows, sections={"X": 3}))
    assert re.search(r"\n  3  X .*, by X → U → W\n  6  X .*, by X → V → W\n", text)


def test_an_array_s_mismatches_are_placed_and_boxed(cli):
    views = [{"name": "a", "dtype": "int8", "origin": [0, 0], "data": [[0] * 8, [0] * 8]},
             {"name": "b", "dtype": "int8", "origin": [1, 0], "data": [[1] * 7 + [0]]}]
    text = shown(cli, problem("arrays", shape=[2, 8], views=views))
    assert "mismatch at index [1, 2] (gap 1)\n  0  a\n  1  b  its own index [0, 2]\n" in text
    assert "[1, 0..6]" in text.split("Summary of arrays")[1]


def test_every_claim_of_a_view_that_overlaps_itself_is_traced(cli):
    views = [{"name": "a", "dtype": "int8", "origin": [0], "data": [1, 1, 2]}]
    text = shown(cli, problem("arrays", shape=[1], boundary="wrap", views=views))
    assert "its own index 1" in text and "its own index 2" in text


def test_cohomology_is_not_worded_as_a_verdict(cli):
    plane = [[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 5], [0, 1, 5],
             [1, 2, 4], [2, 3, 5], [1, 3, 4], [2, 4, 5], [1, 3, 5]]
    cli.write("plane.json", problem("site", ring="Z", complex=plane))
    assert cli.run("cohomology", "plane.json").stdout == (
        "plane: cohomology over Z\n\nGroups\n  degree  rank  group\n"
        "       0     1  Z\n       1     0  0\n       2     0  Z/2\n")
    cli.write("points.json", problem("site", opens=["p", "q"]))
    text = cli.run("cohomology", "points.json", "--ring", "Z/3", "--generators").stdout
    assert "(Z/3)^2\n" in text and "  0  p: 1\n" in text


def test_glue_says_what_it_wrote_and_what_it_overrode(cli):
    cli.write("problem.json", cells(1, 2))
    assert "Nothing was written." in cli.run("glue", "problem.json", "--out", "all.csv").stdout
    text = cli.run("glue", "problem.json", "--out", "all.csv", "--prefer", "b").stdout
    assert text.startswith("demo: glued\n")
    assert "The preferred views settled 1 mismatch.\nWrote all.csv.\n" in text
    assert "key 1, column v  b     1 (a); 2 (b)\n" in text


@pytest.mark.parametrize("length, words", [(1, "is unique"), (2, "their freedom is 1")])
def test_glue_says_whether_the_section_is_unique(cli, length, words):
    cli.write("problem.json", problem(
        "site", opens=["X", "U"], dims={"X": length}, sections={"U": 7},
        restrictions=[{"from": "X", "to": "U", "map": {"pick": [0]}}],
        covers=[{"target": "X", "members": ["U"]}]))
    text = cli.run("glue", "problem.json", "--out", "section.json").stdout
    assert words in text and re.search(r"\nGlobal section\n  \[?7", text)


def test_findings_come_in_the_documented_order(cli):
    report = cli.check(documents({"z": 0, "m": {"b": 0, "a": 0}}, {"a": 0, "m": {"a": 1, "b": 1}},
                                 {"a": 1, "z": 1}))
    assert [found["at"]["pointer"] for found in report["obstructions"]] == [
        "/z", "/m/b", "/m/a", "/a"]
    keys = ["", "9", "10", "B", "a"]
    views = [{"name": "a", "rows": [{"id": key, "v": 0} for key in ["0", *reversed(keys)]]},
             {"name": "b", "rows": [{"id": key, "v": 1} for key in keys]}]
    report = cli.check(problem("tables", key=["id"], views=views))
    assert [(found["kind"], *found["at"]["key"]) for found in report["obstructions"]] == [
        *(("mismatch", key) for key in keys), ("missing_row", "0")]


@pytest.mark.parametrize("kind, cell, shown", [
    ("auto", "-2.5e-70", "-2.5e-70"), ("auto", "10e299", "1e300"),
    ("auto", "1e20", "1" + "0" * 20), ("text", "0" * 70 + "1", "0" * 60 + "…")])
def test_a_number_of_many_zeros_gets_an_exponent(cli, kind, cell, shown):
    files = [cli.write("a.csv", f"id,v\n1,{cell}\n"), cli.write("b.csv", "id,v\n1,7\n")]
    printed = cli.run("tables", *files, "--key", "id", "--type", f"v={kind}").stdout
    assert f"\n  {shown}  a.csv:2" in printed


def test_a_check_of_keys_alone_says_so(cli):
    views = [{"name": name, "rows": [{"id": 1, "v": name}]} for name in "ab"]
    stated = problem("tables", name="demo", key=["id"], compare=[], views=views)
    printed = cli.run("check", cli.write("problem.json", stated)).stdout
    assert printed.startswith("demo: compatible\nCompared the keys of 2 views, and no values.\n")
