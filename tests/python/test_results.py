"""Options, problems, documents, and what a result gives."""

import json
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy
import pytest

import sheafcheck
from harness import ROOT, fixture_problems
from sheafcheck import InputError, View

CHECKABLE = [path for path in fixture_problems() if path.parent.name != "algebra"]


@pytest.mark.parametrize("path", CHECKABLE, ids=lambda path: path.stem)
def test_a_check_is_the_command_lines(cli, path):
    expected = cli.report("check", path, "--report", "expected.csv")
    result = sheafcheck.check(path)
    assert result.report == expected
    assert (result.counts, result.findings) == (expected["counts"], expected["obstructions"])
    assert bool(result) == result.passed == (result.verdict == "compatible")
    result.write("ours.csv")
    assert Path("ours.csv").read_bytes() == Path("expected.csv").read_bytes()


def test_documents():
    old = {"limit": Decimal("0.10000000000000000001"), "ports": (80, 443), 7: numpy.float32(0.1)}
    Path("new.yaml").write_text("limit: 0.1\nports: [443, 80]\n'7': 0.1\n")
    result = sheafcheck.diff(old, "new.yaml", list={"/ports": "set"})
    assert [(found["at"], found["gap"]) for found in result.exact().findings] == [
        ({"pointer": "/limit"}, Fraction(1, 10**20))]


def test_exact_numbers():
    site = {"sheafcheck": 2, "kind": "site", "opens": ["a", "b", "12"],
            "restrictions": [{"from": "a", "to": "12"}, {"from": "b", "to": "12"}],
            "sections": {"a": [Fraction(1, 3)], "b": [0.5]}}
    result = sheafcheck.check(site)
    assert result.max_gap == "1/6"
    finding = result.exact(Decimal).findings[0]
    assert (finding["at"], finding["gap"]) == ({"open": "12"}, Fraction(1, 6))
    assert [repr(each["value"]) for each in finding["values"]] == [
        "[Fraction(1, 3)]", "[Decimal('0.5')]"]
    codes = sheafcheck.diff([{"id": "7", "zip": "00501"}], [{"id": "7", "zip": "x"}], key="id")
    assert codes.exact().findings == codes.findings


def test_glue_and_cohomology(cli):
    rooms, circle = (ROOT / "fixtures/algebra" / name
                     for name in ("rooms.json", "twisted-circle.json"))
    assert sheafcheck.glue(rooms, out="g.json").report == cli.report("glue", rooms, "--out",
                                                                     "g.json")
    assert sheafcheck.cohomology(circle, ring="Z").report == cli.report("cohomology", circle,
                                                                        "--ring", "Z")


def test_only_a_site_is_glued_with_no_file():
    site = {"sheafcheck": 2, "kind": "site", "opens": ["a", "b"], "sections": {"b": [3]},
            "restrictions": [{"from": "a", "to": "b", "map": {"matrix": [[2]]}}]}
    report = sheafcheck.glue(site).report
    assert (report["assignment"], report["output"]) == ({"a": ["1.5"], "b": ["3"]}, None)
    with pytest.raises(InputError, match='needs "out"'):
        sheafcheck.glue({"sheafcheck": 2, "kind": "arrays", "views": [View(b"a"), View(b"a")]})


@pytest.mark.parametrize("norm", ["squares", "max", "sum", "views"])
def test_a_repair_is_the_command_lines(cli, norm):
    meters = ROOT / "fixtures/repair/meters.json"
    result = sheafcheck.repair(meters, norm=norm, out="ours.json")
    assert result.report == cli.report("repair", meters, "--norm", norm, "--out", "ours.json")


def test_a_repairs_numbers_are_exact_and_its_names_stay_text():
    site = {"sheafcheck": 2, "kind": "site", "opens": ["1", "2", "to"],
            "restrictions": [{"from": "1", "to": "to"}, {"from": "2", "to": "to"}],
            "sections": {"1": [Fraction(1, 3)], "2": [0.5]}}
    repair = sheafcheck.repair(site, fix=["1"]).exact().report["repair"]
    assert (repair["fixed"], repair["cost"]) == (["1"], Fraction(1, 36))
    assert repair["assignment"]["to"] == [Fraction(1, 3)]
    assert repair["changes"] == [{"view": "2", "from": [Fraction(1, 2)], "to": [Fraction(1, 3)],
                                  "by": [Fraction(-1, 6)]}]
    assert sheafcheck.repair(site, fix=["1", "2"]).counts["by_kind"] == {"no_gluing": 1}


