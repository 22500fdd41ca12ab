"""What the fields of an arrays problem mean, and what the report says."""

import os
import resource
from fractions import Fraction

import numpy as np
import pytest

from array_files import save_tensors
from harness import mismatch_places, problem


def view(name, data, dtype="float64", **fields):
    return {"name": name, "dtype": dtype, "data": data, **fields}


def arrays(*views, **fields):
    return problem("arrays", views=list(views), **fields)


def indices(report):
    return [place["index"] for place in mismatch_places(report)]


def values(report, number=0):
    return [group["value"] for group in report["obstructions"][number]["values"]]


def warnings(report):
    return {warning["kind"]: warning["message"] for warning in report["warnings"]}


def judged(report):
    return next(stage["items"] for stage in report["timings"] if stage["stage"] == "judge")


def checkpoints(cli, *ranks):
    for number, tensors in enumerate(ranks):
        save_tensors(cli.folder / f"rank{number}.safetensors",
                     {name: ("float32", np.array(data, "f4")) for name, data in tensors.items()})
    return {"file": "rank*.safetensors"}


def replicas(cli, *contents):
    for number, array in enumerate(contents):
        np.save(cli.folder / f"r{number}.npy", array)
    return arrays({"file": "r*.npy"})


def test_a_mismatch_names_values_views_and_their_own_indices(cli):
    np.save(cli.folder / "b.npy", np.array([0.1, 4], "f4"))
    report = cli.check(arrays(view("a", [1, 2, 0.1], origin=[0]), {"file": "b.npy", "origin": [2]},
                              view("c", [0.1], origin=[2]), shape=[4]))
    (found,) = report["obstructions"]
    assert found["at"] == {"array": "", "index": [2]}
    assert found["values"] == [{"value": "0.1", "views": ["a", "c"]},
                               {"value": "0.10000000149011612", "views": ["b.npy"]}]
    assert found["provenance"][:2] == [{"view": "a", "index": [2]},
                                       {"view": "b.npy", "file": "b.npy", "index": [0]}]


def test_unequal_values_never_print_alike(cli):
    report = cli.check(arrays(view("a", [0.1]), view("b", [1], "int8", expr="x / 10")))
    assert values(report) == ["0.1000000000000000055511151231257827021181583404541015625", "0.1"]
    report = cli.check(arrays(view("a", [2**63]), view("b", [9223372036854776000], "uint64")))
    assert values(report) == [str(2**63), "9223372036854776000"]


def test_bits_tell_zeros_and_nans_apart(cli):
    first = np.array([0, 0x7FC00000, 0x7FC00000, 1], "u4").view("f4")
    second = np.array([0x80000000, 0x7FC00001, 0x7FC00000, 1], "u4").view("f4")
    question = replicas(cli, first, second)
    report = cli.check(question)
    assert report["verdict"] == "compatible" and warnings(report)["nan_agreement"].endswith(" 2.")
    report = cli.check({**question, "floats": "bits"})
    assert (indices(report), report["max_gap"], report["warnings"]) == ([[0], [1]], "0", [])
    assert values(report, 0) == ["0", "-0"]
    assert values(report, 1) == ["nan(0x7fc00000)", "nan(0x7fc00001)"]


def test_nodata_is_rounded_to_each_float_type(cli):
    report = cli.check(arrays(view("a", [-999.9, 1, 2], "float16"), view("b", [5, -999.9, 2]),
                              view("c", [5, 1, -1000], "int16"), nodata=-999.9))
    assert indices(report) == [[2]]
    assert [row["claims"] for row in report["coverage"]] == [2, 2, 3]


def test_views_that_meet_only_at_voids_are_not_linked(cli):
    report = cli.check(arrays(view("a", [1, 0]), view("b", [1, 0]), view("c", [0, 2]),
                              view("d", [0, 2]), nodata=0))
    assert report["verdict"] == "compatible" and "separate_groups" in warnings(report)
    report = cli.check(arrays(view("a", [1, 0]), view("b", [0, 2]), nodata=0))
    assert report["counts"]["by_kind"] == {"nothing_compared": 2}


def test_uncovered_counts_past_64_bits(cli):
    report = cli.check(arrays(view("a", [[1]], origin=[0, 0]), view("b", [[1]], origin=[0, 0]),
                              shape=[2**62, 2**62]))
    (found,) = report["obstructions"]
    assert (found["count"], found["at"]["index"]) == (2**124 - 1, [0, 1])


