"""The reports of repair verify, and do not once altered."""

from fractions import Fraction
from random import Random

import pytest

from harness import ROOT, problem
from random_sheaves import affine_site, with_bounds
from verifier import (BAD_INPUT, NOT_COVERED, SEEDS, VERIFIED, WRONG, expect_only_the_truth,
                      run_checker, verify)

NORMS = ["squares", "max", "sum", "mass"]
UNPROVED = (WRONG, "wrong: lower_bound or its certificate is wrong or missing\n")
READINGS = problem("site", sheafcheck=2, opens=["x", "a", "b"], sections={"a": 1, "b": 5},
                   restrictions=[{"from": "x", "to": view} for view in "ab"])


def repair(cli, question, *options):
    return cli.report("repair", cli.write("problem.json", question), *options)


@pytest.mark.parametrize("name, norm", [
    ("meters", "squares"), ("levelling", "max"), ("levelling", "sum"), ("bell", "mass")])
def test_fixtures(cli, name, norm):
    path = ROOT / f"fixtures/repair/{name}.json"
    report = cli.report("repair", path, "--norm", norm)
    assert report["repair"]["optimal"] and report["repair"]["changes"]
    expect_only_the_truth(cli, report, "--norm", norm, problem=path)


@pytest.mark.parametrize("seed", range(SEEDS // 2))
@pytest.mark.parametrize("norm", NORMS)
def test_random_problems(cli, norm, seed):
    draw = Random(f"{norm} {seed}")
    question = with_bounds(draw, affine_site(draw))
    fixed = [view for view in question["sections"] if draw.random() < 0.2]
    options = ["--norm", norm, *(["--fix", ",".join(fixed)] if fixed else [])]
    expect_only_the_truth(cli, repair(cli, question, *options), *options, answer_only=True)


@pytest.mark.parametrize("norm, cost", [("squares", 26), ("max", 5), ("sum", 6), ("mass", 5)])
def test_a_worse_repair_is_not_called_optimal(cli, norm, cost):
    """Multipliers that are scaled up still cancel, so only the dual norm can stop them."""
    report = repair(cli, READINGS, "--norm", norm)
    given = report["repair"]
    scale = cost / Fraction(given["cost"])
    given.update(assignment=dict.fromkeys("xab", ["0"]), cost=str(cost), optimal=False, changes=[
        {"view": view, "from": [value], "to": [0], "by": [-value]}
        for view, value in READINGS["sections"].items()])
    assert verify(cli, report)[0] == VERIFIED
    given.update(lower_bound=str(cost), optimal=True)
    assert verify(cli, report) == UNPROVED
    proof = given["certificate"]
    lists = [*proof["weights"].values(), *(each["weights"] for each in proof["restrictions"])]
    lists += [side for both in proof.get("bounds", {}).values() for side in both.values()]
    for weights in lists:
        weights[:] = [str(Fraction(weight) * scale) for weight in weights]
    assert verify(cli, report) == UNPROVED


@pytest.mark.parametrize("change, objection", [
    ({"bounds": {"x": {"max": 2}}}, "assignment"), ({"weights": {"a": 2}}, "cost"),
    ({"sections": {"a": 1, "b": [None]}}, "does not have"),
])
def test_bounds_weights_and_nulls_are_the_problems(cli, change, objection):
    report = repair(cli, READINGS)
    cli.write("problem.json", {**READINGS, **change})
    status, output = verify(cli, report)
    assert status == WRONG and objection in output


def test_the_question_is_the_users_if_stated(cli):
    report = repair(cli, READINGS, "--norm", "max", "--fix", "a")
    done = run_checker(cli, report)
    assert done.returncode == VERIFIED and "repeat --norm and --fix" in done.stderr
    done = run_checker(cli, report, "--norm", "max", "--fix", "a", "--exact")
    assert done.returncode == VERIFIED and "--norm" not in done.stderr
    assert verify(cli, report, "--fix", "a") == (WRONG, 'wrong: the report is in the norm "max"\n')
    assert "other views" in verify(cli, report, "--norm", "max")[1]
    assert verify(cli, cli.check(READINGS), "--norm", "max")[0] == BAD_INPUT


def test_the_repaired_file_is_not_said_to_be_checked(cli):
    report = repair(cli, READINGS, "--out", "repaired.json")
    assert "output" in run_checker(cli, report).stderr
    assert verify(cli, report, "--out", "repaired.json")[0] == NOT_COVERED


def test_a_faulty_cover_stops_it(cli):
    report = repair(cli, {**READINGS, "covers": [{"target": "a", "members": ["a", "b"]}]})
    assert report["counts"]["by_kind"] == {"invalid_cover": 1}
    expect_only_the_truth(cli, report)


def test_the_norm_views_is_not_covered(cli):
    status, output = verify(cli, repair(cli, READINGS, "--norm", "views"))
    assert status == NOT_COVERED and "views" in output


def test_a_long_chain_fits_a_small_stack(cli):
    count = 10_000
    report = repair(cli, problem("site", sheafcheck=2, complex=[[i, i + 1] for i in range(count)],
                                 sections={str(i): i % 7 for i in range(count)}))
    assert verify(cli, report) == (VERIFIED, "verified\n")
