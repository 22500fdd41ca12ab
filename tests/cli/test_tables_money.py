"""Currencies, signs and doubtful marks in amounts of money."""

import pytest

from table_pairs import (column_file, differing_rows, pair, typed_pair, values_of, warning,
                         warning_kinds)

MONEY = {"v": {"type": "money"}}


def test_currencies_that_fit_agree(cli):
    cells = [("$5", "5"), ("$5", "5 USD"), ("$5", "CAD 5"), ("€3.1", "3.10EUR"), ("US$2", "$2 USD"),
             ("£7", "GBP 7"), ("¥9", "9 CNY"), ("20.75-", "-20.75"), ("20- €", "(20) EUR"),
             ("R$ 4", "4 BRL"), ("1,200.00 CHF-", "-1200")]
    report = cli.check(typed_pair(cli, "money", cells))
    assert report["verdict"] == "compatible"
    assert report["counts"]["checked_overlaps"] == len(cells)


def test_different_currencies_never_agree(cli):
    cells = [("$100", "€100"), ("5 USD", "5 CAD"), ("$5", "5 GBP"), ("US$5", "A$5"), ("£1", "¥1")]
    report = cli.check(typed_pair(cli, "money", cells, tolerance={"abs": 1000}))
    assert differing_rows(report) == list(range(len(cells)))
    assert values_of(report["obstructions"][0]) == ["100 $", "100 EUR"]


def test_a_bare_sign_does_not_join_two_codes(cli):
    question = typed_pair(cli, "money", [("$5", "5 USD")])
    question["views"].append({"file": cli.write("c.csv", column_file(["5 CAD"]))})
    assert differing_rows(cli.check(question)) == [0]


@pytest.mark.parametrize("cell", ["5 PCS", "$5 EUR", "-5-", "(5)-", "$$5", "100.00 DR"])
def test_what_is_no_amount_is_refused_and_not_called_a_blank(cli, cell):
    message = cli.refusal(typed_pair(cli, "money", [(cell, "5")]))
    assert "is not an amount of money" in message and "blanks" not in message


def test_the_advice_for_debit_marks_works(cli):
    question = typed_pair(cli, "money", [("100.00 DR", "-100"), ("7 CR", "7")])
    formula = "replace(replace(amount, 'DR', '-'), 'CR', '')"
    assert formula in cli.refusal(question)
    question["views"][0]["define"] = {"v": formula.replace("amount", "v")}
    assert cli.check(question)["verdict"] == "compatible"


@pytest.mark.parametrize("word", ["sum", "max", "mean"])
def test_a_total_over_currencies_is_refused(cli, word):
    question = pair(cli, "id,v\n1,$1\n2,€1\n1,€2\n", "id,v\n1,3\n2,1\n", {"rollup": word},
                    columns=MONEY)
    assert "different currencies" in cli.refusal(question)


def test_a_total_keeps_its_currency(cli):
    question = pair(cli, "id,v\n0,$1\n1,€1\n0,2 USD\n1,1\n", "id,v\n0,$3\n1,£2\n",
                    {"rollup": "sum"}, columns=MONEY)
    (found,) = cli.check(question)["obstructions"]
    assert values_of(found) == ["2 EUR", "2 £"]


def test_keys_keep_currencies_that_differ(cli):
    types = {"id": {"type": "money"}}
    alike = pair(cli, "id,v\n$5,1\n", "id,v\n5.00,1\n", columns=types)
    assert cli.check(alike)["verdict"] == "compatible"
    unlike = cli.check(pair(cli, "id,v\n$5,1\n£1,1\n", "id,v\n€5,1\n1 GBP,1\n", columns=types))
    assert [found["at"]["key"] for found in unlike["obstructions"]] == [["5 EUR"], ["5 USD"]]


@pytest.mark.parametrize("cell", ["1.500 €", "1.500", "$1,500", "£1,500"])
def test_a_mark_that_may_group_thousands_is_refused(cli, cell):
    question = pair(cli, column_file(["7", cell], delimiter=";"), column_file(["7", "1.5"]),
                    columns=MONEY)
    message = cli.refusal(question)
    assert message.startswith("a.csv:3:") and "decimal" in message


@pytest.mark.parametrize("cells, view", [
    (["1.500", "2.5"], {}), (["1,500 €", "2,500 €"], {}), (["1.500", "2.500"], {"decimal": "."})])
def test_a_mark_that_is_settled_is_read(cli, cells, view):
    report = cli.check(pair(cli, column_file(cells, delimiter=";"), column_file(["1.5", "2.5"]),
                            view, columns=MONEY))
    assert (report["verdict"], warning_kinds(report)) == ("compatible", [])


def test_without_a_type_a_doubtful_mark_is_a_warning(cli):
    report = cli.check(pair(cli, "id;v\n1;1.500\n", "id,v\n1,1.5\n"))
    assert report["verdict"] == "compatible"
    assert '"decimal"' in warning(report, "ambiguous_numbers")


def test_rows_with_no_key_keep_currencies_that_differ(cli):
    def verdict(first, second):
        question = typed_pair(cli, "money", [(first, second)], version=2)
        del question["key"]
        return cli.check(question)["verdict"]
    assert (verdict("$1,200", "1200"), verdict("$5", "€5")) == ("compatible", "obstructed")


@pytest.mark.parametrize("other, verdict", [("5 USD", "compatible"), ("€5", "obstructed")])
def test_the_rows_of_a_repeated_key_keep_currencies_that_differ(cli, other, verdict):
    question = pair(cli, "id,v\n1,$5\n1,$6\n", f"id,v\n1,$6\n1,{other}\n", columns=MONEY,
                    allow=["repeated_keys"])
    assert cli.check(question)["verdict"] == verdict


def test_glue_loses_no_currency(cli):
    def glue(first, second):
        question = pair(cli, first, second, columns=MONEY, partial=True)
        report = cli.report("glue", cli.write("p.json", question), "--out", "all.csv")
        return (cli.folder / "all.csv").read_text(), warning_kinds(report)
    assert glue("id,v\n1,5\n2,£3.50\n", "id,v\n1,€5\n3,$1\n") == (
        "id,v\n1,5 EUR\n2,3.5 £\n3,1 $\n", [])
    assert glue("id,v\n1,5\n", "id,v\n1,€5\n") == ("id,v\n1,5\n", ["dropped_currency"])
