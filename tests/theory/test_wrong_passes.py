"""A report that passes what it should not is never verified.

Each report is the program's on harmless data, which is then replaced by data that an earlier
version took for the same."""

import gzip

import pytest

from harness import problem
from verifier import BAD_INPUT, VERIFIED, WRONG, verify

MONEY = {"columns": {"v": {"type": "money"}}}
SCALED = {"blanks": ["", "-999"], "define": {"v": "v / 100"}}
JSON_LINES = {"format": "jsonl", "blanks": []}


def passed(cli, first, second, view=None, other=None, **fields):
    views = [{"file": cli.write("a.csv", first), **(view or {})},
             {"file": cli.write("b.csv", second), **(other or {})}]
    report = cli.check(problem("tables", key=["id"], views=views, **fields))
    assert report["verdict"] == "compatible" and verify(cli, report)[0] == VERIFIED
    return report


@pytest.mark.parametrize("ours, theirs, status", [
    ("$100", "€100", WRONG), ("100 USD", "100 CAD", WRONG), ("£100", "100 EUR", WRONG),
    ("$100", "CAD 100", VERIFIED), ("€100", "100 EUR", VERIFIED), ("€100", "100", VERIFIED),
    ("100-", "100", WRONG),
])
def test_currencies(cli, ours, theirs, status):
    report = passed(cli, "id,v\n1,100\n", "id,v\n1,100\n", **MONEY)
    cli.write("a.csv", f"id,v\n1,{ours}\n")
    cli.write("b.csv", f"id,v\n1,{theirs}\n")
    assert verify(cli, report)[0] == status


@pytest.mark.parametrize("amount, status", [
    ("1.500 €", BAD_INPUT), ("$1,500", BAD_INPUT), ("£1,500", BAD_INPUT), ("1,500 €", VERIFIED),
    ("1.50 €", VERIFIED),
])
def test_a_mark_that_may_group_thousands(cli, amount, status):
    report = passed(cli, "id;v\n1;1.5\n", "id,v\n1,1.50\n", **MONEY)
    cli.write("a.csv", f"id;v\n1;{amount}\n")
    answer, output = verify(cli, report)
    assert answer == status and ("decimal" in output) == (status == BAD_INPUT)


def test_a_computed_number_that_spells_a_blank(cli):
    report = passed(cli, "id,v\n1,\n2,100\n", "id,v\n1,42\n2,1\n", SCALED, blank="unknown")
    cli.write("a.csv", "id,v\n1,-999\n2,100\n")
    assert verify(cli, report)[0] == VERIFIED
    cli.write("a.csv", "id,v\n1,-99900\n2,100\n")
    assert "the verdict should be obstructed" in verify(cli, report)[1]


def test_a_null_key_is_not_an_empty_one(cli):
    row = '{"id": null, "v": 1}\n'
    report = passed(cli, row, row, JSON_LINES, JSON_LINES)
    cli.write("b.csv", row.replace("null", '""'))
    assert "the verdict should be obstructed" in verify(cli, report)[1]


@pytest.mark.parametrize("value, status", [
    ('{"b": [2.0], "a": 1}', VERIFIED), ('"{\\"a\\": 1, \\"b\\": [2]}"', VERIFIED),
    ('{"a": "1", "b": [2]}', WRONG), ('{"a": 1, "b": 2}', WRONG), ('{"a": 1}', WRONG),
])
def test_nested_values(cli, value, status):
    row = '{"id": 1, "v": %s}\n'
    same = row % '{"a": 1, "b": [2]}'
    report = passed(cli, same, same, JSON_LINES, JSON_LINES)
    cli.write("b.csv", row % value)
    assert verify(cli, report)[0] == status


@pytest.mark.parametrize("delimiter", ",;")
def test_a_title_is_no_header(cli, delimiter):
    ledger = "item,amount\nx,1\ny,2\n".replace(",", delimiter)
    report = passed(cli, ledger, "amount\n3\n", {"define": {"id": "1"}, "rollup": "sum"},
                    {"define": {"id": "1"}})
    cli.write("a.csv", "Quarterly ledger\n" + ledger)
    assert verify(cli, report)[0] == VERIFIED
    cli.write("a.csv", "Quarterly ledger\n" + ledger.replace("2", "3"))
    assert verify(cli, report)[0] == WRONG


def test_gzip_may_be_padded_with_zeros(cli):
    text = b"id,v\n1,2\n"
    report = passed(cli, gzip.compress(text), text)
    cli.write("a.csv", gzip.compress(text) + bytes(512))
    assert verify(cli, report)[0] == VERIFIED
    cli.write("a.csv", gzip.compress(text) + bytes(512) + gzip.compress(b"2,3\n"))
    assert verify(cli, report)[0] != VERIFIED
