"""`sheafcheck cohomology`: known spaces, random sheaves against a dense oracle, and refusals."""

import itertools
import random
from fractions import Fraction

import numpy
import pytest

import dense_algebra as dense
from harness import problem

BIG_PRIME = f"Z/{2 ** 127 - 1}"
CIRCLE = [[0, 1], [1, 2], [0, 2]]


def cohomology(cli, question, *arguments):
    return cli.report("cohomology", cli.write("problem.json", question), *arguments)


def groups(cli, question, *arguments):
    """Each group as its rank and then its torsion."""
    return [[group["rank"], *map(int, group["torsion"])]
            for group in cohomology(cli, question, *arguments)["cohomology"]]


def refusal(cli, question, *arguments):
    return cli.refusal(question, *arguments, command="cohomology")


def circle(twist, **fields):
    return problem("site", complex=CIRCLE,
                   restrictions=[{"from": "0", "to": "0-2", "map": twist}], **fields)


def poset(pairs, **fields):
    return problem("site", opens=sorted({str(open_) for pair in pairs for open_ in pair}),
                   restrictions=[{"from": str(a), "to": str(b)} for a, b in pairs], **fields)


def surface(side, flipped):
    def vertex(row, column):
        column = -column if flipped and row == side else column
        return row % side * side + column % side

    return [[vertex(row, column), vertex(row + down, column + 1 - down),
             vertex(row + 1, column + 1)]
            for row in range(side) for column in range(side) for down in (0, 1)]


def chessboard(size):
    return [[row * size + column for row, column in enumerate(columns)]
            for columns in itertools.permutations(range(size))]


@pytest.mark.parametrize("simplices, ring, expected", [
    ([[7]], "Z", [[1]]),
    ([[0, 1, 2], [5, 6], [9]], "Q", [[3], [0], [0]]),
    (list(itertools.combinations(range(7), 6)), "Z", [[1], [0], [0], [0], [0], [1]]),
    (surface(30, False), "Z", [[1], [2], [1]]),
    (surface(30, True), "Z", [[1], [1], [0, 2]]),
    (surface(30, True), "Z/2", [[1], [2], [1]]),
    (surface(30, True), BIG_PRIME, [[1], [1], [0]]),
    (chessboard(5), "Z", [[1], [0], [0], [56, 3], [0]]),
    (chessboard(5), "Z/3", [[1], [0], [1], [57], [0]]),
    (chessboard(6), "Z/3", [[1], [0], [0], [35], [220], [0]]),
])
def test_known_spaces(cli, simplices, ring, expected):
    assert groups(cli, problem("site", complex=simplices), "--ring", ring) == expected


@pytest.mark.parametrize("seed", range(40))
def test_random_posets_agree_with_dense_chains(cli, seed):
    chance = random.Random(seed)
    count = chance.randint(9, 12)
    sheaf = dense.random_sheaf(chance, count, dense.random_edges(chance, count))
    names = [f"U{open_}" for open_ in range(count)]
    ring = chance.choice(["Z", "Z", "Z", "Q", "Z/2", "Z/3", BIG_PRIME])
    question = problem("site", ring=ring, opens=chance.sample(names, count), **sheaf.fields(names))
    assert cohomology(cli, question)["cohomology"] == sheaf.cohomology(ring)


@pytest.mark.parametrize("seed", range(25))
def test_cells_and_chains_agree(cli, seed):
    chance = random.Random(seed)
    simplices = [chance.sample(range(7), chance.randint(2, 4)) for _ in range(9)]
    faces = [face for size in range(1, 5) for face in sorted(
        {face for simplex in simplices for face in itertools.combinations(sorted(simplex), size)})]
    edges = [(i, j) for i, facet in enumerate(faces) for j, face in enumerate(faces)
             if len(face) == len(facet) + 1 and set(facet) < set(face)]
    names = ["-".join(map(str, face)) for face in faces]
    fields = dense.random_sheaf(chance, len(faces), edges).fields(names)
    cellular = cohomology(cli, problem("site", ring="Z", complex=simplices, **fields))
    by_chains = cohomology(cli, problem("site", ring="Z", opens=names, **fields))
    assert "cellular" in str(cellular["evidence"]) and "chains" in str(by_chains["evidence"])
    assert cellular["cohomology"] == by_chains["cohomology"]


