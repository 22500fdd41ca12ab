"""Files that release 0.1.0 wrote must keep opening. Never regenerate those in tests/stored."""

import json

import pytest

from harness import ROOT

STORED = ROOT / "tests/stored/version-1"
kinds = pytest.mark.parametrize("kind", ["site", "documents", "tables", "arrays"])


def assert_keeps(report, stored):
    """Later releases may add fields and reword sentences, but not change what was found."""
    if isinstance(stored, dict):
        for name in stored.keys() - {"message", "hint"}:
            assert_keeps(report[name], stored[name])
    elif isinstance(stored, list):
        assert len(report) == len(stored)
        for pair in zip(report, stored):
            assert_keeps(*pair)
    else:
        assert report == stored


def assert_finds_the_same(report, kind):
    stored = json.loads((STORED / f"{kind}.report.json").read_text())
    assert report.keys() >= stored.keys() and stored["counts"]["obstructions"] > 0
    for name in {"verdict", "counts", "max_gap", "obstructions", "coverage", "summary"} & {*stored}:
        assert_keeps(report[name], stored[name])


@kinds
def test_a_stored_problem_gives_its_stored_report(cli, kind):
    cli.write(f"{kind}.json", (STORED / f"{kind}.json").read_bytes())
    assert_finds_the_same(cli.report("check", f"{kind}.json"), kind)


@kinds
def test_stored_parts_merge(cli, kind):
    assert_finds_the_same(cli.report("merge-parts", *STORED.glob(f"{kind}.*.part")), kind)


@kinds
def test_a_stored_baseline_accepts_its_findings(cli, kind):
    done = cli.run("check", STORED / f"{kind}.json", "--baseline", STORED / "baseline.json")
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_stored_checkpoint_is_resumed(cli):
    cli.write("tables.json", (STORED / "tables.json").read_bytes())
    for part in (STORED / "checkpoint").iterdir():
        cli.write(f"checkpoint/{part.name}", part.read_bytes())
    report = cli.report("check", "tables.json", "--checkpoint", "checkpoint")
    assert report["backend"]["parts_resumed"] == 8
    assert_finds_the_same(report, "tables")
    # Some parts are made anew, so no figure that only those have may pass for the whole.
    for part in sorted((cli.folder / "checkpoint").iterdir())[:3]:
        part.unlink()
    report = cli.report("check", "tables.json", "--checkpoint", "checkpoint")
    assert_finds_the_same(report, "tables")
    assert "pairs" not in report["summary"] and "worst" not in report["summary"]["columns"][0]
