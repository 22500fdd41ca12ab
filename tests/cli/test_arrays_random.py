"""Seeded random problems, against a brute-force oracle that visits each element with fractions."""

import os
import random
from collections import Counter, defaultdict
from fractions import Fraction

import numpy as np
import pytest

from array_files import CODES, STORED_AS, decode, encode, load_tensors, save_tensors, storage
from harness import problem

SEEDS = int(os.environ.get("ARRAY_SEEDS", "120"))
LISTED = 25
ORDINARY = [Fraction(number) for number in (0, 1, 1, 2, 3, 4, 7)]
EDGES = ["nan", "inf", "-inf", *map(Fraction, (
    -1, -128, 255, 0.5, 1.5, 0.1, 2**-9, 2**-24, 2**-149, 5e-324, 2**24 + 1, 2**51, 2**53,
    2**53 + 1, -2**53 - 1, 2**63, -2**63, 2**63 - 1, 2**64 - 1, 1.7e308, -1.7e308, 448, 65504))]
EXPRESSIONS = {"x / 3": lambda x: x / 3, "x": lambda x: x, "1": lambda x: Fraction(1),
               "0.1 - x * 2": lambda x: Fraction("0.1") - x * 2, "abs(x) + 1": lambda x: abs(x) + 1}
TOLERANCES = [("0", "0"), ("0", "0"), ("1", "0"), ("0.1", "0"), ("0", "0.5"), ("0", "1"),
              ("1/3", "0.25"), ("0", "1e-16"), ("1e400", "0")]


class Scene:
    """A problem on disk, with every claim that it makes."""

    def __init__(self, cli, seed, exact=False):
        self.cli = cli
        self.draw = draw = random.Random(seed)
        rank = draw.choice([0, 1, 1, 2, 2, 2, 3])
        longest = draw.choice([4, 6, [1, 1500, 40, 12][rank]])
        self.shape = [draw.randint(1, longest) for _ in range(rank)]
        self.boundary = [draw.choice(["error", "wrap", "ignore"]) for _ in range(rank)]
        self.tolerance = TOLERANCES[0] if exact else draw.choice(TOLERANCES)
        self.nodata = draw.choice([None, None, Fraction(7), Fraction(0), "nan"])
        self.dtypes = draw.sample(sorted(CODES), draw.choice([1, 1, 3]))
        self.noise = draw.choice([0, 0.02, 0.5])
        self.in_fortran = draw.choice([0, 0.5, 1])
        self.truth = {index: self.any_value() for index in np.ndindex(*self.shape)}
        self.claims = defaultdict(list)
        self.held = set()
        self.names = [f"v{number}" for number in range(draw.randint(1, 5))]
        self.question = problem(
            "arrays", shape=self.shape, boundary=self.boundary, partial=draw.random() < 0.5,
            tolerance=dict(zip(["abs", "rel"], self.tolerance)),
            views=[self.add_view(name) for name in self.names])
        if self.nodata is not None:
            self.question["nodata"] = str(self.nodata)

    def any_value(self):
        return self.draw.choice(EDGES if self.draw.random() < 0.3 else ORDINARY)

    def choose_span(self, extent, boundary):
        reach = 0 if boundary == "error" else 3
        start = self.draw.randint(-reach, (extent - 1) // self.draw.choice([1, 8]) + reach)
        return start, self.draw.randint(1, max(1, extent + reach - start))

    def place_of(self, index, origin):
        place = [own + start for own, start in zip(index, origin)]
        place = tuple(at % extent if word == "wrap" else at
                      for at, extent, word in zip(place, self.shape, self.boundary))
        return place if place in self.truth else None

    def add_view(self, name):
        draw = self.draw
        view = {"name": name}
        origin, shape = [0] * len(self.shape), self.shape
        if self.shape and draw.random() < 0.7:
            origin, shape = zip(*map(self.choose_span, self.shape, self.boundary))
            view["origin"] = origin
        if draw.random() < 0.1:
            view["expr"] = draw.choice(sorted(EXPRESSIONS))
        dtype = draw.choice(self.dtypes)
        array = np.zeros(shape, storage(dtype))
        for index in np.ndindex(*shape):
            place = self.place_of(index, origin)
            value = self.any_value() if draw.random() < self.noise else self.truth.get(place, "nan")
            array[index] = encode(dtype, value) or 0
            self.claim(name, place, decode(dtype, array[index]), view.get("expr"))
        return {**view, **self.store(name, dtype, array)}

    def claim(self, name, place, value, expression):
        self.held.add(place)
        if place is not None and value != self.nodata:
            if expression is not None and isinstance(value, Fraction):
                value = EXPRESSIONS[expression](value)
            self.claims[place].append((name, value))

    def store(self, name, dtype, array):
        way = self.draw.choice(["raw", "inline", "safetensors"] + 4 * ["npy"] * (
            dtype not in STORED_AS))
        path = self.cli.folder / f"{name}.{way}"
        if way == "inline":
            spell = np.vectorize(lambda element: str(decode(dtype, array.dtype.type(element))),
                                 otypes=[object])
            with np.errstate(invalid="ignore"):
                return {"dtype": dtype, "data": spell(array).tolist()}
        if way == "raw":
            path.write_bytes(array.tobytes())
            return {"file": path.name, "dtype": dtype, "shape": array.shape}
        if way == "safetensors":
            save_tensors(path, {"": (dtype, array)})
            return {"file": path.name}
        order = "F" if self.draw.random() < self.in_fortran else "C"
        array = array.astype(array.dtype.newbyteorder(self.draw.choice("<<>")), order=order)
        with path.open("wb") as out:
            np.lib.format.write_array(out, array, (self.draw.randint(1, 3), 0))
        return {"file": path.name}

    def agree(self, a, b):
        if isinstance(a, str) or isinstance(b, str):
            return a == b
        absolute, relative = map(Fraction, self.tolerance)
        return abs(a - b) <= absolute + relative * max(abs(a), abs(b))

    def overlaps(self):
        return {place: claims for place, claims in sorted(self.claims.items()) if len(claims) > 1}

    def mismatches(self):
        return {place: claims for place, claims in self.overlaps().items()
                if not all(self.agree(a, b) for _, a in claims for _, b in claims)}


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
