"""Every allocation and write of each kind of run is failed in turn."""

import gzip
import json

import pytest

import samples
from harness import ROOT, fixture_problems, problem
from sweeping import FEW, sweep


@pytest.mark.parametrize("path", fixture_problems(),
                         ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_fixtures(cli, path):
    question = json.loads(path.read_text())
    if question["kind"] == "site" and "sections" not in question:
        sweep(cli, "out.json", "cohomology", path, "--report", "out.json")
    else:
        sweep(cli, "out.json", "check", path, "--report", "out.json")


@pytest.mark.parametrize("report", ["out.md", "out.html", "out.xml"])
def test_report_formats(cli, report):
    sweep(cli, report, "check", ROOT / "fixtures/demo/sales.json", "--report", report)


def test_the_summary_of_a_long_run(cli):
    cli.write("a.csv", "id,v\n" + "".join(f"{i},1\n" for i in range(55)))
    cli.write("b.csv", "id,v\n0,1\n1,1\n")
    cli.write("c.csv", "id,v\n0,2\n1,NaN\n")
    sweep(cli, "out.md", "diff", "a.csv", "b.csv", "c.csv", "--key", "id", "--max-mismatches", 1,
          "--report", "out.md",
          limits=["--threads", "1", "--witnesses", "0"])


def test_bad_input(cli):
    cli.write("problem.json", problem("site", opens=["north"], sections={"nort": 1}))
    sweep(cli, "out.json", "check", "problem.json", "--report", "out.json", statuses=[2])


@pytest.mark.parametrize("last, status", [(5, 1), (0, 2)])
def test_array_expressions(cli, last, status):
    views = [{"name": "a", "dtype": "int8", "data": [1, 3, last], "expr": "1 / x"},
             {"name": "b", "dtype": "float32", "data": [1, 0.3, 0.2]}]
    cli.write("problem.json", problem("arrays", views=views))
    sweep(cli, "out.json", "check", "problem.json", "--report", "out.json", statuses=[status])


def test_shortcuts(cli):
    cli.write("a.csv.gz", gzip.compress(b"id;v;w\n1;2,5;\xe9\n2;NA;x\n2;1;y\n"))
    cli.write("b.jsonl", '{"id": 1, "v": 3, "w": "E"}\n{"id": "3", "v": null, "w": [1]}\n')
    sweep(cli, "out.json", "tables", "a.csv.gz", "b.jsonl", "--key", "id", "--type", "v=number",
          "--fold", "w=case,accents", "--blanks", "NA", "--encoding", "latin1",
          "--report", "out.json")
    samples.replicas(cli, length=100)
    sweep(cli, "out.json", "arrays", "rank0.npy", "rank1.npy", "--report", "out.json")
    samples.documents(cli, fields=20)
    sweep(cli, "out.json", "documents", "a.json", "b.json", "--report", "out.json")


def test_diff(cli):
    for folder, value in (("a", 1), ("b", 2)):
        cli.write(f"{folder}/t.csv", f"id,v,{folder}\n1,{value},x\n")
        cli.write(f"{folder}/notes.txt", str(value))
        cli.write(f"{folder}/.hidden", "")
    cli.write("a/gone.csv", "id\n")
    sweep(cli, "out.json", "diff", "a/t.csv", "b/t.csv", "--key", "id", "--tol", "v=0.5", "--view",
          '2:blanks=["NA"]', "--set", "x=1", "--save-problem", "out.json")
    (cli.folder / "b/t.csv").unlink()
    cli.write("b/t.json", [{"id": 1}])
    sweep(cli, "out.json", "diff", "-r", "a", "b", "--key", "id", "--write-baseline", "out.json")


def test_baselines(cli):
    cli.write("problem.json", samples.documents(cli, fields=4))
    cli.run("check", "problem.json", "--write-baseline", "known.json")
    samples.documents(cli, fields=3)
    sweep(cli, "new.json", "check", "problem.json", "--baseline", "known.json",
          "--write-baseline", "new.json")


def test_parts(cli):
    cli.write("problem.json", samples.means(cli, accounts=3))
    sweep(cli, "1.part", "check", "problem.json", "--part", "1/2", "--out", "1.part")
    for index in (1, 2):
        cli.run("check", "problem.json", "--part", f"{index}/2", "--out", f"{index}.part", *FEW)
    sweep(cli, "out.json", "merge-parts", "1.part", "2.part", "--report", "out.json")


@pytest.mark.parametrize("make, out, prefer", [
    (lambda cli: samples.documents(cli, fields=20), "out.json", "a.json"),
    (lambda cli: samples.means(cli, accounts=3), "out.csv", "means.csv"),
    (lambda cli: samples.replicas(cli, length=100), "out.npy", "rank0.npy"),
])
def test_gluing(cli, make, out, prefer):
    cli.write("problem.json", make(cli))
    sweep(cli, out, "glue", "problem.json", "--out", out, "--prefer", prefer, statuses=[0])


@pytest.mark.parametrize("ring", ["Q", "Z", "Z/5"])
def test_algebra(cli, ring):
    maps = {"U": [[2, 4]], "V": [[6, 2]]}
    cli.write("problem.json", problem(
        "site", ring=ring, opens=["X", "U", "V"], sections={"U": 2, "V": 4},
        restrictions=[{"from": "X", "to": to, "map": {"matrix": maps[to]}} for to in maps],
        covers=[{"target": "X", "members": ["U", "V"]}]))
    sweep(cli, "out.json", "glue", "problem.json", "--out", "out.json")
    cli.write("problem.json", problem("site", ring=ring, complex=[[0, 1, 2], [2, 3], [0, 3]]))
    sweep(cli, "out.json", "cohomology", "problem.json", "--report", "out.json",
          *([] if ring == "Z" else ["--generators"]))


def test_csv_reports(cli):
    cli.write("a.csv", "id,v,w\n1,=x,1\n2,1,1\n")
    cli.write("b.csv", "id,v\n1,2\n")
    sweep(cli, "out.csv", "diff", "a.csv", "b.csv", "--key", "id", "--report", "out.csv")
    sweep(cli, "out.csv", "check", ROOT / "fixtures/site/exchange.json", "--report", "out.csv")


def test_migration_and_settings(cli):
    cli.write("in/a.json", {"v": 1})
    cli.write("in/b.json", {"v": 2})
    cli.write("in/old.json", problem("documents", lists={}, views=[{"file": "[ab].json"}]))
    sweep(cli, "out.json", "migrate", "in/old.json", "--out", "out.json", statuses=[0], limits=[])
    views = [{"file": "${name}.json"}, {"file": "b.json"}]
    cli.write("new.json", {**problem("documents", folder="in", views=views), "sheafcheck": 2})
    sweep(cli, "out.json", "check", "new.json", "--set", "name=a", "--report", "out.json")
