"""Alters the files that glue writes, in the ways that the proved checker must notice."""

import csv
import io
import json
from pathlib import Path
from typing import Any, Iterator

import numpy

FOREIGN = "123456.75"


def other_documents(tree: Any) -> Iterator[Any]:
    """The tree with one value changed, one field dropped or one added, in each possible place."""
    yield FOREIGN
    if isinstance(tree, dict):
        yield {**tree, FOREIGN: {}}
        for name, child in tree.items():
            yield {key: value for key, value in tree.items() if key != name}
            yield from ({**tree, name: other} for other in other_documents(child))


def other_rows(rows: list[Any]) -> Iterator[list[Any]]:
    if rows:
        yield rows[1:]
        yield [*rows, rows[0]]
        for column in rows[0]:
            yield [{**rows[0], column: FOREIGN}, *rows[1:]]


def as_csv(rows: list[Any], header: list[str]) -> str:
    text = io.StringIO(newline="")
    csv.writer(text).writerows([header, *(row.values() for row in rows)])
    return text.getvalue()


def other_arrays(array: Any) -> Iterator[Any]:
    yield array[..., None]
    for position in {0, array.size - 1}:
        changed = array.copy()
        changed.flat[position] = array.flat[position] != 1
        yield changed


def as_npy(array: Any) -> bytes:
    stored = io.BytesIO()
    numpy.save(stored, array)
    return stored.getvalue()


def other_checkpoints(stored: bytes) -> Iterator[bytes]:
    start = 8 + int.from_bytes(stored[:8], "little")
    header, body = json.loads(stored[8:start]), stored[start:]
    name = next(name for name in header if name != "__metadata__")
    yield stored[:start] + bytes([body[0] ^ 1]) + body[1:]
    for other in ({key: header[key] for key in header if key != name},
                  {**header, FOREIGN: header[name]}):
        text = json.dumps(other).encode()
        yield len(text).to_bytes(8, "little") + text + body


def alterations(path: Path) -> list[Any]:
    """Other contents for a glued file, each well formed and wrong."""
    if path.suffix == ".npy":
        return [as_npy(array) for array in other_arrays(numpy.load(path))]
    if path.suffix == ".safetensors":
        return list(other_checkpoints(path.read_bytes()))
    text = path.read_bytes().decode()
    if path.suffix == ".json":
        return [json.dumps(tree) for tree in other_documents(json.loads(text))]
    if path.suffix == ".jsonl":
        rows = [json.loads(line) for line in text.splitlines()]
        return ["".join(json.dumps(row) + "\n" for row in other) for other in other_rows(rows)]
    header, *cells = csv.reader(io.StringIO(text, newline=""))
    rows = [dict(zip(header, row)) for row in cells]
    return [as_csv(other, header) for other in other_rows(rows)]
