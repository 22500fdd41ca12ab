"""The Markdown report, as GitHub's own renderer reads it."""

import subprocess
from xml.etree import ElementTree

import pytest

from report_examples import AWKWARD, awkward, disagreements, documents

RENDERER = ["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough"]
OWN_TAGS = {"body", "h1", "h2", "h3", "p", "strong", "code", "br", "ul", "li", "details", "summary",
            "table", "thead", "tbody", "tr", "th", "td"}


def markdown(cli, *problems, options=()):
    files = [cli.write(f"p{i}.json", stated) for i, stated in enumerate(problems)]
    return cli.run("check", *files, "--format", "markdown", *options).stdout


def rendered(source):
    html = subprocess.run(RENDERER, input=source, capture_output=True, encoding="utf-8", check=True)
    return ElementTree.fromstring("<body>" + html.stdout.replace("<br>", "<br/>") + "</body>")


def words(element):
    return "".join(element.itertext())


def test_the_verdict_and_findings_come_first(cli):
    page = rendered(markdown(cli, documents({"port": 80}, {"port": 85})))
    assert words(page[0]) == "❌ demo: obstructed"
    kind, place, claims, gap = map(words, page.find("table/tbody/tr"))
    assert (kind, place, gap) == ("mismatch", "/port", "5")
    assert "80 a" in claims and "85 b" in claims


def test_the_evidence_is_all_there_and_folded(cli):
    files = [cli.write("a.json", {"x": 1}), cli.write("b.json", {"x": 1})]
    report = cli.report("documents", *files)
    evidence = rendered(cli.run("documents", *files, "--format", "markdown").stdout).find("details")
    titles = {words(title) for title in evidence.findall("h3")}
    assert {"Coverage", "Inputs", "Back end", "Witnesses"} <= titles
    expected = report["evidence"] + report["non_claims"]
    expected += [entry["sha256"] for entry in report["inputs"]]
    expected += [theorem["statement"] for theorem in report["theorems"]]
    assert [sentence for sentence in expected if sentence not in words(evidence)] == []


def test_a_long_listing_is_folded_and_says_what_was_cut(cli):
    page = rendered(markdown(cli, disagreements(500), options=["--max-findings", 100]))
    assert len(page.findall("table")[-1].findall("tbody/tr")) == 15
    assert len(page.find("details").findall("table/tbody/tr")) == 85
    assert "Listed 100 of 500 obstructions; --max-findings all" in words(page)


@pytest.mark.parametrize("problems, findings, padding", [
    (1, 100, 1000), (30, 100, 0), (400, 6, 0), (1, 1, 70000), (300, 1, 400)])
def test_it_fits_in_a_comment_and_names_the_first_failure(cli, problems, findings, padding):
    stated = [documents(*({f"{i}{'x' * min(padding, 1000)}": f"{side}{'*' * 90}"
                           for i in range(findings)} for side in "ab"),
                        name=f"case{number}" + "|" * padding) for number in range(problems)]
    source = markdown(cli, *stated)
    assert len(source) <= 65536
    assert "case0" in words(rendered(source)) and "obstructed" in source.splitlines()[0]


def test_several_problems_get_one_verdict_on_top(cli):
    page = rendered(markdown(cli, disagreements(0, "good"), disagreements(1, "bad")))
    assert words(page.find("h1")) == "❌ 2 problems: obstructed"
    assert list(map(words, page.findall("h2"))) == ["✅ good: compatible", "❌ bad: obstructed"]


@pytest.mark.parametrize("word", AWKWARD)
def test_users_text_stays_text(cli, word):
    page = rendered(markdown(cli, awkward(word)))
    assert {element.tag for element in page.iter()} <= OWN_TAGS
    assert words(page[0]) == f"❌ {word}: obstructed"
    kind, place, claims, gap = page.find("table/tbody/tr")
    assert (words(kind), words(place), words(gap)) == ("mismatch", f"key 1, column {word}", "")
    assert words(claims.find("strong/code")) == word


def test_a_name_notifies_nobody(cli):
    assert "@someone" not in markdown(cli, disagreements(1, "ask @someone"))
