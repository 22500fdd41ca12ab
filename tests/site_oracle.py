"""What a site's report must say, worked out by following every path and trying every pair."""

import itertools
import math
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Optional

from harness import Json

Value = tuple[Fraction, ...]


def agree(a: Fraction, b: Fraction, tolerance: Json) -> bool:
    absolute, relative = (Fraction(tolerance.get(half, 0)) for half in ("abs", "rel"))
    return abs(a - b) <= absolute + relative * max(abs(a), abs(b))


@dataclass
class Expected:
    """Findings are (kind, cover, open, views); a claim's key is (cover, open, view)."""

    findings: "Counter[tuple[Any, ...]]" = field(default_factory=Counter)
    witnesses: dict[tuple[int, str, str], Value] = field(default_factory=dict)
    claims: "Counter[str]" = field(default_factory=Counter)
    gaps: dict[tuple[int, str], Fraction] = field(default_factory=dict)
    radius: Optional[Fraction] = None


class Site:
    def __init__(self, question: Json) -> None:
        self.question = question
        self.ring = question.get("ring", "Q")
        self.modulus = int(self.ring[2:]) if "/" in self.ring else 0
        self.opens = list(question.get("opens", []))
        self.steps = [(step["from"], step["to"], step.get("map"))
                      for step in question.get("restrictions", [])]
        self.add_faces(question.get("complex", []))
        self.sections = {name: self.reduce([Fraction(x) for x in value])
                         for name, value in question["sections"].items()}

    def add_faces(self, simplices: list[list[int]]) -> None:
        faces = {face for simplex in simplices for size in range(1, len(simplex) + 1)
                 for face in itertools.combinations(sorted(simplex), size)}
        names = {face: "-".join(map(str, face)) for face in faces}
        listed = {step[:2] for step in self.steps}
        self.opens += names.values()
        for small, large in itertools.permutations(faces, 2):
            if len(large) == len(small) + 1 and set(small) < set(large):
                if (names[small], names[large]) not in listed:
                    self.steps.append((names[small], names[large], None))

    def reduce(self, value: list[Fraction]) -> Value:
        return tuple(x % self.modulus if self.modulus else x for x in value)

    def below(self, top: str) -> set[str]:
        return {top}.union(*(self.below(to) for start, to, _ in self.steps if start == top))

    def divide(self, a: Fraction, b: Fraction) -> Optional[Fraction]:
        if self.modulus:
            is_unit = math.gcd(int(b), self.modulus) == 1
            return a * pow(int(b), -1, self.modulus) if is_unit else None
        return None if b == 0 or (self.ring == "Z" and a % b != 0) else a / b

    def evaluate(self, expression: str, value: Value) -> Optional[Fraction]:
        """Knows only `xI OPERATOR xJ`."""
        left, operator, right = expression.split()
        a, b = value[int(left[1:])], value[int(right[1:])]
        return self.divide(a, b) if operator == "/" else {"*": a * b, "-": a - b}[operator]

    def apply(self, rule: Any, value: Value) -> Optional[Value]:
        if rule is None:
            return value
        if isinstance(rule, str):
            rule = self.question["maps"][rule]
        if "pick" in rule:
            return tuple(value[i] for i in rule["pick"])
        if "expr" in rule:
            outputs = [self.evaluate(expression, value) for expression in rule["expr"]]
            defined = [output for output in outputs if output is not None]
            return self.reduce(defined) if defined == outputs else None
        sums = [Fraction(x) for x in rule.get("offset", [0] * len(rule["matrix"]))]
        for i, row in enumerate(rule["matrix"]):
            for column, entry in row.items() if isinstance(row, dict) else enumerate(row):
                sums[i] += Fraction(entry) * value[int(column)]
        return self.reduce(sums)

    def arrivals(self, view: str) -> dict[str, set[Optional[Value]]]:
        """What each path from the view gives at its end; None once a map has failed."""
        found: dict[str, set[Optional[Value]]] = {}
        paths: list[tuple[str, Optional[Value]]] = [(view, self.sections[view])]
        while paths:
            end, value = paths.pop()
            found.setdefault(end, set()).add(value)
            paths += [(to, None if value is None else self.apply(rule, value))
                      for start, to, rule in self.steps if start == end]
        return found

    def claims(self, view: str, cover: int, expected: Expected) -> dict[str, Value]:
        arrivals = self.arrivals(view)
        faulty = {name for name, values in arrivals.items() if None in values or len(values) > 1}
        silent = {lower for name in faulty for lower in self.below(name) - {name}}
        for name in faulty - silent:
            kind = "undefined_value" if None in arrivals[name] else "path_dependent"
            expected.findings[kind, cover, name, (view,)] += 1
        return {name: value for name, values in arrivals.items() for value in values
                if value is not None and name not in faulty | silent}

    def compare(self, cover: int, opens: set[str], expected: Expected) -> None:
        claims = {view: self.claims(view, cover, expected) for view in opens & set(self.sections)}
        for name in opens:
            here = {view: made[name] for view, made in claims.items() if name in made}
            expected.claims.update(list(here))
            if len(here) < 2:
                continue
            expected.witnesses.update({(cover, name, view): here[view] for view in here})
            pairs = [pair for both in itertools.combinations(here.values(), 2)
                     for pair in zip(*both)]
            expected.gaps[cover, name] = max((abs(a - b) for a, b in pairs), default=Fraction(0))
            if not all(agree(a, b, self.question.get("tolerance", {})) for a, b in pairs):
                expected.findings["mismatch", cover, name, ()] += 1
            if name in here:
                apart = [abs(a - b) for other in here.values() for a, b in zip(here[name], other)]
                expected.radius = max([expected.radius or Fraction(0), *apart])

    def inspect_cover(self, number: int, cover: Json, expected: Expected) -> None:
        target = cover["target"]
        kept: list[str] = []
        if not cover["members"]:
            expected.findings["invalid_cover", number, target, ()] += 1
        for member in cover["members"]:
            if member in kept or member not in self.below(target):
                expected.findings["invalid_cover", number, target, (member,)] += 1
                continue
            kept.append(member)
            if member not in self.sections:
                expected.findings["missing_section", number, member, (member,)] += 1
        if "intersections" in self.question:
            listed = [set(listing["of"]) for listing in self.question["intersections"]]
            for a, b in itertools.combinations(kept, 2):
                if a not in self.below(b) and b not in self.below(a) and {a, b} not in listed:
                    expected.findings["missing_overlap", number, None, (a, b)] += 1

    def expect(self) -> Expected:
        expected = Expected()
        for listing in self.question.get("intersections", []):
            shared = self.below(listing["of"][0]) & self.below(listing["of"][1])
            if bool(shared) if listing["is"] is None else listing["is"] not in shared:
                expected.findings["invalid_overlap", 0, listing["is"], tuple(listing["of"])] += 1
        for number, cover in enumerate(self.question.get("covers", [])):
            self.inspect_cover(number, cover, expected)
            self.compare(number, self.below(cover["target"]), expected)
        if not self.question.get("covers"):
            self.compare(0, set(self.opens), expected)
        if not self.question.get("allow_disjoint"):
            for view in set(self.sections) - {view for _, _, view in expected.witnesses}:
                expected.findings["nothing_compared", 0, None, (view,)] += 1
        return expected