def test_origins_at_the_limit(cli):
    report = cli.check(arrays(view("a", [1, 2], origin=[-2**62]), view("b", [3], origin=[2**62]),
                              shape=[2**62], boundary="wrap", partial=True))
    assert indices(report) == [[0]]


def test_a_tile_lost_beside_a_whole_view_is_warned_of(cli):
    whole, left = view("whole", [1, 2, 3, 4]), view("left", [1, 2], origin=[0])
    right = view("right", [3, 4], origin=[2])
    lost = cli.check(arrays(whole, left, shape=[4]))
    assert '[2], which "whole" has' in warnings(lost)["untiled_elements"]
    assert not warnings(cli.check(arrays(whole, left, right, shape=[4])))
    assert not warnings(cli.check(arrays(whole, left, shape=[4], partial=True)))


def test_elements_outside_an_ignored_boundary_are_counted(cli):
    report = cli.check(arrays(view("a", [[9, 9], [1, 2]], origin=[-1, 1]), view("b", [[2, 1]]),
                              shape=[1, 2], boundary=["ignore", "wrap"]))
    assert report["verdict"] == "compatible"
    assert warnings(report)["ignored_elements"].endswith(" 2.")


@pytest.mark.parametrize("question", [
    arrays(view("a", [1, 2]), view("b", [[1, 2]])),
    arrays(view("a", [1, 2]), view("b", [1, 2]), shape=[3]),
    arrays(view("a", [[1, 2]]), view("b", [1], origin=[0]), shape=[1, 2]),
    arrays(view("a", [[1, 2]]), view("b", [1], origin=[0, 0]), shape=[1, 2]),
    arrays(view("a", [[1, 2]]), view("b", [[1]]), sharded={"*": 0}),
    arrays(view("a", [1]), view("b", [1]), sharded={"*": 0}, shape=[3]),
])
def test_an_array_whose_shapes_do_not_fit_is_not_compared(cli, question):
    counts = cli.check(question)["counts"]
    assert counts["by_kind"] == {"shape_mismatch": 1, "nothing_compared": 2}
    assert counts["checked_overlaps"] == 0


def test_empty_arrays_compare_nothing(cli):
    report = cli.check(replicas(cli, np.zeros((3, 0)), np.zeros((3, 0))))
    assert report["counts"]["by_kind"] == {"nothing_compared": 2}


def test_missing_arrays_and_partial_views(cli):
    files = checkpoints(cli, {"w": [1], "b": [2], "step": 3}, {"w": [1]}, {"w": [1], "b": [2]})
    report = cli.check(arrays(files))
    assert [(found["at"]["array"], *found["views"]) for found in report["obstructions"]] == [
        ("b", "rank1.safetensors"), ("step", "rank1.safetensors"), ("step", "rank2.safetensors")]
    one_partial = [{"file": f"rank{rank}.safetensors", "partial": rank == 1} for rank in range(3)]
    assert cli.check(arrays(*one_partial))["counts"]["by_kind"] == {"missing_array": 1}
    report = cli.check(arrays(files, partial=True))
    assert report["verdict"] == "compatible" and '"step"' in warnings(report)["uncompared_arrays"]


def test_tensors_are_chosen_by_name(cli):
    files = checkpoints(cli, {"w": [1], "opt.m": [2], "b": [1]}, {"w": [1], "opt.m": [3], "b": [2]})
    report = cli.check(arrays(files, ignore=["opt.*"]))
    assert mismatch_places(report) == [{"array": "b", "index": [0]}]
    assert '"opt.m"' in warnings(report)["ignored_arrays"]
    assert cli.check(arrays(files, compare=["w"]))["verdict"] == "compatible"
    assert 'did you mean "opt.m"' in cli.refusal(arrays(files, compare=["opt.n"]))


def test_shards_do_not_overlap(cli):
    files = checkpoints(cli, {"w": [[1], [2]], "norm": [1]}, {"w": [[3, 4], [5, 6]], "norm": [1]})
    report = cli.check(arrays(files, sharded={"w": 1, "typo": 0}))
    assert (report["verdict"], report["counts"]["checked_overlaps"]) == ("compatible", 1)
    assert [row["shape"] for row in report["summary"]["arrays"]] == [[1], [2, 3]]
    assert '"typo"' in warnings(report)["unused_pattern"]


