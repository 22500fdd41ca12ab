"""Documents by example."""

import pytest

from harness import ROOT, mismatch_places, problem
from report_examples import documents

SERVICES = ROOT / "fixtures/documents/services.json"


def test_a_mismatch_gives_each_file_and_line(cli):
    report = cli.report("check", SERVICES)
    finding, = report["obstructions"]
    assert (finding["at"], finding["gap"]) == ({"pointer": "/db/port"}, "1")
    assert finding["values"] == [{"value": "5432", "views": ["web", "policy"]},
                                 {"value": "5433", "views": ["worker"]}]
    assert [(source["file"], source["line"], source["column"])
            for source in finding["provenance"]] == [
        ("settings/web.json", 3, 41), ("settings/worker.json", 3, 41), (str(SERVICES), 10, 48)]
    assert [warning["kind"] for warning in report["warnings"]] == ["ignored_pointers",
                                                                   "missing_fields"]


def test_a_glob_gives_a_view_for_each_file(cli):
    for name in "xy":
        cli.write(f"parts/{name}.json", {"old": {"v": name}, "new": [{"v": 1}]})
    report = cli.check(problem("documents", views=[
        {"file": "parts/*.json", "pointer": "/new/0"},
        {"name": "old", "file": "parts/*.json", "pointer": "/old"},
        {"name": "one", "file": "parts/x*.json", "pointer": "/new/0"}]))
    assert [group["views"] for group in report["obstructions"][0]["values"]] == [
        ["parts/x.json", "parts/y.json", "one"], ["old:parts/x.json"], ["old:parts/y.json"]]


def test_a_tolerance_applies_to_bare_numbers_only(cli):
    report = cli.check(documents({"x": 1, "y": [1]}, {"x": 2, "y": [2]}, tolerance={"abs": 5}))
    assert mismatch_places(report) == [{"pointer": "/y"}]
    assert (report["max_gap"], report["obstructions"][0]["gap"]) == ("1", None)


def test_a_number_against_its_text_gets_a_hint(cli):
    finding, = cli.check(documents(1, "1"))["obstructions"]
    assert finding["at"] == {"pointer": ""} and "never equals a string" in finding["hint"]


def test_ignoring_everything_does_not_pass(cli):
    report = cli.check(documents({"x": 1}, {"x": 1}, ignore=["*", "x"]))
    assert report["counts"]["by_kind"] == {"nothing_compared": 2}
    assert {warning["kind"] for warning in report["warnings"]} == {"ignored_pointers",
                                                                   "unused_ignore"}


@pytest.mark.parametrize("views, says", [
    ([], "no views"),
    ([{"data": 1}], 'needs a "name"'),
    ([{"name": "a"}], 'either a "file" or "data"'),
    ([{"file": "a.json", "data": 1}], 'either a "file" or "data"'),
    ([{"file": "a.json"}, {"file": "a.json"}], 'two views are called "a.json"'),
    ([{"file": "b*.json"}], "no file matches"),
    ([{"file": "a.json", "pointer": "x"}], 'like "/x"'),
    ([{"file": "a.json", "pointer": "/x/y"}], 'a.json:1:7: the pointer "/x/y" leads nowhere'),
    ([{"file": "a.json"}, {"file": "cut.json"}], "cut.json:2:6: the JSON ends early"),
    ([{"file": "long.json"}, {"name": "again", "file": "long.json"}], "long.json:1:2: "),
])
def test_bad_input_is_explained(cli, views, says):
    cli.write("a.json", {"x": 1})
    cli.write("cut.json", '{\n "x":')
    cli.write("long.json", "[" + "9" * 400_000 + "]")
    assert says in cli.refusal(problem("documents", views=views))


def test_glue_keeps_literals_and_empty_objects(cli):
    cli.write("a.json", '{"id": 9007199254740993, "e": {}, "o": {"x": 1.50}, "skip": 1}')
    cli.write("b.json", '{"o": {"y": [1e400, "\\u0000"], "x": 1.5}, "skip": 2}')
    question = problem("documents", views=[{"file": "?.json"}], ignore=["/skip"])
    cli.report("glue", cli.write("problem.json", question), "--out", "out.json")
    assert (cli.folder / "out.json").read_text() == (
        '{\n  "id": 9007199254740993,\n  "e": {},\n'
        '  "o": {\n    "x": 1.50,\n    "y": [1e400,"\\u0000"]\n  }\n}\n')


def test_glue_stops_at_a_mismatch_that_no_preferred_view_holds(cli):
    question = documents({"x": 1, "y": 1}, {"x": 1.01, "y": 2}, {"y": 3}, tolerance={"abs": 1})
    cli.write("out.json", "earlier")
    report = cli.report("glue", cli.write("problem.json", question), "--out", "out.json",
                        "--prefer", "c")
    assert mismatch_places(report) == [{"pointer": "/x"}]
    assert [(item["at"], item["view"]) for item in report["overridden"]] == [
        ({"pointer": "/y"}, "c")]
    assert (cli.folder / "out.json").read_text() == "earlier"


@pytest.mark.parametrize("limit", [0, 2])
def test_overrides_are_counted_whole_and_listed_up_to_the_limit(cli, limit):
    file = cli.write("problem.json", documents(dict.fromkeys("xyz", 1), dict.fromkeys("xyz", 2)))
    report = cli.report("glue", file, "--out", "out.json", "--prefer", "b", "--max-findings", limit)
    assert (report["overridden_count"], len(report["overridden"])) == (3, limit)


def test_an_unknown_preferred_view_is_refused(cli):
    done = cli.run("glue", SERVICES, "--out", "out.json", "--prefer", "polcy")
    assert done.returncode == 2 and 'did you mean "policy"' in done.stderr
