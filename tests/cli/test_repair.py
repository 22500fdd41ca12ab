"""`sheafcheck repair`. Equal cost and bound, both checked here, prove an answer optimal."""

import itertools
import json
import random
from fractions import Fraction

import jsonschema
import pytest

import section_oracle as oracle
from harness import ROOT

CERTIFIED = ["squares", "max", "sum", "mass"]
SCHEMA = jsonschema.Draft7Validator(json.loads((ROOT / "schemas/report.schema.json").read_text()))


def fixture(name):
    return ROOT / "fixtures/repair" / f"{name}.json"


def repair(cli, site, norm, fixed=(), *options, **how):
    report = cli.report("repair", cli.write("site.json", site), "--norm", norm,
                        *[word for view in fixed for word in ("--fix", view)], *options, **how)
    assert set(report["repair"]["fixed"]) == set(fixed)
    oracle.check_repair(site, report)
    return report


def star(dimension, rows, values, **fields):
    names = [f"v{i}" for i in range(len(rows))]
    return {"sheafcheck": 2, "kind": "site", "opens": ["x", *names],
            "dims": {"x": dimension, **dict.fromkeys(names, 1)},
            "restrictions": [{"from": "x", "to": name, "map": {"matrix": [row]}}
                             for name, row in zip(names, rows)],
            "sections": {name: [str(value)] for name, value in zip(names, values)}, **fields}


def grid(side, noise=9, **fields):
    """A levelling network. v0 is the first height."""
    chance = random.Random(side)
    heights = [0] + [chance.randint(0, 9000) for _ in range(side * side - 1)]
    legs = [(i, i + step) for i in range(side * side) for step in (1, side)
            if i + step < side * side and (step == side or (i + 1) % side)]
    return star(side * side, [{"0": 1}] + [{str(a): -1, str(b): 1} for a, b in legs],
                [0] + [Fraction(heights[b] - heights[a] + chance.randint(-noise, noise), 1000)
                       for a, b in legs], **fields)


def without_module(cli):
    return {"env": {"SHEAFCHECK_MODULES": str(cli.folder)}}


def is_short_and_near(answer):
    gap = Fraction(answer["cost"]) / Fraction(answer["lower_bound"]) - 1
    return 0 < gap <= Fraction(1, 10 ** 12) and max(map(len, answer["assignment"]["x"])) < 40


@pytest.mark.parametrize("norm", CERTIFIED)
def test_random_sites_are_repaired_optimally_or_refuted(cli, norm):
    outcomes = set()
    for seed in range(50):
        chance = random.Random(seed)
        site = oracle.random_site(chance, size=chance.choice([4, 8, 40]), bounds=seed % 2 == 0)
        fixed = [view for view in site["sections"] if chance.random() < 0.15]
        report = repair(cli, site, norm, fixed, "--out", "out.json",
                        **(without_module(cli) if seed % 3 == 0 else {}))
        outcomes.add(report["verdict"])
        if seed % 5 == 0:
            SCHEMA.validate(report)
        if report["verdict"] == "compatible":
            assert report["repair"]["optimal"], seed
            assert cli.run("check", "out.json").returncode == 0
    assert outcomes == {"compatible", "obstructed"}


def test_the_fewest_views_match_brute_force(cli):
    for seed in range(25):
        chance = random.Random(seed)
        points = [(chance.randint(0, 9), chance.choice([0, 0, chance.randint(-4, 4)]))
                  for _ in range(chance.randint(3, 16))]
        on_a_line = max((sum((y - a[1]) * (b[0] - a[0]) == (b[1] - a[1]) * (x - a[0])
                             for x, y in points)
                         for a, b in itertools.combinations(points, 2) if a[0] != b[0]))
        site = star(2, [[1, x] for x, _ in points], [y for _, y in points])
        answer = repair(cli, site, "views")["repair"]
        assert answer["cost"] == answer["lower_bound"] == str(len(points) - on_a_line)