@pytest.mark.parametrize("seed", range(20))
def test_generators_are_a_basis(cli, seed):
    chance = random.Random(1000 + seed)
    sheaf = dense.random_sheaf(chance, 10, dense.random_edges(chance, 10))
    names = [f"U{open_}" for open_ in range(10)]
    ring = chance.choice(["Q", "Z/2", "Z/3"])
    report = cohomology(cli, problem("site", ring=ring, opens=names, **sheaf.fields(names)),
                        "--generators")
    incoming = []
    for group, (shorter, longer) in zip(report["cohomology"], itertools.pairwise(sheaf.chains())):
        vectors = []
        for generator in report["generators"]:
            if generator["degree"] == group["degree"]:
                values = {(tuple(map(names.index, part["opens"])), i): Fraction(value)
                          for part in generator["cocycle"] for i, value in enumerate(part["value"])}
                vectors.append(dense.integer_multiple(
                    [values.pop(key, Fraction(0)) for key in sheaf.coordinates(shorter)]))
                assert not values
        outgoing = sheaf.coboundary(shorter, longer)
        images = [[dense.dot(row, vector) for row in outgoing] for vector in vectors]
        assert len(vectors) == group["rank"] and dense.rank_over(ring, images) == 0
        spanned = [list(column) for column in zip(*incoming)]
        assert dense.rank_over(ring, spanned + vectors) == (dense.rank_over(ring, spanned)
                                                            + len(vectors))
        incoming = outgoing


def test_generators_of_a_complex_lie_on_its_faces(cli):
    constant, loop = cohomology(cli, problem("site", complex=CIRCLE), "--generators")["generators"]
    assert constant == {"degree": 0,
                        "cocycle": [{"opens": [name], "value": ["1"]} for name in "012"]}
    assert loop in [{"degree": 1, "cocycle": [{"opens": [name], "value": ["1"]}]}
                    for name in ("0-1", "0-2", "1-2")]


@pytest.mark.parametrize("twist, ring, asked, expected", [
    ({"matrix": [[2 ** 70 + 1]]}, "Z", "Z", [[0], [0, 2 ** 70]]),
    ({"matrix": [[1]], "offset": ["1/2"]}, "Q", "Z", [[1], [1]]),
    ({"matrix": [["1.0"]]}, "Q", "Z/3", [[1], [1]]),
    ({"matrix": [[-1]]}, "Z/4", "Z", [[0], [0, 2]]),
    ({"matrix": [[3]]}, "Z/4", "Z/2", [[1], [1]]),
    ({"matrix": [[3]]}, "Z/2", "Q", [[0], [0]]),
    ({"expr": ["2 * (1 - 3 * x0) + x0"]}, "Z/6", "Z", [[0], [0, 6]]),
    ({"expr": ["x0 / 4"]}, "Q", "Z/3", [[1], [1]]),
    ({"matrix": [[0, -1], [1, 0]]}, "Z", "Z", [[0], [0, 2]]),
])
def test_maps_are_read_as_written_in_the_ring_asked_for(cli, twist, ring, asked, expected):
    assert groups(cli, circle(twist, ring=ring), "--ring", asked) == expected


@pytest.mark.parametrize("fields, expected", [
    ({}, [[0]]),
    ({"opens": ["a"], "dims": {"a": 0}}, [[0]]),
    ({"opens": ["a", "b"], "sections": {"a": [1, 2, 3]}}, [[4]]),
    ({"complex": CIRCLE, "dims": {"1-2": 2}}, [[2], [2]]),
])
def test_sites_without_maps(cli, fields, expected):
    question = problem("site", **fields)
    assert groups(cli, question) == expected
    assert len(cohomology(cli, question, "--generators")["generators"]) == sum(map(sum, expected))


def test_offsets_need_not_commute(cli):
    shifted = {"from": "0", "to": "0-1", "map": {"matrix": [[1]], "offset": [5]}}
    assert groups(cli, problem("site", complex=[[0, 1, 2]], restrictions=[shifted])) == [
        [1], [0], [0]]


def test_a_cover_keeps_the_opens_below_its_members(cli):
    question = problem(
        "site", complex=CIRCLE, opens=["all"],
        restrictions=[{"from": "all", "to": vertex} for vertex in "012"],
        covers=[{"target": "all", "members": members} for members in (["0", "1", "2"], ["0"], [])])
    assert groups(cli, question) == [[1], [0], [0]]
    assert [warning["kind"] for warning in cohomology(cli, question)["warnings"]] == [
        "greatest_open"]
    assert cohomology(cli, question, "--cover", 0)["warnings"] == []
    assert [groups(cli, question, "--cover", cover) for cover in range(3)] == [
        [[1], [1]], [[1], [0]], [[0]]]
    assert "no cover 3" in refusal(cli, question, "--cover", 3)


def test_a_restriction_that_the_complex_lacks_changes_the_poset(cli):
    question = problem("site", complex=[[0], [1]], restrictions=[{"from": "0", "to": "1"}])
    assert groups(cli, question) == [[1], [0]]


def test_tall_posets_are_reduced_first(cli):
    tower = [(level, level + 1) for level in range(300)]
    assert groups(cli, poset(tower)) == [[1]] + [[0]] * 300
    assert len(cohomology(cli, poset(tower), "--generators")["generators"][0]["cocycle"]) == 301
    subsets = [(mask, mask | 1 << bit) for mask in range(1, 1024) for bit in range(10)
               if not mask >> bit & 1]
    assert groups(cli, poset(subsets)) == [[1]] + [[0]] * 9


