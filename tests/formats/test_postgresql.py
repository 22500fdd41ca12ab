"""Tables and queries of a real PostgreSQL server."""

import json
import socket
import threading

import pytest

from harness import mismatch_places

URI = "postgresql:///shop"
PASSWORD = "s3cret%23%26%40%2F"
EVERY_TYPE = r"""
CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE TYPE pair AS (a int, b int);
CREATE DOMAIN price AS numeric(12, 2);
CREATE TABLE every_type (
  id bigint, small smallint, wide numeric, cost price, ratio real, mass float8, ok boolean,
  day date, local timestamp, at timestamptz, clock time, span interval, token uuid, doc json,
  meta jsonb, raw bytea, note text, code char(4), address inet, feeling mood, halves pair,
  counts int[], words text[], grid float8[][], flags boolean[], times timestamptz[],
  blobs bytea[], docs jsonb[], costs price[]);
INSERT INTO every_type VALUES
 (-9223372036854775808, -32768, 123456789012345678901234567890.000000000000000000001, 12.50, 0.1,
  0.1::float8 + 0.2, true, '1969-12-31', '2024-03-09 11:00:00.123456', '1890-01-01 00:00:00+00',
  '08:30:00.5', '1 mon 2 days 03:00', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"b": 1,  "a": 2}',
  '{"w": [1.50, null]}', '\xdeadbeef', E'Zo\u00eb, "x"\nand more', 'ab', '10.0.0.1', 'glad',
  (NULL, NULL), '{1,NULL,-3}', '{a,"b c","","NULL","q\"\\"}', '{{1.5,NaN},{1e-5,-Infinity}}',
  '{t,f}', '{"2024-03-09 11:00:00.5+01"}', '{"\\x00ff"}', '{"{\"k\": 1}","2"}', '{1.50}'),
 (2, 0, 'NaN', -0.35, 'Infinity', 5e-324, false, 'infinity', '-infinity', 'infinity', '00:00', '0',
  NULL, '"text"', 'null', '', '', '', NULL, NULL, (1, 2), '{}', '{}', '[0:1]={1,2}', NULL, NULL,
  NULL, NULL, NULL);
INSERT INTO every_type (id) VALUES (3);
"""


@pytest.fixture(scope="module", autouse=True)
def tables(postgresql):
    postgresql.psql(EVERY_TYPE)
    postgresql.psql("""
        CREATE TABLE stock AS SELECT i AS id, (i * 0.25)::numeric AS price, 'item ' || i AS name
          FROM generate_series(1, 20000) i;
        CREATE TABLE few AS SELECT * FROM stock WHERE id <= 3;
        CREATE ROLE reader LOGIN PASSWORD 's3cret#&@/'; GRANT SELECT ON few TO reader""")


@pytest.fixture(autouse=True)
def exported(cli, postgresql):
    cli.write("few.csv", postgresql.export("few"))


def stated(*views, **fields):
    return {"sheafcheck": 2, "kind": "tables", "key": ["id"], "views": list(views), **fields}


def against_query(query):
    return stated({"file": "few.csv"}, {"database": URI, "query": query})


def rows_digest(report):
    (found,) = [each for each in report["inputs"] if each.get("digest_of") == "rows"]
    return found.get("xxh128") or found["sha256"]


def test_every_type_agrees_with_its_export_whatever_the_settings(cli, postgresql):
    cli.write("all.csv", postgresql.export("every_type", PGTZ="America/St_Johns")
              .replace(b"1889-12-31 20:29:08-03:30:52", b"1890-01-01 00:00:00+00"))
    odd = {"PGTZ": "Asia/Kathmandu", "PGDATESTYLE": "German", "PGCLIENTENCODING": "LATIN1",
           "PGOPTIONS": "-c extra_float_digits=-10 -c bytea_output=escape "
                        "-c IntervalStyle=iso_8601"}
    arguments = ["diff", f"{URI}#every_type", "all.csv", "--key", "id"]
    plain, other = cli.report(*arguments), cli.report(*arguments, env=odd)
    for report in plain, other:
        assert (report["obstructions"], report["warnings"]) == ([], [])
        assert report["counts"]["checked_overlaps"] == 3 * 28
    assert rows_digest(plain) == rows_digest(other)
    assert cli.report(*arguments[:3])["verdict"] == "compatible"


@pytest.mark.parametrize("column, old, new", [
    ("wide", "000001,", "000002,"), ("ratio", ",0.1,", ",0.10000000149011612,"),
    ("mass", "0.30000000000000004", "0.3"), ("local", ".123456", ".123457"),
    ("code", "ab  ", "ab"), ("raw", "beef", "bee0"), ("halves", '"(,)"', ""),
    ("counts", "{1,NULL,-3}", "{1,-3}"), ("words", '""NULL""', "NULL"), ("flags", "{t,f}", "{t,t}"),
    ("times", "10:00:00.5+00", "10:00:00.5+01"), ("grid", "[0:1]={1,2}", "{1,2}"),
    ("day", ",f,infinity", ",f,-infinity"), ("meta", ",null,", ",,")])
