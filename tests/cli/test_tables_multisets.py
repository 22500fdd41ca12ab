"""Tables with no key, and keys that name several rows: the views are multisets."""

import json
import random
import re
from collections import Counter
from typing import Any

import pytest

from harness import Cli, Json, problem

SPELLINGS = {"1.5": ["1.5", "1.50", "15e-1"], "7": ["7", "7.0"], "007": ["007"], "x": ["x"],
             "x ": ["x "], "0": ["0", "-0.0"], "1" + "0" * 30: ["1" + "0" * 30, "1.0e30"],
             "2024-03-09": ["2024-03-09"], "0.15": ["1.5e-1", ".15"], None: [""]}


def tables(*files: str, **fields: Any) -> Json:
    return {**problem("tables", views=[{"file": name} for name in files], **fields),
            "sheafcheck": 2}


def two(cli: Cli, first: str, second: str, **fields: Any) -> Json:
    return tables(cli.write("a.csv", first), cli.write("b.csv", second), **fields)


def write_view(cli: Cli, draw: random.Random, name: str, rows: list[tuple[Any, ...]]) -> str:
    """Shuffled and respelled, as CSV with its columns in any order, or as JSON Lines."""
    columns = draw.sample("kpq", 3)
    records = [{"k": row[0], "p": draw.choice(SPELLINGS[row[1]]),
                "q": draw.choice(SPELLINGS[row[2]])} for row in draw.sample(rows, len(rows))]
    if rows and draw.random() < 0.3:
        return cli.write(f"{name}.jsonl", "".join(
            json.dumps({c: record[c] or None for c in columns}) + "\n" for record in records))
    return cli.write(f"{name}.csv", ",".join(columns) + "\n" + "".join(
        ",".join(record[c] for c in columns) + "\n" for record in records))


def random_views(cli: Cli, seed: int) -> tuple[Json, dict[str, Counter[Any]], set[str]]:
    draw = random.Random(seed)
    values = draw.sample(list(SPELLINGS), 4)
    rows = [(f"k{draw.randrange(9)}", draw.choice(values), draw.choice(values)) for _ in range(25)]
    views = {}
    for name in "abc"[:draw.randint(2, 3)]:
        own = [row for row in rows if draw.random() < 0.95] + rows[:draw.randrange(2)]
        own[0] = (own[0][0], draw.choice(values), own[0][2])
        views[write_view(cli, draw, name, own)] = Counter(own)
    partial = {name for name in views if draw.random() < 0.3}
    question = tables()
    question["views"] = [{"file": name, "partial": name in partial} for name in views]
    return question, views, partial


def copies(found: Json) -> dict[str, int]:
    return {view: int(group["value"]) for group in found["values"] for view in group["views"]}


@pytest.mark.parametrize("seed", range(25))
def test_rows_with_no_key_match_a_count_by_hand(cli: Cli, seed: int) -> None:
    question, views, partial = random_views(cli, seed)
    distinct = set().union(*views.values())
    counts = {row: {name: held[row] for name, held in views.items()
                    if held[row] or name not in partial} for row in distinct}
    report = cli.check(question)
    assert {tuple(found["at"]["row"][c] for c in "kpq"): copies(found)
            for found in report["obstructions"]} == {
        row: count for row, count in counts.items() if len(set(count.values())) > 1}
    assert report["counts"]["checked_overlaps"] == sum(
        sum(row in held for held in views.values()) > 1 for row in distinct)


@pytest.mark.parametrize("seed", range(25))
def test_repeated_keys_match_a_count_by_hand(cli: Cli, seed: int) -> None:
    question, views, _ = random_views(cli, seed)
    expected = set()
    for key in {row[0] for held in views.values() for row in held}:
        bags = [Counter({row: n for row, n in held.items() if row[0] == key})
                for held in views.values()]
        bags = [bag for bag in bags if bag]
        if max(bag.total() for bag in bags) > 1 and any(bag != bags[0] for bag in bags):
            expected.add(key)
    report = cli.check({**question, "key": ["k"], "allow": ["repeated_keys"]})
    found = [each["at"]["key"][0] for each in report["obstructions"]
             if each["kind"] == "duplicate_key"]
    assert found == sorted(expected)


def test_a_repeated_key_is_compared_exactly_over_the_columns_that_two_views_share(cli: Cli) -> None:
    cli.write("c.csv", "id,v\n1,1\n1,2\n")
    fields = {"key": ["id"], "allow": ["repeated_keys", "missing_columns"], "tolerance": {"abs": 9}}
    for second, verdict in (("1,2,y\n1,1,x\n", "compatible"), ("1,2,x\n1,1,y\n", "obstructed")):
        question = two(cli, "id,v,w\n1,1,x\n1,2,y\n", "id,v,w\n" + second, **fields)
        question["views"].insert(1, {"file": "c.csv"})
        assert cli.check(question)["verdict"] == verdict
    report = cli.check(two(cli, "id,v\n1,1\n1,2\n", "id,v\n1,1\n1,3\n", **fields))
    assert report["counts"]["by_kind"] == {"duplicate_key": 1}


