"""Parquet files as PyArrow, Polars and DuckDB write them, beside each other and beside text."""

import csv
import datetime
import gzip
import json
import subprocess
from decimal import Decimal

import duckdb
import polars
import pyarrow as pa
import pyarrow.parquet
import pytest

from harness import BUILD, ROOT, mismatch_places, need_module
from samples import comparable

DAY = datetime.date(2024, 3, 9)
NOON = datetime.datetime(2024, 3, 9, 12)
ORDERS = """SELECT i AS id, i % 3 = 0 AS paid, (i * 1.25)::DECIMAL(12, 2) AS amount,
    i / 7 AS ratio, DATE '2024-03-09' + i::INT AS day, ['é', 'b,c', NULL][i % 3 + 1] AS note,
    TIMESTAMPTZ '2024-03-09 10:00:00.5+01' + to_minutes(i) AS seen, encode(i::TEXT) AS raw,
    {'w': i, 'tags': ['x']} AS meta FROM range(3000) t(i)"""


@pytest.fixture(autouse=True)
def module():
    need_module("parquet")


def write(cli, name, columns, **options):
    (cli.folder / name).parent.mkdir(parents=True, exist_ok=True)
    pyarrow.parquet.write_table(pa.table(columns), cli.folder / name, **options)
    return name


def keyed(cli, name, values, **options):
    return write(cli, name, {"id": range(len(values)), "v": values}, **options)


def problem(*views, **fields):
    return {"sheafcheck": 2, "kind": "tables", "key": ["id"], **fields,
            "views": [{"file": view} if isinstance(view, str) else view for view in views]}


def test_three_writers_and_an_export_agree_with_no_options(cli):
    table = pa.table(duckdb.sql(ORDERS))
    duckdb.sql(ORDERS).write_parquet(str(cli.folder / "duck.parquet"))
    duckdb.sql(f"SELECT * REPLACE (hex(raw) AS raw, to_json(meta) AS meta) FROM ({ORDERS})"
               ).write_csv(str(cli.folder / "duck.csv"))
    polars.from_arrow(table).reverse().write_parquet(cli.folder / "polars.parquet")
    write(cli, "arrow.parquet", table, row_group_size=700, compression="gzip")
    files = ["duck.parquet", "polars.parquet", "arrow.parquet", "duck.csv"]
    for options, overlaps in ((["--key", "id"], 8 * 3000), ([], 3000)):
        report = cli.report("diff", *files, *options)
        assert (report["verdict"], report["counts"]["checked_overlaps"]) == ("compatible", overlaps)


def test_duckdbs_own_types(cli):
    query = """SELECT 1 id, '0F8FAD5B-D9CB-469F-A165-70867728950E'::UUID u,
        '{"b": 1, "a": 2}'::JSON j, TIME '10:00:00.25' t, 'x'::ENUM('x') e,
        'infinity'::TIMESTAMP s, '-infinity'::DATE d"""
    duckdb.sql(query).write_parquet(str(cli.folder / "a.parquet"))
    duckdb.sql(query).write_csv(str(cli.folder / "b.csv"))
    assert cli.report("diff", "a.parquet", "b.csv")["verdict"] == "compatible"


# Each column's value, the texts that agree with it, and those that do not.
BESIDE_TEXT = {
    "number": (501, ["501", "501.0", " 501", "5.01e2"], ["00501", "+501", "501 EUR", "x", ""]),
    "float": (0.1, ["0.1", "1e-1"], ["0.10000000000000001", "0.1000000000000000055"]),
    "nan": (float("nan"), ["NaN", "nan"], ["", "inf"]),
    "text": ("1.10", ["1.10"], ["1.1", " 1.10"]),
    "boolean": (True, ["t", "TRUE", "1", "yes"], ["f", "2", "on"]),
    "date": (DAY, ["2024-03-09", "2024-03-09 00:00:00"],
             ["2024-03-09 00:00:00.001", "2024-03-09T10:00", "09/03/2024"]),
    "timestamp": (NOON, ["2024-03-09 13:00:00+01", "2024-03-09T12:00:00.000"],
                  ["2024-03-09 12:00:00+01", "2024-03-09", "noon"]),
    "bytes": (b"\xde\xad", ["\\xDEAD", "dead"], ["dea", "0xdeae"]),
    "json": ({"a": 1.5, "b": [1]}, ['{"b": [1.0], "a": 1.50}'], ['{"a": 1.5}', "{a: 1.5, b: [1]}"]),
}


