"""What the reports for people say of a run on a device."""

import pytest

from harness import problem

REPLICAS = problem("arrays", views=[{"name": name, "dtype": "int32", "data": [1, 2, last]}
                                    for name, last in (("a", 3), ("b", 4))])


@pytest.mark.parametrize("form", ["text", "markdown", "html", "junit"])
def test_the_device_is_named_only_if_it_ran(cli, form):
    check = ["check", cli.write("problem.json", REPLICAS), "--format", form, "--backend"]
    assert "Kernels ran on sheafcheck emulator 0" in cli.run(*check, "hip").stdout
    assert "Kernels ran" not in cli.run(*check, "cpu").stdout


@pytest.mark.parametrize("oracle, words", [("full", "matched"), ("sample", "matched on a sample")])
def test_the_oracle_gets_no_more_credit_than_it_earned(cli, oracle, words):
    done = cli.run("check", cli.write("problem.json", REPLICAS), "--backend", "hip",
                   "--oracle", oracle)
    assert f"; the CPU oracle {words}.\n" in done.stdout