@pytest.mark.parametrize("fields, kinds", [
    ({}, {"unmatched_row": 3}), ({"key": ["k"], "allow": ["repeated_keys"]}, {"duplicate_key": 2})])
def test_the_answer_is_the_same_in_parts_and_past_the_memory(cli: Cli, fields: Json,
                                                             kinds: Json) -> None:
    padding = "x" * 150
    rows = [f"{i % 3},{i % 30_000},{padding}\n" for i in range(60_000)] + ["3,0,same\n"] * 40_000
    changed = rows[:4] + [f"1,-4,{padding}\n"] + rows[5:-1]
    random.Random(1).shuffle(changed)
    question = two(cli, "k,v,note\n" + "".join(rows), "k,v,note\n" + "".join(changed), **fields)
    whole = cli.check(question, "--threads", 1)
    assert whole["counts"]["by_kind"] == kinds
    assert cli.check(question, "--threads", 3, "--memory", "32M") == whole
    for part in (1, 2):
        cli.run("check", "problem.json", "--part", f"{part}/2", "--out", f"{part}.part")
    merged = cli.report("merge-parts", "1.part", "2.part")
    assert {**merged, "backend": None} == {**whole, "backend": None}


def test_a_changed_row_shows_the_cells_in_which_its_twin_differs(cli: Cli) -> None:
    header = "sku,town,qty,price\nnut,Oslo,4,1.5\n"
    report = cli.check(two(cli, header + "bolt,Lima,9,2\npin,Rome,1,3\n",
                           header + "washer,Lima,9,2.0\ncog,Bern,5,7\n"))
    bolt, cog, pin, washer = report["obstructions"]
    assert bolt["twin"] == {"view": "b.csv", "file": "b.csv", "line": 3, "cells": [
        {"column": "sku", "value": "bolt", "twin_value": "washer"}]}
    assert 'on line 3, where sku is "bolt", not "washer"' in washer["message"]
    assert "twin" not in cog and "twin" not in pin


def test_two_rows_that_one_view_lacks_are_no_twins(cli: Cli) -> None:
    report = cli.check(two(cli, "p,q\n1,1\n2,5\n2,6\n", "p,q\n1,1\n"))
    assert ["twin" in found for found in report["obstructions"]] == [False, False]


def test_a_column_with_no_repeats_or_blanks_is_suggested_as_the_key(cli: Cli) -> None:
    rows = "day,note,id\n1,,a\n1.0,x,b\n"
    report = cli.check(two(cli, rows, rows + "2,y,c\n"))
    assert report["summary"]["suggested_key"] == "id"
    assert 'set "key": ["id"]' in report["warnings"][0]["message"]
    assert "suggested_key" not in cli.check(two(cli, rows, rows + "2,y,b\n"))["summary"]


@pytest.mark.parametrize("fields", [
    {"tolerance": {"rel": "0.1"}}, {"columns": {"v": {"tolerance": {"abs": 1}}}}, {"compare": []},
    {"views": [{"file": "a.csv", "rollup": "sum"}, {"file": "b.csv"}]}])
def test_what_needs_a_key_says_so(cli: Cli, fields: Json) -> None:
    assert "needs a key" in cli.refusal({**two(cli, "v\n1\n", "v\n1\n"), **fields})


def test_with_no_key_a_column_of_only_some_views_never_passes_unseen(cli: Cli) -> None:
    question = two(cli, "v,w\n1,x\n", "v,w\n1,y\n")
    question["views"].append({"file": cli.write("c.csv", "v\n1\n")})
    assert cli.check(question)["counts"]["by_kind"] == {"missing_column": 1}
    assert '"w" is only in 2' in cli.refusal({**question, "allow": ["missing_columns"]})


def test_json_with_no_rows_lacks_every_row_of_the_other_view(cli: Cli) -> None:
    question = tables(cli.write("a.csv", "v\n1\n2\n"), cli.write("b.jsonl", ""))
    report = cli.check({**question, "allow_disjoint": True})
    assert report["counts"]["by_kind"] == {"unmatched_row": 2}


def test_text_is_the_same_row_in_any_dialect(cli: Cli) -> None:
    report = cli.check(two(cli, "p,q,r\nNaN,2024-03-09,1.5e-1\n", "r;q;p\n0,15;2024-03-09;NaN\n"))
    assert report["verdict"] == "compatible"


