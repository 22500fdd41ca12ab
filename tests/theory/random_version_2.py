"""Small seeded problems with the rules, types and dialects of version 2. Every one is valid."""

import csv
import io
import json
from random import Random
from typing import Any, Callable, Optional

import random_problems
from harness import Cli, Json, problem
from random_problems import common, some_of, sometimes

WAIVERS = ["missing_columns", "missing_fields", "uncompared_arrays", "dtype_changes",
           "one_sided_nodata", "empty_as_blank", "code_spellings", "blank_terms", "unnamed_columns",
           "repeated_keys", "empty"]


def strict(draw: Random, question: Json, *always: str) -> Json:
    """The problem under version 2, with a few rules waived."""
    words = {*always, *(word for word in WAIVERS if draw.random() < 0.15)}
    return {**question, "sheafcheck": 2, "allow": sorted(words)}


def lists(draw: Random, cli: Cli) -> Json:
    def item(name: Any) -> Any:
        fields = {"id": {"n": name}, "v": draw.choice([1, 1, 1.25, None]), "in": tree(1)}
        return {"name": name, **{key: fields[key] for key in some_of(draw, fields, 1)}}

    def tree(depth: int) -> Any:
        shape = draw.choice(["leaf", "named", "named", "list", "object"] if depth else ["leaf"])
        if shape == "leaf":
            return draw.choice([1, 1, 1.0, 2, "1", None, [], {}, [[1, 2]], [[2, 1]]])
        if shape == "named" and depth > 1:
            return [item(name) for name in some_of(draw, ["web", "a/b", 1.50, True])]
        if shape == "object":
            return {name: tree(depth - 1) for name in some_of(draw, ["a", "name", "in"])}
        return [tree(depth - 1) for _ in range(draw.randint(0, 3))]

    views = [{"name": name, "data": {field: tree(2) for field in some_of(draw, "abc", 2)},
              **sometimes(draw, 0.15, allow=["missing_fields"])}
             for name in "pqr"[:draw.randint(2, 3)]]
    rules = ["order", "whole", "set", {"key": "name"}, {"key": "name"}, {"key": ["name", "id.n"]}]
    return strict(draw, problem(
        "documents", views=views, **common(draw),
        lists={glob: draw.choice(rules) for glob in some_of(draw, ["*", "/a", "/[bc]", "*/in"])},
        **sometimes(draw, ignore=some_of(draw, ["/a/0", "*/v", "/?/name=web"]))))


def strict_documents(draw: Random, cli: Cli) -> Json:
    return strict(draw, random_problems.documents(draw, cli))


def strict_arrays(draw: Random, cli: Cli) -> Json:
    generate = draw.choice([random_problems.arrays] * 3 + [random_problems.checkpoints])
    return strict(draw, generate(draw, cli))


def strict_tables(draw: Random, cli: Cli) -> Json:
    return strict(draw, random_problems.tables(draw, cli), *sometimes(draw, 0.5, repeated_keys=1))


# For each column: its type, and values that each have several spellings.
TYPED: dict[str, tuple[Optional[str], list[list[Any]]]] = {
    "code": (None, [["4412", "4412.0", "+4412"], ["12E3", "12000", "12e3", "1.2E4"], [None, ""]]),
    "word": ("text", [["a"], [None, ""], ['x,"y"\\', "a b"]]),
    "flag": ("boolean", [["t", "YES", "1", True], ["n", "False", " 0"], [None]]),
    "blob": ("bytes", [["\\xDEAD", "dead", "0xDead"], ["00", "\\x00"], [None]]),
    "ratio": ("float32", [["0.1", "0.10000000149011612"], ["16777217", "16777216"], ["NaN", "nan"],
                          ["1e-45", "-0"], [None]]),
    "size": ("number", [["inf", "+Infinity"], ["-INF"], ["nan", "-NaN"], ["007", "7"], [None]]),
    "price": ("money", [["$20", "20.00", "USD 20", "€20", "20 EUR"], ["(5)", "5-", "-$5"], [None]]),
    "tree": ("json", [['{"a": 1, "b": [2]}', '{"b":[2.0],"a":1}', '{"a":1.5,"b":[2]}'],
                      ["1", "1.0", '"1"'], ["[]", "null"], [None]]),
    "meta": (None, [[{"a": 1, "b": [2]}, {"b": [2.0], "a": 1}, {"a": 1.5, "b": [2]}], [[], {}]]),
}


