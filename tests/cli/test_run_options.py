"""--max-mismatches, --reference and --keep-going, in every format."""

import json
from xml.etree import ElementTree

import pytest

from harness import problem
from report_examples import disagreements, documents


def columns(cli, wrong, lost=0):
    """200 rows; `wrong` gives each column's number of mismatches."""
    views = [{"name": name, "rows": [
        {"id": i, **{column: side * (i < count) for column, count in wrong.items()}}
        for i in range(200 - side * lost)]} for side, name in enumerate("ab")]
    return cli.write("p.json", problem("tables", name="demo", key=["id"], views=views))


@pytest.mark.parametrize("limit, status", [
    ("4", 0), ("3", 1), ("0", 1), ("1.5%", 0), ("1.49%", 1), ("1%", 1), ("100%", 0)])
def test_a_limit_counts_the_whole_run_and_a_share_each_column(cli, limit, status):
    done = cli.run("check", columns(cli, {"x": 3, "y": 1}), "--max-mismatches", limit,
                   "--format", "json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["verdict"]) == (status, "obstructed")
    assert report["max_mismatches"] == {"limit": limit, "met": status == 0}


@pytest.mark.parametrize("limit, status", [("75%", 0), ("74%", 1)])
def test_without_columns_a_share_is_of_all_overlaps(cli, limit, status):
    cli.write("p.json", disagreements(3))
    assert cli.run("check", "p.json", "--max-mismatches", limit).returncode == status


def test_a_limit_excuses_nothing_else(cli):
    done = cli.run("check", columns(cli, {"x": 1}, lost=1), "--max-mismatches", "100%")
    assert done.returncode == 1 and "excuses no other kind" in done.stdout


@pytest.mark.parametrize("limit", ["-1", "1.5", "101%", "%", "ten", ""])
def test_a_bad_limit_is_refused(cli, limit):
    done = cli.run("check", columns(cli, {"x": 1}), f"--max-mismatches={limit}")
    assert (done.returncode, done.stdout) == (2, "")


def test_accepted_findings_do_not_spend_the_limit(cli):
    cli.run("check", columns(cli, {"x": 50}, lost=1), "--write-baseline", "known.json")
    columns(cli, {"x": 52}, lost=1)
    statuses = [cli.run("check", "p.json", "--baseline", "known.json", "--max-mismatches",
                        limit).returncode for limit in ("2", "1", "1.1%", "1%")]
    assert statuses == [0, 1, 0, 1]


def test_every_format_says_that_the_limit_was_met(cli):
    arguments = ["check", columns(cli, {"x": 2}), "--max-mismatches", 2, "--format"]
    for form in ("text", "markdown", "html"):
        assert "obstructed, within the limit" in cli.run(*arguments, form).stdout
    root = ElementTree.fromstring(cli.run(*arguments, "junit").stdout)
    assert (root.get("failures"), root.get("skipped")) == ("0", "2")


@pytest.fixture
def outvoted(cli):
    return cli.write("p.json", documents(*({f"f{i}": int(i < wrong) for i in range(12)}
                                           for wrong in (0, 9, 10))))


@pytest.mark.parametrize("reference", ["a", "1"])
def test_blame_goes_to_those_that_differ_from_the_reference(cli, outvoted, reference):
    assert "The likely culprit is a:" in cli.run("check", outvoted).stdout
    page = cli.run("check", outvoted, "--reference", reference).stdout
    assert ("The likely culprit is c: it differs from the reference a at 10 mismatches; "
            "next is b, at 9.") in page
    assert cli.report("check", outvoted, "--reference", reference)["reference"] == "a"


def test_an_unknown_reference_is_refused(cli, outvoted):
    done = cli.run("check", outvoted, "--reference", "z")
    assert (done.returncode, done.stdout) == (2, "") and 'reference view "z"' in done.stderr


def test_parts_keep_their_reference(cli, outvoted):
    for name, part, view in [("1", "1/2", "a"), ("2", "2/2", "a"), ("other", "2/2", "b")]:
        cli.run("check", outvoted, "--reference", view, "--part", part, "--out", name)
    assert cli.report("merge-parts", "1", "2")["reference"] == "a"
    assert cli.run("merge-parts", "1", "other").returncode == 2
    assert cli.run("merge-parts", "1", "2", "--reference", "b").returncode == 2


@pytest.mark.parametrize("good", [0, 1])
def test_reports_name_the_problems_that_could_not_be_checked(cli, good):
    files = [cli.write("broken.json", "[1,]"), cli.write("good.json", disagreements(0))][:1 + good]
    reports = [word for end in ("json", "md", "html", "xml") for word in ("--report", f"r.{end}")]
    done = cli.run("check", *files, "--keep-going", *reports)
    assert done.returncode == 2 and "trailing comma" in done.stdout
    report = json.loads((cli.folder / "r.json").read_text())
    (error,) = report["errors"]
    assert (report["verdict"], len(report["reports"]), error["status"]) == (None, good, 2)
    assert "broken" in error["name"] and error["error"].startswith("broken.json:1:")
    for name in ("r.md", "r.html"):
        assert "trailing comma" in (cli.folder / name).read_text()
    root = ElementTree.parse(cli.folder / "r.xml").getroot()
    assert root.get("errors") == "1" and "trailing comma" in root.find(".//error").get("message")
