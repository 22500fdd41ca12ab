"""Allocations are failed in turn in repairs, global sections and filtrations."""

import pytest

from harness import ROOT, problem
from sweeping import sweep

FIXTURES = ROOT / "fixtures/repair"


def measured(rows, values, **fields):
    return problem("site", opens=["x", "v"], sections={"v": values}, **fields,
                   restrictions=[{"from": "x", "to": "v", "map": {"matrix": rows}}])


def sweep_repair(cli, site, *options, status=0):
    sweep(cli, "out.json", "repair", site, "--out", "out.json", *options, statuses=[status])


@pytest.mark.parametrize("norm", ["squares", "max", "views", "mass"])
def test_norms(cli, norm):
    sweep_repair(cli, FIXTURES / "meters.json", "--norm", norm)


def test_bounds_that_are_made_active_one_by_one(cli):
    site = measured([[1, 0], [0, 1], [1, 1]], [9, 9, 9], bounds={"v": {"min": 1, "max": 3}})
    sweep_repair(cli, cli.write("site.json", site))


def test_a_long_optimum(cli):
    site = measured([[1], [10 ** 60 + 1]], [1, 2], weights={"v": [3, 1]})
    sweep_repair(cli, cli.write("site.json", site))


def test_a_proposed_basis(cli):
    rows = [{str(i): 1} for i in range(32)] + [{"0": 1, "31": 1}]
    sweep_repair(cli, cli.write("site.json", measured(rows, [1] * 33, dims={"x": 32})),
                 "--norm", "sum")


def test_fixed_views_beyond_the_bounds(cli):
    site = measured([[1, 1]], [-1], bounds={"x": {"min": 0}})
    sweep_repair(cli, cli.write("site.json", site), "--fix", "v", status=1)


def test_a_loop(cli):
    sweep(cli, "out.html", "glue", FIXTURES / "staircase.json", "--out", "whole.json", "--report",
          "out.html", statuses=[1])


def test_nulls_and_a_filtration(cli):
    cli.write("site.json", problem(
        "site", opens=["a", "c"], sections={"a": [1, None], "c": [3, 4]},
        restrictions=[{"from": "a", "to": "c", "map": {"expr": ["x0 * x0", "x1"]}},
                      {"from": "a", "to": "c", "map": {"matrix": [[1, 0], [2, 0]]}}]))
    sweep(cli, "out.md", "check", "site.json", "--filtration", "--report", "out.md", statuses=[1])


def test_refinement(cli):
    rows = [{str(i): 1, str(i + 1): -1} for i in range(500)] + [{"0": 1}] * 60
    site = measured(rows, [0] * 559 + [1], dims={"x": 501})
    sweep_repair(cli, cli.write("site.json", site))
