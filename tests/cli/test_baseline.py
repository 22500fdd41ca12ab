"""A baseline accepts what it recorded, and nothing that has changed."""

import json
import random

import pytest

from harness import problem
from report_examples import disagreements, documents


def record(cli, stated, *arguments):
    done = cli.run("check", cli.write("problem.json", stated), "--write-baseline", "known.json",
                   *arguments)
    assert done.returncode in (0, 1), done.stderr
    return (cli.folder / "known.json").read_text()


def against(cli, stated, *arguments):
    """The exit status, and how many findings are new, accepted and stale."""
    done = cli.run("check", cli.write("problem.json", stated), "--baseline", "known.json",
                   "--format", "json", *arguments)
    counts = json.loads(done.stdout)["counts"]
    new = counts["obstructions"] - counts["accepted"]
    return done.returncode, new, counts["accepted"], counts["stale"]


def tables(cli, first, second):
    views = [{"file": cli.write("a.csv", first)}, {"file": cli.write("b.csv", second)}]
    return problem("tables", name="demo", key=["id"], views=views)


def test_recorded_findings_pass_but_stay_obstructed(cli):
    record(cli, disagreements(2))
    assert against(cli, disagreements(2)) == (0, 0, 2, 0)
    report = cli.check(disagreements(2), "--baseline", "known.json")
    assert report["verdict"] == "obstructed"
    assert [found["accepted"] for found in report["obstructions"]] == [True, True]


def test_the_file_has_a_version_and_a_line_for_each_finding(cli):
    assert record(cli, documents({"x": 1}, {"x": 2})) == (
        '{\n  "sheafcheck_baseline": 1,\n  "problems": [\n    {\n      "name": "demo",\n'
        '      "obstructions": [\n'
        '        {"kind": "mismatch", "at": {"pointer": "/x"}, "values": '
        '[{"value": "1", "views": ["a"]}, {"value": "2", "views": ["b"]}]}\n'
        '      ]\n    }\n  ]\n}\n')


def test_the_listing_limit_cuts_neither_recording_nor_accepting(cli):
    written = json.loads(record(cli, disagreements(150), "--max-findings", 3))
    assert len(written["problems"][0]["obstructions"]) == 150
    assert against(cli, disagreements(150), "--max-findings", 0) == (0, 0, 150, 0)


def test_new_findings_are_listed_before_accepted_ones(cli):
    record(cli, disagreements(150))
    report = cli.check(disagreements(151), "--baseline", "known.json", "--max-findings", 2)
    listed = [(found["at"]["pointer"], "accepted" in found) for found in report["obstructions"]]
    assert listed == [("/f150", False), ("/f000", True)]


def test_rewriting_a_baseline_in_place_keeps_its_order(cli):
    fresh = record(cli, disagreements(5))
    record(cli, disagreements(3))
    assert record(cli, disagreements(5), "--baseline", "known.json") == fresh


def test_a_fixed_finding_is_stale_and_the_run_passes(cli):
    record(cli, disagreements(3))
    assert against(cli, disagreements(0)) == (0, 0, 0, 3)
    report = cli.check(disagreements(1), "--baseline", "known.json")
    assert [entry["at"]["pointer"] for entry in report["stale"]] == ["/f001", "/f002"]


@pytest.mark.parametrize("changed", [
    documents({"x": 1}, {"x": 3}, {"y": 0}, allow_disjoint=True),
    documents({"x": 2}, {"x": 1}, {"y": 0}, allow_disjoint=True),
    documents({"x": 1}, {"x": "2"}, {"y": 0}, allow_disjoint=True),
    documents({"x": 1}, {"x": 2}, {"x": 2}),
    documents({"x": 1}, {"x": 2}, {"x": 3}),
    documents({"z": 1}, {"z": 2}, {"y": 0}, allow_disjoint=True),
])
def test_another_value_view_or_place_is_new(cli, changed):
    record(cli, documents({"x": 1}, {"x": 2}, {"y": 0}, allow_disjoint=True))
    assert against(cli, changed) == (1, 1, 0, 1)


def test_a_key_that_gains_a_copy_is_new(cli):
    record(cli, tables(cli, "id,v\n1,1\n2,2\n2,2\n", "id,v\n1,1\n2,2\n"))
    assert against(cli, tables(cli, "id,v\n2,2\n2,2\n1,1\n", "id,v\n1,1\n2,2\n")) == (0, 0, 1, 0)
    grown = tables(cli, "id,v\n1,1\n2,2\n2,2\n2,2\n", "id,v\n1,1\n2,2\n")
    assert against(cli, grown) == (1, 1, 0, 1)


