"""Seeded random documents, against an oracle that flattens each one and tries every pair."""

import fnmatch
import itertools
import json
import random
from collections import Counter
from fractions import Fraction

from harness import mismatch_places, problem
from site_oracle import agree

NAMES = ["a", "b", "c", "a/b", "~", "", "é"]
LEAVES = ["1", "1.0", "10e-1", "1.5", "2", "-0", "0", "9007199254740993", "9007199254740992",
          '"1"', '"é"', '"\\u00e9"', '"a\\u0000b"', '"a"', "null", "true", "false", "[]", "[1, 2]",
          "[1.0, 2]", "[2, 1]", '[{"p": 1, "q": [true]}]', '[{"q": [true], "p": 1.0}]', "[[1], 2]",
          "[[1, 2]]", "[true]", "[1]"]
OBJECT = ("object",)


def random_text(chance, leaves, depth):
    if chance.random() > [0.95, 0.4, 0.2, 0][depth]:
        return chance.choice(leaves)
    names = chance.sample(NAMES, chance.randrange(6))
    return "{%s}" % ", ".join(f"{json.dumps(name)}: {random_text(chance, leaves, depth + 1)}"
                              for name in names)


def parse(text):
    return json.loads(text, parse_int=Fraction, parse_float=Fraction)


def typed(value):
    """Hashable, and equal only for the same JSON value: Python's True equals 1."""
    if isinstance(value, dict):
        return "members", frozenset((name, typed(item)) for name, item in value.items())
    if isinstance(value, list):
        return "list", tuple(map(typed, value))
    return type(value).__name__, value


def claim_of(value):
    return OBJECT if isinstance(value, dict) else typed(value)


def flatten(value, ignore, pointer=""):
    if any(fnmatch.fnmatchcase(pointer, glob) for glob in ignore):
        return
    yield pointer, claim_of(value)
    for name, item in value.items() if isinstance(value, dict) else ():
        yield from flatten(item, ignore, f"{pointer}/{name.replace('~', '~0').replace('/', '~1')}")


def places_of(texts, ignore):
    places = {}
    for view, text in texts.items():
        for pointer, claim in flatten(parse(text), ignore):
            places.setdefault(pointer, {})[view] = claim
    return {pointer: claims for pointer, claims in places.items()
            if set(claims.values()) != {OBJECT}}


def claims_agree(a, b, tolerance):
    return agree(a[1], b[1], tolerance) if a[0] == b[0] == "Fraction" else a == b


def gap_of(claims):
    numbers = [claim[1] for claim in claims.values() if claim[0] == "Fraction"]
    return max(numbers) - min(numbers) if len(numbers) > 1 else None


def random_problem(cli, seed):
    chance = random.Random(seed)
    start = chance.randrange(len(LEAVES))
    leaves = LEAVES[start:start + chance.choice([2, 3, 30])]
    texts = {f"{seed}-{i}.json": random_text(chance, leaves, 0)
             for i in range(chance.randint(1, 4))}
    question = problem(
        "documents", views=[{"file": cli.write(*view)} for view in texts.items()],
        ignore=chance.sample(["/a", "*/b", "/?", "/a~1b", "/c/*"], chance.choice([0, 0, 1, 2])),
        tolerance=chance.choice([{}, {}, {"abs": "0.5"}, {"rel": "0.25"}]))
    return question, texts


def check_report(report, question, texts):
    places = places_of(texts, question["ignore"])
    overlaps = {pointer: claims for pointer, claims in places.items() if len(claims) > 1}
    wrong = {pointer for pointer, claims in overlaps.items()
             if not all(claims_agree(a, b, question["tolerance"])
                        for a, b in itertools.combinations(claims.values(), 2))}
    made, compared = (Counter(view for claims in some.values() for view in claims)
                      for some in (places, overlaps))
    assert sorted(at["pointer"] for at in mismatch_places(report)) == sorted(wrong)
    assert Counter(report["counts"]["by_kind"]) == +Counter(
        mismatch=len(wrong), nothing_compared=len(set(texts) - set(compared)))
    assert report["counts"]["checked_overlaps"] == len(overlaps)
    assert report["coverage"] == [{"view": view, "claims": made[view], "compared": compared[view]}
                                  for view in texts]
    assert Fraction(report["max_gap"]) == max([0, *(gap_of(c) or 0 for c in overlaps.values())])
    assert Counter((seen["at"]["pointer"], seen["view"], claim_of(parse(seen["value"])))
                   for seen in report["witnesses"]) == Counter(
        (pointer, *claim) for pointer, claims in overlaps.items() for claim in claims.items())
    for finding in report["obstructions"][:len(wrong)]:
        claims = overlaps[finding["at"]["pointer"]]
        assert {view: claim_of(parse(group["value"]))
                for group in finding["values"] for view in group["views"]} == claims
        assert len(finding["values"]) == len(set(claims.values()))
        assert (finding["gap"] and Fraction(finding["gap"])) == gap_of(claims)


def test_random_documents_match_the_oracle(cli):
    cases = [random_problem(cli, seed) for seed in range(400)]
    files = [cli.write(f"{seed}.json", question) for seed, (question, _) in enumerate(cases)]
    reports = cli.report("check", *files, "--max-findings", "all", "--witnesses", "all")["reports"]
    assert len(reports) == len(cases)
    for report, (question, texts) in zip(reports, cases):
        check_report(report, question, texts)
    assert {report["verdict"] for report in reports} == {"compatible", "obstructed"}


def random_part(chance, whole):
    if not isinstance(whole, dict):
        return whole
    names = chance.sample(list(whole), len(whole) - (chance.random() < 0.5 and len(whole) > 0))
    return {name: random_part(chance, whole[name]) for name in names}


def test_a_glued_document_agrees_with_its_parts_and_holds_nothing_else(cli):
    for seed in range(25):
        chance = random.Random(seed)
        whole = json.loads(random_text(chance, LEAVES, 0))
        texts = {f"{i}.json": json.dumps(random_part(chance, whole)) for i in range(3)}
        views = [{"file": cli.write(*view)} for view in texts.items()]
        file = cli.write("parts.json", problem("documents", views=views))
        assert cli.report("glue", file, "--out", "out.json")["verdict"] == "compatible"
        glued = dict(flatten(parse((cli.folder / "out.json").read_text()), []))
        assert glued == {pointer: claim for text in texts.values()
                         for pointer, claim in flatten(parse(text), [])}
        again = problem("documents", views=[*views, {"file": "out.json"}], allow_disjoint=True)
        assert cli.check(again)["verdict"] == "compatible"


def test_the_first_preferred_view_to_hold_a_place_settles_it(cli):
    for seed in range(25):
        question, texts = random_problem(cli, seed)
        order = random.Random(seed).sample(list(texts), len(texts))
        report = cli.report("glue", cli.write("problem.json", question), "--out", "out.json",
                            "--prefer", ",".join(order))
        places = places_of(texts, question["ignore"])
        winners = {pointer: min(claims, key=order.index) for pointer, claims in places.items()}
        assert {item["at"]["pointer"]: item["view"] for item in report.get("overridden", [])} == {
            pointer: view for pointer, view in winners.items()
            if len(set(places[pointer].values())) > 1}
        glued = dict(flatten(parse((cli.folder / "out.json").read_text()), []))
        for pointer, view in winners.items():
            if glued.get(pointer.rpartition("/")[0]) == OBJECT:
                assert glued[pointer] == places[pointer][view]
