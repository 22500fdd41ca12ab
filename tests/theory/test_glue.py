"""The reports and files of glue on documents, tables and arrays verify, and do not once altered."""

import json
from random import Random

import numpy
import pytest

import random_problems
import random_version_2
import samples
from glued_files import alterations
from harness import ROOT, problem
from verifier import (BAD_INPUT, NOT_COVERED, SEEDS, THOROUGH_SEEDS, VERIFIED, WRONG,
                      expect_only_the_truth, verify)


def view_names(report):
    return [row["view"] for row in report["coverage"]]


def expect_only_the_true_file(cli, report, *options, answer_only=False, **where):
    expect_only_the_truth(cli, report, *options, answer_only=answer_only, **where)
    if report["output"]:
        for contents in alterations(cli.folder / report["output"]):
            cli.write(report["output"], contents)
            status, output = verify(cli, report, *options, **where)
            assert status == WRONG and "the glued file has" in output, (contents, output)


def glue(cli, question, out, *options):
    return cli.report("glue", cli.write("problem.json", question), "--out", out, *options)


def inline_tables(first, second, **fields):
    views = [{"name": "a", "rows": first}, {"name": "b", "rows": second}]
    return problem("tables", key=["id"], partial=True, views=views, **fields)


def two_documents(first, second):
    return problem("documents", views=[{"name": "a", "data": first}, {"name": "b", "data": second}])


@pytest.mark.parametrize("path, out, view", [
    ("documents/services.json", "whole.json", "policy"),
    ("tables/stock.json", "whole.csv", "shop.csv"),
    ("tables/stock.json", "whole.jsonl", "warehouse.csv"),
    ("arrays/halos.json", "whole.npy", "tile_1_1.npy"),
    ("arrays/halos.json", "whole.safetensors", "tile_1_0.npy"),
])
def test_fixtures(cli, path, out, view):
    path = ROOT / "fixtures" / path
    refusal = cli.report("glue", path, "--out", out)
    assert refusal["output"] is None
    expect_only_the_truth(cli, refusal, problem=path)
    report = cli.report("glue", path, "--out", out, "--prefer", view)
    assert report["output"] == out
    expect_only_the_true_file(cli, report, "--prefer", view, problem=path)


