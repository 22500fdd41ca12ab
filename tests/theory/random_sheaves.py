"""Small seeded sites for glue with no cover, repair and cohomology."""

import itertools
from random import Random
from typing import Any

from harness import Json, problem
from random_problems import site_map, some_of, sometimes


def affine_site(draw: Random, ring: str = "Q", nulls: float = 0.15) -> Json:
    """Its maps need not commute, and two restrictions may join the same opens."""
    dims = {name: draw.choice([0, 1, 1, 2, 2, 3]) for name in "XYABCD"[:draw.randint(2, 6)]}
    pairs = list(itertools.combinations(dims, 2))
    restrictions = [{"from": u, "to": v, **site_map(draw, ring, dims[u], dims[v], True)}
                    for u, v in draw.choices(pairs, k=draw.randint(1, len(dims)))]
    sections = {name: [None if draw.random() < nulls else draw.randint(0, 5)
                       for _ in range(dims[name])]
                for name in draw.sample(list(dims), draw.randint(1, min(4, len(dims))))}
    return problem("site", sheafcheck=2, ring=ring, opens=list(dims), dims=dims,
                   restrictions=restrictions, sections=sections)


def with_bounds(draw: Random, site: Json) -> Json:
    def spread(name: str, choices: list[Any]) -> Any:
        listed = draw.choices(choices, k=site["dims"][name])
        return draw.choice([choices[0], listed])

    bounds = {name: sometimes(draw, 0.6, min=spread(name, [-1, 0, "1/2", None]),
                              max=spread(name, [9, 3, None]))
              for name in some_of(draw, site["dims"])}
    weights = {name: spread(name, [2, "1/3", 1]) for name in some_of(draw, site["sections"])}
    return {**site, **sometimes(draw, 0.6, bounds=bounds, weights=weights)}


def commuting_site(draw: Random) -> Json:
    """Each open keeps some coordinates of those above it, with a sign of its own."""
    names = [f"u{i}" for i in range(draw.randint(4, 9))]
    kept: dict[str, list[int]] = {}
    signs = {name: draw.choice([1, -1]) for name in names}
    restrictions = []
    for index, inner in enumerate(names):
        above = draw.sample(names[:index], draw.randint(1, 3)) if index > 2 else []
        kept[inner] = [i for i in range(3)
                       if all(i in kept[outer] for outer in above) and draw.random() < 0.9]
        for outer in above:
            rows = [{str(kept[outer].index(i)): signs[outer] * signs[inner]} for i in kept[inner]]
            restrictions.append({"from": outer, "to": inner, "map": {"matrix": rows}})
    return problem("site", opens=names, dims={name: len(kept[name]) for name in names},
                   restrictions=restrictions, covers=[{"target": "u0", "members": ["u0"]}])


def random_complex(draw: Random, vertices: int, simplices: int, width: int = 3) -> Json:
    return problem("site", complex=[draw.sample(range(vertices), width) for _ in range(simplices)])
