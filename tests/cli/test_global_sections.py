"""`glue` with no cover or with bounds, coordinates that are not claimed, and the filtration."""

import itertools
import json
import random

import pytest

import section_oracle as oracle
from harness import ROOT, mismatch_places


def site_of(**fields):
    return {"sheafcheck": 2, "kind": "site", **fields}


def meeting(sections, map_=None, **fields):
    """Each view restricts to the open "c"."""
    return site_of(opens=[*sections, "c"], sections=sections, **fields, restrictions=[
        {"from": name, "to": "c", **({"map": map_} if map_ else {})} for name in sections])


def glue(cli, site, *options):
    return cli.report("glue", cli.write("site.json", site), "--out", "out.json", *options)


def warnings(report):
    return {warning["kind"]: warning["message"] for warning in report["warnings"]}


@pytest.mark.parametrize("ring", ["Q", "Z", "Z/2", "Z/12"])
def test_random_sites_glue_or_are_refuted(cli, ring):
    outcomes = set()
    for seed in range(60):
        site = oracle.random_site(random.Random(seed), ring, bounds=ring == "Q" and seed % 2 == 0)
        report = glue(cli, site)
        outcomes.update(report["counts"]["by_kind"] or ["glued"])
        if "assignment" in report:
            oracle.check_section(site, report["assignment"], site["sections"])
            assert ring == "Q" or "/" not in json.dumps(report["assignment"])
            assert cli.run("check", "out.json").returncode == 0
        elif "no_gluing" in report["counts"]["by_kind"]:
            oracle.check_refutation(site, report["obstructions"][0], site["sections"])
    assert {"glued", "no_gluing"} <= outcomes


def test_the_loop_that_does_not_close_is_named(cli):
    site = json.loads((ROOT / "fixtures/repair/staircase.json").read_text())
    site["complex"].append([2, 3])
    del site["sections"]
    finding, = glue(cli, site)["obstructions"]
    assert sorted(finding["loop"]) == ["0", "0-1", "0-2", "1", "1-2", "2"]
    assert "does not close" in finding["message"] and finding["views"] == []
    assert glue(cli, {**site, "ring": "Z/3"})["freedom"] == 1
    assert '"0" to "0-1"' in warnings(cli.report("cohomology", "site.json"))["offsets_ignored"]
    site["maps"]["up"]["offset"] = [0]
    assert warnings(cli.report("cohomology", cli.write("site.json", site))) == {}


def test_preference_serves_with_no_cover(cli):
    report = glue(cli, meeting({"a": [1, 2, None], "b": [1, 3, 4]}), "--prefer", "a")
    assert report["assignment"]["b"] == ["1", "2", "4"]


def test_a_cover_keeps_to_bounds_and_names_what_it_leaves_out(cli):
    site = site_of(opens=["X", "sum", "spare"], sections={"sum": 3, "spare": 1},
                   restrictions=[{"from": "X", "to": "sum", "map": {"matrix": [[1, 1]]}}],
                   covers=[{"target": "X", "members": ["sum"]}],
                   bounds={"X": {"max": [1, 2]}, "spare": {"min": 5}})
    report = glue(cli, site)
    assert report["section"] == ["1", "2"]
    assert "spare" in warnings(report)["views_left_out"]
    assert "spare" in warnings(report)["bounds_left_out"]
    site["bounds"]["X"]["max"] = 1
    assert glue(cli, site)["obstructions"][0]["certificate"] == {
        "weights": {"sum": [1]}, "bounds": {"X": {"min": [0, 0], "max": [-1, -1]}}, "modulus": 0}


def test_views_that_share_no_coordinate_were_not_compared(cli):
    report = cli.check(meeting({"a": [1, None], "b": [None, 7]}))
    assert report["counts"]["by_kind"] == {"nothing_compared": 2}


def test_a_null_shows_in_a_mismatch_and_is_no_difference(cli):
    report = cli.check(meeting({"a": [1, None], "b": [1, 7], "d": [None, 9]}))
    finding, = report["obstructions"]
    assert finding["gap"] == "2" and finding["values"][0]["value"] == ["1", None]
    assert report["summary"]["pairs"] == [{"views": ["b", "d"], "mismatches": 1}]


def test_what_is_computed_from_a_null_is_not_claimed(cli):
    both = {"expr": ["x0 * 2", "1 / x1", "5"]}
    report = cli.check(meeting({"a": [1, None], "b": [1, 4]}, both))
    assert report["verdict"] == "compatible" and report["witnesses"][0]["value"] == ["2", None, "5"]
    failing = cli.check(meeting({"a": [None, 0], "b": [1, 4]}, both))
    assert failing["counts"]["by_kind"]["undefined_value"] == 1


def claims_of(site, view):
    """What a view claims at each open that it reaches by one value."""
    claims, silent = {view: site["sections"][view]}, set()
    for name in site["opens"]:
        arriving = [listed for listed in site["restrictions"] if listed["to"] == name]
        values = [[None if any(a and x is None for a, x in zip(row, claims[listed["from"]]))
                   else oracle.dot(row, [x or 0 for x in claims[listed["from"]]]) + offset
                   for row, offset in zip(listed["map"]["matrix"], listed["map"]["offset"])]
                  for listed in arriving if listed["from"] in claims]
        known = [set(column) - {None} for column in zip(*values)]
        if any(listed["from"] in silent for listed in arriving) or any(len(k) > 1 for k in known):
            silent.add(name)
        elif values:
            claims[name] = [min(column, default=None) for column in known]
    return claims


def distance(first, second):
    return max((abs(a - b) for a, b in zip(first, second) if None not in (a, b)), default=0)


def test_random_sites_with_nulls_and_their_filtrations(cli):
    for seed in range(120):
        site = oracle.random_site(random.Random(seed), size=8)
        claims = {view: claims_of(site, view) for view in site["sections"]}
        gaps = {name: max((distance(a[name], b[name]) for a, b in itertools.combinations(
            claims.values(), 2) if name in a and name in b), default=0) for name in site["opens"]}
        radii = {}
        for name in reversed(site["opens"]):
            radii[name] = max([0] + [radii[listed["to"]] for listed in site["restrictions"]
                                     if listed["from"] == name]
                              + [distance(value, site["sections"].get(inner, []))
                                 for inner, value in claims.get(name, {}).items()])
        report = cli.check(site, "--filtration")
        assert mismatch_places(report) == [{"open": name} for name, gap in gaps.items() if gap]
        assert report["max_gap"] == str(max(gaps.values()))
        assert report["filtration"] == {name: str(radius) for name, radius in radii.items()}
        assert (report["consistency_radius"] or "0") == str(max(radii.values()))


def test_a_filtration_survives_parts(cli):
    site = meeting({"a": 1, "b": 3})
    site["sections"]["c"] = 0
    whole = cli.check(site, "--filtration")
    for part in (1, 2):
        cli.run("check", "problem.json", "--filtration", "--part", f"{part}/2", "--out", f"{part}")
    assert cli.report("merge-parts", "2", "1")["filtration"] == whole["filtration"] == {
        "a": "1", "b": "3", "c": "0"}
