"""One command checks a database's table against its Parquet files and its CSV export."""

import re
import subprocess

import pytest

from examples import replay
from harness import ROOT, SECONDS, frames_python, need_module

ORDERS = r"""
CREATE TABLE orders (
  id bigint PRIMARY KEY, region text, amount numeric(14, 4), weight real, placed timestamptz,
  day date, paid boolean, token uuid, meta jsonb, sizes int[], tags text[], signature bytea,
  note text);
INSERT INTO orders SELECT
  i, (ARRAY['north', 'south'])[1 + i % 2], i * 1.2345, i / 7.0,
  '2024-03-09 11:00:00.123456+01'::timestamptz + i * interval '7 hours', '2024-01-01'::date + i,
  nullif(i % 3, 2) = 0, md5(i::text)::uuid,
  jsonb_build_object('n', i * 0.5, 'by', jsonb_build_array('web', null)),
  CASE i % 4 WHEN 0 THEN '{}' WHEN 1 THEN NULL ELSE ARRAY[i, NULL] END,
  ARRAY['a b', i::text, ''], substr(sha256(i::text::bytea), 1, i % 5),
  CASE i % 5 WHEN 0 THEN '' WHEN 1 THEN NULL WHEN 2 THEN '007'
    ELSE E'Zo\u00eb said "hi",\n' || i END
FROM generate_series(1, 600) i
"""

# Each lake is the table with one change, as DuckDB writes it; PyArrow writes the first again.
LAKES = {
    "lake": "SELECT * FROM orders",
    "lost_row": "SELECT * FROM orders WHERE id <> 7",
    "cut_string": "SELECT * REPLACE (if(id = 8, note[:5], note) AS note) FROM orders",
    "shifted_zone": "SELECT * REPLACE (if(id = 9, placed + to_microseconds(3600000000), placed) "
                    "AS placed) FROM orders",
    "rounded_amount": "SELECT * REPLACE (if(id = 11, round(amount, 2), amount) AS amount) "
                      "FROM orders",
    "lost_column": "SELECT * EXCLUDE (signature) FROM orders",
    "empty_turned_null": "SELECT * REPLACE (if(id = 10, NULL, note) AS note) FROM orders",
}
# The guide's first try has all the faults.
LAKES["first-try"] = LAKES["lake"]
for query in list(LAKES.values())[1:-1]:
    LAKES["first-try"] = query.replace("FROM orders", f"FROM ({LAKES['first-try']})")
WRITE_LAKES = f"""
import os, duckdb, pyarrow.parquet
duckdb.sql('''CREATE TABLE orders AS SELECT * REPLACE (unhex(signature[3:]) AS signature,
    amount::DECIMAL(14, 4) AS amount) FROM read_json('orders.jsonl', columns={{id: BIGINT,
    region: VARCHAR, amount: VARCHAR, weight: FLOAT, placed: TIMESTAMPTZ, day: DATE, paid: BOOLEAN,
    token: UUID, meta: JSON, sizes: 'INT[]', tags: 'VARCHAR[]', signature: VARCHAR,
    note: VARCHAR}})''')
for name, query in {LAKES!r}.items():
    os.mkdir(name)
    duckdb.sql(f"COPY ({{query}}) TO '{{name}}/orders' (FORMAT parquet, PARTITION_BY region)")
table = pyarrow.table(duckdb.sql("SELECT * FROM orders"))
pyarrow.parquet.write_to_dataset(table, "pyarrow/orders", partition_cols=["region"])
"""


@pytest.fixture(scope="module")
def folder(postgresql, tmp_path_factory):
    need_module("parquet")
    made = tmp_path_factory.mktemp("migration")
    postgresql.psql(ORDERS)
    (made / "export.csv").write_bytes(postgresql.export("orders", PGTZ="Europe/Berlin"))
    (made / "orders.jsonl").write_bytes(postgresql.psql("SELECT to_json(orders) FROM orders"))
    subprocess.run([frames_python(), "-c", WRITE_LAKES], cwd=made, check=True, timeout=SECONDS)
    return made


def diff(cli, folder, lake, *options):
    cli.folder = folder
    return cli.report("diff", "postgresql:///shop#orders", f"{lake}/orders/", "export.csv",
                      *options)


@pytest.mark.parametrize("lake", ["lake", "pyarrow"])
def test_a_sound_migration_is_compatible_with_no_noise(cli, folder, lake):
    report = diff(cli, folder, lake, "--key", "id")
    assert (report["obstructions"], report["warnings"]) == ([], [])
    assert report["counts"]["checked_overlaps"] == 600 * 12
    assert diff(cli, folder, lake)["verdict"] == "compatible"


@pytest.mark.parametrize("lake, kind, place", [
    ("lost_row", "missing_row", {"key": ["7"]}),
    ("cut_string", "mismatch", {"key": ["8"], "column": "note"}),
    ("shifted_zone", "mismatch", {"key": ["9"], "column": "placed"}),
    ("rounded_amount", "mismatch", {"key": ["11"], "column": "amount"}),
    ("lost_column", "missing_column", {"column": "signature"}),
    ("empty_turned_null", "mismatch", {"key": ["10"], "column": "note"})])
def test_each_fault_is_the_one_finding(cli, folder, lake, kind, place):
    report = diff(cli, folder, lake, "--key", "id")
    assert [(found["kind"], found["at"]) for found in report["obstructions"]] == [(kind, place)]


def test_the_guide_gives_the_output_shown(folder):
    """Its examples need the server, so they are not among the manual's `console` blocks."""
    guide = (ROOT / "docs/guides/migration.md").read_text()
    blocks = re.findall(r"^```shell-session\n(.*?)^```$", guide, re.M | re.S)
    assert blocks and [replay(block, folder) for block in blocks] == blocks