def strips(shape, *views):
    named = [{"name": f"v{i}", "dtype": "int8", **view} for i, view in enumerate(views)]
    return problem("arrays", name="demo", shape=shape, views=named, allow_disjoint=True)


def test_a_hole_that_grows_is_new(cli):
    tile = {"data": [1, 2], "origin": [0]}
    record(cli, strips([3], tile, tile))
    assert against(cli, strips([3], tile, tile)) == (0, 0, 1, 0)
    assert against(cli, strips([4], tile, tile)) == (1, 1, 0, 1)


def test_another_wrong_shape_is_new(cli):
    record(cli, strips([1], {"data": [1]}, {"data": [1, 2]}))
    assert against(cli, strips([1], {"data": [1]}, {"data": [1, 2, 3]})) == (1, 1, 0, 1)


def test_moved_lines_and_reordered_views_stay_accepted(cli):
    record(cli, tables(cli, "id,v\n1,1\n2,2\n3,3\n", "id,v\n1,1\n2,5\n"))
    moved = tables(cli, "id,v\n0,0\n3,3\n2,2.0\n1,1\n", "id,v\n2,5\n0,0\n1,1\n")
    moved["views"].reverse()
    assert against(cli, moved) == (0, 0, 2, 0)


def spelled(cli, value):
    views = [{"file": cli.write("a.json", f'{{"x": {value}}}')}, {"name": "b", "data": {"x": 2}}]
    return problem("documents", name="demo", views=views)


@pytest.mark.parametrize("recorded, found, is_same", [
    ("1.5", "1.50", True),
    ("15e-1", "1.5", True),
    ("-0.0", "0", True),
    ('[{"a": 1, "b": [1e2]}]', '[{"b": [100], "a": 1.0}]', True),
    ('"1.5"', '"1.50"', False),
    ("1.5", '"1.5"', False),
    ("9007199254740992", "9007199254740993", False),
    ('[{"views": [1, 2]}]', '[{"views": [2, 1]}]', False),
    (r'[{"a\u0000b": 1}]', r'[{"a\u0000c": 1}]', False),
])
def test_a_document_may_respell_a_value_but_not_change_it(cli, recorded, found, is_same):
    record(cli, spelled(cli, recorded))
    assert against(cli, spelled(cli, found)) == ((0, 0, 1, 0) if is_same else (1, 1, 0, 1))


def test_a_recorded_value_that_is_not_json_matches_nothing(cli):
    written = record(cli, spelled(cli, '"word"'))
    cli.write("known.json", written.replace(r'\"word\"', "word"))
    assert against(cli, spelled(cli, '"word"')) == (1, 1, 0, 1)


def test_a_reformatted_baseline_means_the_same(cli):
    written = json.loads(record(cli, tables(cli, "id,v\n1,é\n", "id,v\n1,2\n")))
    cli.write("known.json", "\ufeff" + json.dumps(written, sort_keys=True, indent="\t"))
    assert against(cli, tables(cli, "id,v\n1,é\n", "id,v\n1,2\n")) == (0, 0, 1, 0)


def test_nothing_compared_is_never_accepted(cli):
    apart = documents({"x": 1}, {"y": 1})
    assert "nothing_compared" in record(cli, apart)
    assert against(cli, apart) == (1, 2, 0, 0)


def test_entries_belong_to_their_problem(cli):
    record(cli, disagreements(2, name="one"))
    assert against(cli, disagreements(2, name="two")) == (1, 2, 0, 0)
    report = cli.check(disagreements(2, name="two"), "--baseline", "known.json")
    assert [warning["kind"] for warning in report["warnings"]] == ["not_in_baseline"]


def test_several_problems_share_a_file_in_order_of_name(cli):
    files = [cli.write(f"{name}.json", disagreements(1, name=name)) for name in ("z", "a")]
    cli.run("check", *files, "--write-baseline", "known.json")
    written = json.loads((cli.folder / "known.json").read_text())
    assert [entry["name"] for entry in written["problems"]] == ["a", "z"]
    assert cli.run("check", *files, "--baseline", "known.json").returncode == 0


