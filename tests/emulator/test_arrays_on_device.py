"""Random array problems give the CPU's report when a device filters them."""

import pytest

from array_oracle import Scene
from harness import mismatch_places, problem


@pytest.mark.parametrize("seeds", [range(start, start + 10) for start in (0, 10, 20)])
def test_the_report_does_not_depend_on_the_back_end(cli, seeds):
    executed = 0
    for seed in seeds:
        question = Scene(cli, seed).question
        on_cpu, on_device = (cli.check(question, "--backend", name) for name in ("cpu", "hip"))
        executed += on_device["backend"]["hip_executed"]
        assert {**on_device, "backend": None} == {**on_cpu, "backend": None}, seed
    assert executed > 0


def mapped_pair(expression, raw, cooked, mapped_first=True, **fields):
    views = [{"name": "raw", "dtype": "int16", "data": raw, "expr": expression},
             {"name": "cooked", "dtype": "uint32", "data": cooked}]
    return problem("arrays", views=views if mapped_first else views[::-1], **fields)


@pytest.mark.parametrize("mapped_first", [True, False])
def test_an_integer_expression_runs_as_a_generated_kernel(cli, mapped_first):
    raw = [[-4, 3, 6], [-32768, 32767, 8]]
    cooked = [[8, 4, 18], [2 ** 29, 0, 31]]
    question = mapped_pair("x * x / 2", raw, cooked, mapped_first, nodata=18,
                           tolerance={"abs": "1/2"})
    on_cpu, on_device = (cli.check(question, "--backend", name) for name in ("cpu", "hip"))
    assert [kernel["name"] for kernel in on_device["backend"]["kernels"]] == ["shf_program"]
    assert [place["index"] for place in mismatch_places(on_device)] == [[1, 1], [1, 2]]
    assert on_device["counts"]["checked_overlaps"] == 5
    assert {**on_device, "backend": None} == {**on_cpu, "backend": None}
    spoilt = cli.run("check", "problem.json", "--backend", "hip",
                     env={"SHEAFCHECK_EMULATOR_FAULT": "wrong-answer"})
    assert (spoilt.returncode, spoilt.stdout) == (3, "")


def test_an_expression_that_fails_on_the_device_names_its_element(cli):
    question = mapped_pair("6 / x", [3, 0, 0], [2, 0, 0])
    assert 'element [1] of the view "raw"' in cli.refusal(question, "--backend", "hip")


@pytest.mark.parametrize("expression, cooked", [("x * 0.5", [1, 2]), ("7", [7, 7])])
def test_other_expressions_stay_on_the_cpu(cli, expression, cooked):
    report = cli.check(mapped_pair(expression, [2, 4], cooked), "--backend", "hip")
    assert report["verdict"] == "compatible"
    assert report["backend"]["fallback_reason"] == "nothing that the device takes"


def test_version_2_rules_and_summaries_do_not_depend_on_the_back_end(cli):
    executed = 0
    for seed in range(24):
        question = {**Scene(cli, seed).question, "sheafcheck": 2,
                    "floats": ["value", "ieee"][seed % 2]}
        if seed % 3 == 0:
            question["tolerance"]["ulp"] = 1
        on_cpu, on_device = (cli.check(question, "--backend", name) for name in ("cpu", "hip"))
        executed += on_device["backend"]["hip_executed"]
        assert {**on_device, "backend": None} == {**on_cpu, "backend": None}, seed
    assert executed > 0


@pytest.mark.parametrize("fields", [{"floats": "ieee"}, {"nodata": "nan"}])
def test_a_device_does_not_clear_a_nan_that_is_a_mismatch(cli, fields):
    other = "nan" if "floats" in fields else 2
    views = [{"name": name, "dtype": "float32", "data": [1, value]}
             for name, value in (("a", "nan"), ("b", other))]
    report = cli.check({**problem("arrays", views=views, **fields), "sheafcheck": 2},
                       "--backend", "hip")
    assert report["backend"]["hip_executed"]
    assert mismatch_places(report) == [{"array": "", "index": [1]}]
