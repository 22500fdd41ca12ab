"""The HTML report, as Chromium shows it."""

import json
import re
import shutil

import pytest

from browser import Browser
from harness import lacking, problem
from report_examples import AWKWARD, awkward, disagreements, documents

BOX = "(({x, y, width, height}) => [x, y, width, height])(it.getBBox())"

SITE = problem(
    "site", name="site", opens=["top", "U", "V", "UV"], sections={"U": 1, "V": 2},
    restrictions=[{"from": above, "to": below} for above, below in
                  [("top", "U"), ("top", "V"), ("U", "UV"), ("V", "UV")]])
TILES = problem("arrays", name="tiles", shape=[2, 5], views=[
    {"name": "west", "dtype": "int8", "origin": [0, 0], "data": [[1, 2, 3], [4, 5, 6]]},
    {"name": "east", "dtype": "int8", "origin": [0, 2], "data": [[3, 0, 0], [9, 0, 0]]}])
TABLES = problem("tables", name="tables", key=["id"], views=[
    {"name": "a", "rows": [{"id": i, "calm": 0, "some": 0, "all": 0} for i in range(4)]},
    {"name": "b", "rows": [{"id": i, "calm": 0, "some": i % 2, "all": 1} for i in range(4)]}])


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not shutil.which("chromium"):
        lacking("chromium")
    started = Browser(tmp_path_factory.mktemp("chromium"))
    yield started
    started.close()


@pytest.fixture
def show(cli, browser):
    def open_report(*questions, options=(), **display):
        files = [cli.write(f"p{i}.json", question) for i, question in enumerate(questions)]
        done = cli.run("check", *files, "--report", "report.html", *options)
        assert done.returncode in (0, 1), done.stderr
        browser.open(cli.folder / "report.html", **display)
        return browser
    return open_report


def test_it_needs_no_scripts_and_fetches_nothing(show):
    page = show(SITE, TILES, TABLES)
    assert set(page.each("figure", "it.className")) == {"site", "map", "matrix", "bars"}
    assert page.each("script, link, img, iframe, object") == []
    assert len(page.heard("Network.requestWillBeSent")) == 1
    assert page.heard("Log.entryAdded") == []
    assert page.evaluate("document.title") == "3 problems: obstructed"
    assert page.each("nav a", "document.querySelector(it.hash + ' h2').textContent") == [
        "site: obstructed", "tiles: obstructed", "tables: obstructed"]


def luminance(colour):
    channels = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_is_legible_in_both_schemes(show, scheme):
    page = show(SITE, TABLES, disagreements(0), scheme=scheme)
    (paper,) = page.each("body", "getComputedStyle(it).backgroundColor")
    assert (luminance(paper) < 0.1) == (scheme == "dark")
    pairs = page.each("body *", """{
        let under = it;
        while (getComputedStyle(under).backgroundColor == 'rgba(0, 0, 0, 0)') {
            under = under.parentElement;
        }
        const colours = [getComputedStyle(it).color, getComputedStyle(under).backgroundColor];
        return it.textContent ? colours : null;
    }""")
    for pair in {tuple(pair) for pair in pairs if pair}:
        darker, lighter = sorted(map(luminance, pair))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair


def test_nothing_overflows_a_phone(show):
    page = show(SITE, TILES, TABLES, awkward("long" * 50), width=380)
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_the_matrix_counts_each_pair_of_views(show):
    page = show(documents({"x": 1, "y": 1}, {"x": 1, "y": 2}, {"x": 2, "y": 3}))
    assert page.each(".matrix tbody tr", "[...it.cells].map(cell => cell.textContent)") == [
        ["1. a", "", "1", "2"], ["2. b", "1", "", "2"], ["3. c", "2", "2", ""]]


def test_the_site_is_drawn_top_down_with_its_obstructed_open_marked(show):
    page = show(SITE)
    tops = dict(page.each(".site g", "[it.lastChild.textContent, it.getBBox().y]"))
    assert tops["top"] < tops["U"] == tops["V"] < tops["UV"]
    assert page.each(".obstructed + text") == ["UV"]
    assert sorted(page.each(".section + text")) == ["U", "V"]
    assert len(page.each(".edge")) == 4


def test_the_map_puts_tiles_and_mismatches_in_their_places(show):
    page = show(TILES)
    cell = page.each(".frame", BOX)[0][2] / 5
    assert page.each(".tile", BOX) == [[0, 0, 3 * cell, 2 * cell],
                                       [2 * cell, 0, 3 * cell, 2 * cell]]
    assert page.each(".box", BOX) == [[2 * cell, cell, cell, cell]]


def test_bars_show_whole_counts_for_each_column(show):
    page = show(TABLES, options=["--max-findings", 1])
    assert page.each(".bars tr") == ["all4of 4", "some2of 4", "calm0of 4"]
    longest, half = page.each(".bar", "it.getBoundingClientRect().width")
    assert half == pytest.approx(longest / 2, abs=1)
    assert "Only the 1 listed of 6" in page.each(".matrix figcaption")[0]


def test_a_large_problem_is_summarised(show, cli):
    views = [{"name": f"v{i}", "data": {f"f{j}": int(i == 777) for j in range(3)}}
             for i in range(1000)]
    page = show(problem("documents", views=views))
    assert (cli.folder / "report.html").stat().st_size < 100_000
    rows = page.each(".matrix tbody th", "it.title")
    assert len(rows) == 16 and "v777" in rows
    assert "The JSON report has 800 more rows." in page.each(".note")


def test_the_page_says_why_a_site_is_not_drawn(show):
    reason = "The site has too many opens to be drawn."
    large = problem("site", complex=[list(range(8))], sections={"0": 1})
    assert reason in show(large).each(".note")
    assert reason not in show(SITE).each(".note")


def test_the_page_says_how_many_arrays_have_no_map(show, cli):
    header = json.dumps({f"t{i}": {"dtype": "U8", "shape": [1, 1], "data_offsets": [i, i + 1]}
                         for i in range(6)}).encode()
    for name, value in (("a", 0), ("b", 1)):
        (cli.folder / f"{name}.safetensors").write_bytes(
            len(header).to_bytes(8, "little") + header + bytes([value] * 6))
    page = show(problem("arrays", views=[{"file": "*.safetensors"}]))
    assert len(page.each(".map")) == 4
    assert "Maps show 4 of the 6 arrays with mismatches." in page.each(".note")


def test_users_text_stays_text(show):
    page = show(*map(awkward, AWKWARD))
    assert page.each("script, img, [onclick]") == []
    assert page.each("article h2") == [f"{word}: obstructed" for word in AWKWARD]
    assert page.each(".findings tr:nth-child(2) .claims > code:first-child") == AWKWARD
    assert page.each(".matrix tbody tr:first-child th", "it.title") == AWKWARD