def test_an_entry_is_stale_only_for_the_namesake_that_it_came_from(cli):
    files = [cli.write("x.json", documents({"x": 1}, {"x": 2})),
             cli.write("y.json", documents({"y": 1}, {"y": 2}))]

    def accepted_and_stale():
        done = cli.run("check", *files, "--baseline", "known.json", "--format", "json")
        assert done.returncode == 0
        return [(report["counts"]["accepted"], report["counts"]["stale"])
                for report in json.loads(done.stdout)["reports"]]

    cli.run("check", *files, "--write-baseline", "known.json")
    assert accepted_and_stale() == [(1, 0), (1, 0)]
    cli.write("x.json", documents({"x": 1}, {"x": 1}))
    assert accepted_and_stale() == [(0, 1), (1, 0)]


def test_a_finding_stays_accepted_in_any_cover(cli):
    def covered(*targets):
        return problem("site", name="demo", opens=["U", "V", "W"],
                       sections={"U": 1, "V": 2, "W": 3}, allow_disjoint=True,
                       restrictions=[{"from": "U", "to": "V"}],
                       covers=[{"target": target, "members": [target]} for target in targets])

    record(cli, covered("U", "W"))
    assert against(cli, covered("W", "U")) == (0, 0, 1, 0)
    assert against(cli, covered("U", "W", "U")) == (0, 0, 2, 0)


@pytest.mark.parametrize("seed", range(5))
def test_counts_equal_those_of_plain_sets(cli, seed):
    rng = random.Random(seed)

    def draw():
        views = [{f"f{i}": rng.choice([0, 0, 0, 1]) for i in range(60)} for _ in range(3)]
        rows = {(field, *(view[field] for view in views)) for field in views[0]}
        return documents(*views), {row for row in rows if len(set(row[1:])) > 1}

    (old, before), (new, after) = draw(), draw()
    record(cli, old)
    expected = (len(after - before), len(after & before), len(before - after))
    assert against(cli, new) == (1, *expected)


@pytest.mark.parametrize("form", ["text", "markdown", "html", "junit"])
def test_every_format_shows_accepted_and_stale_findings(cli, form):
    record(cli, documents({"kept": 1, "fixed": 1}, {"kept": 2, "fixed": 2}))
    cli.write("problem.json", documents({"kept": 1, "added": 1}, {"kept": 2, "added": 2}))
    shown = cli.run("check", "problem.json", "--baseline", "known.json", "--format", form).stdout
    assert "1 new, 1 accepted, 1 stale" in shown
    assert any(mark in shown for mark in ("(accepted)", "accepted mismatch at /kept",
                                          "Accepted: 1 mismatch"))
    assert "/fixed" in shown.split("Stale baseline entries")[1]


def listing(*entries):
    return {"sheafcheck_baseline": 1, "problems": [{"name": "demo", "obstructions": entries}]}


@pytest.mark.parametrize("contents, words", [
    ("", "known.json"),
    ("[]", "not a baseline"),
    ({"sheafcheck_report": 1}, "--write-baseline"),
    ({"sheafcheck_baseline": 2, "future": []}, "version 2"),
    ({"sheafcheck_baseline": 1}, "problems"),
    ({"sheafcheck_baseline": 1, "problems": [{"name": "demo"}]}, "obstructions"),
    (listing(7), "an obstruction"),
    (listing({"at": {}}), "kind"),
])
def test_a_bad_baseline_is_refused(cli, contents, words):
    message = cli.refusal(disagreements(1), "--baseline", cli.write("known.json", contents))
    assert "known.json" in message and words in message


@pytest.mark.parametrize("form", ["text", "json", "markdown", "html", "junit"])
def test_an_entry_of_any_shape_is_merely_stale(cli, form):
    shapes = [None, True, 1.5, "x", [], [[1], None], {"value": [], "views": 3}, [{"views": {}}]]
    fields = ["at", "values", "views", "provenance", "gap", "cover", "more"]
    entries = [{"kind": "mismatch", field: shape} for field in fields for shape in shapes]
    cli.write("known.json", listing(*entries))
    done = cli.run("check", cli.write("problem.json", disagreements(0)), "--baseline", "known.json",
                   "--format", form)
    assert done.returncode == 0
    assert f"{len(entries)} stale" in done.stdout or f'"stale": {len(entries)}' in done.stdout
