"""Streams that PyArrow, Polars and DuckDB lend to the library."""

import ctypes
import json
import random
from decimal import Decimal

import duckdb
import polars
import pyarrow as pa
import pytest

from arrow_samples import SAMPLES, values_read
from harness import BUILD

LIBRARY = ctypes.CDLL(str(BUILD / "libsheafcheck.so"))
LIBRARY.shf_context_create.restype = ctypes.c_void_p
ctypes.pythonapi.PyCapsule_GetPointer.restype = ctypes.c_void_p
ALL = ctypes.c_size_t(-1)
JSON_FORMAT = 2


class Error(ctypes.Structure):
    _fields_ = [("status", ctypes.c_int), ("message", ctypes.c_char * 2048)]


class Refused(Exception):
    pass


def call(function, *arguments):
    error = Error()
    if getattr(LIBRARY, function)(*arguments, ctypes.byref(error)) != 0:
        raise Refused(f"{error.status} {error.message.decode()}")


class Tables:
    def __init__(self, *views, key=b"id", memory=0, witnesses=ALL):
        self.context = ctypes.c_void_p(LIBRARY.shf_context_create())
        LIBRARY.shf_context_set_max_witnesses(self.context, witnesses)
        LIBRARY.shf_context_set_memory(self.context, ctypes.c_uint64(memory))
        self.problem = ctypes.c_void_p()
        call("shf_problem_create", b"tables", ctypes.byref(self.problem))
        call("shf_tables_add_key", self.problem, key)
        for name, view in zip((b"a", b"b"), views):
            capsule = view.__arrow_c_stream__()
            stream = ctypes.pythonapi.PyCapsule_GetPointer(ctypes.py_object(capsule),
                                                           b"arrow_array_stream")
            call("shf_tables_add_arrow", self.problem, name, ctypes.c_void_p(stream), None)

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        LIBRARY.shf_problem_destroy(self.problem)
        LIBRARY.shf_context_destroy(self.context)

    def check(self):
        result, rendered = ctypes.c_void_p(), ctypes.c_char_p()
        call("shf_check", self.context, self.problem, ctypes.byref(result))
        call("shf_render", ctypes.byref(result), ctypes.c_size_t(1), JSON_FORMAT,
             ctypes.byref(rendered))
        report = json.loads(rendered.value)
        LIBRARY.shf_free(rendered)
        LIBRARY.shf_result_destroy(result)
        return report


def check(*views, **options):
    with Tables(*views, **options) as tables:
        return tables.check()


def numbered(values):
    return pa.table({"id": range(len(values)), "v": values})


@pytest.mark.parametrize("name", SAMPLES)
def test_a_slice_is_read_from_its_offset(name):
    array, expected = SAMPLES[name]
    spellings = [None if text == "" else text for text in expected]  # version 1 reads it as blank
    for first in range(len(array)):
        table = numbered(array).slice(first)
        assert values_read(check(table, table)) == spellings[first:]


def test_offsets_add_up_within_nested_values():
    inner = pa.StructArray.from_arrays([pa.array(range(9)).slice(2)], ["n"]).slice(1)
    pairs = pa.FixedSizeListArray.from_arrays(inner, 2).slice(1)
    records = pa.StructArray.from_arrays([pa.array([0, 1]), pairs], ["id", "v"]).slice(1)
    views = [pa.chunked_array([records]) for _ in "ab"]
    assert values_read(check(*views)) == ['[{"n":7},{"n":8}]']


def test_the_three_libraries_agree_on_their_own_types():
    query = """SELECT 1 id, 170141183460469231731687303715884105::HUGEINT wide, 1.50 amount,
        'x'::ENUM('w', 'x') AS label, 'a string of over twelve bytes' note, [1, NULL] items,
        {'a': DATE '2024-03-09'} record, TIMESTAMP_NS '2024-03-09 10:00:00.000000001' seen"""
    frame = polars.from_arrow(pa.table(duckdb.sql(query))).with_columns(
        polars.col("wide").cast(polars.Int128), polars.col("label").cast(polars.Categorical))
    report = check(duckdb.sql(query), frame)
    assert (report["verdict"], report["counts"]["checked_overlaps"]) == ("compatible", 7)
    changed = frame.with_columns(polars.col("wide") + 1)
    assert [found["gap"] for found in check(duckdb.sql(query), changed)["obstructions"]] == ["1"]


def batches_then(failure, count=3):
    table = numbered(["x"] * 1000)

    def batches():
        for index in range(count):
            yield pa.record_batch({"id": range(1000 * index, 1000 * index + 1000),
                                   "v": ["x"] * 1000})
        if failure is not None:
            raise failure
    return pa.RecordBatchReader.from_batches(table.schema, batches())


@pytest.mark.parametrize("memory", [0, 1 << 16])
@pytest.mark.parametrize("failure, status", [(OSError("the cable broke"), 2),
                                             (MemoryError("the cable broke"), 3)])
def test_a_stream_that_fails_is_never_a_verdict(memory, failure, status):
    with Tables(batches_then(None), batches_then(failure), memory=memory) as tables:
        with pytest.raises(Refused, match=f"^{status} b: .*the cable broke"):
            tables.check()
        with pytest.raises(Refused, match="read again"):
            tables.check()


def test_a_stream_is_checked_again_only_if_it_was_kept():
    with Tables(batches_then(None), batches_then(None), witnesses=ctypes.c_size_t(0)) as tables:
        assert [tables.check()["counts"]["checked_overlaps"] for _ in range(2)] == [3000, 3000]
    with Tables(batches_then(None), batches_then(None, 4), memory=1 << 16) as tables:
        report = tables.check()
        assert report["counts"]["by_kind"] == {"missing_row": 1000}
        assert report["obstructions"][0]["provenance"][0]["line"] == 3001
        with pytest.raises(Refused, match="allow more memory"):
            tables.check()


def test_planted_differences_are_found_however_the_rows_are_cut():
    chance = random.Random(17)
    ids = [chance.randrange(-10**digits, 10**digits) * 40_000 + row
           for row in range(40_000) for digits in [chance.randrange(14)]]
    cents = [chance.randrange(-10**9, 10**9) for _ in ids]
    planted = set(chance.sample(range(len(ids)), 20))
    first = pa.table({"id": ids, "v": [Decimal(amount) / 100 for amount in cents]})
    second = pa.table({"id": pa.array(ids).cast(pa.decimal128(38, 1)),
                       "v": [(amount + (row in planted)) / 100
                             for row, amount in enumerate(cents)]})
    report = check(first, pa.Table.from_batches(second.to_batches(max_chunksize=777)),
                   witnesses=ctypes.c_size_t(0))
    assert report["counts"]["by_kind"] == {"mismatch": 20}
    assert {(found["at"]["key"][0], *(source["line"] for source in found["provenance"]))
            for found in report["obstructions"]} == {(str(ids[row]), row + 1, row + 1)
                                                     for row in planted}


@pytest.mark.parametrize("view, message", [
    (pa.chunked_array([[1, 2]]), "a: this Arrow stream is no table"),
    (pa.chunked_array([[{"id": 1}, None]]), "a: a whole row is null"),
    (numbered(pa.array([b"ok", b"\xc3", b"\xa9"]).view(pa.string())),
     'a:2: in the column "v": the text .* is not UTF-8'),
    (numbered(pa.DictionaryArray.from_arrays([0, 1], ["x"], safe=False)), "a:2: .* damaged"),
])
def test_what_is_no_table_is_refused(view, message):
    with pytest.raises(Refused, match=message):
        check(view, numbered(["x"]))
