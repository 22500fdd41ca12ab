"""Seeded random sites, against an oracle that follows every path."""

import itertools
import random
from collections import Counter
from fractions import Fraction

import pytest

from harness import problem
from site_oracle import Site

RINGS = ["Q", "Q", "Q", "Z", "Z", "Z/6", "Z/7", f"Z/{2**89 - 1}"]
INTEGERS = [0, 1, 1, 1, 2, 2, -1, 3, 2**62, -2**63, 2**63, 10**30]
FRACTIONS = ["0.5", "1.0", "1.25", "1/3", "1e-18", "0.1000000000000000000001"]
TOLERANCES = [{"abs": 1}, {"abs": "0.25"}, {"rel": "0.5"}, {"abs": "1/6", "rel": "0.2"}]
KINDS = {"mismatch", "invalid_cover", "missing_section", "missing_overlap", "invalid_overlap",
         "path_dependent", "undefined_value", "nothing_compared"}
EVERYTHING = ("--max-findings", "all", "--witnesses", "all")


def random_map(chance, numbers, inputs, outputs):
    form = chance.choice(["pick", "dense", "sparse", "expr"] if inputs else ["dense"])
    if form == "pick":
        return {"pick": [chance.randrange(inputs) for _ in range(outputs)]}
    if form == "expr":
        return {"expr": [f"x{chance.randrange(inputs)} {chance.choice('*-//')} "
                         f"x{chance.randrange(inputs)}" for _ in range(outputs)]}
    rows = [chance.choices(numbers, k=inputs) for _ in range(outputs)]
    if form == "sparse":
        rows = [{str(i): x for i, x in enumerate(row) if chance.random() < 0.6} for row in rows]
    offset = {"offset": chance.choices(numbers, k=outputs)} if chance.random() < 0.4 else {}
    return {"matrix": rows, **offset}


def add_restrictions(chance, site, order, numbers):
    dims = site["dims"]
    density, identities = chance.choice([0.2, 0.4, 0.6]), chance.choice([0.5, 0.9, 1])
    for start, to in itertools.combinations(order, 2):
        for _ in range(chance.choice([1] * 9 + [2]) if chance.random() < density else 0):
            step = {"from": start, "to": to}
            if dims[start] != dims[to] or chance.random() > identities:
                step["map"] = random_map(chance, numbers, dims[start], dims[to])
                if chance.random() < 0.5:
                    name = f"{dims[start]} to {dims[to]}"
                    site["maps"].setdefault(name, step["map"])
                    step["map"] = name
            site["restrictions"].append(step)
    chance.shuffle(site["restrictions"])


def add_covers(chance, site, order):
    site["covers"] = [{"target": chance.choice(order[:3]),
                       "members": chance.choices(order, k=chance.randrange(6))}
                      for _ in range(chance.choice([0, 0, 1, 1, 3]))]
    if chance.random() < 0.5:
        site["intersections"] = [
            {"of": chance.choices(order, k=2), "is": chance.choice([None, None, *order[-3:]])}
            for _ in range(chance.choice([0, 2, 6, 12, 100]))]


def random_site(seed):
    chance = random.Random(seed)
    ring = chance.choice(RINGS)
    numbers = chance.sample(INTEGERS + (FRACTIONS if ring == "Q" else []), chance.choice([2, 3, 9]))
    order = [f"o{i}" for i in range(chance.randint(2, 8))]
    site = problem("site", ring=ring, opens=chance.sample(order, len(order)), maps={},
                   restrictions=[], allow_disjoint=chance.random() < 0.3)
    sizes = chance.choice([[1], [2], [0, 1, 2, 3]])
    if chance.random() < 0.25:
        site["complex"] = [chance.sample([0, 2, 10], chance.randint(1, 3)) for _ in range(2)]
        faces = Site({"complex": site["complex"], "sections": {}}).opens
        site["opens"] = order[:2]
        order, sizes = order[:2] + sorted(faces, key=lambda face: (face.count("-"), face)), [2]
    site["dims"] = {name: chance.choice(sizes) for name in order}
    add_restrictions(chance, site, order, numbers)
    add_covers(chance, site, order)
    site["sections"] = {name: chance.choices(numbers, k=site["dims"][name])
                        for name in chance.sample(order, chance.randint(1, len(order)))}
    if "/" not in ring and chance.random() < 0.5:
        site["tolerance"] = chance.choice(TOLERANCES)
    return dict(chance.sample(list(site.items()), len(site)))