def test_text_takes_the_declared_type_and_a_loss_is_a_mismatch(cli):
    rows = range(9)
    write(cli, "a.parquet", {"id": rows, **{name: [value] * len(rows)
                                            for name, (value, _, _) in BESIDE_TEXT.items()}})
    texts = {name: (same + other + same * 9)[:9] for name, (_, same, other) in BESIDE_TEXT.items()}
    with open(cli.folder / "b.csv", "w", newline="") as out:
        csv.writer(out).writerows([["id", *texts], *zip(rows, *texts.values())])
    report = cli.report("diff", "a.parquet", "b.csv", "--key", "id")
    found = {(at["column"], texts[at["column"]][int(at["key"][0])])
             for at in mismatch_places(report)}
    assert found == {(name, text) for name, (_, _, other) in BESIDE_TEXT.items() for text in other}
    hints = {found["provenance"][1]["text"]: found.get("hint", "")
             for found in report["obstructions"]}
    assert "leading zeros" in hints["00501"] and "%d/%m/%Y" in hints["09/03/2024"]


def test_a_stated_type_wins(cli):
    write(cli, "a.parquet", {"id": [1], "n": [501], "d": [NOON], "t": [Decimal("1.50")],
                             "f": pa.array([0.1], pa.float32()), "e": [20240309]})
    cli.write("b.csv", "id,n,d,t,f,e\n1,00501,2024-03-09,1.50,0.10000000149,2024-03-09\n")
    types = {"n": "number", "d": "date", "t": "text", "f": "float32", "e": "date"}
    stated = problem({"file": "a.parquet", "date_format": "%Y%m%d"}, "b.csv",
                     columns={name: {"type": kind} for name, kind in types.items()})
    assert cli.check(stated)["verdict"] == "compatible"
    stated["columns"]["n"]["type"] = "boolean"
    assert 'a.parquet:1: in the column "n": "501" is not a boolean' in cli.refusal(stated)


def test_keys_take_the_declared_type(cli):
    write(cli, "a.parquet", {"id": [7, 8], "day": [DAY, DAY], "v": [1, 2]})
    cli.write("b.csv", "id,day,v\n7.0,2024-03-09 00:00:00,1\n008,2024-03-09,2\n")
    report = cli.report("diff", "a.parquet", "b.csv", "--key", "id,day")
    assert [found["at"]["key"] for found in report["obstructions"]] == [["8", "2024-03-09"],
                                                                        ["008", "2024-03-09"]]
    assert "leading zeros" in report["obstructions"][0]["hint"]


def test_differing_declarations(cli):
    write(cli, "a.parquet", {"id": [1, 2], "n": [5, 6], "d": [DAY, DAY],
                             "j": [[1], [2]], "f": [1, 2]})
    write(cli, "b.parquet", {"id": [1, 2], "n": ["5.0", "7"], "d": [NOON.replace(hour=0), NOON],
                             "j": ["[ 1 ]", "[2]"], "f": [1.0, 2.0]})
    report = cli.check(problem("a.parquet", "b.parquet"))
    assert mismatch_places(report) == [{"key": ["2"], "column": "n"}, {"key": ["2"], "column": "d"}]
    assert [(found["at"], found["values"]) for found in report["obstructions"][2:]] == [
        ({"column": name}, [{"value": first, "views": ["a.parquet"]},
                            {"value": second, "views": ["b.parquet"]}])
        for name, first, second in (("n", "number", "text"), ("d", "date", "timestamp"))]
    hints = [found["hint"] for found in
             cli.report("diff", "a.parquet", "b.parquet", "--key", "id")["obstructions"][2:]]
    assert "pass --type n=text." in hints[0] and "pass --type d=timestamp." in hints[1]
    waived = cli.check(problem("a.parquet", "b.parquet", allow=["dtype_changes"]))
    assert waived["counts"]["by_kind"] == {"mismatch": 2}
    assert "dtype_changes" in str(waived["warnings"])
    stated = cli.check(problem("a.parquet", "b.parquet", ignore=["d"],
                               columns={"n": {"type": "auto"}}))
    assert stated["counts"]["by_kind"] == {"mismatch": 1}


