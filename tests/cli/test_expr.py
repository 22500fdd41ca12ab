"""Expressions in each kind of problem, against values that Python works out by itself."""

import math
import random
from fractions import Fraction

import pytest
from harness import ROOT, mismatch_places, problem

OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, POWER, ATOM = range(9)


class Undefined(Exception):
    pass


class Maker:
    """Makes (text, precedence, function of a row), with no bracket that is not needed."""

    def __init__(self, seed, ring, names):
        self.random = random.Random(seed)
        self.ring = ring
        self.modulus = int(ring[2:] or 0)
        self.names = names

    def reduce(self, value):
        return value % self.modulus if self.modulus else value

    def divide(self, a, b):
        if self.modulus and math.gcd(int(b), self.modulus) == 1:
            return a * pow(int(b), -1, self.modulus)
        if self.modulus or b == 0 or (self.ring == "Z" and a % b):
            raise Undefined
        return a / b

    def modulo(self, a, b):
        if b == 0:
            raise Undefined
        return a % b

    def power(self, a, exponent):
        return (self.divide(Fraction(1), a) if exponent < 0 else a) ** abs(exponent)

    def strict(self, pattern, level, function, *operands):
        """Each operand is (what was made, the loosest precedence that needs no brackets)."""
        texts = [text if own >= least else f"({text})" for (text, own, _), least in operands]

        def value(row):
            values = [made[2](row) for made, _ in operands]
            return None if None in values else self.reduce(Fraction(function(*values)))
        return pattern.format(*texts), level, value

    def number(self, depth):
        if depth == 0:
            name = self.random.choice([*self.names, *self.names, "2", "3", "10"])
            return name, ATOM, lambda row: row[name] if name in row else self.reduce(Fraction(name))
        a, b = self.number(depth - 1), self.number(self.random.randrange(depth))
        k = self.random.randint(-2, 3)
        choices = [
            ("{} + {}", SUM, lambda x, y: x + y, (a, SUM), (b, PRODUCT)),
            ("{} - {}", SUM, lambda x, y: x - y, (a, SUM), (b, PRODUCT)),
            ("{} * {}", PRODUCT, lambda x, y: x * y, (a, PRODUCT), (b, SIGN)),
            ("{} / {}", PRODUCT, self.divide, (a, PRODUCT), (b, SIGN)),
            ("-{}", SIGN, lambda x: -x, (a, SIGN)),
            (f"{{}}^{k}", POWER, lambda x: self.power(x, k), (a, ATOM)),
        ]
        if not self.modulus:
            choices += [
                ("{} % {}", PRODUCT, self.modulo, (a, PRODUCT), (b, SIGN)),
                ("max({}, abs({}))", ATOM, lambda x, y: max(x, abs(y)), (a, OR), (b, OR)),
                ("min(floor({}), {})", ATOM, lambda x, y: min(x // 1, y), (a, OR), (b, OR)),
                (f"round({{}}, {k})", ATOM, lambda x: rounded(x, k), (a, OR)),
            ]
        pick = self.random.randrange(len(choices) + 2)
        if pick < len(choices):
            return self.strict(*choices[pick])
        if pick == len(choices):
            return (f"coalesce({a[0]}, {b[0]})", ATOM,
                    lambda row: b[2](row) if a[2](row) is None else a[2](row))
        text, _, holds = self.condition(depth - 1)
        return (f"if({text}, {a[0]}, {b[0]})", ATOM,
                lambda row: None if holds(row) is None else (a if holds(row) else b)[2](row))

    def condition(self, depth):
        word = self.random.choice(["=", "!=", "<", "and", "or", "not"][:6 if depth else 3])
        if word in ("and", "or"):
            level, settling = (AND, False) if word == "and" else (OR, True)
            parts = [self.condition(depth - 1) for _ in range(2)]

            def value(row):
                values = [part[2](row) for part in parts]
                return settling if settling in values else None if None in values else not settling
            texts = [text if own >= level else f"({text})" for text, own, _ in parts]
            return f" {word} ".join(texts), level, value
        if word == "not":
            return self.strict("not {}", NOT, lambda x: not x, (self.condition(depth - 1), NOT))
        a, b = self.number(depth), self.number(0)
        if word == "<" and not self.modulus:
            return self.strict("{} < {}", COMPARISON, lambda x, y: x < y, (a, SUM), (b, SUM))
        return (f"{a[0]} {'=' if word == '=' else '!='} {b[0]}", COMPARISON,
                lambda row: (a[2](row) == b[2](row)) == (word == "="))

    def value(self):
        small = Fraction(self.random.randint(-9, 9))
        if self.random.random() < 0.1:
            small *= self.random.choice([2**31, 2**61, 10**20])
        return self.reduce(small / self.random.choice([1, 4, 10]) if self.ring == "Q" else small)


def rounded(value, places):
    unit = Fraction(10) ** -places
    return (abs(value) / unit + Fraction(1, 2)) // 1 * unit * (-1 if value < 0 else 1)


def decimal(value):
    return "" if value is None else f"{value * 100}e-2"


@pytest.mark.parametrize("ring", ["Q", "Z", "Z/12", "Z/1000003", f"Z/{2**89 - 1}"])
def test_random_maps_of_a_site(cli, ring):
    maker = Maker(ring, ring, ["x0", "x1"])
    maps, restrictions, sections, undefined, planted = {}, [], {}, set(), set()
    for index in range(50):
        text, _, function = maker.number(3)
        maps[f"m{index}"] = {"expr": [text]}
        for copy in range(40 if index % 2 else 1):
            source, target = f"u{index}-{copy}", f"v{index}-{copy}"
            row = {"x0": maker.value(), "x1": maker.value()}
            try:
                expected = function(row)
                if maker.random.random() < 0.02:
                    expected += 1
                    planted.add(target)
            except Undefined:
                expected = 0
                undefined.add(target)
            restrictions.append({"from": source, "to": target, "map": f"m{index}"})
            sections[source] = [str(row["x0"]), str(row["x1"])]
            sections[target] = [str(expected)]
    report = cli.check(problem("site", ring=ring, opens=list(sections), maps=maps,
                               restrictions=restrictions, sections=sections, allow_disjoint=True),
                       "--max-findings", "all")
    assert {place["open"] for place in mismatch_places(report)} == planted
    assert {found["at"]["open"] for found in report["obstructions"]
            if found["kind"] == "undefined_value"} == undefined
    assert planted and undefined


@pytest.mark.parametrize("seed", range(20))
def test_random_columns_and_filters_of_a_table(cli, seed):
    maker = Maker(seed, "Q", ["a", "b"])
    (value_text, _, value), (where_text, _, keeps) = maker.number(3), maker.condition(2)
    lines, expected = ["id,a,b"], ["id,v"]
    for index in range(600):
        row = {name: maker.value() if maker.random.random() < 0.9 else None for name in "ab"}
        try:
            result, kept = value(row), keeps(row)
        except Undefined:
            continue
        lines.append(f"{index},{decimal(row['a'])},{decimal(row['b'])}")
        if kept:
            expected.append(f"{index},{decimal(None if result is None else rounded(result, 2))}")
    views = [{"file": cli.write("rows.csv", "\n".join(lines)), "where": where_text,
              "define": {"v": f"round({value_text}, 2)"}},
             {"file": cli.write("expected.csv", "\n".join(expected))}]
    report = cli.check(problem("tables", key=["id"], views=views, allow_disjoint=True))
    assert report["obstructions"] == [], (value_text, where_text)
    assert report["counts"]["checked_overlaps"] == len(expected) - 1


def test_the_example_finds_the_cent_that_rounding_moved(cli):
    report = cli.report("check", ROOT / "fixtures/expressions/orders.json")
    assert mismatch_places(report) == [{"key": ["2024-02"], "column": "net"}]
    assert report["max_gap"] == "0.01"


def table(cli, rows, **fields):
    views = [{"file": cli.write("a.csv", rows), **fields},
             {"name": "b", "rows": [{"id": 1, "w": "3"}]}]
    return problem("tables", key=["id"], views=views)


@pytest.mark.parametrize("rows, fields", [
    ("id;v\n1;1,5\n", {"define": {"w": "v * 2"}}),
    ("id,v\n1,09/03/2024\n", {"define": {"w": "+substr(date(v), 6, 2)"},
                              "date_format": "%d/%m/%Y"}),
    ("id,v\n1,NA\n", {"define": {"w": "coalesce(v, 3)"}, "blanks": ["NA"]}),
    ("id,v\n1,\n", {"define": {"w": "if(is_blank(v) or is_blank(trim(v)), 0, 3)"},
                    "blanks": ["NA"]}),
    ("id,v\n1,1\n2,0\n", {"define": {"w": "3 / v"}, "where": "v != 0"}),
    ("id,v\n1,9\n2,1\n", {"define": {"w": "v / 3"}, "where": "w > 0.5"}),
])
def test_cells_are_read_in_their_views_dialect(cli, rows, fields):
    report = cli.check(table(cli, rows, **fields))
    assert (report["verdict"], report["counts"]["checked_overlaps"]) == ("compatible", 1)


def test_a_failure_names_the_row_and_the_column_of_the_expression(cli):
    rows = "id,v\n" + "".join(f"{index},{index - 700}\n" for index in range(1000))
    message = cli.refusal(table(cli, rows, define={"w": "2 + 1 / v"}))
    assert message.startswith("a.csv:702")
    assert '"2 + 1 / v", column 7: division by zero' in message


def test_an_unknown_column_is_placed_in_the_problem_file(cli):
    message = cli.refusal(table(cli, "id,price\n1,2\n", define={"w": "2 * prise"}))
    assert message.startswith("problem.json:1:")
    assert "column 5" in message and '"price"' in message


def test_a_modular_power_has_a_budget(cli):
    def power(exponent):
        return problem("site", ring="Z/1" + "0" * 30000, opens=["U", "V"],
                       sections={"U": -1, "V": 1},
                       restrictions=[{"from": "U", "to": "V", "map": {"expr": [f"x0^{exponent}"]}}])

    assert cli.check(power("2^64"))["verdict"] == "compatible"
    assert "limit of 2^28 on a modular power" in cli.refusal(power("2^2700"))


def test_an_array_is_scaled_exactly(cli):
    cents = [1999, -5, 2**62, 10]
    views = [{"name": "units", "data": cents, "dtype": "int64", "expr": "x / 100 * 400 / 4"},
             {"name": "cents", "data": [*cents[:3], 11], "dtype": "int64"}]
    report = cli.check(problem("arrays", views=views))
    assert mismatch_places(report) == [{"array": "", "index": [3]}]
