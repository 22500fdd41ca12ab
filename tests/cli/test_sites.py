"""Sites by example: what findings say, what bad input is told, and shapes that must stay cheap."""

import itertools
import json

import pytest

from harness import ROOT, problem


def steps(*pairs, **fields):
    return [{"from": start, "to": to, **fields} for start, to in pairs]


def two_opens(map=None, **fields):
    restrictions = steps("UV", map=map) if map is not None else steps("UV")
    return problem("site", **{"opens": ["U", "V"], "restrictions": restrictions,
                              "sections": {"U": 1, "V": 1}, **fields})


def chain(length, **fields):
    opens = [f"o{i}" for i in range(length)]
    return opens, steps(*zip(opens, opens[1:]), **fields)


def fixture(cli, name):
    return cli.report("check", ROOT / f"fixtures/site/{name}.json")


@pytest.mark.parametrize("name, overlaps, by_kind", [
    ("bell", 4, {}),
    ("clocks", 3, {}),
    ("sensors", 2, {"mismatch": 1}),
    ("exchange", 0, {"path_dependent": 1, "undefined_value": 1}),
    ("faulty-cover", 2, dict.fromkeys(
        ["invalid_cover", "invalid_overlap", "missing_section", "missing_overlap"], 1)),
])
def test_fixtures(cli, name, overlaps, by_kind):
    counts = fixture(cli, name)["counts"]
    assert (counts["checked_overlaps"], counts["by_kind"]) == (overlaps, by_kind)


def test_a_mismatch_says_who_claims_what_and_where(cli):
    finding, = fixture(cli, "sensors")["obstructions"]
    assert (finding["at"], finding["gap"]) == ({"open": "hectopascals"}, "3.807888")
    assert finding["values"] == [{"value": ["1009.4"], "views": ["station"]},
                                 {"value": ["1013.207888"], "views": ["barometer"]}]
    assert [(source["line"], source["column"], source["path"])
            for source in finding["provenance"]] == [
        (15, 16, ["station", "hectopascals"]), (18, 18, ["barometer", "hectopascals"])]


def test_a_path_dependent_value_gives_both_paths(cli):
    finding = fixture(cli, "exchange")["obstructions"][0]
    assert [group["value"] for group in finding["values"]] == [["14500"], ["14400"]]
    assert [source["path"] for source in finding["provenance"]] == [
        ["dollars", "yen"], ["dollars", "euros", "yen"]]


def test_the_radius_counts_differences_within_the_tolerance(cli):
    report = cli.check(problem(
        "site", opens=list("ABCDW"), restrictions=steps("AW", "BW", "CD"), tolerance={"abs": 10},
        sections={"A": 0, "B": 9, "C": 1, "D": 1.25}))
    assert (report["verdict"], report["max_gap"], report["consistency_radius"]) == (
        "compatible", "9", "0.25")


def test_a_face_can_be_listed_as_an_open(cli):
    report = cli.check(problem("site", opens=["2-10", "10-2"], complex=[[10, 2]],
                               sections={"2": 1, "10": 2}))
    assert [found["at"] for found in report["obstructions"]] == [{"open": "2-10"}]


