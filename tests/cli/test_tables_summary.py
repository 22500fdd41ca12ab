"""What the summary of a table says of the whole run: pairs, blame, the worst, and patterns."""

import random
from fractions import Fraction
from itertools import combinations
from typing import Any

import pytest

from harness import Cli, Json, problem


def columns(cli: Cli, *views: list[Any], **fields: Any) -> Json:
    """Views a.csv, b.csv and so on of one column, v."""
    files = [cli.write(f"{name}.csv", "id,v\n" + "".join(f"{i},{v}\n" for i, v in enumerate(cells)))
             for name, cells in zip("abcd", views)]
    return problem("tables", key=["id"], views=[{"file": name} for name in files], **fields)


@pytest.mark.parametrize("seed", range(5))
def test_pairs_and_the_worst_cover_the_whole_run(cli: Cli, seed: int) -> None:
    draw = random.Random(seed)
    views = [[draw.choice([0, 1, 2, draw.randrange(50)]) for _ in range(200)] for _ in range(4)]
    report = cli.check(columns(cli, *views, tolerance={"abs": 1}), "--max-findings", 2)
    assert {tuple(pair["views"]): pair["mismatches"] for pair in report["summary"]["pairs"]} == {
        (f"{a}.csv", f"{b}.csv"): sum(abs(x - y) > 1 for x, y in zip(first, second))
        for (a, first), (b, second) in combinations(zip("abcd", views), 2)}
    ranked = sorted((min(row) - max(row), i) for i, row in enumerate(zip(*views)))
    assert [(-int(found["gap"]), int(found["at"]["key"][0]))
            for found in report["summary"]["columns"][0]["worst"]] == ranked[:5]


def test_a_nan_is_worse_than_any_gap(cli: Cli) -> None:
    question = columns(cli, [1, 2, 3], [900, 2, "NaN"], columns={"v": {"type": "number"}})
    worst = cli.check(question)["summary"]["columns"][0]["worst"]
    assert [found["at"]["key"] for found in worst] == [["2"], ["0"]]


def blame(report: Json) -> list[int]:
    return [view["mismatches"] for view in report["summary"]["views"]]


def test_blame_goes_to_those_that_differ_from_the_reference_beyond_the_tolerance(cli: Cli) -> None:
    question = columns(cli, [1, 1], [5, 2], [5, 9], tolerance={"abs": 1})
    assert blame(cli.check(question)) == [2, 1, 1]
    assert blame(cli.check(question, "--reference", "a.csv")) == [0, 1, 2]


def hours(shifts: list[int]) -> list[str]:
    return [f"2024-03-{day + 1:02} {10 + shift}:00:00" for day, shift in enumerate(shifts)]


@pytest.mark.parametrize("first, second, kind, view, amount, count, words", [
    ([1, 2.5, 7, 9], [274.15, 275.65, 280.15, 0], "offset", "b.csv", "273.15", 3,
     'In 3 of 4 mismatches, "b.csv" is exactly 273.15 higher.'),
    ([150, 7, 31], [1.5, 0.07, 0.31], "factor", "b.csv", "0.01", 3, "divided by 100"),
    ([1, -2, 3], [-1, 2, -3], "factor", "b.csv", "-1", 3, "times -1"),
    (hours([0, 0, 0]), hours([2, 2, 2]), "offset", "b.csv", "7200", 3, "2 hours later"),
    (hours([0] * 4), hours([1, 2, 1, 2]), "whole_hours", "b.csv", None, 4, "time zone"),
    ([1.23, 2.35, 7.78], [1.234, 2.346, 7.777], "rounding", "a.csv", None, 3, "rounded"),
    ([1.239, -2.346, 7.771], [1.23, -2.34, 7.77], "truncation", "b.csv", None, 3, "cut short"),
    (["Kraków", "Lisbon", "Lagos"], ["Krak", "Lisb", "Lago"], "truncation", "b.csv", None, 3, ""),
    (["", "", "", 1], [1, "x", 3, 1], "blank", "a.csv", None, 3, "In all 3"),
])
def test_a_pattern_is_named_with_its_count(cli: Cli, first: list[Any], second: list[Any], kind: str,
                                           view: str, amount: str, count: int, words: str) -> None:
    pattern = cli.check(columns(cli, first, second))["summary"]["columns"][0]["pattern"]
    assert words in pattern.pop("message")
    assert pattern == {"kind": kind, "view": view, "amount": amount, "mismatches": count}


def test_what_explains_only_the_listed_mismatches_is_no_pattern(cli: Cli) -> None:
    question = columns(cli, [0] * 400, [1] * 200 + list(range(2, 202)))
    assert "pattern" not in cli.check(question)["summary"]["columns"][0]


def test_the_odd_view_has_the_pattern_whatever_the_threads_or_parts(cli: Cli) -> None:
    draw = random.Random(1)
    true = [draw.randrange(10**6) for _ in range(40_000)]
    off = [value + (100 if draw.random() < 0.6 else draw.randrange(1, 5000)) for value in true]
    question = columns(cli, off, true, true)
    whole = cli.check(question, "--threads", 1)
    pattern = whole["summary"]["columns"][0]["pattern"]
    assert (pattern["view"], Fraction(pattern["amount"]), pattern["mismatches"]) == (
        "a.csv", 100, sum(b - a == 100 for a, b in zip(true, off)))
    assert cli.check(question, "--threads", 4) == whole
    for part in (1, 2, 3):
        cli.run("check", "problem.json", "--part", f"{part}/3", "--out", f"{part}.part")
    merged = cli.report("merge-parts", "1.part", "2.part", "3.part")
    assert {**merged, "backend": None} == {**whole, "backend": None}


@pytest.mark.parametrize("told, blamed", [
    (["", None], [1, 1, 1]), (["", "", None], [0, 0, 1, 0]), (["", None, None], [1, 0, 0, 0]),
    (["", "x"], [0, 1, 0])])
def test_a_blank_that_may_be_empty_text_sides_with_either(cli, told, blamed):
    views = [{"name": str(i), "rows": [{"id": 1, "v": value, "w": 0}]}
             for i, value in enumerate(told)]
    views.append({"file": cli.write("export.csv", "id,v,w\n1,,0\n")})
    report = cli.check({"sheafcheck": 2, "kind": "tables", "key": ["id"], "views": views})
    assert [view["mismatches"] for view in report["summary"]["views"]] == blamed