def exact(value):
    return tuple(map(Fraction, value))


def place_of(record):
    return record.get("cover", 0), record.get("at", {}).get("open")


def check_mismatch(finding, site, expected):
    place = place_of(finding)
    claims = {key[2]: value for key, value in expected.witnesses.items() if key[:2] == place}
    groups = finding["values"]
    assert {view: exact(group["value"]) for group in groups for view in group["views"]} == claims
    assert len(groups) == len(set(claims.values()))
    assert {source["view"] for source in finding["provenance"]} == set(claims)
    gap = finding["gap"] and Fraction(finding["gap"])
    assert gap == (None if site.modulus else expected.gaps[place])


def check_report(report, question):
    site = Site(question)
    expected = site.expect()
    assert Counter((found["kind"], *place_of(found), tuple(found.get("views", ())))
                   for found in report["obstructions"]) == expected.findings
    assert report["counts"]["by_kind"] == Counter(key[0] for key in expected.findings.elements())
    assert report["counts"]["checked_overlaps"] == len(expected.gaps)
    assert report["counts"]["restriction_witnesses"] == len(expected.witnesses)
    assert {(*place_of(seen), seen["view"]): exact(seen["value"])
            for seen in report["witnesses"]} == expected.witnesses
    steps = {step[:2] for step in site.steps}
    for seen in report["witnesses"]:
        path = seen["path"]
        assert (path[0], path[-1]) == (seen["view"], seen["at"]["open"])
        assert set(zip(path, path[1:])) <= steps
    compared = Counter(view for _, _, view in expected.witnesses)
    assert report["coverage"] == [
        {"view": view, "claims": expected.claims[view], "compared": compared[view]}
        for view in site.sections]
    figures = [report[name] and Fraction(report[name])
               for name in ("max_gap", "consistency_radius")]
    assert figures == ([None, None] if site.modulus
                       else [max(expected.gaps.values(), default=0), expected.radius])
    for finding in report["obstructions"]:
        if finding["kind"] == "mismatch":
            check_mismatch(finding, site, expected)


def test_random_sites_match_the_oracle(cli):
    questions = [random_site(seed) for seed in range(600)]
    files = [cli.write(f"{seed}.json", question) for seed, question in enumerate(questions)]
    reports = cli.report("check", *files, *EVERYTHING)["reports"]
    assert len(reports) == len(questions)
    for report, question in zip(reports, questions):
        check_report(report, question)
    assert {kind for report in reports for kind in report["counts"]["by_kind"]} == KINDS
    assert any(report["verdict"] == "compatible" for report in reports)

    short = cli.report("check", *files, "--max-findings", 3, "--witnesses", 4)["reports"]
    for report, whole in zip(short, reports):
        assert report["counts"] == whole["counts"]
        assert report["obstructions"] == whole["obstructions"][:3]
        assert report["witnesses"] == whole["witnesses"][:4]


@pytest.mark.parametrize("ring", ["Q", "Z", "Z/6", "Z/1000003"])
def test_maps_that_many_restrictions_share_match_the_oracle(cli, ring):
    chance = random.Random(ring)
    numbers = INTEGERS + (FRACTIONS if ring == "Q" else [])
    maps = {"product": {"expr": ["x0 * x1", "x1 / x0"]}, "swap": {"pick": [1, 0]},
            "affine": {"matrix": [[3, -1], {"1": 2**40}], "offset": [1, -7]}}
    sources = [f"s{i}" for i in range(160)]
    targets = [f"t{i}" for i in range(50)]
    question = problem(
        "site", ring=ring, opens=sources + targets, maps=maps,
        restrictions=[{"from": source, "to": chance.choice(targets), "map": chance.choice([*maps])}
                      for source in sources for _ in range(2)],
        sections={name: chance.choices(numbers, k=2) for name in sources + targets[:10]})
    check_report(cli.check(question, *EVERYTHING), question)
