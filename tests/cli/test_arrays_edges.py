"""Arrays at the edges of what the manual promises, and files as they really turn up."""

import itertools

import numpy as np
import pytest

from array_files import load_tensors, save_tensors
from harness import mismatch_places, problem


def inline(name, data, dtype="float64", **fields):
    return {"name": name, "data": data, "dtype": dtype, **fields}


def warning_kinds(report):
    return [warning["kind"] for warning in report["warnings"]]


@pytest.mark.parametrize("name, patterns, in_order", [
    ("rank{}.safetensors", ["rank*.safetensors"], False),
    ("rank{}.safetensors", ["rank{i}.safetensors"], False),
    ("rank{}.safetensors", ["rank?.safetensors", "rank??.safetensors"], True),
    ("rank{:03}.safetensors", ["rank*.safetensors"], True),
])
def test_shards_that_sort_against_their_numbers_get_a_warning(cli, name, patterns, in_order):
    for rank in range(12):
        save_tensors(cli.folder / name.format(rank), {"w": ("int8", np.int8([rank]))})
    question = problem("arrays", sharded={"w": 0}, views=[{"file": each} for each in patterns])
    report = cli.report("glue", cli.write("problem.json", question), "--out", "all.safetensors")
    _, joined = load_tensors(cli.folder / "all.safetensors")["w"]
    assert (list(joined) == list(range(12))) == in_order
    assert ("shard_order" not in warning_kinds(report)) == in_order


def test_the_order_of_replicas_does_not_matter(cli):
    for rank in (1, 10, 2):
        np.save(cli.folder / f"rank{rank}.npy", np.arange(3))
    assert warning_kinds(cli.check(problem("arrays", views=[{"file": "rank*.npy"}]))) == []


@pytest.mark.parametrize("name", ["w.npy", "w.safetensors"])
@pytest.mark.parametrize("contents, words", [
    ("", "it is empty"),
    ("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "git lfs pull"),
])
def test_a_file_that_never_arrived_is_named_as_such(cli, name, contents, words):
    assert words in cli.refusal(problem("arrays", views=[{"file": cli.write(name, contents)}]))


def test_safetensors_are_known_without_their_extension(cli):
    save_tensors(cli.folder / "a.safetensors", {"w": ("int8", np.int8([1, 2]))})
    save_tensors(cli.folder / "blob", {"w": ("int8", np.int8([1, 3]))})
    with open(cli.folder / "blob", "rb") as piped:
        reports = [cli.report("arrays", "a.safetensors", "blob"),
                   cli.report("arrays", "a.safetensors", "-", stdin=piped)]
    for report in reports:
        assert mismatch_places(report) == [{"array": "w", "index": [1]}]


def test_inline_data_may_state_its_own_shape(cli):
    def question(shape):
        return problem("arrays", views=[inline("a", [[1, 2]], shape=shape), inline("b", [[1, 2]])])

    assert cli.check(question([1, 2]))["verdict"] == "compatible"
    for wrong in ([2, 1], [2], [1, 2, 1]):
        assert "differs from that of the data" in cli.refusal(question(wrong))


@pytest.mark.parametrize("boundary", ["wrap", "ignore"])
def test_origins_at_the_limit_of_indices(cli, boundary):
    views = [inline("a", [1, 2], origin=[2 ** 62 - 1]), inline("b", [3], origin=[-2 ** 62])]
    report = cli.check(problem("arrays", shape=[2 ** 62], boundary=boundary, views=views))
    wraps = boundary == "wrap"
    assert mismatch_places(report) == ([{"array": "", "index": [0]}] if wraps else [])
    assert [found["count"] for found in report["obstructions"]
            if found["kind"] == "uncovered"] == [2 ** 62 - (2 if wraps else 1)]


def test_a_gap_beyond_float64_is_exact_in_any_order(cli):
    views = [inline("a", [2 ** 1023]), inline("b", [-2 ** 1023]), inline("c", ["nan"])]
    for order in itertools.permutations(views):
        report = cli.check(problem("arrays", tolerance={"abs": 2 ** 1024}, views=list(order)))
        assert (report["verdict"], report["max_gap"]) == ("obstructed", str(2 ** 1024))


@pytest.mark.parametrize("seed", range(12))
def test_long_identical_runs_hide_nothing(cli, seed):
    draw = np.random.default_rng(seed)
    shape, order = (150, 200 + seed), "CF"[seed % 2]
    replicas = np.ones((3, shape[0] * shape[1]), ["float16", "float32", "float64"][seed % 3])
    edges = [1024 * block + step for block in range(1, 29) for step in (-1, 0)]
    nans, voids, wrong = draw.choice(edges, 9, replace=False).reshape(3, 3)
    replicas[:, nans], replicas[:, voids] = np.nan, 7
    replicas[[0, 1, 2, 2], [*wrong, -1]] = 2
    replicas = [each.reshape(shape, order=order) for each in replicas]
    for number, replica in enumerate(replicas):
        np.save(cli.folder / f"r{number}.npy", replica)
    nodata = {"nodata": 7} if seed % 4 == 3 else {}
    report = cli.check(problem("arrays", views=[{"file": "r*.npy"}], **nodata), "--witnesses", 6000)
    claimed = np.argwhere(replicas[0] != nodata.get("nodata")).tolist()
    assert [place["index"] for place in mismatch_places(report)] == np.argwhere(
        sum(replicas) == 4).tolist()
    assert report["counts"]["checked_overlaps"] == len(claimed)
    assert [seen["at"]["index"] for seen in report["witnesses"][::3]] == claimed[:2000]
    assert report["warnings"][0]["message"].endswith(" 3.")
