"""Small seeded problems, dense in the corners of each kind. Every one is valid input."""

import csv
import io
import itertools
import json
from random import Random
from typing import Any, Callable

import numpy

from harness import Cli, Json, problem


def sometimes(draw: Random, chance: float = 0.3, **fields: Any) -> Json:
    return {name: value for name, value in fields.items() if draw.random() < chance}


def some_of(draw: Random, items: Any, least: int = 0) -> list[Any]:
    return draw.sample(list(items), draw.randint(least, len(items)))


def common(draw: Random, exact: bool = False) -> Json:
    tolerance = {"abs": draw.choice([0, 1, "1/2"]), "rel": draw.choice([0, 0.25, 1])}
    return {**sometimes(draw, allow_disjoint=True),
            **({} if exact else sometimes(draw, tolerance=tolerance))}


def site_map(draw: Random, ring: str, inputs: int, outputs: int, affine: bool) -> Json:
    def entry() -> Any:
        return draw.choice([0, 1, 1, -1, 2, 3, *(["1/2"] if ring == "Q" else [])])

    def formula() -> str:
        x, y = (f"x{draw.randrange(inputs)}" for _ in range(2))
        linear = [f"{x} - 2 * {y}", f"-({x} + 1) * 3", x]
        curved = [f"{x} / {y}", f"{x} ^ 2", f"{x} ^ -1", f"if({x} = 0, 1, 6 / {x})"]
        ordered = [f"{x} % {y}", f"max({x}, abs({y}))", f"round({x} * 5, -1)", f"floor({x})",
                   f"if({x} < 1 or not {y} in (1, 2), {x}, {y})"]
        return draw.choice(linear if affine else linear + curved + ordered * ("/" not in ring))

    if inputs == outputs and draw.random() < 0.5:
        return {}
    rows = range(outputs)
    offset = sometimes(draw, offset=[entry() for _ in rows])
    choices: list[Json] = [
        {"matrix": [[entry() for _ in range(inputs)] for _ in rows], **offset}]
    if inputs:
        choices += [{"pick": [draw.randrange(inputs) for _ in rows]},
                    {"matrix": [{str(draw.randrange(inputs)): entry()} for _ in rows], **offset},
                    {"expr": [formula() for _ in rows]}]
    return {"map": draw.choice(choices)}


def any_ring(draw: Random) -> str:
    return draw.choice(["Q", "Q", "Z", "Z", "Z/2", "Z/7", "Z/12", f"Z/{2 ** 89 - 1}"])


def site(draw: Random, cli: Cli) -> Json:
    ring = any_ring(draw)
    dims = {name: draw.choice([0, 1, 1, 1, 1, 2, 2]) for name in "XABCDEF"[:draw.randint(2, 7)]}
    pairs = list(itertools.combinations(dims, 2))
    restrictions = [{"from": u, "to": v, **site_map(draw, ring, dims[u], dims[v], False)}
                    for u, v in some_of(draw, pairs + pairs[:1])]
    sections = {name: [draw.choice([0, 1, 1, 1, 2, -3]) for _ in range(dims[name])]
                for name in some_of(draw, dims, 1)}
    covers = [{"target": draw.choice("XXA"), "members": draw.choices(list(dims), k=count)}
              for count in draw.choices(range(5), k=draw.randint(1, 3))]
    listings = [{"of": draw.sample(pair, 2), "is": draw.choice([None, *dims])}
                for pair in some_of(draw, pairs)]
    return problem("site", ring=ring, opens=draw.sample(list(dims), len(dims)), dims=dims,
                   restrictions=restrictions, sections=sections, **common(draw, "/" in ring),
                   **sometimes(draw, 0.5, covers=covers), **sometimes(draw, intersections=listings))


def simplicial(draw: Random, cli: Cli) -> Json:
    simplices = [draw.sample(range(8, 13), draw.randint(2, 4)) for _ in range(3)]
    first, second = simplices[0][:2]
    twist = {"from": str(first), "to": "-".join(map(str, sorted([first, second]))),
             "map": {"matrix": [[-1]]}}
    sections = {str(vertex): draw.choice([0, 1, 1]) for simplex in simplices for vertex in simplex}
    return problem("site", complex=simplices, sections=sections, **common(draw),
                   **sometimes(draw, 0.5, restrictions=[twist]))