REFUSALS = [
    (two_opens(sections={}), "no section"),
    (two_opens(sections={"U": [1, 2], "V": 1}), 'dimension 1 by its section, but "U" has 2'),
    (two_opens(dims={"U": 2}), '"U" has dimension 2 by "dims", but 1 by its section'),
    (two_opens({"pick": [1]}), "but 2 or more by what a map from it reads"),
    (two_opens({"expr": ["x3"]}), "but 4 or more"),
    (two_opens({"matrix": [{"1": 0}]}), "but 2 or more"),
    (two_opens({"matrix": [[1, 0]]}), "but 2 by the columns of a matrix"),
    (two_opens({"matrix": [[1], [1]]}), "but 2 by a map into it"),
    (two_opens({"matrix": [[1], [1, 2]]}), "this row has 2 numbers and an earlier one has 1"),
    (two_opens({"matrix": [[1], {"1": 1}]}), "a sparse row reads index 1"),
    (two_opens({"matrix": [{"1": 1}, [1]]}), "a sparse row reads index 1"),
    (two_opens({"matrix": [{"01": 1}]}), 'by its index, like "7", not "01"'),
    (two_opens({"matrix": [{"1000000": 1}]}), "limit of 10^6"),
    (two_opens({"matrix": [{"9" * 30: 1}]}), "limit of 10^6"),
    (two_opens({"matrix": [1]}), "a row of a matrix must be a list"),
    (two_opens({"matrix": [[1]], "offset": [1, 2]}), "the offset has dimension 2"),
    (two_opens({"matrix": [[0.5]]}, ring="Z"), "0.5 is not an integer"),
    (two_opens({"matrix": [[1]], "offset": ["1/2"]}, ring="Z/5"), "0.5 is not an integer"),
    (two_opens({"matrix": [["9" * 200_000]]}, sections={"U": "9" * 200_000}),
     'restricting the section of "U" to "V": a value is past the limit of 2^20 bits'),
    (two_opens({"pick": [0], "offset": [1]}), "exactly one of"),
    (two_opens({"pick": [0], "expr": ["x0"]}), "exactly one of"),
    (two_opens({}), "exactly one of"),
    (two_opens({"pick": [-1]}), "an index must be an integer from 0"),
    (two_opens({"pik": [0]}), 'did you mean "pick"'),
    (two_opens({"expr": ["x0 % 2"]}, ring="Z/5"), "%"),
    (two_opens("halve", maps={"half": {"pick": [0]}}), 'did you mean "half"'),
    (two_opens(maps={"unused": {"expr": ["y"]}}), '"y"'),
    (two_opens(ring="Z/5", tolerance={"abs": 1}), "a tolerance has no meaning over Z/n"),
    (two_opens(ring="R"), "unknown ring"),
    (two_opens(opens=["U", "V", "U"]), 'repeated open "U"'),
    (two_opens(opens="U"), "opens must be a list"),
    (two_opens(opens=["U"]), 'unknown open "V"; add it to "opens"'),
    (two_opens(sections={"U": [[1]]}), "a value of a section must be a number"),
    (two_opens(restrictions=steps("UU")), 'cycle: "U" -> "U"'),
    (two_opens(restrictions=[["U", "V"]]), "a restriction must be an object"),
    (two_opens(restrictions=[{"from": "U"}]), 'needs both "from" and "to"'),
    (two_opens(restrictions=[{"form": "U", "to": "V"}]), 'did you mean "from"'),
    (two_opens(covers=[{"target": "U"}]), 'needs the field "members"'),
    (two_opens(intersections=[{"of": ["U"], "is": None}]), "must list two opens"),
    (two_opens(complex=[[]]), "at least one vertex"),
    (two_opens(complex=[[1, 0, 1]]), "vertex 1 is repeated"),
    (two_opens(complex=[[0, 1]], sections={"1-0": 1}), "ascending order"),
    (two_opens(complex=[[0, 1]], sections={"00": 1}), 'unknown open "00"'),
    (two_opens(complex=[[0, 1]], sections={str(2**64): 1}), "unknown open"),
    (two_opens(complex=[[0, 1]], restrictions=steps(("0-1", "0"))), "cycle"),
]


@pytest.mark.parametrize("question, says", REFUSALS, ids=[says for _, says in REFUSALS])
def test_bad_input_is_explained(cli, question, says):
    message = cli.refusal(question)
    assert message.startswith("problem.json:") and says in message


def test_a_tolerance_from_the_command_line_is_refused_over_residues(cli):
    assert "no meaning over Z/n" in cli.refusal(two_opens(ring="Z/5"), "--abs-tol", 1)