def test_empty_text_and_blanks(cli):
    keyed(cli, "a.parquet", ["", None])
    keyed(cli, "b.parquet", pa.array([None, None], pa.string()))
    cli.write("c.csv", "id,v\n0,\n1,\n")
    [found] = [found for found in cli.check(problem("a.parquet", "b.parquet"))["obstructions"]
               if found["kind"] == "mismatch"]
    assert found["at"] == {"key": ["0"], "column": "v"} and "empty_as_blank" in found["hint"]
    assert not mismatch_places(cli.check(problem("a.parquet", "c.csv")))
    waived = cli.check(problem("a.parquet", "b.parquet", allow=["empty_as_blank"]))
    assert not mismatch_places(waived) and "empty_as_blank" in str(waived["warnings"])
    keyed(cli, "d.parquet", [float("nan"), -999.0])
    own = {"file": "d.parquet", "blanks": ["NaN", "-999"]}
    assert not mismatch_places(cli.check(problem(own, "c.csv")))


def test_time_zones_and_tolerances(cli):
    keyed(cli, "local.parquet", [NOON])
    keyed(cli, "utc.parquet", pa.array([NOON.replace(hour=11)], pa.timestamp("ms", "UTC")))
    loose = {"tolerance": {"abs": 5000}}
    assert mismatch_places(cli.check(problem("local.parquet", "utc.parquet", **loose)))
    own = problem("local.parquet", "utc.parquet", columns={"v": loose})
    assert not mismatch_places(cli.check(own))
    zoned = problem(*({"file": name, "timezone": "Europe/Berlin"}
                      for name in ("local.parquet", "utc.parquet")))
    assert not mismatch_places(cli.check(zoned))
    keyed(cli, "local.parquet", [NOON, datetime.datetime(2024, 3, 31, 2, 30)])
    assert cli.refusal(zoned).startswith("local.parquet:2: ")


def test_old_spark_timestamps_do_not_wrap_around(cli):
    keyed(cli, "a.parquet", [datetime.datetime(9999, 12, 31, 0, 0, 0, 1), NOON],
          use_deprecated_int96_timestamps=True, store_schema=False)
    keyed(cli, "b.parquet", pa.array([1, 2], pa.timestamp("ns")),
          use_deprecated_int96_timestamps=True)
    report = cli.check(problem("a.parquet", "b.parquet"))
    assert [group["value"] for group in report["obstructions"][0]["values"]] == [
        "9999-12-31T00:00:00.000001Z", "1970-01-01T00:00:00.000000001Z"]


def test_expressions_members_and_roll_ups(cli):
    write(cli, "lines.parquet", {
        "day": [DAY, DAY, DAY.replace(month=4), DAY], "void": [False, False, False, True],
        "qty": [2, 3, 1, 9], "price": [0.1, 0.2, 1e-3, 5.0], "fee": [Decimal("0.10")] * 4,
        "item": [{"size": {"w": 1}}, {"size": None}, {"size": {"w": 4}}, None],
        "extra": pa.array([[("k", 5)], [("k", 6)], [], None], pa.map_(pa.string(), pa.int8()))})
    cli.write("months.csv", "id,total,fee,day,w,k\n2024-03,0.8,0.2,2024-03-09,1,11\n"
                            "2024-04,0.002,0.1,2024-04-09,4,\n")
    lines = {"file": "lines.parquet", "where": "void = 'false'",
             "define": {"id": "month(day)", "total": "qty * price",
                        "w": "item.size.w", "k": "extra.k"},
             "rollup": {"total": "sum", "fee": "sum", "day": "max", "w": "sum", "k": "sum"}}
    report = cli.check(problem(lines, "months.csv"))
    assert report["counts"]["checked_overlaps"] == 10
    assert mismatch_places(report) == [{"key": ["2024-04"], "column": "total"}]
    lines["define"]["w"] = "item.size.width"
    assert "item.size.width" in cli.refusal(problem(lines, "months.csv"))


