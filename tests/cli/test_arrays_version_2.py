"""Version 2's rules for arrays, tolerances for floats, and what the summary says of large runs."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from array_files import save_tensors
from harness import mismatch_places, problem


def view(name, data, dtype="float64", **fields):
    return {"name": name, "dtype": dtype, "data": data, **fields}


def strict(*views, **fields):
    return {**problem("arrays", views=list(views), **fields), "sheafcheck": 2}


def warnings(report):
    return {warning["kind"]: warning["message"] for warning in report["warnings"]}


def by_kind(report):
    return report["counts"]["by_kind"]


def saved(cli, *arrays):
    for number, array in enumerate(arrays):
        np.save(cli.folder / f"r{number}.npy", array)
    return {"file": "r*.npy"}


def tensors(cli, name, **arrays):
    save_tensors(cli.folder / f"{name}.safetensors",
                 {key: ("float32", np.array(value, "f4")) for key, value in arrays.items()})
    return {"name": name, "file": f"{name}.safetensors"}


def test_nodata_against_a_value(cli):
    question = strict(view("ref", [1, 2, 3, "nan"]), view("run", [1, "nan", "nan", "nan"]),
                      nodata="nan")
    report = cli.check(question)
    assert [place["index"] for place in mismatch_places(report)] == [[1], [2]]
    assert report["obstructions"][0]["values"] == [{"value": "2", "views": ["ref"]},
                                                   {"value": "nodata", "views": ["run"]}]
    assert "one_sided_nodata" in report["obstructions"][0]["hint"]
    for waived in ({**question, "sheafcheck": 1}, {**question, "allow": ["one_sided_nodata"]}):
        report = cli.check(waived)
        assert report["verdict"] == "compatible"
        assert warnings(report)["one_sided_nodata"].endswith(": 2.")


def test_a_change_of_dtype(cli):
    views = [view("a", [1, 2]), view("b", [1, 3], "int8"), view("c", [10, 20], "int16",
                                                                expr="x / 10")]
    report = cli.check(strict(*views))
    assert by_kind(report) == {"mismatch": 1, "dtype_mismatch": 1}
    assert report["obstructions"][1]["values"] == [{"value": "float64", "views": ["a"]},
                                                   {"value": "int8", "views": ["b"]}]
    assert cli.check(strict(views[0], views[2]))["verdict"] == "compatible"
    waived = cli.check(strict(*views, allow=["dtype_changes"]))
    assert by_kind(waived) == {"mismatch": 1} and "dtype_changes" in warnings(waived)


def test_an_array_that_was_compared_with_nothing(cli):
    views = [tensors(cli, "a", w=[1], void=[7], shard=[1], none=[], lone=[1]),
             tensors(cli, "b", w=[1], void=[7], shard=[2], none=[])]
    question = strict(*views, nodata=7, sharded={"shard": 0})
    report = cli.check(question)
    assert [(found["kind"], found["at"]["array"], found["views"])
            for found in report["obstructions"]] == [
        ("missing_array", "lone", ["b"]), ("uncompared_array", "shard", ["a", "b"]),
        ("uncompared_array", "void", ["a", "b"])]
    for part in (1, 2, 3):
        cli.run("check", "problem.json", "--part", f"{part}/3", "--out", f"{part}.part")
    assert cli.report("merge-parts", "1.part", "2.part", "3.part")["obstructions"] == (
        report["obstructions"])
    waived = cli.check({**question, "allow": ["uncompared_arrays"]})
    assert by_kind(waived) == {"missing_array": 1} and "uncompared_arrays" in warnings(waived)


def test_empty_views_pass_only_if_that_is_allowed(cli):
    views = [view("a", []), view("b", [])]
    assert by_kind(cli.check(strict(*views))) == {"nothing_compared": 2}
    report = cli.check(strict(*views, allow=["empty"]))
    assert report["verdict"] == "compatible" and "empty" in warnings(report)
    ignored = strict(tensors(cli, "a", w=[1]), tensors(cli, "b", w=[2]), ignore=["w"],
                     allow=["empty"])
    assert by_kind(cli.check(ignored)) == {"nothing_compared": 2}


def test_a_shape_mismatch_needs_no_other_hint(cli):
    report = cli.check(strict(view("a", [1, 2]), view("b", [1])))
    assert not any("allow_disjoint" in found.get("hint", "") for found in report["obstructions"])


def test_each_array_may_have_its_own_tolerance_and_nodata(cli):
    views = [tensors(cli, "a", loose=[1], exact=[1], other=[1], masked=[9, 1]),
             tensors(cli, "b", loose=[3], exact=[1.5], other=[1.5], masked=[9, 1])]
    own = {"*o*e": {"tolerance": {"abs": 2}}, "exact": {"tolerance": {}}, "masked": {"nodata": 9},
           "typo": {}}
    question = strict(*views, tolerance={"abs": 1}, arrays=own)
    report = cli.check(question)
    assert [place["array"] for place in mismatch_places(report)] == ["exact"]
    assert report["counts"]["checked_overlaps"] == 4
    assert "typo" in warnings(report)["unused_pattern"]
    assert any('"arrays"' in sentence for sentence in report["evidence"])
    glued = cli.report("glue", "problem.json", "--out", "whole.safetensors")
    assert by_kind(glued) == {"mismatch": 3}
    assert "allows no tolerance" in cli.refusal(strict(*views, floats="bits", arrays=own))


def test_under_ieee_nan_agrees_with_nothing(cli):
    ones = np.ones(5000, "f4")
    ones[[0, 4321]] = np.nan
    report = cli.check(strict(saved(cli, ones, ones, ones), floats="ieee"))
    assert [place["index"] for place in mismatch_places(report)] == [[0], [4321]]
    assert [pair["mismatches"] for pair in report["summary"]["pairs"]] == [2, 2, 2]


@pytest.mark.parametrize("a, b, ulp, agree", [
    (("float32", 1 + 2**-8), ("bfloat16", 1), 0, True),
    (("float32", 1 + 3 * 2**-8), ("bfloat16", 1 + 2**-7), 0, False),
    (("float32", 1 + 3 * 2**-8), ("bfloat16", 1 + 2**-7), 1, True),
    (("float32", 65519), ("float16", 65504), 0, True),
    (("float32", 65520), ("float16", 65504), 9, False),
    (("float64", 5e-324), ("float64", -5e-324), 1, False),
    (("float64", 5e-324), ("float64", -5e-324), 2, True),
    (("float32", "inf"), ("float32", 3.4028234e38), 9, False),
    (("int8", 1), ("float32", 1 + 2**-23), 9, False)])
def test_steps_between_floats(cli, a, b, ulp, agree):
    report = cli.check(strict(view("a", a[1], a[0]), view("b", b[1], b[0]),
                              tolerance={"ulp": ulp}, allow=["dtype_changes"]))
    assert (report["verdict"] == "compatible", report["tolerance"]["ulp"]) == (agree, ulp)


def test_only_arrays_have_ulp(cli):
    documents = problem("documents", tolerance={"ulp": 1}, views=[{"name": "a", "data": {}}])
    assert '"ulp"' in cli.refusal(documents)


def test_a_reference_turns_the_blame_on_the_majority(cli):
    question = strict(view("old", [1, 1]), view("a", [2, 1]), view("b", [2, 1.5]),
                      view("c", [2, 5]), tolerance={"abs": 0.5})

    def blame(*options):
        (row,) = cli.check(question, *options)["summary"]["arrays"]
        return [(each["view"], each["mismatches"]) for each in row["odd_views"]]

    assert blame() == [("old", 1), ("c", 1)]
    assert blame("--reference", "old") == [("c", 2), ("a", 1), ("b", 1)]


@pytest.mark.parametrize("order", "CF")
def test_the_worst_are_found_among_millions(cli, order):
    ramp = np.arange(1, 1 + 1500 * 1500, dtype="f4").reshape(1500, 1500).copy(order)
    doubled = ramp * 2
    doubled[700, 3] = np.inf
    report = cli.check(strict(saved(cli, ramp, doubled)), "--threads", 3)
    (row,) = report["summary"]["arrays"]
    assert [found["at"]["index"] for found in row["worst"]] == [
        [700, 3], *([1499, column] for column in range(1499, 1495, -1))]
    assert (row["non_finite"], row["max_relative_gap"], row["max_ulp_gap"]) == (
        1, "0.5", str(2**23))
    assert [each["mismatches"] for each in row["histogram"]] == [
        9, 90, 900, 9000, 90000, 900000, ramp.size - 10**6]
    (row,) = cli.check(strict(saved(cli, ramp, ramp + 1)), "--threads", 3)["summary"]["arrays"]
    assert [found["at"]["index"] for found in row["worst"]] == [[0, at] for at in range(5)]


def test_a_gap_just_past_a_power_of_ten_is_in_that_decade(cli):
    below = float(np.float32(0.01))
    report = cli.check(strict(view("a", [below] * 3, "float32"),
                              view("b", [0, -1e-10, -3e-10], "float32")))
    assert report["summary"]["arrays"][0]["histogram"] == [
        {"decade": -3, "mismatches": 2}, {"decade": -2, "mismatches": 1}]


@pytest.mark.parametrize("first, second", [
    (view("a", 2**60), view("a", 2**60 + 24, "int64")),
    (view("a", 2**60 + 24, "int64"), view("a", 2**60))])
def test_a_baseline_tells_values_that_print_alike(cli, first, second):
    cli.check(problem("arrays", views=[first, view("b", 0)]), "--write-baseline", "known")
    assert cli.run("check", "problem.json", "--baseline", "known").returncode == 0
    cli.write("problem.json", problem("arrays", views=[second, view("b", 0)]))
    assert cli.run("check", "problem.json", "--baseline", "known").returncode == 1


def test_a_baseline_pins_the_bits_of_a_nan(cli):
    def run(bits, option):
        files = saved(cli, np.array([bits], "u4").view("f4"), np.ones(1, "f4"))
        cli.write("problem.json", problem("arrays", views=[files], floats="bits"))
        return cli.run("check", "problem.json", option, "known").returncode

    run(0x7fc00001, "--write-baseline")
    assert (run(0x7fc00001, "--baseline"), run(0x7fc00002, "--baseline")) == (0, 1)


@pytest.mark.parametrize("shift, tolerance, verdict", [
    (1, {}, "obstructed"), (1, {"abs": 1}, "compatible"), (0, {}, "compatible")])
def test_what_a_report_assumes_is_what_its_counters_show(cli, shift, tolerance, verdict):
    ramp = np.arange(100_000, dtype="f4")
    report = cli.check(strict(saved(cli, ramp, ramp + shift), tolerance=tolerance), "--timings")
    items = {stage["stage"]: stage["items"] for stage in report["timings"]}
    counts = report["counts"]
    cited = {theorem["name"]: " ".join(theorem["assumptions"]) for theorem in report["theorems"]}
    assert report["verdict"] == verdict
    # The filter alone decided every place, mismatches too, so nothing may credit the judge.
    assert (items["filter"], items.get("judge", 0)) == (counts["checked_overlaps"], 0)
    assert "a filter said that it differs" in cited["three_way_filter_preserves_findings"]
    assert "sound_filter_preserves_findings" not in cited
    assert ("compatible_functions_glue_uniquely" in cited) == (shift == 0)
    if verdict == "obstructed":
        assert f"at {counts['by_kind']['mismatch']} places" in cited["mismatch_rules_out_gluing"]
    compared = sum(each["compared"] for each in report["coverage"])
    assert report["evidence"][0] == f"Compared {compared} claims of 2 views at 100000 overlaps."


def decades_of(gaps):
    decades = Counter(len(str(gap.numerator * 10**20 // gap.denominator)) - 21 for gap in gaps)
    return [{"decade": decade, "mismatches": count} for decade, count in sorted(decades.items())]


def test_the_summary_of_large_integers_and_of_expressions_is_exact(cli):
    random = np.random.default_rng(8)
    large = random.integers(2**61, 2**62, 3000)
    shifts = 10 ** random.integers(0, 19, large.size) - random.integers(0, 2, large.size)
    small = random.random(large.size).astype("f4")
    noisy = (small * 3 + 10 ** random.uniform(-6, 2, small.size)).astype("f4")
    for first, second, fields, factor in ((large, large + shifts, {}, 1),
                                          (small, noisy, {"expr": "3 * x"}, 3)):
        saved(cli, first, second)
        report = cli.check(strict({"file": "r0.npy", **fields}, {"file": "r1.npy"}))
        gaps = {at: gap for at, (a, b) in enumerate(zip(first.tolist(), second.tolist()))
                if (gap := abs(Fraction(b) - factor * Fraction(a)))}
        (row,) = report["summary"]["arrays"]
        assert row["histogram"] == decades_of(gaps.values())
        assert [found["at"]["index"][0] for found in row["worst"]] == sorted(
            gaps, key=lambda at: (-gaps[at], at))[:5]
        relative = max(gap / Fraction(second[at].item()) for at, gap in gaps.items())
        assert float(row["max_relative_gap"]) == float(f"{float(relative):.3g}")


@pytest.mark.parametrize("tolerance, counts", [
    ({}, [5000, 5000, 5000]), ({"abs": 1.5}, [0, 5000, 5000]), ({"abs": 2}, [0, 5000, 0]),
    ({"rel": 0.001}, [999, 2997, 1997])])
def test_a_pair_counts_only_what_is_beyond_the_tolerance(cli, tolerance, counts):
    ramp = np.arange(5000, dtype="f4")
    report = cli.check(strict(saved(cli, ramp, ramp + 1, ramp + 3), tolerance=tolerance))
    pairs = {tuple(pair["views"]): pair["mismatches"] for pair in report["summary"]["pairs"]}
    assert [pairs.get((f"r{a}.npy", f"r{b}.npy"), 0) for a, b in ((0, 1), (0, 2), (1, 2))] == counts


def test_a_long_cast_keeps_its_largest_gap_and_its_one_wrong_element(cli):
    wide = np.random.default_rng(9).standard_normal(50_000).astype("f4")
    wide[40_000] = 100.03
    narrow = wide.astype("f2")
    narrow.view("u2")[30_000] += 1
    report = cli.check(strict(saved(cli, wide, narrow), tolerance={"ulp": 0},
                              allow=["dtype_changes"]))
    assert mismatch_places(report) == [{"array": "", "index": [30_000]}]
    assert Fraction(report["max_gap"]) == abs(Fraction(wide[40_000].item()) - 100)


@pytest.mark.parametrize("isa", ["auto", "portable"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_long_cast_to_bfloat16_keeps_each_lone_fault(cli, isa, order):
    """Each fault has a block to itself, behind a gap that is wider than any other."""
    bits = np.random.default_rng(9).standard_normal(200_000).astype("f4").view("u4")
    bits[0] = np.float32(1e30).view("u4")
    narrow = ((bits + 0x7fff + (bits >> 16 & 1)) >> 16).astype("u2")
    faults = [(0x3f808000, 0x3f81), (0x3f818000, 0x3f81), (0x3f808001, 0x3f80),
              (0x3f800000, 0xbf80), (0x7fffffff, 0x8000), (0xffffffff, 0x0000),
              (0x7f7fffff, 0x7f80), (0x7f800001, 0x7f80), (0x7fc00000, 0x7fc0), (0x00008001, 0)]
    places = [15_001 * number for number in range(1, len(faults) + 1)]
    bits[places], narrow[places] = zip(*faults)
    save_tensors(cli.folder / "a.safetensors", {"": ("float32", bits.view("f4"))})
    save_tensors(cli.folder / "b.safetensors", {"": ("bfloat16", narrow)})
    report = cli.report("diff", *["a.safetensors", "b.safetensors"][::order], "--ulp", "0",
                        "--floats", "ieee", "--instruction-set", isa)
    assert [at["index"][0] for at in mismatch_places(report)] == places
