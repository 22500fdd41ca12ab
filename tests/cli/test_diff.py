"""`diff` on files: the kind, the options, the advice, and the problem that it saves."""

import json
import os
import re
import shlex
import subprocess

import numpy
import pytest

from harness import PROGRAM, mismatch_places

ROWS = [{"id": 1, "v": 2}]


@pytest.fixture
def files(cli):
    for name in ("a.csv", "b.csv", "a.dat", "b.dat"):
        cli.write(name, "id,v\n1,2\n")
    for name in ("a.json", "b.json", "a.yaml"):
        cli.write(name, ROWS)
    cli.write("nested.json", {"data": ROWS})
    for name in ("a.npy", "b.npy"):
        numpy.save(cli.folder / name, numpy.arange(3.0))


def by_kind(report):
    return report["counts"]["by_kind"]


@pytest.mark.parametrize("arguments, kind", [
    ("a.csv b.csv --key id", "tables"), ("a.dat b.dat --key id", "tables"),
    ("a.json b.json", "documents"), ("a.json b.json --key id", "tables"),
    ("a.json a.yaml", "documents"), ("a.npy b.npy", "arrays"),
    ("a.json b.json --kind tables --key id", "tables"), ("a.csv b.c* --key id", "tables"),
    ("nested.json#/data a.csv --key id", "tables"), ("nested.json#/data a.json", "documents"),
])
def test_the_kind_follows_from_the_files(cli, files, arguments, kind):
    report = cli.report("diff", *arguments.split())
    assert (report["kind"], report["verdict"]) == (kind, "compatible")


@pytest.mark.parametrize("arguments, says", [
    ("a.csv", "usage: sheafcheck diff"),
    ("a.csv absent.csv", "absent.csv: cannot read it"),
    ("a.csv a.npy", "a.csv is a table, but a.npy holds arrays"),
    ("a.yaml a.csv", "--kind"),
    ("- -", "only once"),
    ("a.npy b.npy --key id", "these are arrays, to which --key does not apply"),
    ("a.json b.json --tol v=1", "--tol does not apply"),
    ("a.csv b.csv --key id --by-position", "contradict"),
    ("a.csv b.csv --keys-only", "--key"),
    ("a.csv b.csv --tol 0.1", "NAME=ABS"),
    ("a.csv b.csv --view encoding", "N:FIELD=VALUE"),
    ("a.csv b.csv --view 0:encoding=latin1", "from 1"),
    ("a.csv b.csv --view 3:encoding=latin1", "only 2 views"),
    ("a.csv b.csv --key id --view 1:encodng=latin1", "encoding"),
    ('a.csv b.csv --key id --view 1:blanks=["NA"', "not valid JSON"),
    ("a.csv b.csv --allow missing_colums", "missing_columns"),
    ("a.csv b.csv --abs-tol 1 --abs-tol 2", '"1" and "2"'),
    ("a.csv b.csv --type v=text --type v=number", "--type v takes one value"),
    ("a.csv b.csv --view 1:decimal=, --view 1:decimal=.", "--view 1:decimal takes one value"),
    ("a.csv ${name}.csv", "--set name="),
    ("a.csv b.csv --key id --save-problem b.csv", "reads that file"),
    ("a.csv b.csv --key id --save-problem r.json --report r.json", "separate files"),
    ("a.csv b.csv --part 1/2", "--save-problem"),
    ("-r a.csv b.csv", "folders"),
    ("-r . . --save-problem p.json", "contradict"),
])
def test_wrong_usage_is_explained(cli, files, arguments, says):
    done = cli.run("diff", *arguments.split())
    assert (done.returncode, done.stdout) == (2, "") and says in done.stderr


def test_an_option_may_be_repeated_with_its_value(cli, files):
    assert cli.report("diff", "a.npy", "b.npy", "--nodata", 7, "--nodata", 7)["warnings"] == []


