"""Sites in the HTML report."""

import itertools
import json
import random

import pytest

from harness import ROOT, problem


def fixture(name):
    return json.loads((ROOT / "fixtures" / name).read_text())


def site(edges, **fields):
    return problem("site", opens=sorted({name for edge in edges for name in edge}),
                   restrictions=[{"from": above, "to": below} for above, below in edges], **fields)


def tangled(seed):
    chance = random.Random(seed)
    names = [f"{i:02}" + "w" * chance.randrange(12) for i in range(14)]
    edges = chance.sample(list(itertools.combinations(names, 2)), 24)
    return site(edges, sections={edges[0][0]: 1})


def test_it_is_drawn_top_down_with_its_obstructed_open_marked(show):
    page = show(site([("top", "U"), ("top", "V"), ("U", "UV"), ("V", "UV")],
                     sections={"U": 1, "V": 2}))
    tops = dict(page.each(".site g", "[it.lastChild.textContent, it.getBBox().y]"))
    assert tops["top"] < tops["U"] == tops["V"] < tops["UV"]
    assert page.each(".obstructed + text") == ["UV"]
    assert sorted(page.each(".section + text")) == ["U", "V"]


def test_no_edge_passes_behind_a_box_or_leaves_the_picture(show):
    problems = [fixture("site/exchange.json"), *map(tangled, range(5))]
    page = show(*problems)
    assert page.each(".site", "it.querySelectorAll('.edge').length") == [
        len(stated["restrictions"]) for stated in problems]
    assert not any(page.each(".edge", """{
        const inside = (point, box) => point.x > box.x && point.x < box.x + box.width &&
                                       point.y > box.y && point.y < box.y + box.height;
        const picture = it.ownerSVGElement;
        const boxes = [...picture.querySelectorAll('.open')].map(open => open.getBBox());
        const points = [...Array(60).keys()].map(
            step => it.getPointAtLength(it.getTotalLength() * step / 59));
        return points.some(point => !inside(point, picture.viewBox.baseVal) ||
                                    boxes.some(box => inside(point, box)));
    }"""))


@pytest.mark.parametrize("ring, maps, sections, sums", [
    ("Q", [{"matrix": [[1]]}, {"matrix": [[2]], "offset": [3]}], {"U": 1, "V": -4},
     [["2·U − V = -3", "2·1 − (-4) = 6"], ["−2·U + V = 3", "−2·1 + (-4) = -6"]]),
    ("Z", [{"matrix": [[0], [2]]}, {"matrix": [[0]]}], {"U": [0, 3], "V": 0},
     [["U[1] ≡ 0 (mod 2)", "3 = 3"]]),
])
def test_no_gluing_marks_its_open_and_writes_out_the_false_equation(show, ring, maps, sections,
                                                                    sums):
    page = show(problem(
        "site", ring=ring, opens=["X", "U", "V"], sections=sections,
        restrictions=[{"from": "X", "to": to, "map": how} for to, how in zip("UV", maps)],
        covers=[{"target": "X", "members": ["U", "V"]}]), command="glue", options=["--out", "o"])
    assert page.each(".obstructed + text") == ["X"]
    assert page.each(".equation .sum") in sums


def test_long_sections_unfold(show):
    values = list(range(300))
    edges = [("X", "U"), ("X", "V"), ("U", "W"), ("V", "W")]
    page = show(site(edges, sections={"U": values, "V": values[:-1] + [0]}))
    assert page.each(".whole", "[it.open, it.querySelector('li:last-child').textContent]") == [
        [False, "299"], [False, "0"]]
    page = show(site(edges, sections={"U": values}, covers=[{"target": "X", "members": ["U"]}]),
                command="glue", options=["--out", "out.json"])
    assert page.each(".whole li") == list(map(str, values))


def test_the_page_says_when_a_cover_was_chosen(show):
    stated = site([("X", "U"), ("X", "V")], covers=[{"target": "X", "members": ["U"]}])
    page = show(stated, command="cohomology", options=["--cover", 0])
    assert "members of cover 0, as --cover asked" in page.each("header")[0]
    assert page.each(".left-out + text") == ["V", "X"]
    assert "--cover asked" not in show(stated, command="cohomology").each("body")[0]


def test_an_open_with_only_accepted_findings_is_not_red(show, cli):
    edges = [("A", "P"), ("B", "P"), ("B", "Q"), ("C", "Q")]
    cli.run("check", cli.write("p0.json", site(edges, sections={"A": 0, "B": 1, "C": 1})),
            "--write-baseline", "known.json")
    page = show(site(edges, sections={"A": 0, "B": 1, "C": 2}),
                options=["--baseline", "known.json"])
    assert (page.each(".known + text"), page.each(".obstructed + text")) == (["P"], ["Q"])


def test_the_page_says_why_a_site_is_not_drawn(show):
    reason = "The site is too large to be drawn."
    assert reason in show(problem("site", complex=[list(range(8))],
                                  sections={"0": 1})).each(".note")
    assert reason not in show(problem("site", complex=[list(range(7))],
                                      sections={"0": 1})).each(".note")
