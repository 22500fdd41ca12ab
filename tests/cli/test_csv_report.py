"""`--report FILE.csv` holds every finding, in the order of the report."""

import csv
import itertools
import json
import random

import pytest

from harness import fixture_problems, problem


def read(cli, name="all.csv"):
    with (cli.folder / name).open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def export(cli, *arguments):
    done = cli.run(*arguments, "--report", "all.csv", "--max-findings", 1)
    assert done.returncode in (0, 1), done.stderr
    return read(cli)


@pytest.mark.parametrize("path", fixture_problems(), ids=lambda path: path.stem)
def test_every_fixture_agrees_with_its_json_report(cli, path):
    done = cli.run("check", path, "--format", "json", "--max-findings", "all")
    if done.returncode == 2:
        assert cli.run("check", path, "--report", "all.csv").returncode == 2
        return
    report = json.loads(done.stdout)
    header, *lines = export(cli, "check", path)
    assert header[header.index("gap") + 1:] == [view["view"] for view in report["coverage"]]
    assert all(len(line) == len(header) for line in lines)
    assert [kind for kind, _ in itertools.groupby(line[0] for line in lines)] == list(
        report["counts"]["by_kind"])
    assert [line[header.index("gap")] for line in lines if line[0] == "mismatch"] == [
        found.get("gap") or "" for found in report["obstructions"] if found["kind"] == "mismatch"]


def test_a_table(cli):
    cli.write("a.csv", 'id,n,memo,old\n1,5,"=1+2",x\n2,-1,"a,""b""\n",x\n3,7,z,x\n')
    cli.write("b.csv", "id,n,memo\n1,5,@x\n2,-1.5,\n")
    assert export(cli, "diff", "a.csv", "b.csv", "--key", "id") == [
        ["kind", "id", "column", "gap", "a.csv", "b.csv"],
        ["mismatch", "1", "memo", "", "'=1+2", "'@x"],
        ["mismatch", "2", "n", "0.5", "-1", "-1.5"],
        ["mismatch", "2", "memo", "", 'a,"b"\n', ""],
        ["missing_row", "3", "n", "", "7", ""],
        ["missing_row", "3", "memo", "", "z", ""],
        ["missing_column", "", "old", "", "", "(missing)"]]


def test_a_table_with_no_key(cli):
    cli.write("a.csv", "sku,qty\nnut,4\nnut,4\n")
    cli.write("b.csv", "sku,qty\nnut,4\n")
    assert export(cli, "diff", "a.csv", "b.csv") == [
        ["kind", "sku", "qty", "column", "gap", "a.csv", "b.csv"],
        ["unmatched_row", "nut", "4", "", "", "2", "1"]]


def test_documents_arrays_and_sites(cli):
    cli.write("a.json", {"port": 1, "host": "h"})
    cli.write("b.json", {"port": 3})
    assert export(cli, "diff", "a.json", "b.json") == [
        ["kind", "pointer", "gap", "a.json", "b.json"], ["mismatch", "/port", "2", "1", "3"],
        ["missing_field", "/host", "", "", "(missing)"]]
    views = [{"name": name, "dtype": "float64", "data": [[1, last]]}
             for name, last in (("a", 2), ("b", "-inf"))]
    assert export(cli, "check", cli.write("p.json", problem("arrays", views=views))) == [
        ["kind", "array", "index", "gap", "a", "b"], ["mismatch", "", "[0, 1]", "", "2", "-inf"]]
    site = problem("site", complex=[[0, 1]], sections={"0": [1, 2], "1": [1, "7/3"]})
    assert export(cli, "check", cli.write("p.json", site)) == [
        ["kind", "open", "gap", "0", "1"], ["mismatch", "0-1", "1/3", "[1, 2]", "[1, 7/3]"]]


def test_a_site_with_more_findings_than_are_listed(cli):
    site = problem("site", complex=[[vertex, vertex + 1] for vertex in range(300)],
                   sections={str(vertex): vertex for vertex in range(301)})
    assert len(export(cli, "check", cli.write("p.json", site))) == 301


@pytest.mark.parametrize("options", [["--threads", 1], ["--threads", 3, "--memory", "1M"]])
def test_many_findings_come_in_order_in_any_memory(cli, options):
    keys = [f"{key:06}" for key in range(30_000)]
    for name, value in (("a.csv", 1), ("b.csv", 3)):
        shuffled = random.Random(value).sample(keys, len(keys))
        cli.write(name, "id,v\n" + "".join(f"{key},{value}\n" for key in shuffled))
    lines = export(cli, "diff", "a.csv", "b.csv", "--key", "id", *options)
    assert lines[1:] == [["mismatch", key, "v", "2", "1", "3"] for key in keys]


def test_accepted_findings_come_last_as_in_the_report(cli):
    cli.write("a.json", {"p": 1, "q": 1})
    cli.write("b.json", {"p": 2, "q": 1})
    cli.run("diff", "a.json", "b.json", "--write-baseline", "known.json")
    cli.write("b.json", {"p": 2, "q": 2})
    lines = export(cli, "diff", "a.json", "b.json", "--baseline", "known.json")
    assert [line[1] for line in lines] == ["pointer", "/q", "/p"]


def two_documents(name, value):
    return problem("documents", name=name,
                   views=[{"name": "a", "data": {"v": 0}}, {"name": "b", "data": {"v": value}}])


def test_several_problems_get_a_file_each(cli):
    paths = [cli.write(f"{number}.json", two_documents(name, number))
             for number, name in enumerate(["clean", "../up", "../up"])]
    assert cli.run("check", *paths, "--report", "all.csv").returncode == 1
    assert {path.name: len(read(cli, path.name)) for path in cli.folder.glob("*.csv")} == {
        "all.clean.csv": 1, "all..._up.csv": 2, "all..._up-2.csv": 2}


def test_it_never_replaces_an_input(cli):
    files = [cli.write(name, "id\n1\n") for name in ("a.csv", "b.csv")]
    assert cli.run("diff", *files, "--report", "b.csv").returncode == 2
    assert read(cli, "b.csv") == [["id"], ["1"]]


def test_parts_and_checkpoints_refuse_it(cli):
    cli.write("p.json", two_documents("p", 1))
    assert cli.run("check", "p.json", "--part", "1/1", "--out", "1.part").returncode == 0
    for arguments in (["merge-parts", "1.part"], ["check", "p.json", "--checkpoint", "kept"]):
        done = cli.run(*arguments, "--report", "all.csv")
        assert done.returncode == 2 and "too few for a CSV report" in done.stderr
    assert not (cli.folder / "all.csv").exists()
