"""`diff -r`: folders whose files are paired by name."""

import gzip
import json
import os

import numpy
import pytest


@pytest.fixture
def folders(cli):
    cli.write("old/t.csv.gz", gzip.compress(b"id,v\n1,2\n"))
    cli.write("new/t.jsonl", '{"id": 1, "v": 2}\n')
    for folder in ("old", "new"):
        cli.write(f"{folder}/conf/app.json", {"port": 80})
        cli.write(f"{folder}/rows.json", [{"id": 1, "v": 2}])
        cli.write(f"{folder}/notes.txt", "one\ntwo\n")
        cli.write(f"{folder}/none.csv", "")
        cli.write(f"{folder}/w.png", b"\0png")
        numpy.save(cli.folder / folder / "w.npy", numpy.arange(3))


def compare(cli, *more):
    report = cli.report("diff", "-r", "old", "new/", "--key", "id", *more)
    return {each["name"]: each for each in report["reports"]}


def obstructed(reports):
    return {name: each["counts"]["by_kind"] for name, each in reports.items()
            if each["verdict"] == "obstructed"}


def test_each_name_is_a_problem_of_its_own_kind(cli, folders):
    reports = compare(cli)
    assert obstructed(reports) == {}
    assert {name: each["kind"] for name, each in reports.items()} == {
        "conf/app": "documents", "notes": "files", "rows": "tables", "t": "tables", "w": "arrays",
        "w.png": "files", "none": "files"}


@pytest.mark.parametrize("path, name", [
    ("new/t.jsonl", "t"), ("old/conf/app.json", "conf/app"), ("new/notes.txt", "notes"),
    ("old/w.npy", "w")])
def test_a_lost_file(cli, folders, path, name):
    (cli.folder / path).unlink()
    reports = compare(cli)
    assert obstructed(reports) == {name: {"missing_file": 1}}
    assert reports[name]["obstructions"][0]["views"][0].startswith(path[:3])


@pytest.mark.parametrize("contents", ["one\ntwO\n", "one\ntwo\n\n", "one\ntwo", "one\n"])
def test_other_files_are_compared_as_bytes(cli, folders, contents):
    cli.write("new/notes.txt", contents)
    reports = compare(cli, "--write-baseline", "known.json")
    assert obstructed(reports) == {"notes": {"mismatch": 1}}
    assert reports["notes"]["obstructions"][0]["provenance"][0]["line"] in (2, 3)
    command = ["diff", "-r", "old", "new/", "--key", "id", "--baseline", "known.json"]
    assert cli.run(*command).returncode == 0
    cli.write("new/notes.txt", contents.replace("one", "One"))
    assert cli.run(*command).returncode == 1


def test_the_folders_that_have_a_file_are_still_compared(cli):
    for folder, value in (("a", None), ("b", 1), ("c", 2)):
        cli.write(f"{folder}/same.json", {"x": 1})
        if value is not None:
            cli.write(f"{folder}/d.json", {"x": value})
    report = cli.report("diff", "-r", "a", "b", "c", "--reference", "1")
    assert [(each["name"], each["counts"]["by_kind"], each.get("reference"))
            for each in report["reports"]] == [
        ("d", {"mismatch": 1}, None), ("d (files)", {"missing_file": 1}, None), ("same", {}, "a")]


@pytest.mark.parametrize("extra", ["new/t.csv", "old/conf/app.yaml"])
def test_two_files_of_one_name(cli, folders, extra):
    cli.write(extra, "id\n")
    done = cli.run("diff", "-r", "old", "new", "--key", "id", "--report", "r.json")
    report = json.loads((cli.folder / "r.json").read_text())
    assert done.returncode == 2 and "have one name" in done.stderr and len(report["errors"]) == 1


def test_the_records_of_tools_are_left_out_with_a_warning(cli, folders):
    cli.write("new/_SUCCESS", "")
    cli.write("old/.git/HEAD", "")
    reports = compare(cli)
    warnings = [each["message"] for report in reports.values() for each in report["warnings"]]
    assert obstructed(reports) == {}
    assert sum('"old/.git", "new/_SUCCESS"' in message for message in warnings) == 1


@pytest.mark.parametrize("target, says", [
    (None, "no files"), ("nowhere", "leads nowhere"), (".", "leads back")])
def test_what_cannot_be_listed_cannot_pass(cli, target, says):
    for folder in ("old", "new"):
        (cli.folder / folder).mkdir()
    if target is not None:
        os.symlink(target, cli.folder / "new/link")
    done = cli.run("diff", "-r", "old", "new")
    assert (done.returncode, done.stdout) == (2, "") and says in done.stderr


def test_a_table_that_lacks_the_key_is_compared_without_one(cli, folders):
    cli.write("old/places.csv", "name\nOslo\nLyon\n")
    cli.write("new/places.csv", "name\nLyon\nOslo\nOslo\n")
    reports = compare(cli, "--type", "v=number")
    assert obstructed(reports) == {"places": {"unmatched_row": 1}}
    assert "no_key" in [each["kind"] for each in reports["places"]["warnings"]]


@pytest.mark.parametrize("tolerance", [("--abs-tol", "1"), ("--tol", "v=1")])
def test_a_tolerance_is_for_the_tables_that_have_the_key(cli, folders, tolerance):
    cli.write("new/t.jsonl", '{"id": 1, "v": 2.5}\n')
    cli.write("old/bare.csv", "v\n1\n2\n")
    cli.write("new/bare.csv", "v\n1\n2.5\n")
    reports = compare(cli, *tolerance)
    assert obstructed(reports) == {"bare": {"unmatched_row": 2}}
    assert "unused_tolerance" in [each["kind"] for each in reports["bare"]["warnings"]]


@pytest.mark.parametrize("path", ["_config.yml", ".env", ".github/ci.yml", "pkg/__init__.py"])
def test_other_hidden_names_are_compared(cli, folders, path):
    cli.write(f"old/{path}", "port: 80\n")
    assert list(obstructed(compare(cli)).values()) == [{"missing_file": 1}]
    cli.write(f"new/{path}", "port: 81\n")
    assert list(obstructed(compare(cli)).values()) == [{"mismatch": 1}]


def test_files_are_left_out_by_name(cli, folders):
    for path in ("old/.venv/bin/python", "new/sub/run.log", "new/sub/tmp/x.csv"):
        cli.write(path, "x\n")
    reports = compare(cli, "--exclude", ".venv", "--exclude", "*.log", "--exclude", "sub/tmp")
    assert obstructed(reports) == {}
    (warning,) = [each["message"] for report in reports.values() for each in report["warnings"]
                  if each["kind"] == "excluded_files"]
    assert all(name in warning for name in (".venv", "sub/run.log", "sub/tmp"))
    done = cli.run("diff", "old", "new", "--exclude", "*.log")
    assert done.returncode == 2 and "-r" in done.stderr
