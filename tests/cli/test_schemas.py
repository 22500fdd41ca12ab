"""The JSON Schemas accept every fixture and what the program writes, and refuse mistakes."""

import json

import numpy
import pytest
from jsonschema import Draft202012Validator

from harness import ROOT, fixture_problems, problem
from report_examples import cells, disagreements

SCHEMAS = {name: json.loads((ROOT / f"schemas/{name}.schema.json").read_text())
           for name in ("problem", "report", "baseline")}


def read(path):
    return json.loads(path.read_text(encoding="utf-8-sig"))


def faults(schema, value):
    return [f"{list(error.absolute_path)}: {error.message}"
            for error in Draft202012Validator(SCHEMAS[schema]).iter_errors(value)]


@pytest.mark.parametrize("name", SCHEMAS)
def test_the_schema_is_valid(name):
    assert Draft202012Validator(Draft202012Validator.META_SCHEMA).is_valid(SCHEMAS[name])


def test_there_are_fixtures_of_every_kind():
    kinds = {read(path)["kind"] for path in fixture_problems()}
    assert kinds == {"site", "documents", "tables", "arrays"}


@pytest.mark.parametrize("path", fixture_problems(), ids=lambda path: path.stem)
def test_a_fixture_and_its_reports_fit(cli, path):
    assert faults("problem", read(path)) == []
    outputs = {"site": "out.json", "documents": "out.json", "tables": "out.csv",
               "arrays": "out.npy"}
    commands = [["check", path, "--write-baseline", "known.json"],
                ["check", path, "--baseline", "known.json", "--timings", "--no-digest"],
                ["glue", path, "--out", outputs[read(path)["kind"]]],
                ["cohomology", path], ["cohomology", path, "--generators"]]
    # Not every command suits every problem.
    runs = [cli.run(*command, "--format", "json") for command in commands]
    reports = [json.loads(done.stdout) for done in runs if done.returncode < 2]
    assert reports and [fault for report in reports for fault in faults("report", report)] == []
    if runs[0].returncode < 2:
        assert faults("baseline", read(cli.folder / "known.json")) == []


def test_reports_on_several_problems_fit(cli):
    files = [cli.write("good.json", disagreements(0)), cli.write("bad.json", disagreements(1))]
    for more in [], [cli.write("broken.json", "{")]:
        done = cli.run("check", *files, *more, "--format", "json")
        assert faults("report", json.loads(done.stdout)) == []


def test_what_diff_saves_and_reports_fits(cli):
    for folder, value in (("a", 1), ("b", 2)):
        cli.write(f"{folder}/t.csv", f"id,v,{folder}\n1,{value},x\n")
        cli.write(f"{folder}/d.yaml", f"{folder}: 1\nl: [{{name: x, v: {value}}}]\n")
        cli.write(f"{folder}/notes.txt", str(value))
        numpy.save(cli.folder / folder / "w.npy", numpy.array([value], f"float{16 * 2 ** value}"))
    cli.write("a/gone.txt", "")
    for arguments in (
            "a/t.csv b/t.csv --by-position --tol v=0.5 --type id=boolean --allow empty --view "
            "1:header=1 --view 2:quote=null --view timezone=UTC --view 2:allow=missing_columns",
            "a/d.yaml b/d.yaml --list /m=set --list-key name --encoding latin1",
            "a b --kind arrays --ulp 1 --tol w=0.1 --floats ieee --view 1:rename.x*=*"):
        report = cli.report("diff", *arguments.split(), "--save-problem", "saved.json")
        assert faults("problem", read(cli.folder / "saved.json")) + faults("report", report) == []
    report = cli.report("diff", "-r", "a", "b", "--write-baseline", "known.json")
    assert faults("report", report) + faults("baseline", read(cli.folder / "known.json")) == []


def test_a_report_on_settled_mismatches_fits(cli):
    report = cli.report("glue", cli.write("problem.json", cells(1, 2)), "--out", "out.csv",
                        "--prefer", "b")
    assert report["overridden"] and faults("report", report) == []


def site(**fields):
    return problem("site", **{"opens": ["U", "V"], "sections": {"U": 1}, **fields})


def restricted_by(restriction_map):
    return site(restrictions=[{"from": "U", "to": "V", "map": restriction_map}])


def with_view(question, **fields):
    return {**question, "views": [{**view, **fields} for view in question["views"]]}


ARRAYS = problem("arrays", views=[{"name": "a", "dtype": "int8", "data": [1]}])


@pytest.mark.parametrize("mistake", [
    {"kind": "site"}, {**site(), "sheafcheck": 3}, problem("graph"),
    site(open=[]), site(key=["id"]),
    site(ring="R"), site(ring="Z/1"), site(tolerance={"abs": -1}), site(tolerance={"rel": 2}),
    site(tolerance={"absolute": 1}), site(sections={"U": "one"}), site(sections={"U": ["1/0"]}),
    site(opens=["U", "U"]), site(covers=[{"target": "U"}]), restricted_by({"pick": [-1]}),
    restricted_by({"pick": [0], "expr": ["x0"]}), restricted_by({"offset": [1]}),
    restricted_by({"matrix": [{"x": 1}]}),
    problem("documents", views=[{"data": {}}]), with_view(disagreements(0), file="a.json"),
    {**cells(1, 1), "key": "id"}, {**cells(1, 1), "blank": "skip"},
    {**cells(1, 1), "columns": {"v": {"type": "float"}}}, with_view(cells(1, 1), rollup="avg"),
    {**ARRAYS, "boundary": "clamp"}, {**ARRAYS, "shape": [-1]}, with_view(ARRAYS, dtype="double"),
    with_view(ARRAYS, offset=[0]),
    site(allow=["everything"]), with_view(cells(1, 1), allow=["empty"]),
    with_view(cells(1, 1), header=0), {**disagreements(0), "lists": {"*": "sorted"}},
    {**ARRAYS, "arrays": {"*": {"abs": 1}}},
])
def test_the_schema_and_the_program_refuse_the_same_mistakes(cli, mistake):
    assert faults("problem", mistake)
    assert "problem.json" in cli.refusal(mistake)


@pytest.mark.parametrize("damage", [
    lambda report: report.update(verdict="compatible"),
    lambda report: report.update(max_gap=1),
    lambda report: report.update(max_gap="1.50"),
    lambda report: report.update(extra=1),
    lambda report: report.pop("coverage"),
    lambda report: report["backend"].update(cpu_oracle_matches=True),
    lambda report: report["counts"]["by_kind"].update(missing_row=0),
    lambda report: report["obstructions"][0].pop("values"),
    lambda report: report["obstructions"][0]["at"].update(open="U"),
])
def test_a_damaged_report_does_not_fit(cli, damage):
    report = cli.check(disagreements(1))
    assert faults("report", report) == []
    damage(report)
    assert faults("report", report)