def gluing(draw: Random, cli: Cli) -> Json:
    """A tree of affine maps, so that they commute."""
    ring = any_ring(draw)
    dims = {name: draw.randint(1, 3) for name in "XABCD"[:draw.randint(2, 5)]}
    names = list(dims)
    parents = {name: draw.choice(["X", "X", *names[:i]]) for i, name in enumerate(names) if i}
    leaves = [name for name in parents if name not in parents.values() or draw.random() < 0.2]
    return problem(
        "site", ring=ring, opens=names, dims=dims, covers=[{"target": "X", "members": leaves}],
        restrictions=[{"from": u, "to": v, **site_map(draw, ring, dims[u], dims[v], True)}
                      for v, u in parents.items()],
        sections={name: [draw.randint(-2, 2) for _ in range(dims[name])] for name in leaves})


def documents(draw: Random, cli: Cli) -> Json:
    leaves = [1, 1, 1.0, 1.25, 2 ** 53 + 1, "1", "é\n\"", None, True, [], [1, 2], [1.0, 2], [1, 3],
              [{"a": 1, "b": {}}], [{"b": {}, "a": 1}]]

    def tree(depth: int) -> Any:
        if depth == 0 or draw.random() < 0.9 - 0.28 * depth:
            return draw.choice(leaves)
        return {name: tree(depth - 1) for name in some_of(draw, ["a", "b", "a/b", "~", ""])}

    views = [draw.choice([{"name": name, "data": tree(3)},
                          {"file": cli.write(f"{name}.json", {"in": [tree(3)]}),
                           "pointer": "/in/0"}])
             for name in "pqrs"[:draw.randint(1, 4)]]
    return problem("documents", views=views, **common(draw),
                   **sometimes(draw, ignore=some_of(draw, ["/a", "*/b", "/?/~0", "/[!b-z]~1*"])))


NUMBERS = ["1", "1", "1.0", "1.50", "-2", "1e1", ".5", " 3 ", "9007199254740993", ""]
COLUMNS: dict[str, tuple[list[str], list[Json]]] = {
    "amount": ([*NUMBERS, "007"], [{"type": "number"}, {"type": "money"}]),
    "count": (NUMBERS, [{}, {"tolerance": {"abs": 2}}, {"blank": "unknown"}]),
    "note": (["a", "a", "A", " a", "á", "007", "7", "7.0", "NA", "x,\"y\"\nz", " ", ""],
             [{}, {"type": "text"}, {"fold": ["space", "case", "accents"]}, {"fold": ["case"]}]),
    "seen": (["2024-02-29", "2024-02-29T00:00:01Z", "2024-02-29T02:00:00.5+02:00", "1969-12-31",
              ""],
             [{}, {"type": "date"}, {"type": "timestamp"},
              {"type": "timestamp", "tolerance": {"abs": 0.5}}]),
}
DEFINITIONS = ["count * 2 + 1", "coalesce(count, 0) / 3", "if(count > 1, 'big', count)",
               "concat(upper(id), substr(count, 1, 2))", "round(count, 0)", "count = 1", "count",
               "replace(concat(count / 4, part), '.', '')", "min(count, id) % -2", "-count ^ 2",
               "coalesce(substr(id, 2), part)", "lower(trim(count))"]
FILTERS = ["count >= 1", "id != '2'", "is_blank(count) or count < 2", "id not in ('1', 'x')",
           "not (count > 0 and part = 'x')", "count = id", "trim(part) = ''", "part < id"]