def test_a_long_row_of_diamonds_is_checked_one_by_one(cli):
    count = 10_000
    question = poset([pair for i in range(count) for side in "bc"
                      for pair in [(f"a{i}", f"{side}{i}"), (f"{side}{i}", f"a{i + 1}")]])
    for restriction in question["restrictions"]:
        restriction["map"] = {"matrix": [[-1]]}
    assert groups(cli, question) == [[1]] + [[0]] * 2 * count
    question["restrictions"].append({"from": "a0", "to": "a5", "map": {"matrix": [[-1]]}})
    assert "do not commute" in refusal(cli, question)


def one_edge(matrix):
    """Its groups are the kernel and the cokernel of the matrix."""
    return problem("site", complex=[[0, 1]], restrictions=[
        {"from": "0", "to": "0-1", "map": {"matrix": matrix}},
        {"from": "1", "to": "0-1", "map": {"matrix": [[]] * len(matrix)}}])


@pytest.mark.parametrize("prime", [2, 3, 251, 4093, 65521])
@pytest.mark.parametrize("rows, columns, rank", [(90, 70, 70), (61, 130, 61), (120, 101, 43)])
def test_dense_matrices_of_planted_rank(cli, prime, rows, columns, rank):
    chance = numpy.random.default_rng(prime)

    def of_full_rank(count):
        lower = numpy.tril(chance.integers(prime, size=(count, rank)), -1)
        return chance.permutation(lower + numpy.eye(count, rank, dtype=int))

    question = one_edge((of_full_rank(rows) @ of_full_rank(columns).T).tolist())
    assert groups(cli, question, "--ring", f"Z/{prime}") == [[columns - rank], [rows - rank]]


def test_an_elimination_stops_at_its_budget_of_work(cli):
    question = one_edge(numpy.random.default_rng(1).integers(1, 10, size=(550, 550)).tolist())
    done = cli.run("cohomology", cli.write("problem.json", question), "--ring", "Z/65537",
                   "--memory", "40M")
    assert (done.returncode, done.stdout) == (3, "") and "budget of work" in done.stderr


def test_too_many_chains_are_refused_before_they_are_made(cli):
    sphere = [(f"{a}{level}", f"{b}{level + 1}") for level in range(40) for a in "ab" for b in "ab"]
    done = cli.run("cohomology", cli.write("problem.json", poset(sphere)))
    assert (done.returncode, done.stdout) == (3, "") and "budget" in done.stderr


DOUBLED = {"matrix": [[2]]}


@pytest.mark.parametrize("question, arguments, words", [
    (problem("site", complex=CIRCLE, ring="Z/6"), [], "composite"),
    (problem("site", complex=CIRCLE), ["--ring", f"Z/{(2 ** 61 - 1) * (2 ** 89 - 1)}"],
     "composite"),
    (problem("site", complex=CIRCLE, ring="Z/" + "1" * 200_003), [], "limit of 2^15 bits"),
    (problem("site", complex=CIRCLE), ["--ring", "R"], "unknown ring"),
    (problem("site", complex=CIRCLE, ring="Z"), ["--generators"], "needs a field"),
    (circle({"matrix": [[0.5]]}), ["--ring", "Z"], "0.5 is not an integer"),
    (circle({"expr": ["x0 * x0"]}), [], 'from "0" to "0-2" is not affine'),
    (circle({"expr": ["x0 / 2"]}, ring="Z"), [], "not affine"),
    (problem("site", opens=["a", "b"],
             restrictions=[{"from": "a", "to": "b", "map": {"pick": [2]}}]), [],
     '"dims": {"a": 3}'),
    (problem("site", complex=[[0, 1, 2]],
             restrictions=[{"from": "0", "to": "0-1", "map": DOUBLED}]),
     [], '"0" -> "0-2" -> "0-1-2" and "0" -> "0-1" -> "0-1-2"'),
    (problem("site", opens=["a", "b"],
             restrictions=[{"from": "a", "to": "b"}, {"from": "a", "to": "b", "map": DOUBLED}]),
     [], "do not commute"),
    (problem("documents", views=[{"name": "a", "data": {}}, {"name": "b", "data": {}}]), [],
     "site"),
])
def test_refusals(cli, question, arguments, words):
    assert words in refusal(cli, question, *arguments)


def test_paths_of_unequal_length_must_commute_in_the_ring(cli):
    question = poset([(level, level + 1) for level in range(20)])
    question["restrictions"].append({"from": "0", "to": "20", "map": {"matrix": [[4]]}})
    assert '"0" -> "20" and "0" -> ... -> "13"' in refusal(cli, question)
    assert groups(cli, question, "--ring", "Z/3")[:2] == [[1], [0]]
