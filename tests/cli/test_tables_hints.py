"""Hints of `diff` on tables can be copied as they are, and then remove the finding."""

import re
import shlex

import pytest

from harness import Cli


def hint_for(cli: Cli, first: str, second: str, column: str = "v") -> str:
    for name, cell in (("a.csv", first), ("b.csv", second)):
        cli.write(name, f"id,v\n0,\n1,{cell}\n" if column == "v" else f"id,v\n{cell},1\n")
    report = cli.report("diff", "a.csv", "b.csv", "--key", "id", "--allow-disjoint")
    return str(report["obstructions"][0].get("hint", ""))


@pytest.mark.parametrize("first, second, column", [
    ("t", "true", "v"), ("\\xdead", "0xDEAD", "v"), ('"[1.0,2]"', '"[1, 2]"', "v"),
    ("0.1", "0.10000000149011612", "v"), ("", "n/a", "v"), ("NULL", "", "v"),
    ("2024-03-09", "45360", "v"), ("1709978400", "2024-03-09T10:00:00Z", "v"),
    ("1.5", '"1,5"', "v"), ("09.03.2024", "2024-03-09", "v"), ("2024-03-09", "09.03.2024", "id")])
def test_the_options_of_a_hint_remove_the_finding(cli: Cli, first: str, second: str,
                                                  column: str) -> None:
    hint = hint_for(cli, first, second, column)
    options = re.findall(r"(--\w+) ('[^']*'|\S+)", hint.removesuffix("."))
    flags = [word for option in options for word in shlex.split(" ".join(option))]
    assert flags, hint
    report = cli.report("diff", "a.csv", "b.csv", "--key", "id", "--allow-disjoint", *flags)
    assert report["verdict"] == "compatible", hint


@pytest.mark.parametrize("first, second", [("1.500", "1.501"), ("100000000.001", "100000000.002")])
def test_numbers_that_really_differ_get_no_hint(cli: Cli, first: str, second: str) -> None:
    assert hint_for(cli, first, second) == ""
