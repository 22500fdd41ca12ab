"""A site gives the same findings on the device, which confirms only what certainly agrees."""

import random

import pytest

from harness import problem
from site_oracle import Site

MAPS = {"product": {"expr": ["x0 * x2", "x2 - x0"]},
        "affine": {"matrix": [[3, 0, -1], {"1": 2**40}], "offset": [1, -7]}}


def shared_maps(ring):
    """Pairs of equal sections meet through one map, but for a few, and some values overflow."""
    chance = random.Random(ring)
    site = problem("site", ring=ring, opens=[], maps=MAPS, restrictions=[], sections={})
    for i in range(120):
        value = chance.choices([0, 1, -5, 77, 1234, 2**62, 10**30], k=3)
        name = chance.choice(list(MAPS))
        site["opens"] += [f"a{i}", f"b{i}", f"t{i}"]
        site["restrictions"] += [{"from": f"{side}{i}", "to": f"t{i}", "map": name}
                                 for side in "ab"]
        site["sections"].update({f"a{i}": value, f"b{i}": [value[0] + (i % 7 == 0), *value[1:]]})
        if i % 3 == 0:
            site["sections"][f"t{i}"] = [i, i]
    return site


@pytest.mark.parametrize("ring", ["Z", "Z/1000003"])
def test_shared_maps(cli, ring):
    question = shared_maps(ring)
    on_cpu, on_device = (cli.check(question, "--backend", name, "--witnesses", "all")
                         for name in ("cpu", "hip"))
    assert on_device["counts"]["obstructions"] == Site(question).expect().findings.total()
    for field in ("counts", "obstructions", "witnesses", "max_gap", "consistency_radius"):
        assert on_device[field] == on_cpu[field]
    assert sum(kernel["name"] == "shf_program" for kernel in on_device["backend"]["kernels"]) == 2


def test_auto_keeps_a_site_with_structural_obstructions_on_the_cpu(cli):
    question = {**shared_maps("Z"), "covers": [{"target": "a0", "members": []}]}
    backend = cli.check(question)["backend"]
    assert not backend["hip_executed"] and "structural" in backend["fallback_reason"]
