"""Frames of each library as views, beside each other and beside files."""

import datetime
import itertools
import random
import sqlite3
from decimal import Decimal
from pathlib import Path

import duckdb
import pandas
import polars
import pyarrow
import pyarrow.parquet
import pytest

import sheafcheck
from sheafcheck import InputError, View

ORDERS = pyarrow.table({
    "id": [1, 2, 3], "city": ["Oslo", None, "Kraków"], "weight": [0.1, 2.5, None],
    "amount": [Decimal("1.10"), Decimal("2.20"), Decimal("3.30")], "paid": [True, False, True],
    "at": [datetime.datetime(2024, 1, day, 12) for day in (1, 2, 3)]})


def saved(write, name):
    def save(table):
        path = Path(f"{len(list(Path().iterdir()))}-{name}")
        write(table, path)
        return path
    return save


def ipc(new_writer):
    def write(table, path):
        with new_writer(str(path), table.schema) as writer:
            writer.write_table(table, 2)
    return write


FORMS = {
    "pyarrow": lambda table: table,
    "reader": lambda table: table.to_reader(max_chunksize=2),
    "pandas": lambda table: table.to_pandas(),
    "polars": polars.from_arrow,
    "duckdb": duckdb.from_arrow,
    "parquet": saved(lambda table, path: pyarrow.parquet.write_table(table, path, 2), "t.parquet"),
    "feather": saved(ipc(pyarrow.ipc.new_file), "t.arrow"),
    "stream": saved(ipc(pyarrow.ipc.new_stream), "s.arrow"),
}


@pytest.mark.parametrize("left, right", [*itertools.combinations_with_replacement(FORMS, 2)])
def test_every_pair_of_forms(left, right):
    sheafcheck.assert_agree(FORMS[left](ORDERS), FORMS[right](ORDERS.take([2, 0, 1])))
    changed = ORDERS.set_column(2, "weight", [[0.1, 2.75, None]])
    result = sheafcheck.diff(FORMS[left](ORDERS), FORMS[right](changed), key="id")
    assert [(found["at"], found["gap"]) for found in result.findings] == [
        ({"key": ["2"], "column": "weight"}, "0.25")]


def test_planted_differences_in_two_queries_of_one_connection():
    planted = sorted(random.Random(5).sample(range(150_000), 20))
    database = duckdb.connect()
    old = database.sql("SELECT range id, range * 3 v FROM range(150000)")
    new = database.sql(f"SELECT range id, range * 3 + (range IN {planted})::INT v "
                       "FROM range(150000) ORDER BY hash(range)")
    result = sheafcheck.diff(old, new, key="id")
    assert [int(found["at"]["key"][0]) for found in result.findings] == planted


def test_an_index_with_a_name_is_a_column():
    plain = pandas.DataFrame({"id": [0, 1], "v": [5, 6]})
    ranged = pandas.DataFrame({"v": [5, 6]}).rename_axis("id")
    for frame in (ranged, plain.set_index("id"), plain.set_index("id", drop=False),
                  plain.set_index(["id", "v"]), ranged["v"], plain.iloc[[1, 0]]):
        result = sheafcheck.diff(plain, frame, key="id")
        assert (result.passed, result.warnings) == (True, [])


@pytest.mark.parametrize("column", ["v", "a.b"])
def test_an_index_that_parquet_holds_only_as_metadata(column):
    frame = pandas.DataFrame({column: range(5)}, pandas.RangeIndex(10, 20, 2, name="id"))
    frame.to_parquet("t.parquet", row_group_size=2)
    assert pyarrow.parquet.read_schema("t.parquet").names == [column]
    sheafcheck.assert_agree(frame, "t.parquet", key="id")
    sheafcheck.assert_agree(frame, "t.parquet", key="id", keys_only=True)
    sheafcheck.assert_agree(frame, "t.parquet", ignore="id")
    assert not sheafcheck.diff(frame.set_axis(frame.index + 1), "t.parquet")


def test_the_text_of_polars():
    texts = [None, "", " a", "ü", "a text of more than twelve bytes, with a €"] * 200
    old, new = ({"id": range(1000), "v": each} for each in (texts, [*texts[:-1], "x"]))
    result = sheafcheck.diff(polars.DataFrame(old)[3:], pyarrow.table(new)[3:], key="id")
    assert [found["at"]["key"] for found in result.findings] == [["999"]]


