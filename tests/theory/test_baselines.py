"""Reports of several problems, and reports that a baseline was applied to."""

import copy
import json
from random import Random

import numpy
import pytest

import random_problems
import random_version_2
from harness import ROOT, problem
from verifier import (BAD_INPUT, NOT_COVERED, SEEDS, VERIFIED, WRONG, expect_only_the_truth,
                      verify)

BASELINE = ["--baseline", "known.json"]


def pair(**second):
    first = {"x": 1, "y": 1, "z": 1}
    return problem("documents", views=[{"name": "a", "data": first}, {"name": "b", "data": second}])


def test_the_fixture(cli):
    path, baseline = ROOT / "fixtures/ci/stock.json", str(ROOT / "fixtures/ci/known.json")
    report = cli.report("check", path, "--baseline", baseline)
    assert (report["counts"]["accepted"], report["counts"]["stale"]) == (1, 1)
    expect_only_the_truth(cli, report, "--baseline", baseline, problem=path)


@pytest.mark.parametrize("seed", range(SEEDS // 8))
@pytest.mark.parametrize("generate", [
    random_problems.site, random_problems.documents, random_problems.tables, random_problems.arrays,
    *random_version_2.GENERATORS])
def test_random_baselines(cli, generate, seed):
    draw = Random(seed)
    cli.check(generate(draw, cli), "--write-baseline", "known.json")
    known = json.loads((cli.folder / "known.json").read_text())
    for recorded in known["problems"]:
        entries = random_problems.some_of(draw, recorded["obstructions"])
        for entry in entries:
            entry.get("values", []).reverse()
        recorded["obstructions"] = entries + [{**entry, "at": {}} for entry in entries[:2]]
    cli.write("known.json", known)
    report = cli.report("check", "problem.json", *BASELINE, "--max-findings", "all")
    expect_only_the_truth(cli, report, *BASELINE)


def test_a_new_finding_may_not_pass_as_accepted(cli):
    cli.check(pair(x=2, y=1), "--write-baseline", "known.json")
    report = cli.check(pair(x=2, y=3), *BASELINE)
    assert verify(cli, report, *BASELINE)[0] == VERIFIED
    report["obstructions"][0]["accepted"] = True
    report["counts"]["accepted"] += 1
    assert verify(cli, report, *BASELINE) == (
        WRONG, "wrong: a finding's accepted is wrong or missing\n")


def test_a_baseline_needs_its_file_and_every_finding(cli):
    cli.check(pair(x=2, y=2), "--write-baseline", "known.json")
    report = cli.report("check", "problem.json", *BASELINE)
    status, output = verify(cli, report)
    assert status == NOT_COVERED and "--baseline" in output
    assert verify(cli, report, "--baseline", "absent.json")[0] == BAD_INPUT
    short = cli.report("check", "problem.json", *BASELINE, "--max-findings", "1")
    status, output = verify(cli, short, *BASELINE)
    assert status == NOT_COVERED and "--max-findings all" in output


def test_several_problems(cli):
    paths = [cli.write("same.json", pair(x=1)), cli.write("in/other.json", pair(x=2))]

    def verify_both(report, *options):
        return verify(cli, report, *options, paths[0], problem=paths[1])

    cli.run("check", *paths, "--write-baseline", "known.json")
    assert verify_both(cli.report("check", *paths, *BASELINE), *BASELINE)[0] == VERIFIED
    report = cli.report("check", *paths)
    assert verify_both(report) == (VERIFIED, "verified\n")
    assert verify(cli, report, problem=paths[0])[0] == BAD_INPUT
    assert verify_both(report["reports"][0])[0] == BAD_INPUT
    assert verify_both({**report, "reports": report["reports"][::-1]})[0] == WRONG
    assert verify_both({**report, "verdict": "compatible"}) == (
        WRONG, "wrong: the overall verdict is wrong or missing\n")
    for index, path in enumerate(paths):
        altered = copy.deepcopy(report)
        altered["reports"][index]["counts"]["views"] = 3
        assert verify_both(altered) == (WRONG, f"{path}: wrong: views should be 2\n")


def without_pins(tree):
    if isinstance(tree, dict):
        return {name: without_pins(part) for name, part in tree.items() if name != "exact"}
    return [without_pins(part) for part in tree] if isinstance(tree, list) else tree


def under_a_duplicate_key(cli, cell, **fields):
    rows = [{"id": 1, "v": 1}, {"id": 2, "v": 1}, {"id": 2, "v": cell}]
    return problem("tables", key=["id"], partial=True, **fields,
                   views=[{"name": "a", "rows": rows}, {"name": "b", "rows": rows[:2]}])


def under_a_repeated_key(cli, cell):
    return under_a_duplicate_key(cli, cell, allow=["repeated_keys"])


def beside_zero(cli, element, **fields):
    views = [{"file": cli.write(name, stored.tobytes()), "dtype": element.dtype.name, "shape": [1]}
             for name, stored in (("a.raw", element), ("b.raw", element.dtype.type(0)))]
    return problem("arrays", views=views, **fields)


def nan_beside_zero(cli, bits):
    return beside_zero(cli, numpy.uint32(bits).view("f4"), floats="bits")


@pytest.mark.parametrize("generate, before, after", [
    (under_a_duplicate_key, 5, 6), (under_a_repeated_key, 5, 6),
    (beside_zero, numpy.float64(2 ** 60), numpy.int64(2 ** 60 + 24)),
    (nan_beside_zero, 0x7FC00000, 0x7FC00001),
])
def test_an_entry_pins_what_a_report_does_not_show(cli, generate, before, after):
    cli.check(generate(cli, before), "--write-baseline", "known.json")
    accepting = cli.report("check", "problem.json", *BASELINE)
    assert accepting["counts"]["accepted"] == 1
    expect_only_the_truth(cli, accepting, *BASELINE)

    refusing = cli.check(generate(cli, after), *BASELINE)
    assert refusing["counts"]["accepted"] == 0
    expect_only_the_truth(cli, refusing, *BASELINE)
    assert "accepted is wrong" in verify(cli, accepting, *BASELINE)[1]

    # An entry of an earlier release pins nothing, and keeps its meaning.
    cli.write("known.json", without_pins(json.loads((cli.folder / "known.json").read_text())))
    lenient = cli.report("check", "problem.json", *BASELINE)
    assert lenient["counts"]["accepted"] == 1
    expect_only_the_truth(cli, lenient, *BASELINE)
