"""JUnit XML."""

from xml.etree import ElementTree

import pytest

from harness import problem
from report_examples import AWKWARD, awkward, cells, disagreements


def junit(cli, *problems, options=()):
    """The parsed report, after checking that its totals are those of its cases."""
    files = [cli.write(f"p{i}.json", stated) for i, stated in enumerate(problems)]
    done = cli.run("check", *files, "--format", "junit", *options)
    root = ElementTree.fromstring(done.stdout)
    for group in [root, *root]:
        for total, tag in [("tests", "testcase"), ("failures", "failure"), ("skipped", "skipped")]:
            assert int(group.get(total)) == len(group.findall(f".//{tag}"))
    assert (root.get("failures") == "0") == (done.returncode == 0)
    return root


def test_a_compatible_problem_is_one_passing_case(cli):
    (case,) = junit(cli, disagreements(0)).iter("testcase")
    assert (case.get("classname"), case.get("name")) == ("demo", "check")
    assert "demo: compatible" in case.findtext("system-out")


def test_each_finding_is_a_failing_case_with_its_source(cli):
    views = [{"file": cli.write("a.csv", "id,v\n1,5\n")},
             {"file": cli.write("b.csv", "id,v\n1,7\n")}]
    _, case = junit(cli, problem("tables", key=["id"], views=views)).iter("testcase")
    assert (case.get("name"), case.get("file"), case.get("line")) == (
        "mismatch at key 1, column v", "a.csv", "2")
    assert case.find("failure").get("type") == "mismatch"
    assert "  7  b.csv:2" in case.findtext("failure")


def test_it_fails_though_no_finding_is_listed(cli):
    root = junit(cli, disagreements(3), options=["--max-findings", 0])
    assert [failure.get("message") for failure in root.iter("failure")] == ["3 mismatches"]


def test_accepted_findings_are_skipped(cli):
    junit(cli, disagreements(2), options=["--write-baseline", "known.json"])
    root = junit(cli, disagreements(2), options=["--baseline", "known.json"])
    assert (root.get("failures"), root.get("skipped")) == ("0", "2")


def test_each_problem_is_a_suite(cli):
    root = junit(cli, disagreements(0, "good"), disagreements(2, "bad"))
    assert [(suite.get("name"), suite.get("failures")) for suite in root] == [
        ("good", "0"), ("bad", "3")]


def test_cases_have_distinct_names(cli):
    cover = {"target": "U", "members": ["U", "U", "U"]}
    site = problem("site", opens=["U"], covers=[cover], sections={"U": 1})
    names = [case.get("name") for case in junit(cli, site).iter("testcase")]
    assert len(names) == len(set(names)) > 2


def test_problems_of_one_name_have_distinct_suites_and_cases(cli):
    root = junit(cli, disagreements(2), disagreements(2), disagreements(2, "demo (2)"))
    assert len({suite.get("name") for suite in root}) == 3
    assert len({case.get("name") for case in root.iter("testcase")}) == 9


@pytest.mark.parametrize("absolute", [False, True])
def test_paths_are_relative_to_the_working_folder(cli, absolute):
    cli.write("data/a.csv", "id,v\n1,5\n")
    cli.write("data/b.csv", "id,v\n1,7\n")
    cli.write("checks/p.json", problem("tables", key=["id"], views=[
        {"file": "../data/a.csv"}, {"file": "../data/b.csv"}]))
    path = cli.folder.resolve() / "checks/p.json" if absolute else "checks/p.json"
    root = ElementTree.fromstring(cli.run("check", path, "--format", "junit").stdout)
    assert root[0][1].get("file") == "data/a.csv"


@pytest.mark.parametrize("word", AWKWARD)
def test_users_text_stays_text(cli, word):
    (suite,) = junit(cli, awkward(word))
    assert suite.get("name") == word
    assert suite[1].get("name") == f"mismatch at key 1, column {word}"


def test_characters_that_xml_forbids_are_escaped(cli):
    root = junit(cli, cells("a\x01\x1b\uffff", "b"))
    assert r"a\u0001\u001b\uffff" in root[0][1].findtext("failure")