def test_the_least_change_is_found(cli, postgresql, column, old, new):
    export = postgresql.export("every_type", PGTZ="UTC").decode()
    assert export.count(old) == 1
    cli.write("all.csv", export.replace(old, new))
    report = cli.report("diff", f"{URI}#every_type", "all.csv", "--key", "id")
    assert [place["column"] for place in mismatch_places(report)] == [column]


@pytest.mark.parametrize("created, name", [
    ('"Mixed Case"', "Mixed Case"), ('"x""; DROP TABLE few; --"', 'x"; DROP TABLE few; --'),
    ('"with.point"', "with.point"), ("archive.old", "archive.old"), ('"select"', "select")])
def test_a_name_is_an_identifier(cli, postgresql, created, name):
    postgresql.psql(f"CREATE SCHEMA IF NOT EXISTS archive; CREATE VIEW {created} AS TABLE few")
    assert cli.report("diff", f"{URI}#{name}", "few.csv", "--key", "id")["verdict"] == "compatible"


def test_a_query_may_end_in_a_semicolon_or_a_comment(cli):
    for ending in ";\n", "-- done":
        report = cli.check(against_query(f"SELECT * FROM stock WHERE id < 4 {ending}"))
        assert (report["verdict"], report["counts"]["checked_overlaps"]) == ("compatible", 6)


@pytest.mark.parametrize("query", [
    "DELETE FROM few", "DELETE FROM few RETURNING *", "COMMIT; DELETE FROM few",
    "WITH gone AS (DELETE FROM few RETURNING *) SELECT * FROM gone",
    "SELECT id, price, name FROM few, wipe()", "SELECT * INTO copied FROM few"])
def test_nothing_is_written(cli, postgresql, query):
    postgresql.psql("CREATE OR REPLACE FUNCTION wipe() RETURNS void LANGUAGE sql "
                    "AS 'DELETE FROM few'")
    cli.refusal(against_query(query))
    assert postgresql.psql("SELECT count(*), to_regclass('copied') FROM few") == b"3|\n"


@pytest.mark.parametrize("view, words", [
    ({"table": "Few"}, 'no table "Few"'), ({}, '"table" or "query"'),
    ({"table": "few", "query": "TABLE few"}, "not both"), ({"query": "SELEC 1"}, "syntax error"),
    ({"query": "SELECT $1::int AS id"}, "parameter"),
    ({"database": "postgresql:///absent", "table": "few"}, '"absent" does not exist'),
    ({"database": "mysql:///shop", "table": "few"}, "postgresql://")])
def test_mistakes_are_named(cli, view, words):
    assert words in cli.refusal(stated({"file": "few.csv"}, {"database": URI, **view}))


def test_a_policy_cannot_hide_a_tables_rows(cli, postgresql):
    postgresql.psql("""
        CREATE TABLE guarded AS SELECT * FROM stock WHERE id <= 4;
        GRANT SELECT ON guarded TO reader;
        ALTER TABLE guarded ENABLE ROW LEVEL SECURITY;
        CREATE POLICY low ON guarded USING (id < 4)""")
    uri = f"postgresql://reader:{PASSWORD}@/shop"
    assert "row-level security" in cli.refusal(
        stated({"file": "few.csv"}, {"database": uri, "table": "guarded"}))
    visible = stated({"file": "few.csv"}, {"database": uri, "query": "TABLE guarded"})
    assert cli.check(visible)["verdict"] == "compatible"


@pytest.mark.parametrize("fault, status", [
    ("1 / (id - 15000) IS NOT NULL", 2),
    ("CASE WHEN id = 15000 THEN pg_terminate_backend(pg_backend_pid()) ELSE true END", 3)])
def test_a_query_that_fails_midway_gives_no_verdict(cli, fault, status):
    cli.write("p.json", stated({"file": "few.csv", "partial": True},
                               {"database": URI, "query": f"SELECT * FROM stock WHERE {fault}"}))
    done = cli.run("check", "p.json")
    assert (done.returncode, done.stdout) == (status, ""), done.stderr


def relay(listener, server_path, most_bytes):
    """Passes on one connection, and hangs up after so many bytes from the server."""
    with listener.accept()[0] as client, socket.socket(socket.AF_UNIX) as server:
        server.connect(str(server_path))

        def pass_requests():
            while data := client.recv(1 << 16):
                server.sendall(data)

        requests = threading.Thread(target=pass_requests)
        requests.start()
        while most_bytes > 0 and (data := server.recv(most_bytes)):
            client.sendall(data)
            most_bytes -= len(data)
        client.shutdown(socket.SHUT_RDWR)
        requests.join()


def test_a_cut_stream_gives_no_verdict(cli, postgresql):
    folder = postgresql.folder
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(folder / ".s.PGSQL.5433"))
        listener.listen()
        listener.settimeout(60)
        cutter = threading.Thread(target=relay, args=(listener, folder / ".s.PGSQL.5432", 500_000))
        cutter.start()
        done = cli.run("diff", f"{URI}#stock", "few.csv", "--key", "id", "--view", "2:partial=true",
                       env={"PGPORT": "5433"})
        cutter.join()
    assert (done.returncode, done.stdout) == (3, "") and "did not give all the rows" in done.stderr