def test_a_cycle_is_placed_at_the_restriction_that_closes_it(cli):
    opens, restrictions = chain(20)
    restrictions.insert(0, {"from": "o19", "to": "o3"})
    text = json.dumps(problem("site", opens=opens, restrictions=restrictions, sections={"o0": 1}),
                      indent=0)
    line = text[:text.index('"from": "o18"')].count("\n")
    message = cli.refusal(text)
    assert message.startswith(f"problem.json:{line}:1: ") and "... ->" in message


def test_of_two_errors_the_first_in_the_file_is_given(cli):
    fields = {"sections": {"first": 1}, "restrictions": steps(("U", "second"))}
    assert '"first"' in cli.refusal(problem("site", **fields, opens=["U"]))
    assert '"second"' in cli.refusal(problem("site", **dict(reversed(fields.items())), opens=["U"]))


FAULTY_FIELDS = [
    ({"sections": {"nowhere": 1}}, '"nowhere"'),
    ({"restrictions": steps("UV", "VU")}, "cycle"),
    ({"dims": {"U": -1}}, "a dimension"),
    ({"opens": ["U", "U", "V"]}, "repeated open"),
    ({"ring": "Z/1"}, "modulus"),
    ({"remarks": ""}, '"remarks"'),
    ({"allow_disjoint": 1}, "allow_disjoint must"),
    ({"name": 1}, "name must"),
]


def test_the_first_error_is_given_whichever_fields_hold_them(cli):
    for (first, says), (second, _) in itertools.permutations(FAULTY_FIELDS, 2):
        question = problem("site", **first, **second)
        question.setdefault("opens", ["U", "V"])
        assert says in cli.refusal(question), question


def test_a_conflict_of_dimensions_can_come_before_a_cycle(cli):
    fields = {"opens": list("UVW"), "dims": {"W": 2}, "sections": {"W": 1},
              "restrictions": steps("UV", "VU")}
    assert "dimension" in cli.refusal(problem("site", **fields))
    assert "cycle" in cli.refusal(problem("site", **dict(reversed(fields.items()))))


def test_a_misspelt_field_is_named_beside_the_error_that_it_causes(cli):
    message = cli.refusal(problem("site", sections={"U": 1}, opnes=["U"]))
    assert message.index('unknown open "U"') < message.index('did you mean "opens"')
    assert "needs the field" not in cli.refusal(problem("documents", vews=[]))


def test_nested_covers_do_not_pay_for_opens_without_claims(cli):
    opens, restrictions = chain(60_000)
    report = cli.check(problem(
        "site", opens=[*opens, *"UVW"], sections={"U": 1, "V": 2},
        restrictions=restrictions + steps((opens[-1], "U"), (opens[-1], "V"), "UW", "VW"),
        covers=[{"target": target, "members": ["U", "V", below]}
                for target, below in zip(opens, opens[1:])]))
    assert report["counts"]["by_kind"] == {"mismatch": 59_999, "missing_section": 59_999}


def test_a_listed_intersection_is_sought_no_deeper_than_it_lies(cli):
    opens, restrictions = chain(100_000)
    listings = [{"of": [upper, lower], "is": lower} for upper, lower in zip(opens, opens[1:])]
    listings[7]["is"] = opens[7]
    report = cli.check(problem("site", opens=opens, restrictions=restrictions,
                               intersections=listings, sections=dict.fromkeys(opens[-2:], 1)))
    assert report["counts"]["by_kind"] == {"invalid_overlap": 1}


@pytest.mark.parametrize("count", [7, 8, 9])
def test_a_cover_finds_any_number_of_views_far_below_its_target(cli, count):
    views = [f"v{i}" for i in range(count)]
    report = cli.check(problem(
        "site", opens=[*"ABCDW", *views], sections=dict.fromkeys(views, 1),
        restrictions=steps("AB", "BC", "DA", *(("C", view) for view in views),
                           *((view, "W") for view in views)),
        covers=[{"target": "A", "members": [*views, "C", "D"]}]))
    assert report["counts"]["restriction_witnesses"] == count
    assert report["counts"]["by_kind"] == {"invalid_cover": 1, "missing_section": 1}