def test_glue_and_the_csv_report_spell_native_cells(cli):
    write(cli, "a.parquet", {"id": [1], "n": [Decimal("1.50")], "at": [NOON],
                             "ok": [True], "l": [[0.5]]})
    cli.write("b.csv", "id,n\n1,1.5\n02,07\n")
    stated = cli.write("problem.json", problem("a.parquet", "b.csv", partial=True,
                                               allow=["missing_columns"]))
    assert cli.run("glue", stated, "--out", "all.jsonl").returncode == 0
    assert list(map(json.loads, (cli.folder / "all.jsonl").read_text().splitlines())) == [
        {"id": 1, "n": 1.5, "at": "2024-03-09T12:00:00Z", "ok": True, "l": [0.5]},
        {"id": "02", "n": "07", "at": None, "ok": None, "l": None}]
    cli.run("diff", "a.parquet", cli.write("c.csv", "id,at\n1,2024-03-09 12:00:01\n"),
            "--key", "id", "--allow", "missing_columns", "--report", "found.csv")
    assert (cli.folder / "found.csv").read_text().splitlines()[1:] == [
        "mismatch,1,at,1,2024-03-09T12:00:00Z,2024-03-09T12:00:01Z"]


def test_a_partitioned_folder(cli):
    pyarrow.parquet.write_to_dataset(
        pa.table({"id": [1, 2, 3], "region": ["a/b", None, "c"], "v": [4, 5, 6]}),
        cli.folder / "lake", partition_cols=["region"])
    cli.write("lake/_SUCCESS", "")
    cli.write("lake/region=c/empty.parquet", "")
    report = cli.report("diff", "lake", cli.write("b.csv", "id,region,v\n1,a/b,4\n2,,5\n3,d,6\n"),
                        "--key", "id")
    assert [found["at"] for found in report["obstructions"]] == [{"key": ["3"], "column": "region"}]
    assert "empty.parquet" in str(report["warnings"]) and "_SUCCESS" not in str(report["warnings"])
    cli.write("lake/_delta_log/0.json", "{}")
    assert '"_delta_log" under "lake" was not read' in cli.run("diff", "lake", "b.csv").stdout


def test_checksums_are_verified_in_the_columns_that_are_read(cli):
    columns = {"id": [1, 2], "v": ["sound", "text"], "w": [3, 4]}
    options = {"compression": "none", "write_page_checksum": True, "write_statistics": False}
    whole = (cli.folder / write(cli, "a.parquet", columns, **options)).read_bytes()
    cli.write("b.parquet", whole.replace(b"sound", b"round"))
    refusal = cli.refusal(problem("a.parquet", "b.parquet"))
    assert "b.parquet: it cannot be read as Parquet" in refusal
    assert cli.check(problem("a.parquet", "b.parquet", ignore=["v"]))["verdict"] == "compatible"
    cli.write("c.parquet.gz", gzip.compress(whole))
    assert "unpack it first" in cli.refusal(problem("a.parquet", "c.parquet.gz"))
    cli.write("b.parquet", whole[:-9])
    assert cli.refusal(problem("a.parquet", "b.parquet")).startswith("b.parquet: ")


@pytest.fixture
def row_groups(cli):
    rows = range(60_000)
    keyed(cli, "a.parquet", [f"value {row}" * 5 for row in rows], row_group_size=7000)
    keyed(cli, "b.parquet", [f"value {row}" * (5 - (row % 9999 == 0)) for row in rows],
          row_group_size=1100)
    arguments = ["check", cli.write("problem.json", problem("a.parquet", "b.parquet"))]
    output = cli.run(*arguments, "--format", "json", "--threads", 1).stdout
    assert [[source["line"] for source in found["provenance"]]
            for found in json.loads(output)["obstructions"]] == [
        [row + 1] * 2 for row in rows[::9999]]
    return arguments, comparable(output)


def test_threads_memory_and_parts_change_no_report(cli, row_groups):
    arguments, expected = row_groups
    for options in (["--threads", 3], ["--memory", "32M"]):
        assert comparable(cli.run(*arguments, "--format", "json", *options).stdout) == expected
    for part in (1, 2):
        cli.run(*arguments, "--part", f"{part}/2", "--out", f"{part}.part")
    merged = cli.run("merge-parts", "1.part", "2.part", "--format", "json")
    assert comparable(merged.stdout) == expected


def test_ranks_share_the_row_groups(cli, row_groups):
    arguments, expected = row_groups
    done = subprocess.run([ROOT / "tests/mpi/launch", "-n", "3", BUILD / "sheafcheck-mpi",
                           *arguments, "--format", "json"], cwd=cli.folder, text=True,
                          capture_output=True, stdin=subprocess.DEVNULL, timeout=120)
    assert comparable(done.stdout) == expected, done.stderr
