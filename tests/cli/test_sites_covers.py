"""Covers with more members, and targets with more covers, than one walk serves."""

import itertools
import random
from collections import Counter

import pytest

from harness import problem


def random_poset(chance, size):
    """Gives the opens, the restrictions, and for each open those at or below it."""
    opens = [f"o{i}" for i in range(size)]
    reach = chance.choice([3, 30, size])
    below, steps = {}, []
    for i, name in reversed(list(enumerate(opens))):
        later = opens[i + 1:i + 1 + reach]
        inner = chance.sample(later, min(len(later), chance.choice([0, 1, 1, 2, 3])))
        below[name] = {name}.union(*(below[each] for each in inner))
        steps += [{"from": name, "to": each} for each in inner]
    steps += [{"from": "top", "to": name} for name in opens]
    return chance.sample(opens, size), steps, below


def is_wrong(listing, below):
    shared = set.intersection(*(below[name] for name in listing["of"]))
    return bool(shared) if listing["is"] is None else listing["is"] not in shared


def views_of(report, kind):
    return [tuple(found["views"]) for found in report["obstructions"] if found["kind"] == kind]


@pytest.mark.parametrize("seed", range(8))
def test_hundreds_of_nested_and_listed_members(cli, seed):
    chance = random.Random(seed)
    opens, steps, below = random_poset(chance, 700)
    members = opens[:chance.choice([256, 257, 600])]
    pairs = [chance.sample(opens, 2) for _ in range(900)]
    disjoint = [None] * (seed % 2)
    listings = [{"of": pair, "is": chance.choice(disjoint + sorted(below[pair[0]])[:2])}
                for pair in pairs]
    unrelated = [(a, b) for a, b in itertools.combinations(members, 2)
                 if a not in below[b] and b not in below[a]]
    # The first members lack nothing, so the list of findings must pass over them.
    listings += [{"of": pair, "is": pair[0]} for pair in unrelated if pair[0] in members[:2]]
    listed = {frozenset(listing["of"]) for listing in listings}
    missing = [pair for pair in unrelated if frozenset(pair) not in listed]
    wrong = [tuple(listing["of"]) for listing in listings if is_wrong(listing, below)]
    report = cli.check(problem("site", opens=["top", *opens], restrictions=steps,
                               sections=dict.fromkeys(members, 1), intersections=listings,
                               covers=[{"target": "top", "members": members}]),
                       "--max-findings", 4000, "--witnesses", 0)
    counts = report["counts"]["by_kind"]
    assert (counts["missing_overlap"], counts["invalid_overlap"]) == (len(missing), len(wrong))
    found = views_of(report, "missing_overlap")
    assert len(found) > 1000 and found == missing[:len(found)]
    report = cli.check(problem("site", opens=["top", *opens], restrictions=steps,
                               sections={"top": 1}, intersections=listings),
                       "--max-findings", "all")
    assert views_of(report, "invalid_overlap") == wrong


@pytest.mark.parametrize("seed", range(8))
def test_covers_that_share_targets(cli, seed):
    chance = random.Random(seed)
    opens, steps, below = random_poset(chance, 120)
    below["top"] = {"top", *opens}
    views = opens[:chance.choice([9, 40])]
    targets = ["top", *sorted(opens, key=lambda name: -len(below[name]))[:chance.choice([2, 30])]]
    covers = [{"target": chance.choice(targets), "members": chance.sample(opens, 2)}
              for _ in range(200)]
    report = cli.check(problem("site", opens=["top", *opens], restrictions=steps, covers=covers,
                               sections=dict.fromkeys(views, 1)), "--max-findings", "all")
    assert views_of(report, "invalid_cover") == [
        (member,) for cover in covers for member in cover["members"]
        if member not in below[cover["target"]]]
    seen = Counter(view for cover in covers for view in views if view in below[cover["target"]])
    assert [view["claims"] for view in report["coverage"]] == [
        seen[view] * len(below[view]) for view in views]
