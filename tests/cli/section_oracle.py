"""Random affine sites, and checks of assignments and certificates by plain substitution."""

import itertools
import random
from collections import Counter
from fractions import Fraction
from typing import Any, Optional

Json = Any


def random_site(chance: random.Random, ring: str = "Q", size: int = 6,
                bounds: bool = False) -> Json:
    """The maps need not commute. Half of the sites have a planted global section."""
    dims = {f"u{i}": chance.choice([0, 1, 1, 2, 2, 3]) for i in range(chance.randint(2, size))}
    planted = {name: [chance.randint(0, 6) for _ in range(dim)] for name, dim in dims.items()}
    closes = chance.random() < 0.6
    restrictions = []
    for index, inner in list(enumerate(dims))[chance.choice([1, 2, max(1, size // 3)]):]:
        for outer in chance.choices(list(dims)[:min(index, chance.choice([2, size]))],
                                    k=chance.choice([1, 1, 1, 2])):
            rows = [[chance.choice([-2, -1, 0, 0, 1, 1, 3]) for _ in range(dims[outer])]
                    for _ in range(dims[inner])]
            offset = [value - int(dot(row, planted[outer])) if closes else chance.choice([0, 0, 1])
                      for row, value in zip(rows, planted[inner])]
            restrictions.append({"from": outer, "to": inner,
                                 "map": {"matrix": rows, "offset": offset}})
    noise = chance.choice([[0], [0, 0, 0, 1], [-2, 0, 1, 5]])
    sections = {name: [None if chance.random() < 0.15 else value + chance.choice(noise)
                       for value in planted[name]]
                for name in chance.sample(list(dims), chance.randint(1, len(dims)))}
    site = {"sheafcheck": 2, "kind": "site", "ring": ring, "opens": list(dims), "dims": dims,
            "restrictions": restrictions, "sections": sections}
    if ring == "Q":
        site["weights"] = {name: chance.choice([2, "1/3", [chance.randint(1, 4) for _ in values]])
                           for name, values in sections.items() if chance.random() < 0.5}
    if bounds:
        site["bounds"] = {
            name: {"min": [chance.choice([None, value - 1, value]) for value in planted[name]],
                   "max": max(planted[name], default=0) + chance.choice([0, 2])}
            for name in dims if chance.random() < 0.6}
    return site


def dot(row: Any, vector: Any) -> Any:
    pairs = row.items() if isinstance(row, dict) else enumerate(row)
    return sum(Fraction(value) * vector[int(index)] for index, value in pairs)


def stated(given: Any, index: int) -> Optional[Fraction]:
    value = given[index] if isinstance(given, list) else given
    return None if value is None else Fraction(value)


def limit(site: Json, name: str, index: int, side: str, norm: str) -> Optional[Fraction]:
    own = stated(site.get("bounds", {}).get(name, {}).get(side), index)
    implied = Fraction(0) if side == "min" else stated(site["sections"].get(name), index)
    both = [value for value in (own, implied if norm == "mass" else None) if value is not None]
    return (max if side == "min" else min)(both, default=None)


def is_zero(value: Any, modulus: int) -> bool:
    return bool((value % modulus if modulus else value) == 0)


def check_section(site: Json, assignment: Json, fixed: Any, norm: str = "") -> Json:
    """Gives each view's weighted changes, as pairs (w, r)."""
    modulus = int(site.get("ring", "Q")[2:] or 0)
    values = {name: [Fraction(value) for value in listed] for name, listed in assignment.items()}
    assert {name: len(listed) for name, listed in values.items()} == site["dims"]
    for listed in site["restrictions"]:
        rows = listed["map"]["matrix"]
        for row, offset, value in zip(rows, listed["map"].get("offset", [0] * len(rows)),
                                      values[listed["to"]]):
            assert is_zero(dot(row, values[listed["from"]]) + offset - value, modulus)
    for name, listed in values.items():
        for index, value in enumerate(listed):
            least, most = (limit(site, name, index, side, norm) for side in ("min", "max"))
            assert (least is None or value >= least) and (most is None or value <= most)
    changes = {name: [(stated(site.get("weights", {}).get(name, 1), index),
                       values[name][index] - Fraction(claimed))
                      for index, claimed in enumerate(section) if claimed is not None]
               for name, section in site["sections"].items()}
    assert all(is_zero(change, modulus) for name in fixed for _, change in changes[name])
    return changes


def cost_of(changes: Json, norm: str) -> Any:
    terms = list(itertools.chain(*changes.values()))
    return {"squares": sum(w * r * r for w, r in terms),
            "max": max((w * abs(r) for w, r in terms), default=0),
            "sum": sum(w * abs(r) for w, r in terms),
            "views": sum(any(r for _, r in view) for view in changes.values()),
            "mass": max(-sum(r for _, r in view) for view in changes.values())}[norm]


def right_side(site: Json, certificate: Json, norm: str = "") -> Any:
    """The weighted sum of the right sides, after checking that the left sides cancel."""
    left: Any = Counter()
    right: Any = 0
    for name, weights in certificate["weights"].items():
        for index, weight in enumerate(map(Fraction, weights)):
            left[name, index] += weight
            right += weight and weight * Fraction(site["sections"][name][index])
    maps: Any = {}
    for listed in site["restrictions"]:
        maps.setdefault((listed["from"], listed["to"]), []).append(listed["map"])
    for used in certificate["restrictions"]:
        affine = maps[used["from"], used["to"]][used.get("copy", 0)]
        for index, weight in enumerate(map(Fraction, used["weights"])):
            row = affine["matrix"][index]
            left[used["to"], index] += weight
            for column, value in row.items() if isinstance(row, dict) else enumerate(row):
                left[used["from"], int(column)] -= weight * Fraction(value)
            right += weight * affine["offset"][index] if "offset" in affine else 0
    for name, sides in certificate.get("bounds", {}).items():
        for side, weights in sides.items():
            for index, weight in enumerate(map(Fraction, weights)):
                assert weight >= 0 if side == "min" else weight <= 0
                bound: Any = limit(site, name, index, side, norm)
                left[name, index] += weight
                right += weight and weight * bound
    assert all(is_zero(value, certificate.get("modulus", 0)) for value in left.values())
    return right


def check_refutation(site: Json, finding: Json, fixed: Any, norm: str = "") -> None:
    certificate = finding["certificate"]
    right = right_side(site, certificate, norm)
    assert right > 0 if "bounds" in certificate else not is_zero(right, certificate["modulus"])
    assert finding["views"] == [name for name, used in certificate["weights"].items() if any(used)]
    assert set(finding["views"]) <= set(fixed)
    joined = {frozenset((used["from"], used["to"])) for used in certificate["restrictions"]}
    loop = finding.get("loop", [])
    assert all(frozenset(pair) in joined for pair in zip(loop, loop[1:] + loop[:1]))


def proved_bound(site: Json, certificate: Json, fixed: Any, norm: str) -> Any:
    right = right_side(site, certificate, norm)
    views: Any = [[(stated(site.get("weights", {}).get(name, 1), index), Fraction(y))
                   for index, y in enumerate(weights)]
                  for name, weights in certificate["weights"].items() if name not in fixed]
    terms = list(itertools.chain(*views))
    if norm == "squares":
        return right - sum(y * y / (4 * w) for w, y in terms)
    assert {"max": sum(abs(y) / w for w, y in terms),
            "sum": max((abs(y) / w for w, y in terms), default=0),
            "mass": sum(max(0, *(y for _, y in view)) for view in views)}[norm] <= 1
    return right


def check_repair(site: Json, report: Json) -> None:
    """A report that passes is right, whatever found it."""
    repair = report["repair"]
    norm, fixed = repair["norm"], repair["fixed"]
    if report["obstructions"]:
        check_refutation(site, report["obstructions"][0], fixed, norm)
        return
    changes = check_section(site, repair["assignment"], fixed, norm)
    assert Fraction(repair["cost"]) == cost_of(changes, norm)
    assert repair["optimal"] == (repair["cost"] == repair["lower_bound"])
    assert {item["view"]: [Fraction(by) for by in item["by"] if by is not None]
            for item in repair["changes"]} == {
        name: [r for _, r in view] for name, view in changes.items() if any(r for _, r in view)}
    if norm != "views":
        assert Fraction(repair["lower_bound"]) <= proved_bound(site, repair["certificate"], fixed,
                                                               norm)
