"""What the checker refuses, what it declines, and the alterations that take some care to see."""

import json

import numpy
import pytest

import samples
from harness import ROOT, problem
from verifier import BAD_INPUT, NOT_COVERED, VERIFIED, WRONG, verify

ONE_AND_TWO = problem("documents", views=[{"name": "a", "data": {"x": 1, "y": 1}},
                                          {"name": "b", "data": {"x": 2, "y": 1}}])


def csv_pair(cli, first="id,v\n1,5\n", second="id,v\n1,5\n", **view):
    return problem("tables", key=["id"], views=[{"file": cli.write("a.csv", first)},
                                                {"file": cli.write("b.csv", second), **view}])


def test_a_looser_tolerance_is_accepted_only_when_it_is_asked_for(cli):
    report = cli.check(ONE_AND_TWO, "--abs-tol", "1")
    assert report["verdict"] == "compatible"
    status, output = verify(cli, report)
    assert status == WRONG and "--abs-tol 1" in output
    assert verify(cli, report, "--abs-tol", "1")[0] == VERIFIED
    del report["tolerance"]
    assert "the verdict should be obstructed" in verify(cli, report)[1]


def test_the_data_is_read_again(cli):
    report = cli.check(csv_pair(cli))
    cli.write("b.csv", "id,v\n1,5.000000000000000000001\n")
    status, output = verify(cli, report)
    assert status == WRONG and "the verdict should be obstructed" in output


def test_a_short_listing_needs_its_limit(cli):
    report = cli.check(ONE_AND_TWO, "--witnesses", "1", "--max-findings", "0")
    assert verify(cli, report)[0] == VERIFIED
    del report["limits"]
    assert verify(cli, report)[1].count("is not as long") == 2


def test_a_witness_may_not_stand_in_for_another(cli):
    report = cli.check(ONE_AND_TWO)
    report["witnesses"][1] = report["witnesses"][0]
    assert verify(cli, report)[0] == WRONG


def test_a_mismatch_may_not_move(cli):
    report = cli.check(ONE_AND_TWO)
    report["obstructions"][0]["at"]["pointer"] = "/y"
    assert verify(cli, report) == (WRONG, 'wrong: the mismatch at ["/y"] is not real, is listed '
                                          "too often, or has a wrong gap, count or value\n")


def test_a_path_must_follow_restrictions(cli):
    chain = [{"from": "A", "to": "B"}, {"from": "B", "to": "C"}]
    report = cli.check(problem("site", opens=list("ABC"), restrictions=chain,
                               sections={"A": 1, "C": 1}))
    assert verify(cli, report)[0] == VERIFIED
    next(each for each in report["witnesses"] if each["view"] == "A")["path"].remove("B")
    assert verify(cli, report)[0] == WRONG


def test_an_integer_may_not_pass_as_the_float_that_it_rounds_to(cli):
    view = {"dtype": "int64", "data": [2 ** 53]}
    report = cli.check(problem("arrays", views=[{"name": "a", **view}, {"name": "b", **view}]))
    report["witnesses"][0]["value"] = str(2 ** 53 + 1)
    assert verify(cli, report)[0] == WRONG


@pytest.mark.parametrize("ring, section", [("Q", ["1", "0"]), ("Q", ["0.5"]),
                                           ("Z", ["0.5", "0.5"])])
def test_a_section_must_solve_the_equations_in_the_ring(cli, ring, section):
    question = problem(
        "site", opens=["X", "sum", "difference"], sections={"sum": 1, "difference": 0},
        covers=[{"target": "X", "members": ["sum", "difference"]}],
        restrictions=[{"from": "X", "to": "sum", "map": {"matrix": [[1, 1]]}},
                      {"from": "X", "to": "difference", "map": {"matrix": [[1, -1]]}}])
    report = cli.report("glue", cli.write("problem.json", question), "--out", "whole.json")
    assert verify(cli, report)[0] == VERIFIED
    cli.write("problem.json", {**question, "ring": ring})
    assert verify(cli, {**report, "section": section}) == (
        WRONG, "wrong: section is wrong or missing\n")

    # Modulo 2 these equations have no solution, but that says nothing over Q.
    cli.write("problem.json", {**question, "ring": "Z"})
    refutation = cli.report("glue", "problem.json", "--out", "whole.json")
    assert verify(cli, refutation)[0] == VERIFIED
    cli.write("problem.json", question)
    assert verify(cli, refutation) == (WRONG, "wrong: certificate is wrong or missing\n")


def test_what_is_not_covered_is_named(cli):
    def declined(report, **where):
        status, output = verify(cli, report, **where)
        assert status == NOT_COVERED
        return output

    circle = ROOT / "fixtures/algebra/twisted-circle.json"
    assert "cohomology" in declined(cli.report("cohomology", circle), problem=circle)
    assert "koi8-r" in declined(cli.check(csv_pair(cli, encoding="koi8-r")))
    assert "date_format" in declined(cli.check(csv_pair(cli, date_format="%Y-%d-%m")))
    folded = {**csv_pair(cli, "id,v\n1,ß\n"), "columns": {"v": {"fold": ["case"]}}}
    assert "ß" in declined(cli.check(folded))
    rooms = ROOT / "fixtures/algebra/rooms.json"
    settled = cli.report("glue", rooms, "--out", "whole.json", "--prefer", "west")
    assert "--prefer" in declined(settled, problem=rooms)


