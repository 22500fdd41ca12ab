"""`migrate` keeps the verdict, counts, findings and baselines of a version 1 problem."""

import json
import random
import subprocess

import numpy as np
import pytest

from harness import PROGRAM, fixture_problems, problem

FIRST_VERSION = [path for path in fixture_problems()
                 if json.loads(path.read_text())["sheafcheck"] == 1]


def without_paths(value):
    """Files are named as the problem names them, so rebasing shows in provenance and messages."""
    if isinstance(value, dict):
        return {name: without_paths(item) for name, item in value.items()
                if name not in ("file", "message", "hint")}
    return [without_paths(item) for item in value] if isinstance(value, list) else value


def outcome(cli, path, *options):
    done = cli.run("check", path, "--format", "json", "--max-findings", "all", *options)
    if done.returncode > 1:
        return done.returncode
    report = json.loads(done.stdout)
    return [without_paths(report[field])
            for field in ("name", "verdict", "counts", "max_gap", "obstructions", "coverage")]


def migrate(cli, path, out):
    (cli.folder / out).parent.mkdir(parents=True, exist_ok=True)
    done = cli.run("migrate", path, "--out", out)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    return (cli.folder / out).read_text()


def assert_same_after_migration(cli, path, out):
    before = outcome(cli, path, "--write-baseline", "known.json")
    assert json.loads(migrate(cli, path, out))["sheafcheck"] == 2
    assert outcome(cli, out) == before
    if not isinstance(before, int):
        assert (outcome(cli, out, "--baseline", "known.json")
                == outcome(cli, path, "--baseline", "known.json"))
    return before


@pytest.mark.parametrize("path", FIRST_VERSION, ids=lambda path: path.stem)
def test_every_fixture(cli, path):
    assert_same_after_migration(cli, path, "elsewhere/new.json")


def random_table(draw):
    columns = ["id"] + [name for name in ("a", "b", "c", "") if draw.random() < 0.8]
    cells = ["", "1", "1.0", "+1", "1E0", "x", "2"]
    rows = [[str(key)] + [draw.choice(cells) for _ in columns[1:]]
            for key in range(4) for _ in range(draw.choice([0, 1, 1, 1, 1, 2]))]
    if draw.random() < 0.5:
        return "csv", "".join(",".join(row) + "\n" for row in [columns, *rows])
    return "jsonl", "".join(
        json.dumps({name: cell or draw.choice(["", None]) for name, cell in zip(columns, row)
                    if name}) + "\n" for row in rows)


def random_document(draw, depth=2):
    if depth == 0 or draw.random() < 0.2:
        return draw.choice([1, 2, None])
    if depth == 1 and draw.random() < 0.6:
        return [random_document(draw, 0) for _ in range(draw.randrange(3))]
    return {name: random_document(draw, depth - 1) for name in "pqr" if draw.random() < 0.8}


def random_problem(cli, draw, folder):
    kind = draw.choice(["tables", "documents", "arrays"])
    names = []
    for stem in ("v1", "v2", draw.choice(["v3", "v${x}3"])):
        if kind == "tables":
            extension, contents = random_table(draw)
        elif kind == "documents":
            extension, contents = "json", json.dumps(random_document(draw))
        else:
            stem, extension, contents = stem.replace("${x}", ""), "npy", b""
        names.append(f"{stem}.{extension}")
        cli.write(f"{folder}/{names[-1]}", contents)
        if kind == "arrays":
            values = [draw.choice([1, 1, 2, np.nan]) for _ in range(4)]
            np.save(cli.folder / folder / names[-1], np.array(values, draw.choice(["f4", "f8"])))
    if kind != "tables" and draw.random() < 0.5:
        names = ["v*" if kind == "documents" else "v{i}.npy"]
    views = [{"file": name, **({"name": f"n{name}"} if draw.random() < 0.3 else {})}
             for name in names]
    fields = {"tables": {"key": ["id"]}, "documents": {}, "arrays": {"nodata": "nan"}}[kind]
    return cli.write(f"{folder}/old.json", problem(kind, **fields, views=views))


@pytest.mark.parametrize("seed", range(6))
def test_random_problems(cli, seed):
    draw = random.Random(seed)
    verdicts = 0
    for trial in range(10):
        folder = draw.choice(["data", "da[t]a", "${data}"]) + str(trial)
        out = draw.choice([f"{folder}/new.json", "new.json", "a/b/new.json"])
        before = assert_same_after_migration(cli, random_problem(cli, draw, folder), out)
        verdicts += not isinstance(before, int)
    assert verdicts >= 5


def test_it_keeps_the_layout_and_needs_no_data(cli):
    cli.write("ledger.json", """{
  "sheafcheck": 1,
  "kind": "documents",
  "tolerance": {"abs": 0.010, "rel": 1E-30},
  "lists": {"/tags": "set"},
  "views": [{"file": "in/a.json"}, {"name": "b", "file": "/data/b.json"}]
}
""")
    assert migrate(cli, "ledger.json", "new/books.json") == """{
  "sheafcheck": 2,
  "kind": "documents",
  "tolerance": {"abs": 0.010, "rel": 1E-30},
  "lists": {"/tags": "set", "*": "whole"},
  "views": [{"file": "../in/a.json", "name": "in/a.json"}, {"name": "b", "file": "/data/b.json"}],
  "name": "ledger",
  "allow": ["missing_fields"]
}
"""


def test_version_2_stays_as_it_is_and_a_file_may_replace_itself(cli):
    cli.write("p.json", problem("tables", key=["id"], allow=["empty"], views=[{"file": "a.csv"}]))
    once = migrate(cli, "p.json", "p.json")
    assert json.loads(once)["allow"][:2] == ["empty", "missing_columns"]
    assert migrate(cli, "p.json", "again.json") == once


@pytest.mark.parametrize("fields, out, says", [
    ({"kee": ["id"]}, "new.json", '"key"'),
    ({"sheafcheck": 3}, "new.json", "version"),
    ({}, "a.csv", "the problem reads that file"),
])
def test_bad_input_is_refused_and_harms_nothing(cli, fields, out, says):
    cli.write("a.csv", "id\n1\n")
    stated = {**problem("tables", key=["id"], views=[{"file": "a.csv"}]), **fields}
    assert says in cli.refusal(stated, "--out", out, command="migrate")
    assert (cli.folder / "a.csv").read_text() == "id\n1\n"
    assert not (cli.folder / "new.json").exists()


def test_lists_that_a_key_does_not_fit_stay_whole(cli):
    views = [{"name": name, "data": {"pods": [{"name": "web", "cpu": cpu}], "ports": [cpu, cpu]}}
             for name, cpu in (("a", 1), ("b", 2))]
    stated = problem("documents", lists={"*": {"key": "name"}}, views=views)
    cli.write("old.json", json.dumps(stated, indent=1))
    assert_same_after_migration(cli, "old.json", "new.json")


@pytest.mark.parametrize("out", ["/dev/stdout", "/dev/fd/1"])
def test_standard_output_that_goes_to_a_file_is_added_to(cli, out):
    cli.write("p.json", problem("site", opens=["U"]))
    with (cli.folder / cli.write("log", "earlier\n")).open("a") as log:
        subprocess.run([PROGRAM, "migrate", "p.json", "--out", out], cwd=cli.folder, stdout=log,
                       check=True)
    assert (cli.folder / "log").read_text().startswith('earlier\n{"sheafcheck": 2')