def typed_source(draw: Random, cli: Cli, name: str, header: list[str], rows: list[Any]) -> Json:
    form = draw.choice(["jsonl", "jsonl", "csv", "csv", "postgres", "escaped", "titled"])
    if form == "jsonl":
        lines = "".join(json.dumps(dict(zip(header, row))) + "\n" for row in rows)
        return {"file": cli.write(f"{name}.jsonl", lines)}
    rows = [[cell if cell is None or isinstance(cell, str) else json.dumps(cell) for cell in row]
            for row in [header, *rows]]
    if form == "postgres":
        lines = "".join(",".join("" if cell is None else '"' + cell.replace('"', '""') + '"'
                                 for cell in row) + "\n" for row in rows)
        return {"file": cli.write(f"{name}.csv", lines), "quoted_empty": "text"}
    text = io.StringIO(newline="")
    if form == "escaped":
        csv.writer(text, escapechar="\\", doublequote=False, quoting=csv.QUOTE_ALL).writerows(rows)
        return {"file": cli.write(f"{name}.csv", text.getvalue()), "escape": "\\"}
    csv.writer(text).writerows([header[:1]] * (form == "titled") + rows)
    return {"file": cli.write(f"{name}.csv", text.getvalue()),
            **({"header": 2} if form == "titled" else {})}


def typed_views(draw: Random, cli: Cli, columns: list[str], ids: list[str]) -> list[Json]:
    """Copies of one table, respelled, with now and then a row more or fewer."""
    table = [[draw.choice(ids), *(draw.choice(TYPED[column][1]) for column in columns)]
             for _ in range(draw.randint(1, 5))]
    views = []
    for name in "pqr"[:draw.randint(2, 3)]:
        rows = [[row[0], *map(draw.choice, row[1:])] for row in table
                for _ in range(draw.choice([0, 1, 1, 1, 1, 1, 2]))]
        rows = rows or [[table[0][0], *map(draw.choice, table[0][1:])]]
        source = typed_source(draw, cli, name, ["id", *columns], draw.sample(rows, len(rows)))
        views.append({"name": name, **source, **sometimes(draw, 0.2, partial=True)})
    return views


def rules_for(columns: list[str]) -> Json:
    return {column[:-1] + "?": {"type": TYPED[column][0]} for column in columns if TYPED[column][0]}


def typed_tables(draw: Random, cli: Cli) -> Json:
    columns = draw.sample(list(TYPED), 3)
    views = typed_views(draw, cli, columns, [str(n) for n in range(30)])
    return strict(draw, problem("tables", key=[draw.choice(["id", "id", "#row"])], views=views,
                                columns=rules_for(columns), **common(draw)))


MATCHABLE = [column for column in TYPED if column not in ("price", "meta")]


def keyless(draw: Random, cli: Cli) -> Json:
    columns = draw.sample(MATCHABLE, draw.randint(1, 2))
    return strict(draw, problem("tables", views=typed_views(draw, cli, columns, ["1", "2"]),
                                columns=rules_for(columns), **common(draw, exact=True)))


def repeated_keys(draw: Random, cli: Cli) -> Json:
    columns = draw.sample(MATCHABLE, draw.randint(1, 2))
    views = typed_views(draw, cli, columns, ["1", "2", "3"])
    return strict(draw, problem("tables", key=["id"], views=views, columns=rules_for(columns),
                                **common(draw)), "repeated_keys")


CELLS = ["1", "1", "1.0", "+1", "1e0", "", "", " ", "NA", "x"]
FORMULAS = ["a", "trim(a)", "coalesce(a, b)", "concat(a, b)", "if(a = b, '', 'NA')", "a = ''",
            "is_blank(a)", "replace(a, '1', '')", "upper(`a`)"]


