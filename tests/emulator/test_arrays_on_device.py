"""Random array problems give the CPU's report when a device filters them."""

import pytest

from cli.test_arrays_random import Scene


@pytest.mark.parametrize("seeds", [range(start, start + 10) for start in (0, 10, 20)])
def test_the_report_does_not_depend_on_the_back_end(cli, seeds):
    executed = 0
    for seed in seeds:
        question = Scene(cli, seed).question
        on_cpu, on_device = (cli.check(question, "--backend", name) for name in ("cpu", "hip"))
        executed += on_device["backend"]["hip_executed"]
        assert {**on_device, "backend": None} == {**on_cpu, "backend": None}, seed
    assert executed > 0
