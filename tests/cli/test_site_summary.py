"""The pairs of views and the worst mismatches of a site, whatever is listed."""

import itertools
import random
from collections import Counter

import pytest

from harness import problem


@pytest.mark.parametrize("seed", range(10))
def test_the_summary_covers_mismatches_that_are_not_listed(cli, seed):
    chance = random.Random(seed)
    sections = {f"v{i}": [chance.randrange(4), chance.randrange(9)] for i in range(8)}
    above = {f"o{i}": sorted(chance.sample(list(sections), chance.randint(2, 5)))
             for i in range(30)}
    site = problem("site", opens=[*sections, *above], sections=sections, tolerance={"abs": 2},
                   restrictions=[{"from": view, "to": below}
                                 for below, views in above.items() for view in views])

    def gap(*views):
        return max(max(values) - min(values) for values in zip(*map(sections.get, views)))

    summary = cli.check(site, "--max-findings", 1)["summary"]
    assert {tuple(pair["views"]): pair["mismatches"] for pair in summary["pairs"]} == Counter(
        pair for views in above.values() for pair in itertools.combinations(views, 2)
        if gap(*pair) > 2)
    widest = sorted(above, key=lambda below: -gap(*above[below]))[:5]
    assert [item["at"]["open"] for item in summary["worst"]] == widest
    assert summary == cli.check(site, "--max-findings", "all")["summary"]
