"""Every theorem that is cited is proved, and a gap in a proof stops the build."""

import json
import re
import subprocess

import pytest

from harness import BUILD, ROOT, problem

PROVED = set((BUILD / "theory/theorems.txt").read_text().split())
JUDGE = ["extremes_decide_all_pairs", "representative_decides_all_pairs"]
FILTER = "three_way_filter_preserves_findings"
MERGE = "merged_parts_equal_whole_run"


def cited(report):
    assert all(each["statement"] and each["assumptions"] for each in report["theorems"])
    return [each["name"] for each in report["theorems"]]


def two_documents(first, second, **fields):
    views = [{"name": "a", "data": first}, {"name": "b", "data": second}]
    return problem("documents", views=views, **fields)


def test_every_name_that_a_report_can_cite_is_proved():
    source = (ROOT / "core/result/theorems.c").read_text()
    names = re.findall(r'\bcite\(done, "(\w+)"', source)
    assert len(names) == len(re.findall(r"\bcite\(done\b", source)) > 0
    assert set(names) <= PROVED


def test_the_manual_names_only_proved_theorems():
    page = (ROOT / "docs/reference/theory.md").read_text()
    rows = re.findall(r"^\| (.*?) \|", page[page.index("## Theorems"):page.index("## Trust")], re.M)
    names = {name for row in rows for name in re.findall(r"`(\w+)`", row)}
    assert names and names <= PROVED


def test_a_report_cites_only_what_its_verdict_rests_on(cli):
    same, other = {"x": 1}, {"x": 2}
    assert cited(cli.check(two_documents(same, same))) == [
        *JUDGE, MERGE, "compatible_functions_glue_uniquely"]
    assert cited(cli.check(two_documents(same, other))) == [
        *JUDGE, MERGE, "mismatch_rules_out_gluing"]
    near = cli.check(two_documents(same, other, tolerance={"rel": 0.5}))
    assert cited(near) == [*JUDGE, MERGE]
    assert "0.5" in near["theorems"][0]["assumptions"][0]
    assert cited(cli.check(two_documents(same, {"y": 1}))) == []


def test_a_filter_is_not_said_to_leave_every_mismatch_to_the_judge(cli):
    views = [{"name": name, "dtype": "int32", "data": [value] * 5000}
             for name, value in (("a", 1), ("b", 2))]
    report = cli.check(problem("arrays", views=views))
    assert cited(report) == [*JUDGE, FILTER, MERGE, "mismatch_rules_out_gluing"]
    assert "a filter said that it differs" in report["theorems"][2]["assumptions"][0]


def test_residues_are_not_said_to_be_ordered(cli):
    question = problem("site", ring="Z/7", opens=["A", "B"], sections={"A": 1, "B": 8},
                       restrictions=[{"from": "A", "to": "B"}])
    assert cited(cli.check(question)) == ["propagation_follows_every_path", JUDGE[1], FILTER, MERGE]


def test_stored_reports_cite_what_is_still_proved():
    stored = sorted(ROOT.glob("tests/stored/*/*.report.json"))
    assert {name for path in stored for name in cited(json.loads(path.read_text()))} <= PROVED
    assert stored


def test_sites_cite_propagation_and_certificates(cli):
    square = ROOT / "fixtures/algebra/peres-mermin.json"
    assert cited(cli.report("glue", square, "--out", "whole.json")) == [
        "propagation_follows_every_path", "certificate_rules_out_global_section"]
    meters = ROOT / "fixtures/repair/meters.json"
    assert cited(cli.report("repair", meters)) == ["weak_duality"]
    assert cited(cli.report("repair", meters, "--norm", "views")) == []
    assert cited(cli.report("cohomology", square)) == []


@pytest.mark.parametrize("source, passes", [
    ("Theorem fine : True.\nProof. exact I. Qed.", True),
    ("Lemma gap : False.\nAdmitted.\nTheorem uses : False.\nProof. exact gap. Qed.", False),
    ("Axiom wish : False.\nTheorem uses : False.\nProof. exact wish. Qed.", False),
], ids=["proved", "admitted", "axiom"])
def test_the_build_refuses_a_theorem_with_an_assumption(cli, source, passes):
    cli.write("Sample/Proof.v", source + "\n")
    subprocess.run(["coqc", "-Q", ".", "Sheafcheck", "Sample/Proof.v"], cwd=cli.folder, check=True)
    done = subprocess.run([ROOT / "theory/list-theorems", cli.folder], capture_output=True,
                          text=True, check=False)
    assert (done.returncode, done.stdout) == ((0, "fine\n") if passes else (1, ""))