@pytest.mark.parametrize("uri", [f"postgresql://reader:{PASSWORD}@/shop",
                                 "postgres://reader:s3cret#&%40%2F@/shop",
                                 f"{URI}?password={PASSWORD}&user=reader"])
def test_no_output_holds_the_password(cli, uri):
    cli.write("other.csv", "id,price,name\n1,9,x\n")
    cli.write("in/1.json", {**stated({"database": uri, "table": "few"}, {"file": "../other.csv"}),
                            "sheafcheck": 1})
    outputs = [word for kind in ("json", "html", "md", "xml", "csv")
               for word in ("--report", f"report.{kind}")]
    runs = [cli.run("diff", f"{uri}#few", "other.csv", "--key", "id", *outputs,
                    "--save-problem", "saved.json", "--write-baseline", "known.json"),
            cli.run("check", "in/1.json", "--checkpoint", "kept", "--format", "json"),
            cli.run("check", "in/1.json", "--part", "1/2", "--out", "1.part"),
            cli.run("migrate", "in/1.json", "--out", "2.json")]
    assert [done.returncode for done in runs] == [1, 1, 0, 0], [done.stderr for done in runs]
    assert not any("s3cret" in done.stdout + done.stderr for done in runs)
    assert [path.name for path in cli.folder.rglob("*.*")
            if b"s3cret" in path.read_bytes()] == ["1.json"]
    again = cli.run("check", "saved.json", "--baseline", "known.json",
                    env={"PGPASSWORD": "s3cret#&@/"})
    assert again.returncode == 0, again.stderr


@pytest.mark.parametrize("arguments", [
    ("diff", "postgresql://reader:s3cret@/shop#few", "few.csv"),
    ("diff", "postgresql://reader:s3cret%zz@/shop#few", "few.csv"),
    ("diff", "postgresql://reader:a@s3cret@/shop#few", "few.csv"),
    ("diff", "postgresql://reader:s3cret/s3cret@/shop#few", "few.csv"),
    ("diff", "postgresql://reader:s3cret s3cret@/shop#few", "few.csv"),
    ("diff", f"{URI}?user=reader&password=s3cret=s3cret#few", "few.csv"),
    ("diff", "postgresql+psycopg2://reader:s3cret@/shop#few", "few.csv"),
    ("diff", "few.csv", "few.csv", "--view", "3:database=postgresql://reader:s3cret@/shop"),
    ("diff", "few.csv", "a.db#t", "--view", "2:database=user=reader password=s3cret"),
    ("diff", "-r", "postgresql://reader:s3cret@/shop#few", "."),
    ("tables", "postgresql://reader:s3cret@/shop", "few.csv", "--key", "id"),
    ("diff", "postgresql://reader:${P}@/shop#few", "few.csv", "--set", "P=s3cret", "--set", "P=x"),
    ("check", "postgresql://reader:s3cret@/shop"), ("postgresql://reader:s3cret@/shop",)])
def test_no_error_holds_the_password(cli, arguments):
    cli.write("a.db", "")
    done = cli.run(*arguments)
    assert done.returncode == 2 and "s3cret" not in done.stdout + done.stderr, done.stderr


def test_the_reference_is_named_as_it_was_typed(cli):
    source = f"postgresql://reader:{PASSWORD}@/shop#few"
    assert cli.report("diff", source, "few.csv", "--reference", source)["verdict"] == "compatible"


def test_parts_and_checkpoints_notice_a_change(cli, postgresql):
    postgresql.psql("CREATE TABLE moving AS TABLE few")
    cli.write("p.json", stated({"file": "few.csv"}, {"database": URI, "table": "moving"}))
    for number in 1, 2:
        cli.run("check", "p.json", "--part", f"{number}/2", "--out", f"{number}.part")
    before = cli.report("merge-parts", "1.part", "2.part")
    assert before["verdict"] == "compatible"
    resumed = [cli.report("check", "p.json", "--checkpoint", "kept") for _ in range(2)]
    assert [report["backend"]["parts_resumed"] for report in resumed] == [0, 7]

    postgresql.psql("UPDATE moving SET price = 7")
    after = cli.report("check", "p.json", "--checkpoint", "kept")
    assert len(mismatch_places(after)) == 3 and rows_digest(after) != rows_digest(before)
    assert "the rows that 1 view read from a database" in json.dumps(after["evidence"])
    cli.run("check", "p.json", "--part", "2/2", "--out", "2.part")
    assert cli.run("merge-parts", "1.part", "2.part").returncode == 2


def test_roll_ups_and_little_memory(cli):
    cli.write("sums.csv", "id,price\n0,25002500\n1,25000000\n")
    assert cli.check(stated({"file": "sums.csv"}, {
        "database": URI, "query": "SELECT id AS n, price FROM stock", "define": {"id": "n % 2"},
        "rollup": {"price": "sum"}}), "--memory", "32M")["verdict"] == "compatible"
