"""`sheafcheck glue` on sites: each section and certificate is checked here by plain sums."""

import json
import random
from fractions import Fraction

import pytest

import dense_algebra as dense
from harness import ROOT, problem

RINGS = ["Q", "Z", "Z", "Z/2", "Z/7", "Z/12", "Z/360", f"Z/{10 ** 30}"]


def fixture(name):
    return json.loads((ROOT / "fixtures" / "algebra" / f"{name}.json").read_text())


def glue(cli, question, *arguments):
    report = cli.report("glue", cli.write("problem.json", question), "--out", "out.json",
                        *arguments)
    assert (cli.folder / "out.json").exists() == (report["verdict"] == "compatible")
    return report


def refusal(cli, question, *arguments):
    message = cli.refusal(question, "--out", "out.json", *arguments, command="glue")
    assert not (cli.folder / "out.json").exists()
    return message


def star(ring, dimension, views):
    """`views` gives each view's map from the target, and its section."""
    return problem(
        "site", ring=ring, opens=["X", *views], dims={"X": dimension},
        restrictions=[{"from": "X", "to": name, "map": map_} for name, (map_, _) in views.items()],
        covers=[{"target": "X", "members": list(views)}],
        sections={name: section for name, (_, section) in views.items()})


def is_zero(value, modulus):
    return (value % modulus if modulus else value) == 0


@pytest.mark.parametrize("seed", range(80))
def test_random_systems_get_a_section_or_a_certificate(cli, seed):
    chance = random.Random(seed)
    ring = RINGS[seed % len(RINGS)]
    modulus = dense.modulus_of(ring)
    dimension = chance.randint(1, 5)
    entries = chance.choice([[0, 0, 1, -1, 2], [0, 2, 3, -4, 6, 10, 15]])
    planted = [chance.randint(-9, 9) for _ in range(dimension)]
    views, rows, right = {}, [], []
    for view in range(chance.randint(1, 3)):
        matrix = [chance.choices(entries, k=dimension) for _ in range(chance.randint(1, 2))]
        offset = [chance.randint(-5, 5) for _ in matrix]
        values = [dense.dot(row, planted) + chance.choice([0, 0, 1]) for row in matrix]
        views[f"V{view}"] = ({"matrix": matrix, "offset": offset},
                             [value + shift for value, shift in zip(values, offset)])
        rows += matrix
        right += values
    report = glue(cli, star(ring, dimension, views))
    if report["verdict"] == "compatible":
        section = [Fraction(value) for value in report["section"]]
        assert all(is_zero(dense.dot(row, section) - value, modulus)
                   for row, value in zip(rows, right))
        assert ring == "Q" or all(value.denominator == 1 for value in section)
        assert modulus == 0 or all(0 <= value < modulus for value in section)
        assert report["freedom"] == dimension - dense.rank_over(ring, rows)
        # The file holds the section, and the original views agree with it.
        written = json.loads((cli.folder / "out.json").read_text())
        assert written["sections"]["X"] == report["section"]
        written["sections"].update({name: section for name, (_, section) in views.items()})
        assert cli.check(written)["counts"]["by_kind"] == {}
    else:
        assert report["counts"]["by_kind"] == {"no_gluing": 1} and "section" not in report
        certificate = report["obstructions"][0]["certificate"]
        weights = [weight for name in views for weight in certificate["weights"][name]]
        assert ring == "Z" or certificate["modulus"] == modulus
        assert all(is_zero(dense.dot(weights, column), certificate["modulus"])
                   for column in zip(*rows))
        assert not is_zero(dense.dot(weights, right), certificate["modulus"])


@pytest.mark.parametrize("seed", range(20))
def test_restrictions_of_a_planted_section_glue(cli, seed):
    chance = random.Random(seed)
    edges = dense.random_edges(chance, 7)
    edges += [(0, inner) for inner in range(1, 7) if all(edge[1] != inner for edge in edges)]
    sheaf = dense.random_sheaf(chance, 7, edges)
    names = [f"U{open_}" for open_ in range(7)]
    planted = [chance.randint(-9, 9) for _ in range(sheaf.dims[0])]
    seen = chance.sample(range(1, 7), 3)
    sections = {names[open_]: [dense.dot(row, planted) for row in sheaf.maps[0, open_]]
                for open_ in seen}
    ring = chance.choice(RINGS)
    question = problem("site", ring=ring, opens=names, sections=sections, allow_disjoint=True,
                       covers=[{"target": "U0", "members": list(sections)}], **sheaf.fields(names))
    report = glue(cli, question)
    rows = [row for open_ in seen for row in sheaf.maps[0, open_]]
    assert report["freedom"] == sheaf.dims[0] - dense.rank_over(ring, rows)
    assert cli.report("check", "out.json")["verdict"] == "compatible"
    sections["U0"] = report["section"]
    assert cli.check(question)["verdict"] == "compatible"