def test_blunders_in_a_network_are_proved_the_fewest(cli):
    site = grid(14, noise=0)
    blunders = ["v50", "v141", "v230", "v321"]
    site["sections"].update(dict.fromkeys(blunders, ["77"]))
    answer = repair(cli, site, "views", ["v0"])["repair"]
    assert sorted(change["view"] for change in answer["changes"]) == sorted(blunders)
    assert answer["optimal"] and len(answer["certificate"]["conflicts"]) == len(blunders)


def test_each_conflict_leaves_no_section(cli):
    seen = 0
    for seed in range(30):
        site = oracle.random_site(random.Random(seed), bounds=seed % 2 == 0)
        answer = repair(cli, site, "views")["repair"]
        assert answer.get("cost") == answer.get("lower_bound")
        conflicts = answer.get("certificate", {}).get("conflicts", [])
        assert len(set(itertools.chain(*conflicts))) == sum(map(len, conflicts))
        for conflict in conflicts:
            assert len(conflicts) == int(answer["lower_bound"])
            assert repair(cli, site, "sum", conflict)["verdict"] == "obstructed"
            seen += 1
    assert seen > 5


@pytest.mark.parametrize("norm", ["max", "sum"])
def test_a_proposed_basis_is_confirmed(cli, norm):
    report = repair(cli, grid(12), norm, ["v0"])
    assert report["repair"]["optimal"] and "floating point" in report["evidence"][0]
    alone = repair(cli, grid(5), norm, ["v0"], **without_module(cli))
    assert alone["repair"]["optimal"] and "exact arithmetic alone" in alone["evidence"][0]


@pytest.mark.parametrize("norm", ["max", "sum"])
@pytest.mark.parametrize("scale", [1, 10 ** 400], ids=["finer", "larger"])
def test_data_that_no_double_holds(cli, norm, scale):
    chance = random.Random(3)
    rows = [[chance.randint(-3, 3) for _ in range(20)] for _ in range(60)]
    values = [scale * (sum(row) + Fraction(chance.randint(0, 9), 10 ** 30)) for row in rows]
    weights = {f"v{i}": str(1 + Fraction(i, 10 ** 25)) for i in range(0, 60, 20)}
    answer = repair(cli, star(20, rows, values, weights=weights), norm, (), "--exact")["repair"]
    assert answer["optimal"]


def test_a_long_optimum_is_shortened_unless_it_is_asked_for(cli):
    site = grid(12, weights={f"v{i}": 1 + i % 11 for i in range(200)})
    assert is_short_and_near(repair(cli, site, "squares", ["v0"])["repair"])
    exact = repair(cli, site, "squares", ["v0"], "--exact")["repair"]
    assert exact["optimal"] and len(exact["assignment"]["x"][1]) > 200


@pytest.mark.parametrize("fixed, fields", [([], {}), (["v0", "v7"], {}),
                                           (["v0"], {"bounds": {"x": {"min": "0.3", "max": 8}}})])
def test_large_least_squares_is_refined(cli, fixed, fields):
    site = grid(24, weights={"v3": "1000/7"}, **fields)
    site["sections"]["v0"] = ["0.3"]
    report = repair(cli, site, "squares", fixed)
    assert is_short_and_near(report["repair"]) and "floating point" in report["evidence"][0]


def test_a_large_optimum_of_short_decimals_is_exact(cli):
    site = grid(24, noise=0)
    # The same error all the way round the first square is orthogonal to every change of heights.
    for leg, error in {"v1": 3, "v4": 3, "v48": -3, "v2": -3}.items():
        site["sections"][leg] = [str(Fraction(site["sections"][leg][0]) + Fraction(error, 1000))]
    answer = repair(cli, site, "squares", ["v0"])["repair"]
    assert (answer["cost"], answer["optimal"]) == ("0.000036", True)


def test_large_consistent_views_do_not_move(cli):
    answer = repair(cli, grid(24, noise=0), "squares")["repair"]
    assert (answer["cost"], answer["optimal"], answer["changes"]) == ("0", True, [])


def test_bounds_that_cannot_all_be_active(cli):
    for seed in range(10):
        chance = random.Random(seed)
        rows = [[chance.randint(-2, 2) for _ in range(3)] for _ in range(12)]
        site = star(3, rows, [chance.randint(-50, 50) for _ in rows],
                    bounds={f"v{i}": {"min": -chance.randint(0, 2), "max": 2} for i in range(12)})
        assert repair(cli, site, "squares")["repair"]["optimal"]