def test_long_sections_are_compared_once_for_all_the_opens_that_they_reach(cli):
    opens, restrictions = chain(100_000)
    values = list(range(100_000))
    report = cli.check(problem(
        "site", opens=[*opens, "odd"], restrictions=restrictions + steps(("odd", opens[-1])),
        sections={**dict.fromkeys(opens[:3], values), "odd": [*values[:-1], 0]}),
        "--witnesses", 0, "--max-findings", 0)
    assert (report["counts"]["by_kind"], report["max_gap"]) == ({"mismatch": 1}, "99999")
    assert (report["counts"]["checked_overlaps"], report["consistency_radius"]) == (99_999, "0")


def test_a_deep_site_needs_no_stack(cli):
    opens, restrictions = chain(100_000, map="next")
    report = cli.check(problem("site", opens=opens, restrictions=restrictions,
                               maps={"next": {"matrix": [[1]], "offset": [1]}},
                               covers=[{"target": opens[0], "members": [opens[-1]]}],
                               sections={opens[0]: 1, opens[-1]: len(opens)}))
    assert report["verdict"] == "compatible"
    assert report["witnesses"][0]["path"] == opens


def test_many_paths_are_not_followed_one_by_one(cli):
    layers = [[f"a{i}", f"b{i}"] for i in range(200)]
    restrictions = steps(*((start, to) for upper, lower in zip(layers, layers[1:])
                           for start in upper for to in lower))
    report = cli.check(problem("site", opens=sum(layers, []), restrictions=restrictions,
                               sections={"a0": 1, "b0": 1}))
    assert (report["verdict"], report["counts"]["checked_overlaps"]) == ("compatible", 398)


def test_many_members_are_not_taken_pair_by_pair(cli):
    count = 30_000
    members = [f"m{i}" for i in range(count)]
    report = cli.check(problem(
        "site", opens=["top", "bottom", *members],
        restrictions=steps(*(("top", name) for name in members),
                           *((name, "bottom") for name in members)),
        covers=[{"target": "top", "members": members}],
        intersections=[{"of": [members[0], name], "is": "bottom"} for name in members[1:]],
        sections={name: int(name == members[-1]) for name in members}))
    assert report["counts"]["by_kind"] == {
        "mismatch": 1, "missing_overlap": (count - 1) * (count - 2) // 2}
    mismatch, missing = report["obstructions"][:2]
    assert [len(group["views"]) for group in mismatch["values"]] == [count - 1, 1]
    assert [source["view"] for source in mismatch["provenance"]] == [*members[:99], members[-1]]
    assert missing["views"] == ["m1", "m2"]


def test_many_covers_give_the_same_bytes_on_any_thread_count_and_instruction_set(cli):
    count = 12_000
    wrong = range(5, count, 301)
    question = problem(
        "site", opens=["shared", *(f"{part}{i}" for i in range(count) for part in "XUV")],
        maps={"square": {"expr": ["x0 * x0", "x0 / 4"]}}, tolerance={"abs": 0.25},
        restrictions=steps(*((f"X{i}", f"{part}{i}") for i in range(count) for part in "UV"))
        + steps(*((f"U{i}", "shared") for i in range(count)), map="square")
        + steps(*((f"V{i}", "shared") for i in range(count))),
        sections={},
        covers=[{"target": f"X{i}", "members": [f"U{i}", f"V{i}"]} for i in range(count)])
    for i in range(count):
        question["restrictions"][2 * i + 1]["map"] = "square"
        question["sections"].update({f"U{i}": i, f"V{i}": [i * i + (i in wrong), (i + i % 2) / 4]})
    reports = [cli.check(question, "--threads", threads, "--instruction-set", name)
               for threads, name in [(1, "portable"), (3, "auto")]]
    assert [found["cover"] for found in reports[0]["obstructions"]] == list(wrong)
    assert {**reports[0], "backend": None} == {**reports[1], "backend": None}
