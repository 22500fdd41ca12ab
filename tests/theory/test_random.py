"""The program's reports on seeded random problems verify, and do not once altered."""

from random import Random

import pytest

import random_problems
import random_version_2
from verifier import SEEDS, THOROUGH_SEEDS, expect_only_the_truth


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("generate", random_problems.GENERATORS + random_version_2.GENERATORS)
def test_only_the_true_report_verifies(cli, generate, seed):
    cli.write("problem.json", generate(Random(seed), cli))
    command = ["glue", "--out", "whole.json"] if generate is random_problems.gluing else ["check"]
    limit = ["all", "100", "2"][seed % 3]
    report = cli.report(*command, "problem.json", "--max-findings", limit, "--witnesses", limit)
    expect_only_the_truth(cli, report, answer_only=seed >= THOROUGH_SEEDS)
