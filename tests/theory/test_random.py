"""The program's reports on seeded random problems verify, and do not once altered."""

import os
from random import Random

import pytest

import random_problems
from verifier import expect_only_the_truth

# More seeds, for a longer search: SHEAFCHECK_SEEDS=2000 make test-theory
SEEDS = int(os.environ.get("SHEAFCHECK_SEEDS", "24"))


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("generate", random_problems.GENERATORS)
def test_only_the_true_report_verifies(cli, generate, seed):
    cli.write("problem.json", generate(Random(seed), cli))
    command = ["glue", "--out", "whole.json"] if generate is random_problems.gluing else ["check"]
    limit = ["all", "100", "2"][seed % 3]
    report = cli.report(*command, "problem.json", "--max-findings", limit, "--witnesses", limit)
    expect_only_the_truth(cli, report)
