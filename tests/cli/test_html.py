"""The HTML report, as Chromium shows it."""

import base64
import csv
import re

import pytest

from harness import problem
from report_examples import AWKWARD, awkward, disagreements, documents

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


def test_it_needs_no_scripts_and_fetches_nothing(show):
    page = show(SITE, TILES, TABLES)
    assert set(page.each("figure", "it.className")) == {"site", "map tiled", "bars"}
    assert page.each("script, link, img, iframe, object") == []
    assert len(page.heard("Network.requestWillBeSent")) == 1
    assert page.heard("Log.entryAdded") == []
    assert page.evaluate("document.title") == "3 problems: obstructed"
    assert page.each(".contents a", "document.querySelector(it.hash + ' h2').textContent") == [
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


def test_users_text_stays_text(show):
    page = show(*({**awkward(word), "description": word} for word in AWKWARD))
    assert page.each("script, img, [onclick]") == []
    assert page.each("article h2") == [f"{word}: obstructed" for word in AWKWARD]
    assert page.each(".description") == AWKWARD
    assert page.each("[id$=mismatch] td:nth-child(3) .value") == AWKWARD
    assert page.each("[id$=mismatch] th:nth-child(3)", "it.title") == AWKWARD


def orders(changed):
    """Rounding noise in a third view, which also has one large gap and lacks rows, far down."""
    rows = [{"day": "mon", "id": 1000 + i, "sum": 10} for i in range(400)]
    wrong = [{**row, "sum": changed.get(row["id"], 10.01)} for row in rows[:390]]
    return problem("tables", name="orders", key=["day", "id"], description="Paid\norders.", views=[
        {"name": name, "rows": held} for name, held in zip("abc", (rows, rows, wrong))])


CELLS = "[...it.cells].map(cell => (cell.querySelector('code, .odd') ?? cell).textContent.trim())"


def test_the_first_screen_names_the_culprit_the_cut_and_each_kind(show):
    page = show(orders({1380: 1010}))
    assert page.each(".culprit")[0].startswith("The likely culprit is c")
    assert page.each(".description", "it.innerText") == ["Paid\norders."]
    assert "This page lists 111 of 400 findings" in page.each("header .cut")[0]
    assert page.each(".sections a", "document.querySelector(it.hash + ' h3').textContent") == [
        "390 mismatches", "10 missing rows"]
    assert page.each("dfn")[:2] == ["view", "overlap"]
    assert max(page.each("header, .glossary", "it.getBoundingClientRect().bottom")) < 600


def test_keys_columns_and_views_have_their_own_columns_and_the_worst_is_first(show):
    page = show(orders({1380: 1010}))
    assert page.each("[id$=mismatch] tr", CELLS)[:2] == [
        ["day", "id", "column", "gap", "a", "b", "c"],
        ["mon", "1380", "sum", "1000", "10", "10", "1010"]]
    assert page.each("[id$=mismatch] .odd")[0] == "1010"
    assert page.each("[id$=missing_row] tbody tr", "it.cells[4]?.textContent")[0] == "missing"


def test_the_odd_one_of_eight_views_stays_in_sight(show):
    name = "model.decoder.layers.11.self_attn.q_proj.weight"
    page = show(problem("documents", views=[
        {"name": f"rank{i}.safetensors", "data": {name: 0.1234567890123456 + (i == 7)}}
        for i in range(8)]))
    assert page.each(".findings td", "it.firstChild.textContent")[2:] == [
        "0.1234567890123456", *["same"] * 6, "1.1234567890123457"]
    assert page.each(".findings .odd", "it.getBoundingClientRect().right")[0] < 1100


def saved(page):
    address, = page.each("a[download]", "it.href")
    return list(csv.reader(base64.b64decode(address.split(",")[1]).decode().splitlines()))


def test_the_listed_findings_can_be_saved_as_csv(show):
    lines = saved(show(orders({1380: "=1+1"}), options=["--max-findings", "all"]))
    assert lines[0] == ["kind", "day", "id", "column", "gap", "a", "b", "c"] and len(lines) == 401
    assert ["mismatch", "mon", "1380", "sum", "0", "10", "10", "'=1+1"] in lines
    assert saved(show(documents({"x": 1}, {"x": 3}))) == [
        ["kind", "pointer", "gap", "a", "b"], ["mismatch", "/x", "2", "1", "3"]]


MATRIX = ".matrix tbody tr", "[...it.cells].map(cell => cell.textContent)"


def test_the_matrix_counts_the_whole_run_beyond_the_tolerance(show):
    views = [dict.fromkeys("xyz", value) for value in (1, 1.01, 5)]
    page = show(documents(*views, tolerance={"abs": 0.1}), options=["--max-findings", 1])
    assert page.each(*MATRIX) == [["1. a", "", "", "3"], ["2. b", "", "", "3"],
                                  ["3. c", "3", "3", ""]]


def test_with_a_baseline_charts_and_contents_show_what_is_new(show, cli):
    def stated(*values):
        return problem("tables", name="t", key=["id"], tolerance={"abs": 0.1}, views=[
            {"name": name, "rows": [{"id": i, "old": old, "new": new * (i == 0)} for i in range(9)]}
            for name, old, new in zip("abc", (0, 1, 1), values)])

    cli.run("check", cli.write("p0.json", stated(0, 0, 0)), "--write-baseline", "known.json")
    page = show(stated(1, 1.01, 5), disagreements(0), options=["--baseline", "known.json"])
    assert page.each(".contents li")[0].startswith("t: obstructed (new: 1 mismatch)")
    assert page.each(".culprit")[0].startswith("The likely culprit is c")
    assert page.each(*MATRIX) == [["1. a", "", "", "1"], ["2. b", "", "", "1"],
                                  ["3. c", "1", "1", ""]]
    assert page.each(".bars tbody th") == ["new"]
    assert page.each(".sections a") == ["New: 1 mismatch", "9 accepted"]
    assert len(page.each("details.accepted tbody")) == 9


def test_bars_show_whole_counts_for_each_column(show):
    page = show(TABLES, options=["--max-findings", 1])
    assert page.each(".bars tbody tr") == ["all4 of 41", "some2 of 41"]
    longest, half = page.each(".bar", "it.getBoundingClientRect().width")
    assert half == pytest.approx(longest / 2, abs=1)


def test_long_labels_are_cut_where_they_are_alike(show):
    names = [f"/mnt/exports/{region}/nightly/snapshots/orders/part-{part}/all_customers.json"
             for region in ("north", "south") for part in (1, 2)]
    page = show(problem("documents", views=[{"name": name, "data": {"x": name}} for name in names]))
    for label, name in zip(page.each(".matrix tbody th"), names, strict=True):
        assert len(label) <= 25 and name.split("/")[3] in label and f"{name[-20]}/" in label


def test_right_to_left_names_do_not_reorder_a_sentence(show):
    page = show(problem("documents", views=[
        {"name": name, "data": {"x": value}} for name, value in (("אב", 1), ("גד", 1), ("c", 2))]))
    assert page.each(".worst bdi") == ["אב", "גד"]
    first, second = page.each(".worst bdi", "it.getBoundingClientRect().x")
    assert first < second


def test_a_large_problem_is_summarised(show, cli):
    views = [{"name": f"v{i}", "data": {f"f{j}": int(i == 777) for j in range(3)}}
             for i in range(1000)]
    page = show(problem("documents", views=views))
    assert (cli.folder / "report.html").stat().st_size < 100_000
    rows = page.each(".matrix tbody th", "it.title")
    assert len(rows) == 12 and "v777" in rows
    assert "The JSON report has 800 more rows." in page.each(".note")