def test_elsewhere_the_last_value_counts_and_there_is_a_warning(cli, files):
    report = cli.report("arrays", "a.npy", "b.npy", "--nodata", 1, "--nodata", 7)
    assert report["counts"]["checked_overlaps"] == 3
    warnings = {each["kind"]: each["message"] for each in report["warnings"]}
    assert warnings["repeated_option"] == '--nodata takes one value, so "7" replaced "1".'


def test_diff_refuses_the_loss_that_tables_only_warns_of(cli, files):
    cli.write("b.csv", "id,v,memo\n1,2,x\n")
    assert by_kind(cli.report("diff", "a.csv", "b.csv", "--key", "id")) == {"missing_column": 1}
    assert cli.report("tables", "a.csv", "b.csv", "--key", "id")["verdict"] == "compatible"


def test_a_views_own_field_wins_over_one_for_all(cli):
    cli.write("a.csv", "id|v\n1|NA\n2|\n3|4\n")
    cli.write("b.csv", "id\tcents\n1\t-\n2\t\n3\t4\n")
    report = cli.report("diff", "a.csv", "b.csv", "--key", "id", "--delimiter", "|",
                        "--view", "2:delimiter=\\t", "--view", "2:blanks=-", "--view", "blanks=NA",
                        "--view", "2:define.v=cents", "--view", "1:name=2024")
    assert report["verdict"] == "compatible" and report["counts"]["checked_overlaps"] == 3
    assert [each["view"] for each in report["coverage"]] == ["2024", "b.csv"]


def test_settings_reach_paths_and_expressions(cli):
    cli.write("in/[1].csv", "id,v\n1,2\n")
    cli.write("${day}.csv", "id,day,v\n1,[1],2\n1,[2],3\n")
    report = cli.report("diff", "in/${day}.csv", "${day}.csv", "--key", "id", "--set", "day=[1]",
                        "--view", "2:where=day = $day")
    assert report["verdict"] == "compatible"


@pytest.mark.parametrize("command", ["diff", "tables"])
def test_a_files_name_is_taken_as_it_is(cli, command):
    names = [os.fsdecode(b"caf\xe9.csv"), "${x} [1].json#a.csv"]
    for name in names:
        cli.write(name, "id,v\n1,2\n")
    assert cli.report(command, *names, "--key", "id")["verdict"] == "compatible"


def test_pipes_get_names(cli, files):
    line = f"{PROGRAM} diff <(cat a.csv) <(sed s/2/3/ a.csv) --key id"
    done = subprocess.run(["bash", "-c", line], cwd=cli.folder, capture_output=True, text=True)
    assert done.returncode == 1 and "pipe 2:2" in done.stdout and "/dev/fd" not in done.stdout


@pytest.mark.parametrize("first, second, options, kind", [
    ('{\n"a": {\n"x": 1\n},\n"b": {\n"x": 2\n}\n}',
     '{\n"a": {\n"x": 2\n},\n"b": {\n"x": 1\n}\n}', "", "documents"),
    ("# app\na:\n  x: 1\nb:\n  x: 2\n", "---\na:\n  x: 2\nb:\n  x: 1\n", "", "documents"),
    ('{"id": 1, "v": 1}\n{"id": 2, "v": 2}\n', '[{"id": 1, "v": 2}, {"id": 2, "v": 1}]',
     "--key id", "tables"),
    ("Note: March\nid,v\n1,1\n2,2\n", "id,v\n1,2\n2,1\n", "--key id", "tables"),
    ("[id],[v]\n1,1\n2,2\n", "[id],[v]\n1,2\n2,1\n", "--key [id]", "tables"),
])
@pytest.mark.parametrize("sources", ["a.bak b.bak", "<(sleep 0.05; cat a.bak) - < <(cat b.bak)"])
def test_first_bytes_tell_where_names_do_not(cli, sources, first, second, options, kind):
    cli.write("a.bak", first)
    cli.write("b.bak", second)
    done = subprocess.run(["bash", "-fc", f"{PROGRAM} diff {options} --format json {sources}"],
                          cwd=cli.folder, capture_output=True, text=True, timeout=60)
    report = json.loads(done.stdout)
    assert (report["kind"], by_kind(report)) == (kind, {"mismatch": 2})


