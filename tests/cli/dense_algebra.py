"""Textbook dense linear algebra and random sheaves: the oracle for gluing and cohomology."""

import itertools
import math
import random
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

Matrix = list[list[int]]
Chain = tuple[int, ...]


def modulus_of(ring: str) -> int:
    return int(ring[2:] or 0)


def smith_diagonal(source: Matrix) -> list[int]:
    """The invariant factors that are not 0, ascending."""
    rows = [row[:] for row in source]
    diagonal = []
    while rows := [row for row in rows if any(row)]:
        _, top, left = min((abs(value), i, j) for i, row in enumerate(rows)
                           for j, value in enumerate(row) if value)
        pivot_row = rows.pop(top)
        pivot = pivot_row[left]
        rows = [[value - row[left] // pivot * term for value, term in zip(row, pivot_row)]
                if row[left] else row for row in rows]
        if not any(row[left] for row in rows):
            pivot_row = [value % pivot for value in pivot_row]
            if not any(pivot_row):
                diagonal.append(abs(pivot))
                continue
            pivot_row[left] = pivot
        rows.append(pivot_row)
    for i, j in itertools.combinations(range(len(diagonal)), 2):
        diagonal[i], diagonal[j] = (math.gcd(diagonal[i], diagonal[j]),
                                    math.lcm(diagonal[i], diagonal[j]))
    return diagonal


def rank_over(ring: str, rows: Matrix) -> int:
    """Over Z/n, how many invariant factors are units."""
    modulus = modulus_of(ring)
    return sum(modulus == 0 or math.gcd(factor, modulus) == 1 for factor in smith_diagonal(rows))


def dot(row: list[int], vector: list[Any]) -> Any:
    return sum(a * b for a, b in zip(row, vector))


def integer_multiple(vector: list[Fraction]) -> list[int]:
    scale = math.lcm(*(value.denominator for value in vector))
    return [int(value * scale) for value in vector]


def multiply(left: Matrix, right: Matrix, columns: int) -> Matrix:
    return [[dot(row, [line[j] for line in right]) for j in range(columns)] for row in left]


def random_basis(chance: random.Random, size: int) -> tuple[Matrix, Matrix]:
    """An integer matrix and its integer inverse."""
    basis = [[int(i == j) for j in range(size)] for i in range(size)]
    inverse = [row[:] for row in basis]
    for _ in range(chance.choice([0, 3]) if size > 1 else 0):
        i, j = chance.sample(range(size), 2)
        factor = chance.choice([-2, -1, 1, 2])
        basis[i] = [a + factor * b for a, b in zip(basis[i], basis[j])]
        for row in inverse:
            row[j] -= factor * row[i]
    return basis, inverse


@dataclass
class Sheaf:
    """Opens are numbered from the outside in. `maps` has every nested pair."""

    dims: list[int]
    edges: list[tuple[int, int]]
    maps: dict[tuple[int, int], Matrix]

    def fields(self, names: list[str]) -> dict[str, Any]:
        restrictions = []
        for outer, inner in self.edges:
            rows = self.maps[outer, inner]
            listed: dict[str, Any] = {"from": names[outer], "to": names[inner]}
            size = self.dims[outer]
            if rows != [[int(i == j) for j in range(size)] for i in range(size)]:
                listed["map"] = {"matrix": rows}
            restrictions.append(listed)
        return {"dims": dict(zip(names, self.dims)), "restrictions": restrictions}

    def chains(self) -> list[list[Chain]]:
        layers: list[list[Chain]] = [[(open_,) for open_ in range(len(self.dims))]]
        while layers[-1]:
            layers.append([chain + (inner,) for chain in layers[-1]
                           for outer, inner in self.maps if outer == chain[-1]])
        return layers

    def coordinates(self, chains: list[Chain]) -> list[tuple[Chain, int]]:
        return [(chain, i) for chain in chains for i in range(self.dims[chain[-1]])]

    def coboundary(self, shorter: list[Chain], longer: list[Chain]) -> Matrix:
        column_of = {key: column for column, key in enumerate(self.coordinates(shorter))}
        rows = []
        for chain, i in self.coordinates(longer):
            row = [0] * len(column_of)
            last = len(chain) - 1
            for dropped in range(last):
                row[column_of[chain[:dropped] + chain[dropped + 1:], i]] = (-1) ** dropped
            for j, value in enumerate(self.maps[chain[-2], chain[-1]][i]):
                row[column_of[chain[:-1], j]] = (-1) ** last * value
            rows.append(row)
        return rows

    def cohomology(self, ring: str) -> list[dict[str, Any]]:
        groups = []
        incoming: Matrix = []
        for degree, (shorter, longer) in enumerate(itertools.pairwise(self.chains())):
            outgoing = self.coboundary(shorter, longer)
            size = len(self.coordinates(shorter))
            factors = smith_diagonal(incoming) if ring == "Z" else []
            groups.append({"degree": degree,
                           "rank": size - rank_over(ring, incoming) - rank_over(ring, outgoing),
                           "torsion": [str(factor) for factor in factors if factor > 1]})
            incoming = outgoing
        return groups


def random_sheaf(chance: random.Random, count: int, edges: list[tuple[int, int]]) -> Sheaf:
    """A sum of sheaves of rank one, each on a convex set of opens, in random bases."""
    inside: list[set[int]] = [set() for _ in range(count)]
    for outer, inner in sorted(edges, reverse=True):
        inside[outer] |= {inner} | inside[inner]

    def at_or_below(tops: list[int]) -> set[int]:
        return set(tops).union(*(inside[top] for top in tops))

    # A summand maps by the quotient of two weights, and weights grow inwards by factors.
    summands = []
    for _ in range(chance.randint(1, 3)):
        support = set(range(count))
        if chance.random() < 0.5:
            support = at_or_below(chance.choices(range(count), k=count))
            support -= at_or_below(chance.choices(range(count), k=chance.randint(0, 2)))
        factors = [(at_or_below(chance.choices(range(count), k=2)), chance.choice([-1, 2, 3]))
                   for _ in range(chance.randint(0, 3))]
        summands.append({open_: math.prod(factor for opens, factor in factors if open_ in opens)
                         for open_ in support})
    held = [[weights for weights in summands if open_ in weights] for open_ in range(count)]
    bases = [random_basis(chance, len(parts)) for parts in held]
    maps = {}
    for outer in range(count):
        for inner in sorted(inside[outer]):
            plain = [[to[inner] // to[outer] if to is source else 0 for source in held[outer]]
                     for to in held[inner]]
            size = len(held[outer])
            maps[outer, inner] = multiply(bases[inner][0], multiply(plain, bases[outer][1], size),
                                          size)
    return Sheaf([len(parts) for parts in held], edges, maps)


def random_edges(chance: random.Random, count: int) -> list[tuple[int, int]]:
    levels = sorted(chance.randrange(4) for _ in range(count))
    density = chance.choice([0.4, 0.7, 0.9])
    return [(outer, inner) for outer, inner in itertools.combinations(range(count), 2)
            if levels[outer] < levels[inner]
            and chance.random() < density / (levels[inner] - levels[outer]) ** 2]