def test_labels_with_no_name_are_reported():
    frame = pandas.DataFrame({"v": [5, 6]}, index=["a", "b"])
    result = sheafcheck.diff(frame, frame.reset_index(drop=True))
    assert [warning["kind"] for warning in result.warnings] == ["unnamed_index"]
    with pytest.warns(UserWarning, match="an index with no name"):
        sheafcheck.assert_agree(frame, frame.reset_index(drop=True))


@pytest.mark.parametrize("memory", ["1G", "16M"])
def test_a_cursor_that_serves_one_thread(memory):
    rows = 400_000
    cursor = sqlite3.connect(":memory:").execute(
        "WITH n(id) AS (SELECT 0 UNION ALL SELECT id + 1 FROM n LIMIT ?) SELECT id FROM n", [rows])

    def batch(fetched):
        return pyarrow.record_batch({name: [row[0] for row in fetched] for name in ("id", "v")})
    expected = batch([[number] for number in range(rows + 1)])
    stream = pyarrow.RecordBatchReader.from_batches(
        expected.schema, map(batch, iter(lambda: cursor.fetchmany(20_000), [])))
    result = sheafcheck.diff(expected, stream, key="id", memory=memory)
    assert [found["at"]["key"] for found in result.findings] == [[str(rows)]]


def test_lost_columns_and_changed_types_are_found():
    assert sheafcheck.diff(ORDERS, ORDERS.drop_columns("paid"), key="id").counts["by_kind"] == {
        "missing_column": 1}
    as_text = ORDERS.set_column(2, "weight", [["0.1", "2.5", None]])
    assert sheafcheck.diff(ORDERS, as_text, key="id").counts["by_kind"] == {"dtype_mismatch": 1}


def test_a_float_tolerance_is_the_decimal_that_was_typed():
    old, new = [{"id": 1, "v": 1}], [{"id": 1, "v": Decimal("1.3")}]
    assert sheafcheck.diff(old, new, key="id", abs_tol=0.3).passed  # in binary it is below 3/10
    assert not sheafcheck.diff(old, new, key="id", tol={"v": 0.29999999999999993}).passed


def test_view_fields_and_a_csv_file():
    Path("old.csv").write_text("id;total,net\n1;2,5\n2;NA\n")
    frame = polars.DataFrame({"id": [1, 2, 3], "total,net": [2.5, None, 7.0]})
    old = View("old.csv", name="2024", delimiter=";", decimal=",", blanks="NA")
    result = sheafcheck.diff(old, View(frame, "new", where="id < 3"), key=["id"],
                             compare=["total,net"])
    assert result.passed
    assert [view["view"] for view in result.report["coverage"]] == ["2024", "new"]


def test_frames_in_a_problem():
    totals = pandas.DataFrame({"city": ["Oslo", "Lima"], "amount": [5, 9]})
    receipts = polars.DataFrame({"city": ["Oslo", "Oslo", "Lima"], "amount": [2, 3, 8]})
    result = sheafcheck.check({"sheafcheck": 2, "kind": "tables", "key": ["city"], "views": [
        {"name": "totals", "rows": totals}, View(receipts, rollup="sum")]})
    assert [found["at"]["key"] for found in result.findings] == [["Lima"]]


def test_a_parquet_file_with_dots_and_far_timestamps():
    table = pyarrow.table({"id": [1], "a.b": [2], "a": [{"b": 3}], "skipped": [4],
                           "until": [datetime.datetime(9999, 12, 31)]})
    pyarrow.parquet.write_table(table, "spark.parquet", use_deprecated_int96_timestamps=True,
                                store_schema=False)
    sheafcheck.assert_agree(table, "spark.parquet", key="id", ignore="skipped")


def test_damaged_files_are_bad_input():
    Path("cut.parquet").write_bytes(FORMS["parquet"](ORDERS).read_bytes()[:-20])
    Path("cut.arrow").write_bytes(FORMS["stream"](ORDERS).read_bytes()[:-8])
    for name in ("cut.parquet", "cut.arrow"):
        with pytest.raises(InputError, match=name):
            sheafcheck.diff(ORDERS, name)


def test_a_stream_that_fails_gives_no_verdict():
    def batches():
        yield from ORDERS.to_batches()
        raise OSError("the server went away")
    with pytest.raises(sheafcheck.Error, match="the server went away"):
        sheafcheck.diff(ORDERS, pyarrow.RecordBatchReader.from_batches(ORDERS.schema, batches()))


def test_a_column_of_mixed_objects_is_named():
    with pytest.raises(InputError, match='right: the column "v" has no Arrow type'):
        sheafcheck.diff(ORDERS, pandas.DataFrame({"v": [1, "a"]}))
