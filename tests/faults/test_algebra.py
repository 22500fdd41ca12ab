"""Allocations are failed in turn on the rarer paths of gluing and cohomology."""

import random

import pytest

from harness import ROOT, problem
from sweeping import sweep

# No entry divides its row and column, and the minors are longer than a word.
AWKWARD = [[6 * 10 ** 12, 10, 15], [15, 6 * 10 ** 12, 10], [10, 15, 6], [4, 9, 25]]


def test_chains_with_maps(cli):
    pairs = ["ac", "ad", "bc", "bd", "ce", "de", "cf", "df"]
    cli.write("problem.json", problem(
        "site", opens=list("abcdef"), dims={"a": 1, "b": 1},
        restrictions=[{"from": a, "to": b, "map": {"expr": ["2 * x0"]}} for a, b in pairs]))
    sweep(cli, "out.json", "cohomology", "problem.json", "--generators", "--report", "out.json")


def test_torsion(cli):
    cli.write("problem.json", problem("site", ring="Z", opens=["a", "b", "e"], restrictions=[
        {"from": "a", "to": "e", "map": {"matrix": AWKWARD}},
        {"from": "b", "to": "e", "map": {"matrix": [[0]] * 4}}]))
    sweep(cli, "out.json", "cohomology", "problem.json", "--report", "out.json")


@pytest.mark.parametrize("ring, rows", [("Z", 2), ("Z", 3), ("Z", 4), ("Z/30", 3)])
def test_equations_without_units(cli, ring, rows):
    cli.write("problem.json", problem(
        "site", ring=ring, opens=["X", "U"], sections={"U": [1] * rows},
        restrictions=[{"from": "X", "to": "U", "map": {"matrix": AWKWARD[:rows]}}],
        covers=[{"target": "X", "members": ["U"]}]))
    sweep(cli, "out.json", "glue", "problem.json", "--out", "out.json")


def test_a_dense_remainder(cli):
    rows = [[1 + (i * j) ** 3 % 250 for j in range(40)] for i in range(40)]
    cli.write("problem.json", problem("site", ring="Z/251", complex=[[0, 1]], restrictions=[
        {"from": "0", "to": "0-1", "map": {"matrix": rows}},
        {"from": "1", "to": "0-1", "map": {"matrix": rows}}]))
    sweep(cli, "out.json", "cohomology", "problem.json", "--report", "out.json")


def test_a_remainder_that_is_reduced_modulo_primes(cli):
    chance = random.Random(1)
    rows = [[chance.choice([-6, 15, 10]) for _ in range(24)] for _ in range(22)]
    rows += [[factor * value for value in rows[0]] for factor in (2, 3)]
    rows[0] = [5 * value for value in rows[0]]
    cli.write("problem.json", problem("site", ring="Z", complex=[[0, 1]], restrictions=[
        {"from": "0", "to": "0-1", "map": {"matrix": rows}},
        {"from": "1", "to": "0-1", "map": {"matrix": [[]] * len(rows)}}]))
    sweep(cli, "out.json", "cohomology", "problem.json", "--report", "out.json")


def test_preference(cli):
    sweep(cli, "out.json", "glue", ROOT / "fixtures/algebra/rooms.json", "--out", "out.json",
          "--prefer", "west", statuses=[0])


def test_paths_that_differ(cli):
    cli.write("problem.json", problem("site", complex=[[0, 1, 2]], restrictions=[
        {"from": "0", "to": "0-1", "map": {"matrix": [[2]]}}]))
    sweep(cli, "out.json", "cohomology", "problem.json", "--report", "out.json", statuses=[2])