@pytest.mark.parametrize("seed", range(SEEDS // 2))
@pytest.mark.parametrize("generate, outs", [
    (random_problems.documents, ["whole.json"]),
    (random_problems.gluable_tables, ["whole.csv", "whole.jsonl"]),
    (random_problems.gluable_arrays, ["whole.npy"]),
    (random_problems.gluable_checkpoints, ["whole.safetensors"]),
    (random_version_2.gluable_lists, ["whole.json"]),
    (random_version_2.gluable_tables, ["whole.csv", "whole.jsonl"]),
    (random_version_2.gluable_arrays, ["whole.npy"]),
], ids=["documents", "tables", "arrays", "checkpoints", "lists", "typed", "strict arrays"])
def test_random_problems(cli, generate, outs, seed):
    draw = Random(seed)
    question = generate(draw, cli)
    names = view_names(cli.check(question))
    draw.shuffle(names)
    prefer = ["--prefer", ",".join(names if seed % 4 else names[:1])]
    report = glue(cli, question, draw.choice(outs), *prefer, "--max-findings", ["all", 2][seed % 2])
    expect_only_the_true_file(cli, report, *prefer, answer_only=seed >= THOROUGH_SEEDS)


def test_the_preference_is_the_users(cli):
    report = glue(cli, two_documents({"x": 1}, {"x": 2}), "whole.json", "--prefer", "a")
    assert verify(cli, report, "--prefer", "a,b")[0] == VERIFIED
    assert verify(cli, report) == (
        WRONG, "wrong: the report overrides some views; to accept it, pass the run's --prefer\n")
    assert verify(cli, report, "--prefer", "b", "--prefer", "a")[0] == WRONG
    assert verify(cli, report, "--prefer", "c") == (BAD_INPUT, "--prefer names an unknown view\n")
    del report["overridden"], report["overridden_count"]
    assert "the verdict should be obstructed" in verify(cli, report)[1]
    assert verify(cli, cli.report("check", "problem.json"), "--prefer", "a")[0] == BAD_INPUT


def test_the_losing_value_may_not_be_written(cli):
    report = glue(cli, two_documents({"x": 1}, {"x": {"y": 2}}), "whole.json", "--prefer", "a")
    assert verify(cli, report, "--prefer", "a")[0] == VERIFIED
    cli.write("whole.json", {"x": {"y": 2}})
    assert verify(cli, report, "--prefer", "a") == (
        WRONG, 'wrong: the glued file has a wrong, invented or repeated entry at ["/x"]\n')


def test_a_file_that_moved_is_named_by_an_option(cli):
    report = glue(cli, two_documents({"x": 1}, {"y": {}}), "whole.json")
    (cli.folder / "whole.json").rename(cli.folder / "moved.json")
    status, output = verify(cli, report)
    assert status == BAD_INPUT and "whole.json" in output
    assert verify(cli, report, "--out", "moved.json")[0] == VERIFIED
    cli.write("moved.json", {"x": 1})
    assert verify(cli, report, "--out", "moved.json") == (
        WRONG, 'wrong: the glued file has nothing at ["/y"]\n')


@pytest.mark.parametrize("options", [[], ["--verbatim"]])
def test_text_that_would_run_as_a_formula(cli, options):
    rows = [{"id": "=a", "@v": "=1+1"}, {"id": "'=b", "@v": "'-x"}, {"id": "c", "@v": "-5"}]
    report = glue(cli, inline_tables(rows, rows[:1]), "whole.csv", *options)
    text = (cli.folder / "whole.csv").read_text()
    assert ("'=1+1" in text) != bool(options)
    expect_only_the_true_file(cli, report)
    cli.write("whole.csv", text.replace("'-x", "-x"))
    assert verify(cli, report)[0] == WRONG


def test_a_column_of_one_view_is_carried_and_a_tolerance_is_not_used(cli):
    question = inline_tables([{"id": 1, "v": 1, "own": 7}], [{"id": 1, "v": 1}, {"id": 2, "v": 2}],
                             columns={"v": {"tolerance": {"abs": 5}}})
    report = glue(cli, question, "whole.csv")
    assert verify(cli, report)[0] == VERIFIED
    for text in ("id,v\n1,1\n2,2\n", "id,v,own\n1,1,\n2,2,\n", "id,v,own\n1,1,7\n2,2,7\n",
                 "id,v,own\n1,1,07\n2,2,\n", "id,v,own,more\n1,1,7,\n2,2,,\n"):
        cli.write("whole.csv", text)
        assert verify(cli, report)[0] == WRONG, text
    cli.write("whole.csv", "id,v,own\n1,1,7\n2,2,\n")
    question["views"][1]["rows"][0]["v"] = 2
    cli.write("problem.json", question)
    assert "the verdict should be obstructed" in verify(cli, report)[1]


def test_bits_are_kept(cli):
    def glued(dtype, data):
        views = [{"name": "a", "dtype": dtype, "data": data}]
        return glue(cli, problem("arrays", floats="bits", views=views), "whole.npy")

    report = glued("float32", [-0.0, "nan"])
    assert verify(cli, report)[0] == VERIFIED
    for bits in ([0, 0x7FC00000], [0x80000000, 0x7FC00001]):
        numpy.save(cli.folder / "whole.npy", numpy.array(bits, "<u4").view("<f4"))
        assert verify(cli, report)[0] == WRONG
    assert verify(cli, glued("bfloat16", [-0.0]))[0] == VERIFIED
    assert verify(cli, glued("bfloat16", ["nan"]))[0] == NOT_COVERED


@pytest.mark.parametrize("generate, out", [
    (lambda cli: samples.documents(cli, 20_000), "whole.json"),
    (lambda cli: inline_tables([{"id": i, "v": 1} for i in range(20_000)], [{"id": 0, "v": 2}]),
     "whole.csv"),
    (lambda cli: samples.replicas(cli, 20_000), "whole.npy"),
], ids=["documents", "tables", "arrays"])
def test_large_files_fit_a_small_stack(cli, generate, out):
    question = generate(cli)
    prefer = ["--prefer", ",".join(view_names(cli.check(question)))]
    report = glue(cli, question, out, *prefer)
    assert report["output"] == out, json.dumps(report["counts"])
    assert verify(cli, report, *prefer) == (VERIFIED, "verified\n")
