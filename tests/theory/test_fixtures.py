"""The program's reports on the fixtures verify, and do not once altered."""

import json

import pytest

from harness import ROOT, fixture_problems
from verifier import expect_only_the_truth


def name_of(path):
    return str(path.relative_to(ROOT / "fixtures"))


def site_has(path, field):
    question = json.loads(path.read_text())
    return question["kind"] != "site" or bool(question.get(field))


CHECKED = [path for path in fixture_problems() if site_has(path, "sections")]
GLUED = [path for path in CHECKED if path.parent.name == "algebra" and site_has(path, "covers")]


@pytest.mark.parametrize("path", CHECKED, ids=name_of)
def test_check(cli, path):
    expect_only_the_truth(cli, cli.report("check", path), problem=path)


@pytest.mark.parametrize("path", GLUED, ids=name_of)
def test_glue(cli, path):
    expect_only_the_truth(cli, cli.report("glue", path, "--out", "whole.json"), problem=path)


def test_fixtures_of_every_kind_are_verified():
    kinds = {json.loads(path.read_text())["kind"] for path in CHECKED}
    assert kinds == {"site", "documents", "tables", "arrays"} and GLUED
