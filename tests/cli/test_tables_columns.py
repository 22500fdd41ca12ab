"""Columns that a view lacks, and columns that are named by globs."""

import pytest

from harness import Cli, Json, mismatch_places, problem


def tables(cli: Cli, *headers: str, version: int = 2, views: tuple[Json, ...] = (),
           **fields: object) -> Json:
    """One file of one row for each header, called a.csv, b.csv and so on."""
    stated = []
    for i, header in enumerate(headers):
        name = cli.write(f"{'abc'[i]}.csv", f"{header}\n{','.join('1' * len(header.split(',')))}\n")
        stated.append({"file": name, **(views[i] if i < len(views) else {})})
    return {**problem("tables", key=["id"], views=stated, **fields), "sheafcheck": version}


def lost(report: Json) -> list[tuple[str, str]]:
    return [(found["views"][0], found["at"]["column"]) for found in report["obstructions"]
            if found["kind"] == "missing_column"]


def warned(report: Json, kind: str) -> list[str]:
    return [warning["message"] for warning in report["warnings"] if warning["kind"] == kind]


def test_version_1_warns_of_a_column_that_one_of_three_views_lacks(cli: Cli) -> None:
    report = cli.check(tables(cli, "id,n,email", "id,n,email", "id,n", version=1))
    assert report["verdict"] == "compatible"
    [warning] = warned(report, "missing_columns")
    assert '"email" in c.csv' in warning


def test_a_renamed_column_is_missing_twice_and_the_hint_joins_them(cli: Cli) -> None:
    report = cli.check(tables(cli, "id,n,memo", "id,n,note"))
    assert lost(report) == [("b.csv", "memo"), ("a.csv", "note")]
    assert 'set "define": {"memo": "note"} on view "b.csv"' in report["obstructions"][0]["hint"]
    assert report["warnings"] == []
    mended = tables(cli, "id,n,memo", "id,n,note", views=({}, {"define": {"memo": "note"}}))
    assert cli.check(mended)["verdict"] == "compatible"


@pytest.mark.parametrize("first, fields, expected", [
    ({}, {}, ["x", "y"]),
    ({}, {"ignore": ["X"]}, ["y"]),
    ({}, {"compare": ["n"]}, []),
    ({"where": "x > 0"}, {}, ["y"]),
    ({"define": {"n": "x * y"}}, {}, []),
    ({"define": {"x": "x + 1"}}, {}, ["x", "y"]),
    ({"define": {"z": "x + y"}}, {}, ["z"]),
    ({"define": {"z": "x + y"}, "where": "z > 0"}, {}, []),
    ({"rollup": {"n": "sum", "y": "max"}}, {}, ["y"]),
    ({"rollup": "sum"}, {}, ["x", "y"]),
])
def test_which_columns_are_expected(cli: Cli, first: Json, fields: Json,
                                    expected: list[str]) -> None:
    report = cli.check(tables(cli, "id,n,x,y", "id,n", views=(first,), **fields))
    assert lost(report) == [("b.csv", name) for name in expected]


def test_a_waiver_on_one_view_leaves_the_others_strict(cli: Cli) -> None:
    question = tables(cli, "id,n,m", "id,n", "id,n", views=({}, {"allow": ["missing_columns"]}))
    report = cli.check(question)
    assert lost(report) == [("c.csv", "m")]
    assert len(warned(report, "missing_columns")) == 1


def test_missing_columns_are_counted_past_the_listing_and_once_over_parts(cli: Cli) -> None:
    cli.write("problem.json", tables(cli, "id,n,p,q", "id,n,r", "id,n"))
    for part in (1, 2):
        cli.run("check", "problem.json", "--part", f"{part}/2", "--out", f"{part}.part",
                "--max-findings", 2)
    report = cli.report("merge-parts", "1.part", "2.part")
    assert report["counts"]["by_kind"] == {"missing_column": 6}
    assert lost(report) == [("b.csv", "p"), ("c.csv", "p")]


def test_columns_that_are_left_out_are_told_once(cli: Cli) -> None:
    report = cli.check(tables(cli, "id,n,at", "id,n,AT", "id,n,at,by", ignore=["at", "b?"]))
    assert [warning["message"] for warning in report["warnings"]] == [
        'The columns "at", "by" were not compared, as asked.']


def test_with_every_column_in_the_key_the_remedy_is_named(cli: Cli) -> None:
    report = cli.check(tables(cli, "id", "id", version=1))
    assert report["counts"]["by_kind"] == {"nothing_compared": 2}
    assert 'set "compare": []' in warned(report, "only_keys")[0]


def test_an_exact_column_wins_over_a_glob_and_an_earlier_glob_over_a_later(cli: Cli) -> None:
    cli.write("a.csv", "id,Net_eur,tax_eur,fee_eur,n\n1,1,1,1,1\n")
    cli.write("b.csv", "id,Net_eur,tax_eur,fee_eur,n\n1,2,2,2,2\n")
    question = problem("tables", key=["id"], views=[{"file": "a.csv"}, {"file": "b.csv"}], columns={
        "f*": {}, "*_EUR": {"tolerance": {"abs": 1}}, "net_eur": {}})
    assert [at["column"] for at in mismatch_places(cli.check(question))] == [
        "Net_eur", "fee_eur", "n"]
    assert 'unknown column "*_usd"' in cli.refusal({**question, "columns": {"*_usd": {}}})
