"""Seeded random array problems, with what a visit to each element finds, in fractions."""

import random
from collections import defaultdict
from fractions import Fraction
from typing import Any, Callable, Optional, Sequence

import numpy as np

from array_files import CODES, STORED_AS, Array, Value, decode, encode, save_tensors, storage
from harness import Cli, Json, problem
from site_oracle import agree

Place = tuple[int, ...]
Claims = dict[Place, list[tuple[str, Value]]]

# NumPy gives it no types.
write_array: Any = np.lib.format.write_array

ORDINARY: list[Value] = [Fraction(number) for number in (0, 1, 1, 2, 3, 4, 7)]
EDGES: list[Value] = ["nan", "inf", "-inf", *map(Fraction, (
    -1, -128, 255, 0.5, 1.5, 0.1, 2**-9, 2**-24, 2**-149, 5e-324, 2**24 + 1, 2**51, 2**53,
    2**53 + 1, -2**53 - 1, 2**63, -2**63, 2**63 - 1, 2**64 - 1, 1.7e308, -1.7e308, 448, 65504))]
EXPRESSIONS: dict[str, Callable[[Fraction], Fraction]] = {
    "x / 3": lambda x: x / 3, "x": lambda x: x, "1": lambda x: Fraction(1),
    "0.1 - x * 2": lambda x: Fraction("0.1") - x * 2, "abs(x) + 1": lambda x: abs(x) + 1}
TOLERANCES = [("0", "0"), ("0", "0"), ("1", "0"), ("0.1", "0"), ("0", "0.5"), ("0", "1"),
              ("1/3", "0.25"), ("0", "1e-16"), ("1e400", "0")]


class Scene:
    """A problem on disk, with every claim that it makes."""

    VIEWS = (1, 5)
    DTYPES = sorted(CODES)

    def __init__(self, cli: Cli, seed: int, exact: bool = False) -> None:
        self.cli = cli
        self.draw = draw = random.Random(seed)
        rank = draw.choice([0, 1, 1, 2, 2, 2, 3])
        longest = draw.choice([4, 6, [1, 1500, 40, 12][rank]])
        self.shape = [draw.randint(1, longest) for _ in range(rank)]
        self.boundary = [draw.choice(["error", "wrap", "ignore"]) for _ in range(rank)]
        self.tolerance = TOLERANCES[0] if exact else draw.choice(TOLERANCES)
        self.nodata = draw.choice([None, None, Fraction(7), Fraction(0), "nan"])
        self.dtypes = draw.sample(self.DTYPES, draw.choice([1, 1, 3]))
        self.noise = draw.choice([0, 0.02, 0.5])
        self.in_fortran = draw.choice([0, 0.5, 1])
        self.truth: dict[Optional[Place], Value] = {
            index: self.any_value() for index in np.ndindex(*self.shape)}
        self.claims: Claims = defaultdict(list)
        self.held: set[Optional[Place]] = set()
        self.names = [f"v{number}" for number in range(draw.randint(*self.VIEWS))]
        self.question = problem(
            "arrays", shape=self.shape, boundary=self.boundary, partial=draw.random() < 0.5,
            tolerance=dict(zip(["abs", "rel"], self.tolerance)),
            views=[self.add_view(name) for name in self.names])
        if self.nodata is not None:
            self.question["nodata"] = str(self.nodata)

    def any_value(self) -> Value:
        return self.draw.choice(EDGES if self.draw.random() < 0.3 else ORDINARY)

    def choose_span(self, extent: int, boundary: str) -> tuple[int, int]:
        reach = 0 if boundary == "error" else 3
        start = self.draw.randint(-reach, (extent - 1) // self.draw.choice([1, 8]) + reach)
        return start, self.draw.randint(1, max(1, extent + reach - start))

    def place_of(self, index: Place, origin: Sequence[int]) -> Optional[Place]:
        moved = [own + start for own, start in zip(index, origin)]
        place = tuple(at % extent if word == "wrap" else at
                      for at, extent, word in zip(moved, self.shape, self.boundary))
        return place if place in self.truth else None

    def add_view(self, name: str) -> Json:
        draw = self.draw
        view: Json = {"name": name}
        origin: Sequence[int] = [0] * len(self.shape)
        shape: Sequence[int] = self.shape
        if self.shape and draw.random() < 0.7:
            origin, shape = zip(*map(self.choose_span, self.shape, self.boundary))
            view["origin"] = origin
        if draw.random() < 0.1:
            view["expr"] = draw.choice(sorted(EXPRESSIONS))
        dtype = draw.choice(self.dtypes)
        array = np.zeros(shape, storage(dtype))
        for index in np.ndindex(*shape):
            place = self.place_of(index, origin)
            value = self.any_value() if draw.random() < self.noise else self.truth.get(place, "nan")
            array[index] = encode(dtype, value) or 0
            self.claim(name, place, decode(dtype, array[index]), view.get("expr"))
        return {**view, **self.store(name, dtype, array)}

    def claim(self, name: str, place: Optional[Place], value: Value,
              expression: Optional[str]) -> None:
        self.held.add(place)
        if place is not None and value != self.nodata:
            if expression is not None and isinstance(value, Fraction):
                value = EXPRESSIONS[expression](value)
            self.claims[place].append((name, value))

    def store(self, name: str, dtype: str, array: Array) -> Json:
        way = self.draw.choice(["raw", "inline", "safetensors"] + 4 * ["npy"] * (
            dtype not in STORED_AS))
        path = self.cli.folder / f"{name}.{way}"
        if way == "inline":
            spell = np.vectorize(lambda element: str(decode(dtype, array.dtype.type(element))),
                                 otypes=[object])
            with np.errstate(invalid="ignore"):
                return {"dtype": dtype, "data": spell(array).tolist()}
        if way == "raw":
            path.write_bytes(array.tobytes())
            return {"file": path.name, "dtype": dtype, "shape": array.shape}
        if way == "safetensors":
            save_tensors(path, {"": (dtype, array)})
            return {"file": path.name}
        order = "F" if self.draw.random() < self.in_fortran else "C"
        array = array.astype(array.dtype.newbyteorder(self.draw.choice("<<>")), order=order)
        with path.open("wb") as out:
            write_array(out, array, (self.draw.randint(1, 3), 0))
        return {"file": path.name}

    def agree(self, a: Value, b: Value) -> bool:
        if isinstance(a, str) or isinstance(b, str):
            return a == b
        return agree(a, b, self.question["tolerance"])

    def overlaps(self) -> Claims:
        return {place: claims for place, claims in sorted(self.claims.items()) if len(claims) > 1}

    def mismatches(self) -> Claims:
        return {place: claims for place, claims in self.overlaps().items()
                if not all(self.agree(a, b) for _, a in claims for _, b in claims)}
