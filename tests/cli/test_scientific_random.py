"""Seeded random HDF5, NetCDF and .npz files, packed and complex values, against brute force."""

import itertools
import os
import random
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from array_files import CODES, STORED_AS, decode
from array_oracle import Scene
from harness import problem
from scientific_files import save_somehow
from site_oracle import agree
from test_arrays_random import LISTED, assert_counts, assert_findings

SEEDS = int(os.environ.get("ARRAY_SEEDS", "40"))


class StoredScene(Scene):
    DTYPES = sorted(set(CODES) - set(STORED_AS))

    def store(self, name, dtype, array):
        return {"file": save_somehow(self.draw, self.cli.folder / name, array, {})}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_tiles_in_any_format_agree_with_the_oracle(cli, seed):
    scene = StoredScene(cli, seed)
    report = cli.check(scene.question, "--max-findings", LISTED + 1)
    assert_counts(scene, report)
    assert_findings(scene, report)


def parts_agree(a, b, tolerance):
    """Each is a tuple of parts, which are fractions or words."""
    return all(x == y if isinstance(x, str) or isinstance(y, str) else agree(x, y, tolerance)
               for x, y in zip(a, b))


def assert_claims(report, claims, tolerance, version=2):
    """`claims` has, for each view, the parts of each element."""
    mismatches, pairs, overlaps, gaps = [], Counter(), 0, [0]
    for index, column in enumerate(zip(*claims.values())):
        held = dict(zip(claims, column))
        values = {name: parts for name, parts in held.items() if parts != ("nodata",)}
        held = held if version == 2 and values else values
        differing = [(a, b) for a, b in itertools.combinations(held, 2)
                     if not parts_agree(held[a], held[b], tolerance)]
        overlaps += len(held) > 1
        pairs.update(differing)
        mismatches += [[index]] * bool(differing)
        for parts in zip(*values.values()):
            finite = [part for part in parts if not isinstance(part, str)]
            gaps += [max(finite) - min(finite)] if finite else []
    assert [each["at"]["index"] for each in report["obstructions"]
            if each["kind"] == "mismatch"] == mismatches
    assert report["counts"]["checked_overlaps"] == overlaps
    assert Fraction(report["max_gap"]) == max(gaps)
    assert {tuple(pair["views"]): pair["mismatches"] for pair in report["summary"]["pairs"]
            if pair["mismatches"]} == pairs


def variants_of(draw, choices, count):
    """A few lists that are mostly alike, so that whole blocks have the same bytes."""
    first = draw.choices(choices, k=draw.choice([1, 7, 64, 700, 2500]))
    noise = draw.choice([0, 0.002, 0.3])
    return [[draw.choice(choices) if draw.random() < noise else value for value in first]
            for _ in range(count)]


def draw_packing(draw, dtype):
    packing = {"scale_factor": draw.choice([None, None, np.float32(0.1), np.float64(-0.5)]),
               "add_offset": draw.choice([None, None, np.float64(273.15), np.int16(1)]),
               "_FillValue": draw.choice([None, np.array(-99, dtype), np.array(3, dtype)]),
               "missing_value": draw.choice([None, None, np.array([2, 7], dtype), np.int32(0)])}
    return {name: value for name, value in packing.items() if value is not None}


def unpacked(value, packing, nodata):
    fills = [*np.ravel(packing.get("_FillValue", [])), *np.ravel(packing.get("missing_value", []))]
    if value in [nodata, *(Fraction(float(fill)) for fill in fills)]:
        return "nodata"
    if isinstance(value, str):
        return value
    return (value * Fraction(float(packing.get("scale_factor", 1)))
            + Fraction(float(packing.get("add_offset", 0))))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_packed_values_agree_with_the_oracle(cli, seed):
    draw = random.Random(seed)
    dtype = draw.choice(["int8", "int16", "float32"])
    choices = [-99, 0, 1, 2, 3, 7, 100] + [np.nan, np.inf] * (dtype == "float32")
    packings = [draw_packing(draw, dtype) for _ in range(2)]
    nodata = draw.choice([None, None, 100])
    tolerance = {"abs": draw.choice(["0", "0", "1"]), "rel": "0"}
    version = draw.choice([1, 2, 2])
    views, claims = [], {}
    for name, values in zip("abc", variants_of(draw, choices, draw.randint(2, 3))):
        array, packing = np.array(values, dtype), draw.choice(packings)
        attributes = {f"v@{key}": value for key, value in packing.items()}
        view = {"name": name, "unpack": draw.random() < 0.8,
                "file": save_somehow(draw, cli.folder / name, array, attributes)}
        numbers = [unpacked(decode(dtype, element), packing if view["unpack"] else {}, nodata)
                   for element in array]
        if draw.random() < 0.2:
            view["expr"] = "x + 1"
            numbers = [each if isinstance(each, str) else each + 1 for each in numbers]
        views.append(view)
        claims[name] = [(each,) for each in numbers]
    question = problem("arrays", sheafcheck=version, views=views, ignore=["*@*"],
                       tolerance=tolerance, **({} if nodata is None else {"nodata": nodata}))
    assert_claims(cli.check(question, "--max-findings", 3000), claims, tolerance, version)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_complex_numbers_agree_with_the_oracle(cli, seed):
    draw = random.Random(seed)
    parts = [0, 0, 1, 2, 0.1] + [np.nan, np.inf] * (seed % 2)
    choices = [complex(real, imaginary) for real in parts for imaginary in parts]
    tolerance = dict(zip(["abs", "rel"], draw.choice([("0", "0"), ("1", "0"), ("0", "0.5")])))
    dtypes = draw.choice([["c8"], ["c16"], ["c8", "c16"], ["c8", "f4"]])
    views, claims = [], {}
    for name, values in zip("abc", variants_of(draw, choices, draw.randint(2, 3))):
        dtype = draw.choice(dtypes)
        array = (np.real(values) if dtype == "f4" else np.array(values)).astype(dtype)
        views.append({"name": name, "file": save_somehow(draw, cli.folder / name, array, {})})
        claims[name] = [(decode("float64", each.real), decode("float64", each.imag))
                        for each in array]
    question = problem("arrays", sheafcheck=2, views=views, tolerance=tolerance)
    assert_claims(cli.check(question, "--max-findings", 3000), claims, tolerance)
