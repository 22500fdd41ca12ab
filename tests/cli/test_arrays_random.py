"""Seeded random problems, against a brute-force oracle that visits each element with fractions."""

import os
from collections import Counter, defaultdict
from fractions import Fraction

import numpy as np
import pytest

from array_files import decode, encode, load_tensors
from array_oracle import Scene

SEEDS = int(os.environ.get("ARRAY_SEEDS", "120"))
LISTED = 25


def gap_of(claims):
    finite = [value for _, value in claims if isinstance(value, Fraction)]
    return max(finite) - min(finite) if len(finite) > 1 else None


def reads_back(spelling, value):
    if isinstance(value, str):
        return spelling == value
    return Fraction(spelling) == value or Fraction(spelling) == Fraction(repr(float(value)))


def assert_findings(scene, report):
    listed = [found for found in report["obstructions"] if found["kind"] == "mismatch"][:LISTED]
    expected = list(scene.mismatches().items())[:LISTED]
    assert [tuple(found["at"]["index"]) for found in listed] == [place for place, _ in expected]
    for found, (_, claims) in zip(listed, expected):
        assert (found["gap"] and Fraction(found["gap"])) == gap_of(claims)
        groups = defaultdict(dict)
        for name, value in claims:
            groups[value][name] = True
        assert [group["views"] for group in found["values"]] == list(map(list, groups.values()))
        assert all(map(reads_back, (group["value"] for group in found["values"]), groups))
        assert len({group["value"] for group in found["values"]}) == len(groups)
    witnesses = [(name, list(place)) for place, claims in scene.overlaps().items()
                 for name, _ in claims]
    assert [(each["view"], each["at"]["index"]) for each in report["witnesses"]] == witnesses[:100]


def assert_counts(scene, report):
    overlaps = scene.overlaps()
    compared = Counter(name for claims in overlaps.values() for name, _ in claims)
    claimed = Counter(name for claims in scene.claims.values() for name, _ in claims)
    holes = [] if scene.question["partial"] else sorted(set(scene.truth) - scene.held)
    by_kind = Counter(mismatch=len(scene.mismatches()), uncovered=bool(holes),
                      nothing_compared=len(scene.names) - len(compared))
    assert report["counts"] == {
        "views": len(scene.names), "checked_overlaps": len(overlaps), "by_kind": +by_kind,
        "restriction_witnesses": compared.total(), "obstructions": by_kind.total()}
    assert report["coverage"] == [
        {"view": name, "claims": claimed[name], "compared": compared[name]} for name in scene.names]
    assert Fraction(report["max_gap"]) == max([gap_of(c) or 0 for c in overlaps.values()] + [0])
    if holes:
        first = report["obstructions"][0]
        assert (first["count"], tuple(first["at"]["index"])) == (len(holes), holes[0])
    nans = sum(all(value == "nan" for _, value in claims) for claims in overlaps.values())
    assert [warning["message"].split()[-1] for warning in report["warnings"]
            if warning["kind"] == "nan_agreement"] == [f"{nans}."] * (nans > 0)


def assert_boxes(scene, report):
    """Every mismatch is in a box, and each face of a box touches one."""
    places = set(scene.mismatches())
    outside = set(places)
    for box in report["summary"]["arrays"][0]["boxes"]:
        inside = {place for place in places
                  if all(low <= at <= high for low, at, high in zip(box["from"], place, box["to"]))}
        assert [min(axis) for axis in zip(*inside)] == box["from"]
        assert [max(axis) for axis in zip(*inside)] == box["to"]
        outside -= inside
    assert not outside


@pytest.mark.parametrize("seed", range(SEEDS))
def test_check_agrees_with_the_oracle(cli, seed):
    scene = Scene(cli, seed)
    options = ["--instruction-set", "portable"] if seed % 3 == 0 else []
    report = cli.check(scene.question, "--max-findings", LISTED + 1, *options)
    assert_counts(scene, report)
    assert_findings(scene, report)
    assert_boxes(scene, report)


def can_be_written(scene, values, claimed_places):
    fillers = {scene.nodata} if claimed_places < len(scene.truth) else set()
    if scene.nodata in values or None in fillers:
        return False
    return any(all(encode(dtype, value) is not None for value in values | fillers)
               for dtype in ("int64", "uint64", "float64"))


@pytest.mark.parametrize("seed", range(1000, 1000 + SEEDS // 2))
def test_glue_writes_the_preferred_claims_exactly(cli, seed):
    scene = Scene(cli, seed, exact=True)
    scene.question["partial"] = True
    preferred = scene.draw.sample(scene.names, len(scene.names))
    winners = {place: {value for name, value in claims
                       if name == min(dict(claims), key=preferred.index)}
               for place, claims in scene.claims.items()}
    out = cli.folder / scene.draw.choice(["whole.npy", "whole.safetensors"])
    done = cli.run("glue", cli.write("problem.json", scene.question), "--out", out.name,
                   "--prefer", ",".join(preferred))
    if any(len(values) > 1 for values in winners.values()):
        assert (done.returncode, out.exists()) == (1, False)
        return
    is_possible = can_be_written(scene, set().union(*winners.values()), len(winners))
    assert (done.returncode, out.exists()) == (0 if is_possible else 2, is_possible), done.stderr
    if not is_possible:
        return
    dtype, array = load_tensors(out)[""] if out.suffix != ".npy" else (None, np.load(out))
    assert list(array.shape) == scene.shape
    for place in scene.truth:
        written = decode(dtype or array.dtype.name, array[place])
        assert {written} == winners.get(place, {scene.nodata})
    if not scene.mismatches():
        scene.question["views"].append({"file": out.name})
        assert cli.check({**scene.question, "allow_disjoint": True})["verdict"] == "compatible"
