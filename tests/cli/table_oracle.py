"""What a tables problem means, by brute force, on rows that are lists of cells in memory."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations
from typing import Any, Optional, Union

from harness import Json

Cell = Optional[str]
Value = Union[None, str, Fraction]
Key = tuple[str, ...]
Rows = list[dict[str, Cell]]

NUMERAL = re.compile(r"[+-]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]{1,3})?")


@dataclass
class Expected:
    overlaps: int = 0
    witnesses: int = 0
    max_gap: Fraction = Fraction(0)
    claims: Counter[str] = field(default_factory=Counter)
    compared: Counter[str] = field(default_factory=Counter)
    # (key, column) to the views that hold each value
    mismatches: dict[tuple[Key, str], dict[Value, list[str]]] = field(default_factory=dict)
    others: set[tuple[str, Optional[Key], str]] = field(default_factory=set)


def fold(cell: str, folds: list[str]) -> str:
    if "space" in folds:
        cell = " ".join(cell.split())
    if "case" in folds:
        cell = cell.casefold()
    if "accents" in folds:
        cell = "".join(c for c in unicodedata.normalize("NFD", cell)
                       if not unicodedata.combining(c))
    return cell


def value_of(cell: Cell, options: Json, default: str = "auto") -> Value:
    kind = options.get("type", default)
    if cell is None:
        return None
    if kind == "number" or (kind == "auto" and NUMERAL.fullmatch(cell.strip(" "))):
        return Fraction(cell.strip(" "))
    return fold(cell, options.get("fold", []))


def roll_up(word: str, cells: list[Cell], unknown: bool) -> Value:
    given = [cell for cell in cells if cell is not None]
    if word == "count":
        return Fraction(len(given))
    if not given or (unknown and len(given) < len(cells)):
        return None
    numbers = [Fraction(cell.strip(" ")) for cell in given]
    total = sum(numbers, Fraction(0))
    return {"sum": total, "mean": total / len(numbers), "min": min(numbers),
            "max": max(numbers)}[word]


def agree(a: Value, b: Value, tolerance: Json) -> bool:
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return abs(a - b) <= (Fraction(tolerance.get("abs", 0))
                              + Fraction(tolerance.get("rel", 0)) * max(abs(a), abs(b)))
    return a == b


class Oracle:
    """`tables` gives each view's columns and rows, after `define` and `where`."""

    def __init__(self, question: Json, tables: dict[str, tuple[list[str], Rows]]) -> None:
        self.question = question
        self.views = {view["name"]: view for view in question["views"]}
        self.columns = {name: self.offered(name, tables[name][0]) for name in self.views}
        self.groups: dict[Key, dict[str, Rows]] = {}
        self.met: set[str] = set()
        self.found = Expected()
        for name in self.views:
            for row in tables[name][1]:
                self.groups.setdefault(self.key_of(row), {}).setdefault(name, []).append(row)

    def options(self, column: str) -> Any:
        return self.question.get("columns", {}).get(column, {})

    def offered(self, view: str, columns: list[str]) -> list[str]:
        rollup = self.views[view].get("rollup")
        return [column for column in columns if column not in self.question["key"]
                and (not isinstance(rollup, dict) or column in rollup)]

    def key_of(self, row: dict[str, Cell]) -> Key:
        parts = [value_of((row[column] or "").strip(" ") or None, self.options(column), "text")
                 for column in self.question["key"]]
        return tuple("" if part is None else str(part) for part in parts)

    def compared_columns(self) -> list[str]:
        holders = Counter(column for offered in self.columns.values() for column in offered)
        shared = [column for column, count in holders.items() if count > 1]
        return [column for column in self.question.get("compare", shared)
                if column not in self.question.get("ignore", [])]

    def claims_at(self, holders: dict[str, Rows], column: str) -> dict[str, Value]:
        unknown = self.options(column).get("blank", self.question.get("blank")) == "unknown"
        claims = {}
        for view, rows in holders.items():
            if column not in self.columns[view]:
                continue
            rollup = self.views[view].get("rollup")
            if rollup is None:
                value = value_of(rows[0][column], self.options(column))
            else:
                word = rollup if isinstance(rollup, str) else rollup[column]
                value = roll_up(word, [row[column] for row in rows], unknown)
            if value is not None or not unknown:
                claims[view] = value
        return claims

    def judge(self, key: Key, column: str, claims: dict[str, Value]) -> None:
        found = self.found
        found.claims.update(list(claims))
        if len(claims) < 2:
            return
        found.overlaps += 1
        found.witnesses += len(claims)
        found.compared.update(list(claims))
        self.met.update(view for view, value in claims.items() if value is not None)
        numbers = [value for value in claims.values() if isinstance(value, Fraction)]
        if numbers:
            found.max_gap = max(found.max_gap, max(numbers) - min(numbers))
        tolerance = self.options(column).get("tolerance", self.question.get("tolerance", {}))
        if not all(agree(a, b, tolerance) for a, b in combinations(claims.values(), 2)):
            groups = found.mismatches[key, column] = {}
            for view, value in claims.items():
                groups.setdefault(value, []).append(view)

    def check(self) -> Expected:
        columns = self.compared_columns()
        for key, holders in self.groups.items():
            for name, view in self.views.items():
                if name not in holders:
                    if not view.get("partial", self.question.get("partial")):
                        self.found.others.add(("missing_row", key, name))
                elif len(holders[name]) > 1 and "rollup" not in view:
                    self.found.others.add(("duplicate_key", key, name))
                    del holders[name]
            if self.question.get("compare") == [] and len(holders) > 1:
                self.met.update(holders)
            for column in columns:
                self.judge(key, column, self.claims_at(holders, column))
        self.found.others |= {("nothing_compared", None, name)
                              for name in self.views if name not in self.met}
        return self.found