def test_a_file_can_be_two_views(cli):
    cli.write("a.csv", "id,year,v\n1,2023,5\n1,2024,6\n")
    report = cli.report("diff", "a.csv", "a.csv", "--key", "id", "--view", "1:where=year = 2023",
                        "--view", "2:where=year = 2024", "--ignore", "year")
    assert mismatch_places(report) == [{"key": ["1"], "column": "v"}]


def advised(sentence):
    """The options of the first `pass ...` in a hint or an error."""
    word = r"(?:'[^']*'|[^\s';]*[^\s';.,])+"
    return shlex.split(re.search(rf"[Pp]ass ((?:--[a-z-]+(?: (?!--){word})? ?)+)", sentence)[1])


@pytest.mark.parametrize("first, second, extension, options", [
    ("id,home town\n1,Oslo\n", "id,home town\n1,OSLO\n", "csv", ["--fold", "home town=case"]),
    ("id,v,memo\n1,2,x\n", "id,v,note\n1,2,x\n", "csv", ["--view", "1:define.note=memo"]),
    ("id,v,w\n1,2,x\n", "id,v,w\n1,,x\n", "csv", ["--column-blank", "v=unknown"]),
    ("id,v\n1,2\n2,3\n", "id,v\n1,2\n", "csv", ["--view", "2:partial=true"]),
    ("id,d\n1,19.03.2024\n", "id,d\n1,2024-03-19\n", "csv",
     ["--type", "d=date", "--view", "1:date_format=%d.%m.%Y"]),
    ('{"a": [1, 2]}', '{"a": [2, 1]}', "json", ["--list", "/a=set"]),
    ('[{"name": "a"}, {"name": "b"}]', '[{"name": "b"}, {"name": "a"}]', "json",
     ["--list-key", "name"]),
])
def test_a_hint_gives_options_that_work(cli, first, second, extension, options):
    command = ["diff", cli.write(f"a.{extension}", first), cli.write(f"b.{extension}", second),
               *(["--key", "id"] if extension == "csv" else [])]
    hints = [found["hint"] for found in cli.report(*command)["obstructions"] if "hint" in found]
    assert options in [advised(hint) for hint in hints]
    assert cli.report(*command, *options)["verdict"] == "compatible"


@pytest.mark.parametrize("second, options", [
    (b"id,v,t\n1,1.5,Zo\xeb\n", ["--view", "2:encoding=windows-1252"]),
    ('id,v,t\n1,"1,5",Zoë\n', ["--view", "2:decimal=,"]),
])
def test_an_error_gives_options_that_work(cli, second, options):
    command = ["diff", cli.write("a.csv", "id,v,t\n1,1.5,Zoë\n"), cli.write("b.csv", second),
               "--key", "id", "--type", "v=number"]
    assert advised(cli.run(*command).stderr) == options
    assert cli.report(*command, *options)["verdict"] == "compatible"


def test_a_hint_gives_json_for_a_problem_file(cli):
    cli.run("diff", cli.write("a.csv", "id,v\n1,x\n"), cli.write("b.csv", "id,v\n1,X\n"),
            "--key", "id", "--save-problem", "p.json")
    assert 'set "columns": {"v": {"fold": ["case"]}}' in cli.run("check", "p.json").stdout


