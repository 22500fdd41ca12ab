"""Sections, certificates, unclaimed coordinates and filtrations verify, and do not once altered."""

from random import Random

import pytest

import random_problems
from harness import problem
from random_sheaves import affine_site, with_bounds
from verifier import NOT_COVERED, SEEDS, VERIFIED, WRONG, expect_only_the_truth, verify

WRONG_SECTION = (WRONG, "wrong: section is wrong or missing\n")


def glue(cli, question):
    return cli.report("glue", cli.write("problem.json", question), "--out", "whole.json")


def arrow(outer, inner, **how):
    return {"from": outer, "to": inner, **({"map": how} if how else {})}


def test_a_section_has_one_value_on_an_open_that_is_no_view(cli):
    question = problem(
        "site", opens=["X", "a", "b", "c"], dims={"X": 2}, sections={"a": 1},
        covers=[{"target": "X", "members": ["a"]}],
        restrictions=[arrow("X", "a", pick=[0]), arrow("X", "b", pick=[1]), arrow("a", "c")])
    report = {**glue(cli, question), "section": ["1", "2"]}
    assert verify(cli, report)[0] == VERIFIED
    question["restrictions"].append(arrow("b", "c"))
    cli.write("problem.json", question)
    assert verify(cli, {**report, "freedom": 0}) == WRONG_SECTION
    assert verify(cli, {**report, "section": ["1", "1"]}) == (WRONG, "wrong: freedom should be 0\n")
    assert verify(cli, {**report, "section": ["1", "1"], "freedom": 0})[0] == VERIFIED


def test_a_loop_that_does_not_close(cli):
    question = problem("site", sheafcheck=2, complex=[[0, 1], [1, 2], [0, 2], [2, 3]],
                       restrictions=[arrow("0", "0-1", matrix=[[1]], offset=[1])])
    report = glue(cli, question)
    assert verify(cli, report)[0] == VERIFIED
    report["obstructions"][0]["loop"].append("3")
    assert verify(cli, report) == (WRONG, "wrong: loop is wrong or missing\n")


def test_a_section_keeps_to_the_bounds(cli):
    question = problem("site", sheafcheck=2, opens=["X", "sum"], sections={"sum": 1},
                       restrictions=[arrow("X", "sum", matrix=[[1, 1]])],
                       covers=[{"target": "X", "members": ["sum"]}], bounds={"X": {"min": 0}})
    report = glue(cli, question)
    assert verify(cli, {**report, "section": ["1/3", "2/3"]})[0] == VERIFIED
    assert verify(cli, {**report, "section": ["2", "-1"]}) == WRONG_SECTION
    refutation = glue(cli, {**question, "sections": {"sum": -1}})
    assert verify(cli, refutation)[0] == VERIFIED
    cli.write("problem.json", {**question, "sections": {"sum": -1}, "bounds": {"X": {"max": 0}}})
    assert verify(cli, refutation)[0] == WRONG


def test_dimensions_follow_a_zigzag_of_identities(cli):
    question = problem("site", sheafcheck=2, complex=[[i, i + 1] for i in range(6)],
                       sections={"3": [1, None]})
    report = glue(cli, question)
    assert report["freedom"] == 1 and verify(cli, report)[0] == VERIFIED


@pytest.mark.parametrize("seed", range(SEEDS))
def test_glue_with_no_cover(cli, seed):
    draw = Random(seed)
    ring = random_problems.any_ring(draw)
    question = affine_site(draw, ring, nulls=0)
    report = glue(cli, with_bounds(draw, question) if ring == "Q" else question)
    expect_only_the_truth(cli, report, answer_only=True)


@pytest.mark.parametrize("seed", range(SEEDS // 2))
def test_unclaimed_coordinates_and_filtrations(cli, seed):
    draw = Random(seed)
    question = affine_site(draw, random_problems.any_ring(draw), nulls=0.3)
    # With one restriction into each open, no two paths meet.
    into = {each["to"]: each for each in question["restrictions"]}
    question["restrictions"] = list(into.values())
    report = cli.check({**question, "allow_disjoint": True}, "--filtration")
    expect_only_the_truth(cli, report, "--filtration")


@pytest.mark.parametrize("restrictions, feature", [
    ([arrow("a", "b"), arrow("a", "b", pick=[1, 0])], "two paths"),
    ([arrow("a", "b")], "in common"),
])
def test_unclaimed_coordinates_that_the_definitions_do_not_cover(cli, restrictions, feature):
    report = cli.check(problem("site", sheafcheck=2, opens=["a", "b"], restrictions=restrictions,
                               sections={"a": [1, None], "b": [None, 1]}))
    status, output = verify(cli, report)
    assert status == NOT_COVERED and feature in output