def test_currencies_tell_rows_apart_only_where_they_clash(cli: Cli) -> None:
    money = {"columns": {"v": {"type": "money"}}}
    assert cli.check(two(cli, "v\n$5\n$6\n", "v\n6.00\n5\n", **money))["verdict"] == "compatible"
    report = cli.check(two(cli, "v\n$5\n$6\n", "v\n$6\n€5\n", **money))
    assert report["counts"]["by_kind"] == {"unmatched_row": 2}


@pytest.mark.parametrize("second, fields, kinds", [
    ("id,v\n", {}, {"nothing_compared": 2}), ("id,v\n", {"allow": ["empty"]}, {}),
    ("id,v\n", {"allow": ["empty"], "key": ["id"]}, {}),
    ("id\n", {"allow": ["empty"], "key": ["id"]}, {"missing_column": 1}),
    ("id,v\n1,2\n", {"allow": ["empty"]}, {"nothing_compared": 2, "unmatched_row": 1})])
def test_views_may_be_empty_only_if_all_are(cli: Cli, second: str, fields: Json,
                                            kinds: Json) -> None:
    assert cli.check(two(cli, "id,v\n", second, **fields))["counts"]["by_kind"] == kinds


@pytest.mark.parametrize("fields", [{}, {"allow": ["repeated_keys"]}])
def test_a_baseline_pins_the_rows_of_a_repeated_key(cli: Cli, fields: Json) -> None:
    rows = [f"1,{i}\n" for i in range(150)]
    question = two(cli, "id,v\n2,0\n" + "".join(rows), "id,v\n2,0\n1,0\n", key=["id"], **fields)
    cli.run("check", cli.write("problem.json", question), "--write-baseline", "known.json")
    cli.write("a.csv", "id,v\n2,0\n" + "".join(reversed(rows)))
    assert cli.run("check", "problem.json", "--baseline", "known.json").returncode == 0
    cli.write("a.csv", "id,v\n2,0\n" + "".join(rows[:-1]) + "1,999\n")
    assert cli.run("check", "problem.json", "--baseline", "known.json").returncode == 1


@pytest.mark.parametrize("fields", [{}, {"key": ["id"]}])
def test_empty_text_is_no_blank_unless_a_view_cannot_tell(cli: Cli, fields: Json) -> None:
    empty = cli.write("a.jsonl", '{"id": 1, "v": ""}\n{"id": 2, "v": 5}\n')
    null = cli.write("b.jsonl", '{"id": 1, "v": null}\n{"id": 2, "v": 5}\n')
    vague = cli.write("c.csv", "id,v\n1,\n2,5\n")
    assert cli.check(tables(empty, null, **fields))["verdict"] == "obstructed"
    assert cli.check(tables(empty, vague, **fields))["verdict"] == "compatible"
    assert cli.check(tables(vague, null, **fields))["verdict"] == "compatible"
    report = cli.check(tables(vague, empty, null, **fields))
    if fields:
        assert report["summary"]["pairs"] == [{"views": [empty, null], "mismatches": 1}]
    else:
        assert report["verdict"] == "compatible" and report["warnings"] != []


@pytest.mark.parametrize("changed, options", [
    ("7,LIMA,2024-03-29,NA", "--fold town=case"),
    ("007,Lima,29.03.2024,NA", "--type n=number --type day=date --view 2:date_format=%d.%m.%Y"),
    ("7,Lima,2024-03-29,", "--view 1:blanks=NA")])
def test_the_hint_on_a_twin_makes_the_rows_match(cli: Cli, changed: str, options: str) -> None:
    start = "n,town,day,note\n1,Oslo,2024-01-01,x\n"
    files = (cli.write("a.csv", start + "7,Lima,2024-03-29,NA\n"),
             cli.write("b.csv", start + changed))
    first, second = cli.report("diff", *files)["obstructions"]
    assert first["hint"] == second["hint"]
    assert " ".join(re.findall(r"pass (.*?)\.(?: |$)", first["hint"])) == options
    assert cli.run("diff", *files, *options.split()).returncode == 0


def test_a_lost_value_in_a_twin_has_no_hint(cli: Cli) -> None:
    files = cli.write("a.csv", "n,v\n1,x\n2,y\n"), cli.write("b.csv", "n,v\n1,x\n2,\n")
    found = cli.report("diff", *files)["obstructions"]
    assert [("twin" in each, "hint" in each) for each in found] == [(True, False)] * 2


def test_codes_that_are_read_as_numbers_are_counted(cli: Cli) -> None:
    files = cli.write("a.csv", "v\n+44\n12E3\n7\n"), cli.write("b.csv", "v\n44\n12000\n7\n")
    report = cli.report("diff", *files, "--allow", "code_spellings")
    (warning,) = report["warnings"]
    assert report["verdict"] == "compatible" and "code_spellings): 2," in warning["message"]