def table_source(draw: Random, cli: Cli, name: str, header: list[str], rows: list[Any]) -> Json:
    form = draw.choice(["csv", "csv", "csv", "json", "jsonl", "rows"])
    objects = [{column: cell or None for column, cell in zip(header, row)} for row in rows]
    if form == "rows":
        return {"rows": objects}
    if form != "csv":
        lines = "".join(json.dumps(each) + "\n" for each in objects)
        return {"file": cli.write(f"{name}.{form}", objects if form == "json" else lines)}
    text = io.StringIO(newline="")
    text.write(draw.choice(["", "", "\ufeff", "A title\n\n"]))
    writer = csv.writer(text, delimiter=draw.choice(",;\t|"),
                        quoting=draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    writer.writerows([[draw.choice([each, each.upper(), f" {each}"]) for each in header], *rows])
    return {"file": cli.write(f"{name}.csv", text.getvalue())}


def table_files(draw: Random, cli: Cli, name: str, header: list[str], rows: list[Any]) -> Json:
    """One view of two files without headers, in a European dialect."""
    for number, part in enumerate([rows[:1], rows[1:] or rows]):
        text = io.StringIO(newline="")
        text.write("# a comment\n")
        csv.writer(text, delimiter="|").writerows(
            [[cell.replace(".", ",") if cell in NUMBERS else cell for cell in row] for row in part])
        cli.write(f"{name}-{number}.txt", text.getvalue())
    return {"file": f"{name}-[0-9].txt", "delimiter": "|", "comment": "#", "column_names": header,
            "decimal": ",", **sometimes(draw, thousands=".")}


def table_view(draw: Random, cli: Cli, name: str, unique_keys: bool) -> Json:
    rolled = draw.random() < 0.35
    columns = ["count", *some_of(draw, ["amount"] if rolled else ["amount", "note", "seen"])]
    rows = [[draw.choice(["1", "1", "2", " 2", "03", "4"]), draw.choice(["x", "x", "x", ""]),
             *(draw.choice(COLUMNS[column][0]) for column in columns)]
            for _ in range(draw.randint(1, 6))]
    if unique_keys and not rolled:
        rows = list({int(row[0]): row for row in rows}.values())
    words = ["sum", "count", "min", "max", "mean"]
    options = sometimes(draw, 0.2, partial=draw.random() < 0.7, where=draw.choice(FILTERS),
                        blanks=draw.choice([["", "NA"], ["", "1"], ["-2", ""]]))
    if rolled:
        options["rollup"] = draw.choice([*words, {"count": draw.choice(words)}])
    else:
        options.update(sometimes(draw, 0.6, define={"derived": draw.choice(DEFINITIONS)}))
    write = table_files if draw.random() < 0.15 else table_source
    source = write(draw, cli, name, ["id", "part", *columns], rows)
    return {"name": name, **options, **source}


def tables(draw: Random, cli: Cli, unique_keys: bool = False) -> Json:
    rules = {name: draw.choice(choices) for name, (_, choices) in COLUMNS.items()}
    views = [table_view(draw, cli, name, unique_keys) for name in "pqrs"[:draw.randint(2, 4)]]
    everything = " ".join([json.dumps(views), *(path.read_text() for path in cli.folder.iterdir())])
    rules = {name: rule for name, rule in rules.items() if name in everything.lower()}
    rules.update(sometimes(draw, id={"type": "number"}))
    key = draw.choice([["id"], ["id", "part"]])
    return problem("tables", key=key, views=views, columns=rules, **common(draw),
                   ignore=["part"] * (len(key) == 1) + ["s*n"] * (draw.random() < 0.2),
                   **sometimes(draw, 0.2, partial=True, blank="unknown",
                               compare=draw.choice([[], ["count"]])))


def gluable_tables(draw: Random, cli: Cli) -> Json:
    """Mostly with no obstruction but mismatches."""
    return {**tables(draw, cli, unique_keys=True), "partial": True}


def array_source(draw: Random, cli: Cli, name: str, shape: list[int], dtype: str) -> Json:
    pool: list[Any] = [0, 1, 1, 1, 1, 1]
    if "float" in dtype:
        pool += [0.1, -0.0, 2.5, 1e-7, "nan", *([] if "e4m3" in dtype else ["inf", "-inf"])]
    elif dtype != "bool":
        pool += [2, int(numpy.iinfo(dtype).max), int(numpy.iinfo(dtype).min)]
    data = numpy.array(draw.choices(pool, k=int(numpy.prod(shape))), dtype=object).reshape(shape)
    if dtype in ("bfloat16", "float8_e4m3fn", "float8_e5m2") or draw.random() < 0.3:
        return {"name": name, "dtype": dtype, "data": data.tolist()}
    if draw.random() < 0.2:
        return {"file": cli.write(f"{name}.raw", data.astype(dtype).tobytes()), "dtype": dtype,
                "shape": shape}
    stored = data.astype(numpy.dtype(dtype).newbyteorder("<" if draw.random() < 0.7 else ">"))
    numpy.save(cli.folder / name, numpy.asfortranarray(stored) if draw.random() < 0.4 else stored)
    return {"file": f"{name}.npy"}


DTYPES = ["bool", "int8", "uint8", "int16", "int32", "int64", "uint64", "float16", "bfloat16",
          "float32", "float32", "float64", "float64", "float8_e4m3fn", "float8_e5m2"]


def arrays(draw: Random, cli: Cli, allowed: list[str] = DTYPES) -> Json:
    shape = [draw.randint(1, 4) for _ in range(draw.randint(1, 3))]
    boundary = [draw.choice(["wrap", "ignore"]) for _ in shape]
    by_bits, has_shape = draw.random() < 0.2, draw.random() < 0.7
    dtypes = [draw.choice(allowed)] if by_bits or draw.random() < 0.4 else allowed
    views = []
    for name in "pqrs"[:draw.randint(1, 4)]:
        placed = has_shape and draw.random() < 0.8
        odd = placed or draw.random() < 0.1
        extent = [draw.randint(1, n + 2) if odd else n for n in shape]
        views.append({**array_source(draw, cli, name, extent, draw.choice(dtypes)),
                      **({"origin": [draw.randint(-2, n - 1) for n in shape]} if placed else {}),
                      **sometimes(draw, 0 if by_bits else 0.15, expr="x / 3 + 1")})
    return problem("arrays", views=views, **common(draw, by_bits),
                   **({"shape": shape, "boundary": boundary} if has_shape else {}),
                   **({"floats": "bits"} if by_bits else {}),
                   **sometimes(draw, partial=True, nodata=draw.choice([0, 1, 0.1, 1e30, "nan"])))


def gluable_arrays(draw: Random, cli: Cli) -> Json:
    """Gaps are allowed, one dtype holds every value, and bits are written as they are."""
    question = arrays(draw, cli, [name for name in DTYPES if "int64" not in name])
    if any(view.get("dtype", "").startswith(("bfloat", "float8")) for view in question["views"]):
        question.pop("floats", None)
    for view in question["views"]:
        if "expr" in view:
            view["expr"] = "-x * 2"
    return {"nodata": 0, **question, "partial": True}


def checkpoints(draw: Random, cli: Cli, extents: tuple[int, ...] = (2, 2, 2, 2, 3)) -> Json:
    for rank in range(draw.randint(2, 3)):
        header: Json = {"__metadata__": {"rank": str(rank)}}
        body = b""
        for name in some_of(draw, ["bias", "head.weight", "layer.weight", "step"], 2):
            shape = [draw.choice(extents) for _ in range(2)]
            data = numpy.array(draw.choices([1, 1, 1, 0.5], k=shape[0] * shape[1]), "<f2").tobytes()
            header[name] = {"dtype": "F16", "shape": shape,
                            "data_offsets": [len(body), len(body) + len(data)]}
            body += data
        text = json.dumps(header).encode()
        cli.write(f"rank{rank}.safetensors", len(text).to_bytes(8, "little") + text + body)
    return problem("arrays", views=[{"file": "rank?.safetensors"}], **common(draw),
                   **sometimes(draw, partial=True, ignore=["st*"],
                               sharded={"*.weight": draw.randrange(2)}))


def gluable_checkpoints(draw: Random, cli: Cli) -> Json:
    return {**checkpoints(draw, cli, (2,)), "partial": True}


GENERATORS: list[Callable[[Random, Cli], Json]] = [site, simplicial, gluing, documents, tables,
                                                   arrays, checkpoints]