def test_past_the_budget(cli):
    site = grid(9)
    report = repair(cli, site, "views", (), "--memory", "2M")
    assert 0 < int(report["repair"]["lower_bound"]) < int(report["repair"]["cost"])
    assert [warning["kind"] for warning in report["warnings"]] == ["search_cut_short"]
    assert "not proved optimal" in cli.run("repair", "site.json", "--norm", "views", "--memory",
                                           "2M").stdout
    refused = cli.run("repair", "site.json", "--norm", "sum", "--memory", "200K",
                      **without_module(cli))
    assert refused.returncode == 2 and "install coinor-libclp-dev" in refused.stderr
    failed = cli.run("repair", "site.json", "--memory", "4K")
    assert failed.returncode == 3 and "--memory" in failed.stderr and "Z/p" not in failed.stderr


@pytest.mark.parametrize("name, norm, cost", [("bell", "mass", "0.25"), ("meters", "views", "1"),
                                              ("meters", "sum", "5.6")])
def test_fixtures(cli, name, norm, cost):
    answer = cli.report("repair", fixture(name), "--norm", norm)["repair"]
    assert (answer["cost"], answer["lower_bound"]) == (cost, cost)


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_reports_say_what_moves(cli, form):
    site = fixture("meters").read_text().replace("bypass out", "<b>bypass")
    cli.write("site.json", site)
    shown = cli.run("repair", "site.json", "--norm", "sum", "--format", form).stdout
    assert all(words in shown for words in ("1 of 6 views moves", "proved optimal", "-5.6"))
    assert form != "html" or "<b>bypass" not in shown


def test_the_written_site_keeps_its_complex_and_maps(cli):
    site = json.loads(fixture("staircase").read_text())
    site["restrictions"].pop()
    site["complex"].pop()
    cli.report("repair", cli.write("site.json", site), "--out", "out.json")
    written = json.loads((cli.folder / "out.json").read_text())
    assert (written["complex"], written["restrictions"]) == (site["complex"], site["restrictions"])
    assert written["sections"]["2"] == ["2"]


def test_a_faulty_cover_stops_it(cli):
    site = star(1, [[1], [1]], [1, 2], covers=[{"target": "v0", "members": ["v1"]}])
    report = cli.report("repair", cli.write("site.json", site), "--out", "out.json")
    assert report["counts"]["by_kind"] == {"invalid_cover": 1}
    assert not (cli.folder / "out.json").exists()


@pytest.mark.parametrize("fields, options, words", [
    ({"ring": "Z"}, [], "needs the ring Q"),
    ({"restrictions": [{"from": "x", "to": "v0", "map": {"expr": ["x0 * x0"]}}]}, [], "not affine"),
    ({"sections": {}}, [], "nothing to repair"),
    ({}, ["--fix", "x"], "is no view"),
    ({}, ["--norm", "square"], "squares"),
    ({}, ["--out", "out.csv"], ".json"),
    ({}, ["--out", "problem.json"], "problem.json"),
    ({"weights": {"v0": 0}}, [], "not above 0"),
    ({"weights": {"v0": [1, 2]}}, [], "the length 2"),
    ({"weights": {"x": 1}}, [], "is no view"),
    ({"bounds": {"x": {"min": 2, "max": [1]}}}, [], '"min" is above "max"'),
    ({"bounds": {"x": {"least": 2}}}, [], "least"),
    ({"bounds": {"x": 2}}, [], "bounds"),
    ({"bounds": {"y": {"min": 2}}}, [], "unknown open"),
    ({"ring": "Z", "bounds": {"x": {"min": 2}}}, [], "bounds need the ring Q"),
])
def test_bad_input(cli, fields, options, words):
    assert words in cli.refusal({**star(1, [[1]], [1]), **fields}, *options, command="repair")


def test_other_kinds_are_refused(cli):
    documents = {"sheafcheck": 2, "kind": "documents", "views": [{"name": "a", "data": {}}]}
    assert "site" in cli.refusal(documents, command="repair")