@pytest.mark.parametrize("change, cause", [
    ({"tolerance": {"rel": 2}}, "rel from 0 to 1"),
    ({"sections": {"A": "0/0", "B": 5}}, "not a number"),
    ({"sections": {"A": "", "B": 0}}, "not a number"),
    ({"sections": {"A": [1, 2], "B": 1}}, "conflict"),
    ({"sections": {"Z": 1}}, "not declared"),
    ({"restrictions": [{"from": "A", "to": "Z"}]}, "unknown open"),
    ({"restrictions": [{"from": "Z", "to": "A"}]}, "unknown open"),
    ({"restrictions": [{"from": "A", "to": "B"}, {"from": "B", "to": "A"}]}, "cycle"),
    ({"restrictions": [{"from": "A", "to": "B", "map": {"pick": [1]}}]}, "reads past"),
])
def test_a_bad_problem_is_refused(cli, change, cause):
    question = problem("site", opens=["A", "B"], restrictions=[{"from": "A", "to": "B"}],
                       sections={"A": 1, "B": 1})
    report = cli.check(question)
    cli.write("problem.json", {**question, **change})
    status, output = verify(cli, report)
    assert status == BAD_INPUT and cause in output


@pytest.mark.parametrize("text", ["", "{", "[]", '{"sheafcheck_report": 1}', '{"a": 1, "a": 1}',
                                  "[" * 100_000], ids=lambda text: text[:24])
def test_a_bad_report_is_refused(cli, text):
    cli.write("problem.json", ONE_AND_TWO)
    assert verify(cli, text)[0] == BAD_INPUT


@pytest.mark.parametrize("value", [
    "[1,]", "[1 2]", "[1}", '{"a" 1}', "{a: 1}", '{"a": 1,}', '"a', '"\\x"', "01", "-", "tru",
    "NaN", "-Infinity", "1} {", "/**/ 1", '{"a": 1, "\\u0061": 1}',
    "{" + "".join(f'"{i % 20}": 1, ' for i in range(21)) + '"z": 1}',
], ids=lambda value: value[:24])
def test_what_is_not_json_is_refused(cli, value):
    text = json.dumps(cli.check(ONE_AND_TWO))[:-1] + ', "more":\r\n\t%s}'
    assert verify(cli, text % '[{}, [ ], "\\"", -1e5, null]')[0] == VERIFIED
    status, output = verify(cli, text % value)
    assert status == BAD_INPUT and "at byte" in output


def test_bad_data_is_refused(cli):
    report = cli.check(csv_pair(cli))
    cli.write("b.csv", 'id,v\n1,"5\n')
    assert verify(cli, report) == (BAD_INPUT, "the problem: views: b.csv: a quote is not closed\n")
    (cli.folder / "b.csv").unlink()
    assert verify(cli, report)[0] == BAD_INPUT

    numpy.save(cli.folder / "a.npy", numpy.arange(9))
    report = cli.check(problem("arrays", views=[{"file": "a.npy"}]))
    cli.write("a.npy", (cli.folder / "a.npy").read_bytes()[:-1])
    assert "shorter" in verify(cli, report)[1]


def long_vectors(cli, length=30_000):
    return problem("site", opens=["A", "B"], restrictions=[{"from": "A", "to": "B"}],
                   sections={"A": [1] * length, "B": [2] * length})


def star(cli, count=20_000):
    leaves = [f"leaf{i}" for i in range(count)]
    return problem("site", opens=["whole", "centre", *leaves],
                   sections={leaf: i % 2 for i, leaf in enumerate(leaves)},
                   covers=[{"target": "whole", "members": leaves}],
                   restrictions=[{"from": u, "to": v} for leaf in leaves
                                 for u, v in (("whole", leaf), (leaf, "centre"))])


def diamonds(cli, count=8000):
    """There are 2 ^ count paths from the top to the bottom."""
    restrictions = [{"from": u, "to": v} for i in range(count) for side in (f"l{i}", f"r{i}")
                    for u, v in ((f"t{i}", side), (side, f"t{i + 1}"))]
    return problem("site", opens=["t0", *sorted({each["to"] for each in restrictions})],
                   restrictions=restrictions, sections={"t0": 1, f"t{count}": 2})


def many_rows(cli, count=20_000, **fields):
    """All under one key, with a currency and a nested value each."""
    views = [{"name": name,
              "rows": [{"id": 1, "v": f"${i + first}", "w": [i]} for i in range(count)]}
             for name, first in (("a", 0), ("b", 1))]
    return problem("tables", views=views, columns={"v": {"type": "money"}}, sheafcheck=2, **fields)


def long_lists(cli, count=10_000):
    views = [{"name": name, "data": dict.fromkeys("iks", [{"n": i} for i in range(length)])}
             for name, length in (("a", count), ("b", count - 1))]
    return problem("documents", views=views, lists={"/k": {"key": "n"}, "/s": "set"}, sheafcheck=2)


@pytest.mark.parametrize("generate", [
    lambda cli: samples.tables(cli, 20_000), samples.means, samples.tiles,
    lambda cli: samples.replicas(cli, 30_000), lambda cli: samples.ring(cli, 20_000),
    lambda cli: samples.documents(cli, 30_000), long_vectors, star, diamonds,
    many_rows, lambda cli: many_rows(cli, key=["id"], allow=["repeated_keys"]), long_lists,
], ids=["tables", "means", "tiles", "replicas", "ring", "documents", "vectors", "star", "paths",
        "no key", "repeated key", "lists"])
def test_large_problems_fit_a_small_stack(cli, generate):
    report = cli.check(generate(cli))
    assert report["verdict"] == "obstructed"
    assert verify(cli, report) == (VERIFIED, "verified\n")
