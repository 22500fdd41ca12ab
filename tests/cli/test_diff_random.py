"""Equal copies pass `diff`, and no single loss or change does."""

import copy
import csv
import io
import json
import random

import numpy
import pytest

SEEDS = range(6)
CELLS = ["0", "1", "-7", "2.5", "1e-05", "007", "+44", "12E3", "Oslo", "São Paulo", "a,b",
         'say "x"', "two\nlines", " pad", "NA", "true", "2024-03-09", "9007199254740993", None]
SCALARS = [0, 1, -7, 2.5, 9007199254740993, "", "1", "x", "a/b~", True, False, None]


def status(cli, rng, sources, *options):
    """Of the sources in either order, since neither copy is the reference."""
    done = cli.run("diff", *rng.sample(sources, len(sources)), *options)
    assert done.returncode < 2, done.stderr
    return done.returncode


def write_table(cli, rng, name, columns, rows, ordered):
    columns = rng.sample(columns, len(columns))
    rows = rows if ordered else rng.sample(rows, len(rows))
    extension = rng.choice(["csv", "tsv", "jsonl", "json"])
    records = [{column: row[column] for column in columns} for row in rows]
    if extension == "json" and name != "old":
        return cli.write(f"{name}.json", records)
    if extension.startswith("json"):
        return cli.write(f"{name}.jsonl", "".join(json.dumps(each) + "\n" for each in records))
    out = io.StringIO()
    writer = csv.DictWriter(out, columns, delimiter="," if extension == "csv" else "\t")
    writer.writeheader()
    writer.writerows(records)
    return cli.write(f"{name}.{extension}", out.getvalue())


def damaged_tables(rng, columns, rows):
    """Each a pair of columns and rows."""
    index, column = rng.randrange(len(rows)), rng.choice(columns[1:])
    before, row, after = rows[:index], rows[index], rows[index + 1:]
    yield columns, before + after
    yield columns, before + [row, row] + after
    yield columns, before + [{**row, "id": "new"}] + after
    other = rng.choice([cell for cell in CELLS if cell != row[column]])
    yield columns, before + [{**row, column: other}] + after
    kept = [name for name in columns if name != column]
    yield kept, rows
    yield kept + ["renamed"], [{**each, "renamed": each[column]} for each in rows]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("options", [["--key", "id"], ["--by-position"], []], ids=str)
def test_tables(cli, options, seed):
    rng = random.Random(seed)
    columns = ["id", *rng.sample(["name", "Net EUR", "note", "n", "città"], rng.randint(2, 5))]
    rows = [{column: rng.choice(CELLS) for column in columns} | {"id": f"k{index}"}
            for index in range(rng.randint(2, 9))]
    rows[0][columns[1]] = rows[1][columns[1]] = "x"  # or blanks alone might be compared
    ordered = "--by-position" in options
    copies = [write_table(cli, rng, name, columns, rows, ordered)
              for name in ["old", "other"][:rng.randint(1, 2)]]

    def beside_copies(table):
        return status(cli, rng, [*copies, write_table(cli, rng, "new", *table, ordered)], *options)

    assert beside_copies((columns, rows)) == 0
    for table in damaged_tables(rng, columns, rows):
        assert beside_copies(table) == 1, table


def random_value(rng, depth):
    shape = rng.choice(["scalar", "list", "object"]) if depth > 0 else "scalar"
    if shape == "list":
        return [random_value(rng, depth - 1) for _ in range(rng.randint(0, 3))]
    if shape == "object":
        names = rng.sample(["a", "b", "", "x/y", "0"], rng.randint(0, 3))
        return {name: random_value(rng, depth - 1) for name in names}
    return rng.choice(SCALARS)


def paths_in(value):
    if not isinstance(value, (dict, list)):
        return
    for step in value if isinstance(value, dict) else range(len(value)):
        yield [step]
        yield from ([step, *rest] for rest in paths_in(value[step]))


def damaged_documents(rng, document):
    paths = list(paths_in(document))
    for *way, last in rng.sample(paths, min(len(paths), 5)):
        for removes in (True, False):
            damaged = parent = copy.deepcopy(document)
            for step in way:
                parent = parent[step]
            if removes:
                del parent[last]
            else:
                parent[last] = rng.choice([each for each in [*SCALARS, [], {}]
                                           if json.dumps(each) != json.dumps(parent[last])])
            yield damaged


@pytest.mark.parametrize("seed", SEEDS)
def test_documents(cli, seed):
    rng = random.Random(seed)
    document = {"version": 1, "body": random_value(rng, 4), "list": [random_value(rng, 2)] * 2}
    old = cli.write("old.json", document)
    new = rng.choice(["new.json", "new.yaml"])
    assert status(cli, rng, [old, cli.write(new, json.dumps(document, sort_keys=True))]) == 0
    for damaged in damaged_documents(rng, document):
        assert status(cli, rng, [old, cli.write(new, damaged)]) == 1, damaged


def write_arrays(cli, folder, arrays):
    (cli.folder / folder).mkdir()
    for name, array in arrays.items():
        numpy.save(cli.folder / folder / name, array)
    return folder


def damaged_arrays(rng, arrays):
    name = rng.choice(sorted(arrays))
    array = arrays[name]
    changed = array.copy()
    changed.flat[rng.randrange(array.size)] = numpy.nan if array.dtype.kind == "f" else -1
    for replacement in (changed, array[1:], array.astype("float64"), array[None]):
        yield {**arrays, name: replacement}
    rest = {other: each for other, each in arrays.items() if other != name}
    yield rest
    yield {**rest, "renamed": array}


@pytest.mark.parametrize("seed", SEEDS[:3])
@pytest.mark.parametrize("options", [[], ["-r"]], ids=str)
def test_arrays(cli, options, seed):
    rng = random.Random(seed)
    values = numpy.random.default_rng(seed)
    arrays = {f"w{index}": values.integers(0, 99, (rng.randint(2, 5), rng.randint(1, 40)))
              .astype(rng.choice(["float16", "float32", "int32"])) for index in range(3)}
    old = write_arrays(cli, "old", arrays)
    assert status(cli, rng, [old, write_arrays(cli, "same", arrays)], *options) == 0
    for number, damaged in enumerate(damaged_arrays(rng, arrays)):
        assert status(cli, rng, [old, write_arrays(cli, f"new{number}", damaged)], *options) == 1
