"""Version 2's rules and the whole-run summaries, against an oracle that works in fractions."""

import math
import os
import random
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations

import pytest

from array_files import CODES
from array_oracle import Scene

SEEDS = int(os.environ.get("ARRAY_SEEDS", "70"))
# The bits of the fraction, the least normal exponent, and the greatest finite value.
FLOATS = {"float8_e5m2": (2, -14, 57344), "float8_e4m3fn": (3, -6, 448),
          "bfloat16": (7, -126, 255 * 2**120), "float16": (10, -14, 65504),
          "float32": (23, -126, (2**24 - 1) * 2**104), "float64": (52, -1022, (2**53 - 1) * 2**971)}


def floor_log(value, base):
    power = int((math.log(value.numerator) - math.log(value.denominator)) / math.log(base)) + 1
    while Fraction(base) ** power > value:
        power -= 1
    return power


def step_of(dtype, value):
    """Its number among the type's values once rounded, and whether that is finite."""
    bits, least, greatest = FLOATS[dtype]

    def count(size):
        exponent = max(floor_log(size, 2), least) if size else least
        return (exponent - least) * 2**bits + round(size / Fraction(2) ** (exponent - bits))

    beyond = count(Fraction(greatest)) + 1
    step = min(count(abs(value)), beyond)
    return (-step if value < 0 else step), step < beyond


def coarsest(dtypes):
    return min(dtypes, key=FLOATS.get) if all(dtype in FLOATS for dtype in dtypes) else None


class StrictScene(Scene):
    VIEWS = (2, 5)

    def __init__(self, cli, seed):
        choose = random.Random(-seed).choice
        self.DTYPES = choose([sorted(CODES), sorted(FLOATS)])
        self.voids = defaultdict(list)
        self.dtype_of = {}
        super().__init__(cli, seed)
        for view in self.question["views"]:
            if "expr" in view:
                self.dtype_of[view["name"]] = None
        self.ulp = choose([None, None, 0, 1, 4, 2**40])
        self.ieee = choose([False, False, True])
        self.question.update(sheafcheck=2, floats="ieee" if self.ieee else "value")
        if self.ulp is not None:
            self.question["tolerance"]["ulp"] = self.ulp
        if choose([False, False, True]):
            self.question["allow"] = ["one_sided_nodata"]
        self.one_sided = [place for place in self.voids if self.claims.get(place)]
        for place in [] if "allow" in self.question else self.one_sided:
            self.claims[place] += self.voids[place]

    def any_value(self):
        if self.draw.random() < 0.5:
            return super().any_value()
        return Fraction(self.draw.randint(-20, 20), 2 ** self.draw.choice([0, 3, 10, 16]))

    def claim(self, name, place, value, expression):
        super().claim(name, place, value, expression)
        if place is not None and value == self.nodata:
            self.voids[place].append((name, "nodata"))

    def store(self, name, dtype, array):
        self.dtype_of[name] = dtype
        return super().store(name, dtype, array)

    def differ(self, first, second):
        (name, a), (other, b) = first, second
        if self.agree(a, b):
            return self.ieee and a == "nan"
        coarse = coarsest([self.dtype_of[name], self.dtype_of[other]])
        if self.ulp is None or coarse is None or isinstance(a, str) or isinstance(b, str):
            return True
        (low, low_fits), (high, high_fits) = step_of(coarse, a), step_of(coarse, b)
        return not (low_fits and high_fits and abs(high - low) <= self.ulp)

    def differing_views(self):
        """For each mismatch, the pairs of names that differ there."""
        found = {place: {tuple(sorted((a[0], b[0]), key=self.names.index))
                         for a, b in combinations(claims, 2) if self.differ(a, b)}
                 for place, claims in self.overlaps().items()}
        return {place: pairs for place, pairs in found.items() if pairs}


class PiledScene(StrictScene):
    """So many tiles that boxes are ragged."""

    VIEWS = (16, 20)

    def choose_span(self, extent, boundary):
        start = self.draw.randint(0, extent // 3)
        return start, extent - start - self.draw.randint(0, extent // 3)


def finite_values(claims):
    return [value for _, value in claims if isinstance(value, Fraction)]


def to_three_digits(ratio):
    unit = Fraction(10) ** (floor_log(ratio, 10) - 2)
    return math.floor(ratio / unit + Fraction(1, 2)) * unit


def assert_gap_figures(scene, mismatches, row):
    ends = [(min(values), max(values)) for claims in mismatches.values()
            if len(values := finite_values(claims)) == len(claims)]
    nodata = sum(any(value == "nodata" for _, value in claims) for claims in mismatches.values())
    assert (row["one_sided_nodata"], row["non_finite"]) == (
        nodata, len(mismatches) - len(ends) - nodata)
    decades = Counter(floor_log(high - low, 10) for low, high in ends)
    assert row["histogram"] == [{"decade": decade, "mismatches": count}
                                for decade, count in sorted(decades.items())]
    relative = max(((high - low) / max(high, -low) for low, high in ends), default=None)
    assert (row["max_relative_gap"] and Fraction(row["max_relative_gap"])) == (
        relative and to_three_digits(relative))
    coarse = coarsest(scene.dtype_of.values())
    steps = [step_of(coarse, high)[0] - step_of(coarse, low)[0] for low, high in ends if coarse]
    assert row["max_ulp_gap"] == (str(max(steps)) if steps else None)


def assert_worst(mismatches, row):
    def rank(place):
        values = finite_values(mismatches[place])
        gap = max(values) - min(values) if len(values) > 1 else -1
        return len(values) == len(mismatches[place]), -gap, place

    assert [tuple(found["at"]["index"]) for found in row["worst"]] == sorted(
        mismatches, key=rank)[:5]


def assert_report(scene, report):
    differing = scene.differing_views()
    mismatches = {place: scene.claims[place] for place in differing}
    assert report["counts"]["checked_overlaps"] == len(scene.overlaps())
    assert [tuple(found["at"]["index"]) for found in report["obstructions"]
            if found["kind"] == "mismatch"][:50] == list(mismatches)[:50]
    claimed = Counter(name for claims in scene.claims.values() for name, _ in claims)
    assert [each["claims"] for each in report["coverage"]] == [claimed[v] for v in scene.names]
    (row,) = report["summary"]["arrays"]
    assert row["mismatches"] == len(mismatches)
    counted = report["summary"].get("pairs", [])
    assert {tuple(pair["views"]): pair["mismatches"] for pair in counted} == (
        Counter(pair for pairs in differing.values() for pair in pairs if pair[0] != pair[1]))
    assert_gap_figures(scene, mismatches, row)
    assert_worst(mismatches, row)
    waived = [warning["message"].split()[-1] for warning in report["warnings"]
              if warning["kind"] == "one_sided_nodata"]
    is_used = scene.one_sided and "allow" in scene.question
    assert waived == ([f"{len(scene.one_sided)}."] if is_used else [])


def check_both_ways(cli, scene):
    report = cli.check(scene.question, "--threads", 3)
    assert_report(scene, report)
    portable = cli.check(scene.question, "--threads", 1, "--instruction-set", "portable")
    assert {**portable, "backend": None} == {**report, "backend": None}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_summary_agrees_with_the_oracle(cli, seed):
    check_both_ways(cli, StrictScene(cli, seed))


@pytest.mark.parametrize("seed", range(SEEDS // 7))
def test_piled_up_tiles_agree_with_the_oracle(cli, seed):
    check_both_ways(cli, PiledScene(cli, seed))
