"""Files that earlier releases wrote must keep opening. Never regenerate those in tests/stored."""

import json

import pytest

from harness import ROOT

STORED = ROOT / "tests/stored"
samples = pytest.mark.parametrize(
    "sample", sorted(path.with_suffix("").with_suffix("") for path in STORED.glob("*/*.1.part")),
    ids=lambda sample: f"{sample.parent.name}/{sample.name}")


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


def assert_finds_the_same(report, sample):
    stored = json.loads(sample.with_suffix(".report.json").read_text())
    assert report.keys() >= stored.keys() and stored["counts"]["obstructions"] > 0
    for name in {"verdict", "counts", "max_gap", "obstructions", "coverage", "summary"} & {*stored}:
        assert_keeps(report[name], stored[name])


def copy_problem(cli, sample):
    return cli.write(f"{sample.name}.json", sample.with_suffix(".json").read_bytes())


@samples
def test_a_stored_problem_gives_its_stored_report(cli, sample):
    assert_finds_the_same(cli.report("check", copy_problem(cli, sample)), sample)


@samples
def test_stored_parts_merge(cli, sample):
    parts = sample.parent.glob(f"{sample.name}.*.part")
    assert_finds_the_same(cli.report("merge-parts", *parts), sample)


@samples
def test_a_stored_baseline_accepts_its_findings(cli, sample):
    done = cli.run("check", sample.with_suffix(".json"), "--baseline",
                   sample.parent / "baseline.json")
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("lost", [0, 3])
@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_checkpoint_is_resumed(cli, version, lost):
    sample = STORED / f"version-{version}/tables"
    for part in sorted((sample.parent / "checkpoint").iterdir())[lost:]:
        cli.write(f"checkpoint/{part.name}", part.read_bytes())
    report = cli.report("check", copy_problem(cli, sample), "--checkpoint", "checkpoint")
    assert report["backend"]["parts_resumed"] == 8 - lost
    assert_finds_the_same(report, sample)
    # A figure that only the new parts have must not pass for the whole run's.
    summary = report["summary"]
    assert ("pairs" in summary) == ("worst" in summary["columns"][0]) == (version == 2)
