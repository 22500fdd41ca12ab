"""Views with an expression: the filters change no report, and the first error is the one given."""

import json
import os
import random

import numpy as np
import pytest

from array_files import save_tensors
from harness import problem

SEEDS = int(os.environ.get("ARRAY_SEEDS", "60"))
EXPRESSIONS = {
    "abs(x)": np.abs, "x * x": np.square, "round(x, 1)": lambda x: np.round(x, 1),
    "max(0, min(x, 0.1))": lambda x: np.clip(x, 0, 0.1), "x * 1.8 + 32": lambda x: x * 1.8 + 32,
    "if(x > 0, x, x / 100)": lambda x: np.where(x > 0, x, x / 100), "x ^ 3": lambda x: x ** 3,
    "floor(x) % 3": lambda x: np.floor(x) % 3, "x / 10": lambda x: x / 10, "2": lambda x: x * 0 + 2}
TOLERANCES = [{}, {"abs": 1}, {"abs": "0.1"}, {"abs": "1e-7"}, {"abs": "1e-16"}, {"rel": "1e-16"},
              {"rel": "3e-8"}, {"rel": "0.5"}, {"abs": "1/3", "rel": "0.1"}]
ODD_VALUES = [np.nan, np.inf, -np.inf, 7, 0, 2.0 ** 53, 2.0 ** 62, 1e-40, 1e-200, 1e200, 5e-324]


def random_views(folder, draw):
    numbers = np.random.default_rng(draw.getrandbits(32))
    source = draw.choice([numbers.standard_normal(1500), numbers.integers(-40, 40, 1500) / 4,
                          numbers.integers(-9, 9, 1500) * 1.0])
    expression = draw.choice(sorted(EXPRESSIONS))
    views = []
    for number in range(draw.choice([2, 2, 3, 4])):
        is_mapped = number == 0 or draw.random() < 0.3
        values = source.copy() if is_mapped else EXPRESSIONS[expression](source)
        places = numbers.integers(0, 1500, draw.choice([0, 0, 5, 300]))
        values[places] = draw.choice([numbers.choice(ODD_VALUES, len(places)), values[places] + 1])
        dtype = draw.choice(["float64", "float64", "float32", "float16", "int64", "int8"])
        np.save(folder / f"v{number}.npy", values.astype(dtype))
        views.append({"file": f"v{number}.npy", **({"expr": expression} if is_mapped else {})})
    return views


def for_the_judge(view):
    """The same view with text in its expression, which only the reference interpreter runs."""
    if "expr" not in view:
        return view
    return {**view, "expr": f"if(concat(x, '') = 'never', 0, {view['expr']})"}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_the_filters_agree_with_the_judge(cli, seed):
    draw = random.Random(seed)
    with np.errstate(all="ignore"):
        views = random_views(cli.folder, draw)
    question = problem("arrays", tolerance=draw.choice(TOLERANCES),
                       **draw.choice([{}, {}, {"nodata": 7}, {"nodata": "nan"}]))
    options = ["--no-digest", "--backend", "cpu"]
    filtered = cli.check({**question, "views": views}, *options)
    judged = cli.check({**question, "views": list(map(for_the_judge, views))}, *options)
    assert filtered == judged and filtered["counts"]["checked_overlaps"] > 0


def with_zeros(shape, *places, order="C"):
    array = np.ones(shape, np.int8, order=order)
    for place in places:
        array[place] = 0
    return array


def inverted(file, **fields):
    return {"file": file, "expr": "1 / x", **fields}


def test_the_first_view_fails_first_whatever_the_threads_and_parts(cli):
    np.save(cli.folder / "a.npy", with_zeros((4, 1 << 20), (3, 9), (3, 5)))
    np.save(cli.folder / "b.npy", with_zeros((4, 1 << 20), (0, 0)))
    question = problem("arrays", views=[inverted("a.npy"), inverted("b.npy")])
    for options in (["--threads", 1], ["--threads", 3], ["--checkpoint", "kept"],
                    ["--part", "1/2", "--out", "part"], ["--part", "2/2", "--out", "part"]):
        assert 'element [3, 5] of the view "a.npy"' in cli.refusal(question, *options)


@pytest.mark.parametrize("order, first", [("C", "[1, 4]"), ("F", "[3, 1]")])
@pytest.mark.parametrize("origin", [[0, 0], [4, 3], [-2, -3], [0, 2]])
def test_elements_fail_in_the_order_of_their_file(cli, order, first, origin):
    np.save(cli.folder / "a.npy", with_zeros((6, 6), (1, 4), (3, 1), (2, 2), (5, 5), order=order))
    np.save(cli.folder / "b.npy", with_zeros((6, 3)))
    views = [{"file": "b.npy", "origin": [0, 0]}, inverted("a.npy", origin=origin)]
    question = problem("arrays", shape=[6, 6], boundary="wrap", views=views)
    assert f"element {first} of" in cli.refusal(question)


def test_tensors_fail_in_the_order_of_their_file(cli):
    save_tensors(cli.folder / "t.safetensors",
                 {"z": ("int8", with_zeros(3, 2)), "a": ("int8", with_zeros(3, 0))})
    assert "element z[2] of" in cli.refusal(problem("arrays", views=[inverted("t.safetensors")]))


def test_the_first_misplaced_view_is_named(cli):
    for name, tensor in [("first", "z"), ("second", "a"), ("third", "z")]:
        save_tensors(cli.folder / f"{name}.safetensors", {tensor: ("int8", with_zeros(3))})
    views = [{"file": "first.safetensors", "origin": [2]},
             {"file": "second.safetensors", "origin": [2]},
             {"file": "third.safetensors", "origin": [0, 0]}]
    assert '"first.safetensors" reaches' in cli.refusal(problem("arrays", shape=[3], views=views))


def line_of_error(cli, question):
    written = json.dumps(question, indent=0)
    return written.splitlines()[int(cli.refusal(written).split(":")[1]) - 1]


def rotations(fields):
    items = list(fields.items())
    return [dict(items[start:] + items[:start]) for start in range(len(items))]


@pytest.mark.parametrize("fields", rotations({
    "views": 1, "sharded": 1, "ignore": 1, "compare": 1, "nodata": "x", "floats": "x",
    "partial": 1, "boundary": "x", "shape": 1}))
def test_the_first_faulty_field_of_a_problem(cli, fields):
    assert next(iter(fields)) in line_of_error(cli, problem("arrays", **fields))


@pytest.mark.parametrize("fields", rotations({
    "origin": 1, "shape": 1, "dtype": "x", "file": "absent*", "expr": "y", "partial": 1,
    "name": 1}))
def test_the_first_faulty_field_of_a_view(cli, fields):
    assert next(iter(fields)) in line_of_error(cli, problem("arrays", views=[fields]))
