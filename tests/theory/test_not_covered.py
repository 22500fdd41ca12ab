"""What the checker does not know gives status 4, and what it does not check is named."""

import h5py
import numpy as np
import pytest

from array_files import safetensors
from harness import ROOT, problem
from verifier import NOT_COVERED, VERIFIED, run_checker, verify


def question_of(cli, kind):
    if kind == "site":
        return problem(kind, opens=["A", "B"], restrictions=[{"from": "A", "to": "B"}],
                       sections={"A": 1, "B": 1})
    name, contents, view, fields = {
        "tables": ("csv", "id,v\n1,2\n", {}, {"key": ["id"]}),
        "documents": ("json", {"v": 2}, {}, {}),
        "arrays": ("raw", b"\1", {"dtype": "int8", "shape": [1]}, {}),
    }[kind]
    views = [{"file": cli.write(f"{stem}.{name}", contents), **view} for stem in "ab"]
    return problem(kind, views=views, **fields)


def declined(cli, report, *options):
    status, output = verify(cli, report, *options)
    assert status == NOT_COVERED, output
    return output


@pytest.mark.parametrize("kind, change, feature", [
    ("site", {"sheafcheck": 3}, "version"),
    ("site", {"colour": 1}, "colour"),
    ("site", {"kind": "graphs"}, "graphs"),
    ("site", {"maps": {"m": {"spline": []}}}, "spline"),
    ("tables", {"allow": ["anything"]}, "anything"),
    ("tables", {"columns": {"v": {"type": "uuid"}}}, "uuid"),
    ("tables", {"tolerance": {"ulp": 1}}, "ulp"),
    ("documents", {"lists": {"*": "sorted"}}, "sorted"),
    ("arrays", {"shape": {"x": 1}}, "by name"),
])
def test_a_problem_field(cli, kind, change, feature):
    question = question_of(cli, kind)
    report = cli.check(question)
    cli.write("problem.json", {**question, **change})
    assert feature in declined(cli, report)


@pytest.mark.parametrize("kind, change, feature", [
    ("tables", {"timezone": "Europe/Berlin"}, "timezone"),
    ("tables", {"sheet": 1}, "sheet"),
    ("tables", {"format": "parquet"}, "parquet"),
    ("tables", {"file": "a.xlsx"}, "a.xlsx"),
    ("tables", {"file": "packed"}, "packed"),
    ("tables", {"file": "."}, "folder"),
    ("tables", {"date_format": "julian"}, "date_format"),
    ("tables", {"define": {"id": "extract(v, '.')"}}, "extract"),
    ("tables", {"where": "id = 1 or later(v)"}, "later"),
    ("documents", {"file": "a.yaml"}, "a.yaml"),
    ("documents", {"format": "yaml"}, "format"),
    ("arrays", {"dtype": "complex64"}, "complex64"),
    ("arrays", {"file": "a.h5"}, "a.h5"),
    ("arrays", {"unpack": True}, "unpack"),
    ("arrays", {"origin": {"x": 0}}, "by name"),
])
def test_a_view_field(cli, kind, change, feature):
    """Each of these files would read as the one that it stands in for."""
    question = question_of(cli, kind)
    report = cli.check(question)
    first, second = question["views"]
    for name in ("a.xlsx", "a.yaml", "a.h5"):
        cli.write(name, (cli.folder / first["file"]).read_bytes())
    cli.write("packed", "PAR1\nid,v\n1,2\n")
    changed = {"name": first["file"], **first, **change}
    cli.write("problem.json", {**question, "views": [changed, second]})
    assert feature in declined(cli, report)


def write_hdf5(file):
    with h5py.File(file, "w") as hdf5:
        hdf5["w"] = np.ones(2)


def tensor_writer(dtype, shape):
    header = {"w": {"dtype": dtype, "shape": shape, "data_offsets": [0, 8]}}
    return lambda file: file.write(safetensors(header, bytes(8)))


@pytest.mark.parametrize("extension, write", [
    ("h5", write_hdf5), ("npz", lambda file: np.savez(file, w=np.ones(2))),
    ("nc", lambda file: file.write((ROOT / "fixtures/arrays/simulation/run.nc").read_bytes())),
    ("npy", lambda file: np.save(file, np.ones(2, "c8"))),
    ("safetensors", tensor_writer("C64", [1])), ("safetensors", tensor_writer("F4", [16])),
    ("safetensors", tensor_writer("F8_E4M3FNUZ", [8]))])
def test_an_array_file_under_any_name(cli, extension, write):
    for suffix in (extension, "data"):
        views = [{"file": f"{stem}.{suffix}"} for stem in "ab"]
        for view in views:
            with (cli.folder / view["file"]).open("w+b") as file:
                write(file)
        report = cli.check(problem("arrays", views=views, sheafcheck=2))
        assert report["verdict"] == "compatible"
        declined(cli, report)


def test_ignore_inside_a_nested_value(cli):
    views = [{"name": name, "rows": [{"id": 1, "v": {"a": 1, "b": 2}}]} for name in "pq"]
    assert "nested" in declined(cli, cli.check(problem("tables", key=["id"], views=views,
                                                       ignore=["v.a"])))


def test_preference_beside_nodata(cli):
    views = [{"name": name, "dtype": "int8", "data": [value]} for name, value in zip("pq", (0, 1))]
    cli.write("problem.json", problem("arrays", views=views, nodata=0, sheafcheck=2))
    report = cli.report("glue", "problem.json", "--out", "whole.npy", "--prefer", "p,q")
    assert "nodata" in declined(cli, report, "--prefer", "p,q")


def test_an_item_and_a_member_at_one_pointer(cli):
    views = [{"name": "p", "data": [1]}, {"name": "q", "data": {"0": 1}}]
    report = cli.check(problem("documents", views=views, sheafcheck=2))
    assert "one pointer" in declined(cli, report)


def test_rows_that_may_have_been_taken_for_a_title(cli):
    rows = "Bob,Rome\nCy,Lima\nDi,Kyiv\n"
    report = cli.check(problem("tables", views=[{"file": cli.write(name, rows)} for name in "ab"],
                               sheafcheck=2))
    cli.write("a", "name,city,note\nAnn,Oslo,x\n" + rows)
    assert "state header" in declined(cli, report)


def test_an_option_or_a_command(cli):
    report = cli.check(question_of(cli, "site"))
    assert "--generators" in declined(cli, report, "--generators")
    assert "mend" in declined(cli, {**report, "command": "mend"})


def test_what_was_not_checked_is_named(cli):
    report = cli.check(question_of(cli, "tables"))
    done = run_checker(cli, {**report, "invented": 1})
    assert (done.returncode, done.stdout) == (VERIFIED, "verified\n")
    named = done.stderr.removeprefix("not checked: ").split(", ")
    assert {"inputs", "summary", "warnings", "invented"} <= set(named) and "counts" not in named


@pytest.mark.parametrize("name, contents", [
    ("a.parquet", b"id,v\n1,2\n"), ("a.feather", b"id,v\n1,2\n"),
    ("piped", b"\xff" * 4 + b"\x78\0")])
def test_a_typed_source(cli, name, contents):
    question = question_of(cli, "tables")
    report = cli.check(question)
    question["views"][0] = {"name": "a.csv", "file": cli.write(name, contents)}
    cli.write("problem.json", question)
    assert name in declined(cli, report)
