"""The reports of cohomology over a field verify, and do not once altered."""

from random import Random

import pytest

from harness import ROOT, problem
from random_sheaves import commuting_site, random_complex
from verifier import (BAD_INPUT, NOT_COVERED, SEEDS, VERIFIED, WRONG, expect_only_the_truth,
                      verify)

FIELDS = ["Q", "Z/2", "Z/3", f"Z/{2 ** 89 - 1}"]
TWISTED = ROOT / "fixtures/algebra/twisted-circle.json"


def cohomology(cli, question, *options):
    return cli.report("cohomology", cli.write("problem.json", question), *options)


@pytest.mark.parametrize("seed", range(SEEDS // 2))
@pytest.mark.parametrize("generate", [
    commuting_site, lambda draw: random_complex(draw, 8, draw.randint(1, 12), draw.randint(2, 4)),
], ids=["poset", "complex"])
def test_random_sites(cli, generate, seed):
    question = generate(Random(seed))
    options = ["--ring", FIELDS[seed % 4]]
    if "covers" in question and seed % 3 == 0:
        question["covers"][0]["members"] = ["u1", "u2"]
        options += ["--cover", "0"]
    expect_only_the_truth(cli, cohomology(cli, question, *options), *options, answer_only=True)


def test_the_field_matters(cli):
    report = cli.report("cohomology", TWISTED, "--ring", "Z/2")
    expect_only_the_truth(cli, report, problem=TWISTED)
    assert verify(cli, report, "--ring", "Q", problem=TWISTED) == (
        WRONG, "wrong: the report is over Z/2\n")
    assert verify(cli, {**report, "ring": "Z/3"}, problem=TWISTED) == (
        WRONG, "wrong: the rank of degree 0 should be 0\n")
    assert verify(cli, {**report, "ring": "Z/4"}, problem=TWISTED)[0] == BAD_INPUT


def test_offsets_and_sections_need_not_lie_in_the_field(cli):
    shift = {"matrix": [[1]], "offset": ["1/2"]}
    restrictions = [{"from": "a", "to": "b", "map": how} for how in (shift, "offset")]
    question = problem("site", opens=["a", "b"], maps={"offset": shift}, sections={"a": "1/2"},
                       restrictions=restrictions)
    assert verify(cli, cohomology(cli, question, "--ring", "Z/2"))[0] == VERIFIED


def test_maps_that_do_not_commute_have_no_cohomology(cli):
    question = problem("site", complex=[[0, 1, 2]])
    report = cohomology(cli, question)
    twist = {"from": "0", "to": "0-1", "map": {"matrix": [[2]]}}
    cli.write("problem.json", {**question, "restrictions": [twist]})
    status, output = verify(cli, report)
    assert status == BAD_INPUT and "do not commute" in output


@pytest.mark.parametrize("options, feature", [
    (["--ring", "Z"], "over Z"), (["--ring", "Q", "--generators"], "generators")])
def test_what_is_not_covered(cli, options, feature):
    status, output = verify(cli, cli.report("cohomology", TWISTED, *options), problem=TWISTED)
    assert status == NOT_COVERED and feature in output


@pytest.mark.parametrize("ring", FIELDS[:2])
def test_some_thousand_cells(cli, ring):
    report = cohomology(cli, random_complex(Random(0), 60, 1500), "--ring", ring)
    assert verify(cli, report) == (VERIFIED, "verified\n")