@pytest.mark.parametrize("saved", ["p.json", "checks/deep/p.json", "data/p.json"])
def test_the_saved_problem_says_the_same(cli, saved):
    cli.write("data/a.csv", "id,n,v,t,x\n1,1,2.004,Oslo,1\n2,1,5,NA,1\n")
    cli.write("data/b-1.csv", "id;n;v;t\n1;1;2;OSLO\n")
    cli.write("data/b-2.csv", "id;n;v;t\n2;1;6;\n")
    cli.write("checks/deep/keep", "")
    direct = cli.report("diff", "data/a.csv", "data/b-*.csv", "--key", "id,n", "--tol", "v=0.01",
                        "--fold", "t=case", "--view", "1:blanks=NA", "--allow", "missing_columns",
                        "--write-baseline", "known.json", "--save-problem", saved)
    assert mismatch_places(direct) == [{"key": ["2", "1"], "column": "v"}]
    assert json.loads((cli.folder / saved).read_text())["key"] == ["id", "n"]
    again = cli.report("check", saved, "--baseline", "known.json")
    assert again["counts"] == {**direct["counts"], "accepted": 1, "stale": 0}


def test_a_budget_changes_the_status_and_not_the_verdict(cli):
    command = ["diff", cli.write("a.json", [1, 2, 3, 4]), cli.write("b.json", [1, 2, 0, 0])]
    statuses = [cli.run(*command, "--max-mismatches", limit).returncode for limit in (1, 2)]
    assert statuses == [1, 0]
    assert cli.report(*command, "--max-mismatches", 2)["verdict"] == "obstructed"


def test_a_csv_report_and_a_chosen_digest(cli, files):
    cli.write("b.csv", "id,v\n1,3\n")
    report = cli.report("diff", "a.csv", "b.csv", "--key", "id", "--report", "all.CSV",
                        "--digest", "sha256")
    assert len(report["inputs"][0]["sha256"]) == 64
    assert (cli.folder / "all.CSV").read_text().splitlines()[1] == "mismatch,1,v,1,2,3"


def test_keep_going_writes_reports_but_no_baseline(cli, files):
    cli.run("diff", "a.json", "b.json", "--save-problem", "good.json")
    done = cli.run("check", "good.json", "absent.json", "--keep-going", "--report", "r.json",
                   "--write-baseline", "known.json")
    report = json.loads((cli.folder / "r.json").read_text())
    assert done.returncode == 2 and len(report["reports"]) == 1
    assert [each["name"] for each in report["errors"]] == ["absent.json"]
    assert not (cli.folder / "known.json").exists()


def test_a_key_is_split_unless_a_column_has_its_whole_name(cli):
    for name in ("a.tsv", "b.tsv"):
        cli.write(name, "unit,geo\tday\tn\tv\nEUR,AT\t1\t2\t3\n")
    cli.report("diff", "a.tsv", "b.tsv", "--key", "unit,geo", "--key", "day,n",
               "--save-problem", "p.json")
    assert json.loads((cli.folder / "p.json").read_text())["key"] == ["unit,geo", "day", "n"]


def test_a_folder_is_one_view(cli):
    cli.write("all.csv", "id,city,v\n1,Oslo,2\n2,São Paulo,3\n")
    cli.write("lake/city=Oslo/part-0.csv", "id,v\n1,2\n")
    cli.write("lake/city=São%20Paulo/part-0.jsonl", '{"id": 2, "v": 3}\n')
    for name in ("_SUCCESS", "_temporary/part-0.csv", "README.md", "schema.json"):
        cli.write(f"lake/{name}", "{}")
    report = cli.report("diff", "all.csv", "lake", "--key", "id")
    assert report["verdict"] == "compatible" and report["counts"]["checked_overlaps"] == 4
    assert any('"README.md", "schema.json"' in each["message"] for each in report["warnings"])
    numpy.save(cli.folder / "lake/w.npy", numpy.arange(2))
    assert "--kind" in cli.run("diff", "all.csv", "lake").stderr
    assert cli.run("diff", "all.csv", "lake", "--kind", "tables").returncode == 0