def untidy_view(draw: Random, cli: Cli, name: str) -> Json:
    """Blanks of every sort, under a header that may have empty and repeated names."""
    header = ["id", "a", "b", *draw.choices(["", "c", "a"], k=draw.choice([0, 0, 1, 2]))]
    keys = some_of(draw, ["1", "2", "", "NA"], 2)
    form = draw.choice(["jsonl", "csv", "quoted"])
    view = {"name": name, "file": f"{name}.csv",
            **sometimes(draw, 0.25, blanks=draw.choice([[], [""], ["NA"], ["", "NA"], ["1"]]),
                        where=draw.choice(["a != 'x'", "not is_blank(b)", "a = b or id = '1'"]),
                        allow=["missing_columns"], partial=True),
            **sometimes(draw, 0.5, define={column: draw.choice(FORMULAS)
                                           for column in some_of(draw, ["b", "c"], 1)})}
    if form == "jsonl":
        rows = [{"id": key or draw.choice(["", None]),
                 **{column: draw.choice([*CELLS, None, 1]) for column in "ab"}} for key in keys]
        cli.write(view["file"], "".join(json.dumps(row) + "\n" for row in rows))
        return {**view, "format": "jsonl"}
    cells = [[key, *(draw.choice([*CELLS, '""']) if column else "" for column in header[1:])]
             for key in keys]
    cli.write(view["file"], "".join(",".join(row) + "\n" for row in [header, *cells]))
    return {**view, **({"quoted_empty": "text"} if form == "quoted" else {})}


def untidy_tables(draw: Random, cli: Cli) -> Json:
    views = [untidy_view(draw, cli, name) for name in "pqr"[:draw.randint(2, 3)]]
    question = problem("tables", views=views, **sometimes(draw, 0.2, blank="unknown"))
    matching: list[Json] = [{"key": ["id"]}, {"key": ["id"]}, {"compare": ["a"]}]
    return strict(draw, {**question, **draw.choice(matching)})


def close_floats(draw: Random, cli: Cli) -> Json:
    """Neighbours in each type, at zero, between binades, and where a type overflows."""
    centres = draw.choices([0, 1e-7, 0.1, 1, -2, 448, 57344, 65504, "nan"], k=4)
    dtypes = [name for name in random_problems.DTYPES if "float" in name]

    def near(centre: Any, dtype: str) -> Any:
        if centre == "nan":
            return centre
        most = {"float8_e4m3fn": 448, "float8_e5m2": 57344, "float16": 65504}.get(dtype, 1e9)
        change = draw.choice([0, 0, 2 ** -23, 2 ** -11, 2 ** -8, 2 ** -3]) * draw.choice([1, -1])
        return min(centre * (1 + change) or change / 2 ** 14, most)

    views = [{"name": name, "dtype": dtype, "data": [near(centre, dtype) for centre in centres]}
             for name, dtype in zip("pqr"[:draw.randint(2, 3)], draw.choices(dtypes, k=3))]
    tolerance = {"ulp": draw.choice([0, 0, 1, 2, 9000]), **sometimes(draw, abs=1e-7)}
    own = {"tolerance": tolerance, **sometimes(draw, nodata=draw.choice([1, None]))}
    ways: list[Json] = [{"tolerance": tolerance}, {"tolerance": {"abs": 1}, "arrays": {"*": own}}]
    return strict(draw, problem("arrays", views=views, **draw.choice(ways),
                                **sometimes(draw, floats="ieee", nodata=0)), "dtype_changes")


def gluable_lists(draw: Random, cli: Cli) -> Json:
    question = lists(draw, cli)
    rules = {glob: rule for glob, rule in question["lists"].items() if isinstance(rule, str)}
    return strict(draw, {**question, "lists": rules}, "missing_fields")


def gluable_tables(draw: Random, cli: Cli) -> Json:
    return {**typed_tables(draw, cli), "key": ["#row"], "partial": True}


def gluable_arrays(draw: Random, cli: Cli) -> Json:
    return strict(draw, random_problems.gluable_arrays(draw, cli), "dtype_changes",
                  "one_sided_nodata")


GENERATORS: list[Callable[[Random, Cli], Json]] = [
    lists, strict_documents, strict_arrays, strict_tables, typed_tables, keyless, repeated_keys,
    untidy_tables, close_floats]