def test_origins_come_from_file_names(cli):
    for name, data in {"a_t-1_00.npy": [5, 1], "b_t0_01.npy": [1, 2], "c_t10_02.npy": [2, 3],
                       "d_t0_old.npy": [9, 9]}.items():
        np.save(cli.folder / name, np.array(data))
    report = cli.check(arrays({"file": "[a-z]*t{x}_{part}.npy", "origin": ["part + 0 * x"]},
                              shape=[4]))
    assert (report["verdict"], report["counts"]["checked_overlaps"]) == ("compatible", 2)
    assert len(report["inputs"]) == 1 + 3
    report = cli.check(arrays({"name": "n", "file": "*{i}_0?.npy", "origin": ["abs(i) % 3"]},
                              shape=[3]))
    assert report["coverage"][0]["view"] == "n:a_t-1_00.npy" and indices(report) == [[1], [2]]


def test_a_name_that_occurs_twice_in_a_pattern_has_one_value(cli):
    for name in ["t_0_0.npy", "t_0_1.npy", "t_1_1.npy"]:
        np.save(cli.folder / name, np.zeros(1))
    assert cli.check(arrays({"file": "t_{i}_{i}.npy"}))["counts"]["views"] == 2


def test_a_pattern_with_braces_refuses_a_double_star(cli):
    (cli.folder / "x1").mkdir()
    np.save(cli.folder / "x1/t_0.npy", np.zeros(1))
    assert "one level of folders" in cli.refusal(arrays({"file": "**/t_{i}.npy"}))
    assert cli.check(arrays({"file": "*{j}/t_{i}.npy"}))["counts"]["views"] == 1


def test_the_summary_finds_the_regions_and_the_odd_view(cli):
    noise = np.random.default_rng(1).random((3, 600, 700)) / 1000
    noise[1, 100:320, 200:650] += 1
    noise[2, 599, 0] = np.nan
    report = cli.check({**replicas(cli, *noise), "tolerance": {"abs": 0.001}})
    (row,) = report["summary"]["arrays"]
    assert (row["mismatches"], row["max_gap"]) == (220 * 450 + 1, report["max_gap"])
    assert (row["odd_view"], row["odd_view_count"]) == ("r1.npy", 220 * 450)
    assert row["boxes"] == [{"from": [100, 200], "to": [319, 649]},
                            {"from": [599, 0], "to": [599, 0]}]


@pytest.mark.parametrize("dtype, common, odd", [
    ("int64", 2**60, 2**60 + 1), ("uint64", 2**64 - 1, 0), ("float64", "nan", 1),
    ("float64", 1e308, -1e308), ("float64", 1e308, "inf")])
def test_the_odd_view_among_extreme_values(cli, dtype, common, odd):
    report = cli.check(arrays(*(view(name, [odd if name == "b" else common], dtype)
                                for name in "abc")))
    assert report["summary"]["arrays"][0]["odd_view"] == "b"


@pytest.mark.parametrize("order", "CF")
def test_when_everything_differs_the_first_places_are_listed(cli, order):
    ramp = np.arange(1, 1 + 1500 * 1500, dtype="f4").reshape(1500, 1500).copy(order)
    question = replicas(cli, ramp, ramp * 2)
    report = cli.check(question, "--timings", "--threads", "3")
    assert (report["counts"]["obstructions"], report["max_gap"]) == (ramp.size, str(ramp.size))
    assert indices(report) == [[0, column] for column in range(100)]
    assert report["summary"]["arrays"][0]["boxes"] == [{"from": [0, 0], "to": [1499, 1499]}]
    tolerated = cli.check({**question, "tolerance": {"rel": 0.5}}, "--timings")
    assert (tolerated["verdict"], tolerated["max_gap"]) == ("compatible", str(ramp.size))
    assert judged(report) == judged(tolerated) == 0


def test_a_change_of_units_is_exact_at_the_edge_and_seldom_judged(cli):
    celsius = np.random.default_rng(3).integers(-200, 200, 50_000) * 5.0
    fahrenheit = celsius * 9 / 5 + 32 + np.random.default_rng(4).random(celsius.size)
    edge = celsius[-2:] * 9 / 5 + 32 + 0.5625  # 0.3125 degrees Celsius
    fahrenheit[-2:] = edge[0], np.nextafter(edge[1], np.inf)
    replicas(cli, celsius, fahrenheit)
    report = cli.check(arrays({"file": "r0.npy"}, {"file": "r1.npy", "expr": "(x - 32) * 5 / 9"},
                              tolerance={"abs": 0.3125}), "--timings", "--max-findings", "0")
    gaps = [(Fraction(f) - 32) * 5 / 9 - Fraction(c) for c, f in zip(celsius, fahrenheit)]
    assert report["counts"]["obstructions"] == sum(gap > 0.3125 for gap in gaps)
    assert Fraction(report["max_gap"]) == max(gaps)
    assert 2 <= judged(report) < 100