def test_a_cast_passes_by_ulp_with_diff_and_with_check(cli):
    values = numpy.array([0.1, 0.7], "float32")
    numpy.save(cli.folder / "a.npy", values)
    numpy.save(cli.folder / "b.npy", values.astype("float16"))
    command = ["diff", "a.npy", "b.npy", "--allow", "dtype_changes"]
    assert by_kind(cli.report(*command, "--save-problem", "p.json")) == {"mismatch": 2}
    assert by_kind(cli.report(*command, "--ulp", 0)) == {}
    assert by_kind(cli.report("check", "p.json", "--ulp", 0)) == {}
    cli.run("check", "p.json", "--ulp", 0, "--part", "1/2", "--out", "1.part")
    cli.run("check", "p.json", "--part", "2/2", "--out", "2.part")
    assert cli.run("merge-parts", "1.part", "2.part").returncode == 2


def test_tensors_are_renamed_in_whichever_view_has_them(cli):
    for name in ("old/w.npy", "new/module.w.npy"):
        (cli.folder / name).parent.mkdir()
        numpy.save(cli.folder / name, numpy.arange(3))
    assert by_kind(cli.report("diff", "old", "new"))["missing_array"] == 2
    assert by_kind(cli.report("diff", "old", "new", "--rename", "module.*=*")) == {}


@pytest.mark.parametrize("options, differing", [
    (("--tol", "*=0.5", "--type", "price=money"), []),
    (("--type", "p*=money", "--tol", "price=0.5"), ["weight"]),
    (("--tol", "*=0.5", "--type", "p*=money"), []),
    (("--tol", "*=0.1", "--tol", "p*=0.5", "--type", "p*=money"), ["price", "weight"]),
    (("--tol", "*=0.5", "--tol", "price=0", "--type", "p*=money"), ["price"])])
def test_the_options_of_a_column_add_up(cli, options, differing):
    files = (cli.write("a.csv", "id,price,weight\n1,$1,1\n"),
             cli.write("b.csv", "id,price,weight\n1,1.5,1.5\n"))
    report = cli.report("diff", *files, "--key", "id", *options, "--save-problem", "p.json")
    assert [found["at"]["column"] for found in report["obstructions"]] == differing
    assert cli.report("check", "p.json")["counts"] == report["counts"]


@pytest.mark.parametrize("key", [("--key", "id"), ()])
def test_a_column_to_compare_that_a_view_lost_is_missing(cli, key):
    files = cli.write("a.csv", "id,n,m\n1,2,3\n"), cli.write("b.csv", "id,n\n1,2\n")
    report = cli.report("diff", *files, *key, "--compare", "n,m")
    assert report["counts"]["by_kind"] == {"missing_column": 1}
    for options in (("--compare", "n,m", "--allow", "missing_columns"), ("--compare", "n,x")):
        done = cli.run("diff", *files, *key, *options)
        assert done.returncode == 2 and "two views" in done.stderr


def test_the_hint_for_a_blank_says_what_would_go_unchecked(cli):
    files = cli.write("a.csv", "id,n,m\n1,2,3\n"), cli.write("b.csv", "id,n,m\n1,2,\n")
    (found,) = cli.report("diff", *files, "--key", "id")["obstructions"]
    assert "--column-blank m=unknown; a value that was lost would then go" in found["hint"]


@pytest.mark.parametrize("second, options, is_advised", [
    ("id,v\n2,3\n", (), False), ("id,v\n2,3\n", ("--key", "id"), False),
    ("id,w\n1,3\n", ("--key", "id"), False), ("id,v\n2,3\n", ("--key", "id", "--partial"), True)])
def test_disjoint_views_are_advised_only_if_nothing_else_is_wrong(cli, second, options, is_advised):
    report = cli.report("diff", cli.write("a.csv", "id,v\n1,2\n"), cli.write("b.csv", second),
                        *options)
    found = report["obstructions"][0]
    assert (found["kind"], "hint" in found) == ("nothing_compared", is_advised)
