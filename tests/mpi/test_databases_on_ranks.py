"""Each rank reads a database for itself."""

import json

from samples import comparable
from test_ranks import PROGRAM, mpirun


def test_ranks_give_the_single_report(cli, postgresql):
    postgresql.psql("CREATE TABLE spread AS SELECT i AS id, i AS v FROM generate_series(1, 500) i")
    cli.write("a.csv", postgresql.export("spread").replace(b"\n7,7\n", b"\n7,8\n"))
    arguments = ["diff", "postgresql:///shop#spread", "a.csv", "--key", "id", "--format", "json"]
    done = mpirun(cli, "-n", 2, PROGRAM, *arguments)
    assert json.loads(done.stdout)["counts"]["by_kind"] == {"mismatch": 1}, done.stderr
    assert comparable(done.stdout) == comparable(cli.run(*arguments).stdout)


def test_ranks_that_read_different_rows_give_no_verdict(cli, postgresql):
    cli.write("p.json", {"sheafcheck": 2, "kind": "tables", "key": ["id"], "views": [
        {"name": "a", "rows": [{"id": 1, "v": 1}]},
        {"database": "postgresql:///shop", "query": "SELECT 1 AS id, pg_backend_pid() AS v"}]})
    done = mpirun(cli, "-n", 2, PROGRAM, "check", "p.json", "--no-digest")
    assert (done.returncode, done.stdout) == (3, "") and "other rows" in done.stderr