def test_more_files_than_may_be_open(cli):
    count = 300
    for number in range(count):
        np.save(cli.folder / f"t{number}.npy", np.arange(number, number + 2) + (number == 77))
    few_descriptors = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (200, 200))}
    chain = arrays({"file": "t{i}.npy", "origin": ["i"]}, shape=[count + 1])
    assert indices(cli.check(chain, "--threads", "2", **few_descriptors)) == [[77], [78]]
    # With this many threads, each may hold fewer files than one box has.
    stacked = cli.check(arrays({"file": "t{i}.npy"}), "--threads", "100", **few_descriptors)
    assert stacked["max_gap"] == str(count - 1) and len(values(stacked)) == count - 1


def test_a_view_may_be_a_pipe(cli):
    np.save(cli.folder / "a.npy", np.arange(3))
    read_end, write_end = os.pipe()
    os.write(write_end, np.array([0, 1, 5], "<i2").tobytes())
    os.close(write_end)
    question = arrays({"file": "a.npy"}, {"file": "-", "dtype": "int16", "shape": [3]})
    assert indices(cli.check(question, stdin=read_end)) == [[2]]
    os.close(read_end)


def test_the_command_without_a_problem_file(cli):
    replicas(cli, np.array([1.0, 2.0]), np.array([1.0, 2.5]))
    assert indices(cli.report("arrays", "r0.npy", "r1.npy")) == [[1]]
    assert cli.report("arrays", "r0.npy", "r1.npy", "--abs-tol", "0.5")["verdict"] == "compatible"


ONE = view("a", [1])


@pytest.mark.parametrize("question, words", [
    (arrays(), "no views"),
    (arrays(ONE, ONE), 'two views are named "a"'),
    (arrays({"data": [1], "dtype": "int8"}), 'needs a "name"'),
    (arrays({"name": "a", "data": [1]}), '"dtype"'),
    (arrays({"name": "a"}), '"file" or "data"'),
    (arrays(view("a", [1], "float23")), 'did you mean "float32"'),
    (arrays(view("a", [[1], [2, 3]])), "ragged"),
    (arrays(view("a", [1, [2]])), "ragged"),
    (arrays(view("a", [None])), "must be a number"),
    (arrays(view("a", [1.5], "int8")), "int8 cannot hold 1.5"),
    (arrays(view("a", [1e10], "float16")), "float16 cannot hold"),
    (arrays(view("a", ["inf"], "float8_e4m3fn")), "cannot hold inf"),
    (arrays(view("a", [1], origin=[0])), "needs the problem's \"shape\""),
    (arrays(view("a", [1], origin=[0, 0]), shape=[1]), "one part in its origin for each axis"),
    (arrays(view("a", [1], origin=[1]), shape=[1]), "index 1 of axis 0"),
    (arrays(view("a", [1], origin=[0]), shape=[0], boundary="wrap"), "outside"),
    (arrays(view("a", [1], origin=[0]), shape=[1], sharded={"*": 0}), "cannot be \"sharded\""),
    (arrays(ONE, sharded={"*": 1}), "along axis 1"),
    (arrays(ONE, shape=[1], boundary=["wrap", "wrap"]), "one for each"),
    (arrays(ONE, shape=[1] * 33), "32"),
    (arrays(ONE, nodata=[1]), "nodata"),
    (arrays(ONE, floats="bits", tolerance={"abs": 1}), "no tolerance"),
    (arrays(ONE, view("b", [1], "float32"), floats="bits"), "one dtype"),
    (arrays(view("a", [1], expr="x"), floats="bits"), "expr"),
    (arrays(view("a", [1], expr="y")), '"y"'),
    (arrays(view("a", [[1, 0]], expr="1 / x")), 'element [0, 1] of the view "a"'),
    (arrays({"file": "t_{i}.npy"}), "no file matches"),
    (arrays({"file": "{i}.npy"}), 'no file matches "{i}.npy", with integers'),
    (arrays({"file": "t{i}.npy", "origin": ["i / 2"]}, shape=[9]), "origin of t1.npy"),
    (arrays({"file": "t{i}.npy", "origin": ["j"]}, shape=[9]), '"j"'),
])
def test_refusals_name_their_cause(cli, question, words):
    np.save(cli.folder / "t1.npy", np.zeros(1))
    message = cli.refusal(question)
    assert message.startswith("problem.json:") and words in message, message