def test_fractions_and_expressions(cli):
    report = glue(cli, star("Q", 2, {"fahrenheit": ({"expr": ["x0 * 9 / 5 + 32"]}, 70.7),
                                     "third": ({"matrix": [{"1": 0.3}]}, 0.1)}))
    assert (report["section"], report["freedom"]) == (["21.5", "1/3"], 0)
    assert "negative entries" in " ".join(report["non_claims"])


def test_weights_are_integers_although_the_equations_are_not(cli):
    report = glue(cli, star("Q", 2, {"a": ({"matrix": [["1/3", 0]]}, 1),
                                     "b": ({"matrix": [[0.5, 0]]}, 1),
                                     "idle": ({"pick": [1]}, 4)}))
    found = report["obstructions"][0]
    assert (found["at"], found["views"]) == ({"open": "X"}, ["a", "b"])
    assert found["certificate"] in [
        {"weights": {"a": [3 * sign], "b": [-2 * sign], "idle": [0]}, "modulus": 0}
        for sign in (1, -1)]


def test_the_peres_mermin_square(cli):
    certificate = glue(cli, fixture("peres-mermin"))["obstructions"][0]["certificate"]
    assert list(certificate["weights"].values()) == [[1]] * 6 and certificate["modulus"] == 2


def test_a_target_with_a_section_is_its_own_gluing(cli):
    question = problem("site", opens=["X"], covers=[{"target": "X", "members": ["X"]}],
                       sections={"X": [1, 2]})
    assert glue(cli, question)["section"] == ["1", "2"]
    assert cli.report("check", "out.json")["verdict"] == "compatible"


def test_a_long_total_does_not_slow_elimination(cli):
    size = 20000
    question = star("Z", size, {"total": ({"matrix": [[1] * size]}, size + 4),
                                "parts": ({"pick": list(range(1, size))}, [1] * (size - 1))})
    assert glue(cli, question)["section"][:2] == ["5", "1"]


def test_a_mismatch_stops_it_whatever_the_tolerance(cli):
    report = glue(cli, {**fixture("rooms"), "tolerance": {"abs": 1}})
    assert report["counts"]["by_kind"] == {"mismatch": 1} and "section" not in report


@pytest.mark.parametrize("order, winner, hall", [("east", "east", "18"),
                                                 ("west,east,west", "west", "17.5")])
def test_prefer_settles_only_what_differs(cli, order, winner, hall):
    report = glue(cli, fixture("rooms"), "--prefer", order)
    assert (report["section"], report["freedom"]) == (["21", hall, "19"], 0)
    assert report["overridden_count"] == 1
    assert [(item["at"], item["view"]) for item in report["overridden"]] == [
        ({"open": "hall"}, winner)]
    assert cli.report("check", "out.json")["verdict"] == "compatible"


def test_prefer_settles_a_view_inside_another(cli):
    question = fixture("rooms")
    question["sections"].update(west=[18, 19], hall=5)
    assert glue(cli, question, "--prefer", "west")["section"] == ["21", "18", "19"]
    assert glue(cli, question, "--prefer", "hall")["section"] == ["21", "5", "19"]


def test_prefer_leaves_a_mismatch_at_which_no_listed_view_has_a_claim(cli):
    question = fixture("rooms")
    question["opens"].append("shed")
    question["sections"]["shed"] = 4
    assert glue(cli, question, "--prefer", "shed")["counts"]["by_kind"] == {"mismatch": 1}


def test_a_failure_keeps_the_earlier_file(cli):
    cli.write("out.json", "earlier")
    done = cli.run("glue", cli.write("problem.json", fixture("peres-mermin")), "--out", "out.json")
    assert done.returncode == 1 and (cli.folder / "out.json").read_text() == "earlier"


def test_refusals(cli):
    rooms = fixture("rooms")
    assert "which is no view" in refusal(cli, rooms, "--prefer", "hall")
    assert '"dims": {"house": 3}' in refusal(cli, {**rooms, "dims": {}})
    assert "not affine" in refusal(cli, star("Q", 1, {"a": ({"expr": ["abs(x0)"]}, 1)}))
    assert "ends in .json" in cli.refusal(rooms, "--out", "out.csv", command="glue")
    rooms["restrictions"][2]["map"] = {"matrix": [[0, 1]], "offset": [1]}
    assert '"house" -> "east" -> "hall" and "house" -> "west" -> "hall"' in refusal(cli, rooms)


def test_a_certificate_never_cuts_a_name_short(cli):
    views = {"a\0b": ({"pick": [0]}, 1), "a\0c": ({"pick": [0]}, 2)}
    assert "rename it" in refusal(cli, star("Q", 1, views))