def test_to_arrow_has_every_finding_as_it_is():
    texts = ["=1+1", "'=1+1", '@a,"b"\nc', "NA"] * 60
    old = [{"kind": row, "note": text, "size": 1} for row, text in enumerate(texts)]
    result = sheafcheck.diff(old, [{**row, "note": None} for row in old], key="kind")
    table = result.to_arrow()
    assert len(result.findings) == 100
    assert table.column_names == ["kind", "kind_", "column", "gap", "left", "right"]
    assert (table["left"].to_pylist(), table["right"].null_count) == (texts, 240)
    result.write("all.csv")
    assert "mismatch,0,note,,'=1+1,\n" in Path("all.csv").read_text()


def test_arrays_with_very_many_findings_are_read_again():
    zeros, ones = numpy.zeros(100_500, "int8"), numpy.ones(100_500, "int8")
    kept, stale = sheafcheck.diff(zeros, ones), sheafcheck.diff(zeros, ones)
    assert kept.to_arrow().num_rows == 100_500
    ones[-1] = 0
    with pytest.raises(InputError, match="have changed"):
        stale.to_arrow()


def test_a_notebook_gets_the_html_report_in_a_frame():
    page = sheafcheck.diff({"a": '"><script>'}, {"a": 1})._repr_html_()
    assert page.startswith("<iframe sandbox") and page.count("<") == 2 and "obstructed" in page


def test_reports_and_baselines():
    views = {"a": 1}, {"a": 2}
    assert not sheafcheck.diff(*views, write_baseline="known.json", report=["r.md", Path("r.json")])
    assert json.loads(Path("r.json").read_text())["verdict"] == "obstructed"
    accepted = sheafcheck.diff(*views, baseline="known.json")
    assert (accepted.passed, accepted.verdict) == (True, "obstructed")
    with pytest.raises(InputError, match="extension"):
        accepted.write("report.pdf")


def test_a_problem_that_could_not_be_checked_never_passes():
    for folder, broken in (("a", "{}"), ("b", "{")):
        Path(folder).mkdir()
        Path(folder, "t.csv").write_text("id\n1\n")
        Path(folder, "d.json").write_text(broken)
    result = sheafcheck.diff("a", "b", recursive=True)
    assert (result.passed, result.verdict, len(result.report["errors"])) == (False, None, 1)
    assert result.to_arrow().column_names[0] == "problem"


def test_the_message_in_pytest_is_short_and_worst_first():
    Path("test_it.py").write_text(
        "import sheafcheck\n"
        "def test_it():\n"
        "    sheafcheck.assert_agree([0] * 90, list(range(90)))\n")
    output = subprocess.run([sys.executable, "-m", "pytest", "-q", "test_it.py"], text=True,
                            capture_output=True, check=False).stdout
    message = [line for line in output.splitlines() if line.startswith("E ")]
    assert "obstructed (89 mismatches)" in message[0] and "/89" in "".join(message[:4])
    assert len(message) < 25 and "__init__.py" not in output


@pytest.mark.parametrize("views, options, words", [
    ([{}, {}], {"abstol": None}, "did you mean --abs-tol"),
    ([{}, {}], {"abs_tol": float("nan")}, "abs-tol"),
    ([{}, {}], {"ignore": "a\0b"}, "NUL"),
    ([{}, {}], {"format": "json"}, "only for the command line"),
    ([{}], {}, "two or more"),
    ([{}, object()], {}, "is no view"),
    ([{}, {"a": {1}}], {}, "right: JSON has no value for a set"),
    ([{}, {"a": float("inf")}], {}, "no number inf"),
    ([{}, {1: 0, "1": 0}], {}, '"1"'),
    ([View(b"a", "x"), View(b"a", "x")], {}, "two views are named"),
    ([View({}, wher="x"), {}], {}, "wher"),
    (["absent.csv", "absent.csv"], {}, "absent.csv"),
])
def test_bad_input(views, options, words):
    with pytest.raises(ValueError, match=words) as caught:
        sheafcheck.assert_agree(*views, **options)
    assert caught.type is InputError
