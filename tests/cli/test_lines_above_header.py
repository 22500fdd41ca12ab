"""What may be a row is never skipped as a title, if the views differ in it."""

import pytest

from table_pairs import pair, warning, warning_kinds

KEY = ("--key", "name")
HIDDEN = {
    "sorted with its header": ("Ann,1\nname,v\nzed,3\n", KEY),
    "sorted, a blank at the end": ("Ann,1,\nname,v,note\nzed,3,x\n", KEY),
    "rows that grow wider": ("name,v\nAnn,1\nBob,2,x\nCy,3,y\nDi,4,z\nEd,5,w\n", ()),
    "by position": ("name,v\nAnn,1\nBob,2,x\nCy,3,y\nDi,4,z\nEd,5,w\n", ("--by-position",)),
    "one column with commas": ("name\nAnn\nLee, Bob\nWu, Cy\nOz, Di\n", ()),
    "a bad quote": ('name\n"Ann" x\nBob,2\nCy,3\n', ()),
}


@pytest.mark.parametrize("text, options", HIDDEN.values(), ids=HIDDEN)
def test_a_change_above_the_header_does_not_pass(cli, text, options):
    files = cli.write("a.csv", text), cli.write("b.csv", text.replace("Ann", "Amy"))
    done = cli.run("diff", *files, *options)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("a.csv:") and "header=" in done.stderr
    cli.write("b.csv", text.replace("\n", "\r\n"))
    assert cli.report("diff", *files, *options)["verdict"] == "compatible"


def test_a_row_that_one_view_has_above_its_header(cli):
    text = "name,v,w\nzed,3,4\n"
    files = cli.write("a.csv", "Ann,1,2\n" + text), cli.write("b.csv", text)
    assert cli.run("diff", *files, *KEY).returncode == 2
    assert cli.run("diff", *files, *KEY, "--view", "1:header=2").returncode == 0
    assert cli.run("tables", *files, *KEY).returncode == 0


def test_in_one_file_of_a_folder(cli):
    for folder, name in (("a", "Ann"), ("b", "Amy")):
        cli.write(f"{folder}/0.csv", "name,v\nZed,0\n")
        cli.write(f"{folder}/1.csv", f"name,v\n{name},1\nBob,2,x\nCy,3,y\nDi,4,z\nEd,5,w\n")
    assert cli.run("diff", "a", "b").returncode == 2


@pytest.mark.parametrize("options", [KEY, ()])
@pytest.mark.parametrize("first, second", [
    ("Export of Monday\n", "Export of Tuesday\n"),
    ("Staff\nas of 1 May, 2024\n", ""),
    ("Staff\nas of Monday\n", "Staff\nas of Tuesday\n"),
    ("Staff,,\n,,\n", ""),
    ("Staff\nby city\n", "Staff\nby city\n")])
def test_titles_are_still_skipped(cli, first, second, options):
    text = "name,v,w\nAnn,1,2\nBob,3,4\nCy,5,6\n"
    report = cli.report("diff", cli.write("a.csv", first + text),
                        cli.write("b.csv", second + text), *options)
    assert report["verdict"] == "compatible"


def test_a_label_and_its_value_are_no_row(cli):
    files = [cli.write(f"{day}.csv", f"Exported,2024-03-{day}\nid,v\n1,2\n") for day in (10, 11)]
    assert cli.run("diff", *files, "--key", "id").returncode == 0


def test_a_migrated_problem_skips_what_it_did(cli):
    text = "Ann,1\nid,v\nzed,3\n"
    cli.write("old.json", pair(cli, text, text.replace("Ann", "Amy")))
    assert cli.run("migrate", "old.json", "--out", "new.json").returncode == 0
    assert [cli.run("check", name).returncode for name in ("old.json", "new.json")] == [0, 0]


def test_a_line_above_a_header_with_no_rows(cli):
    files = cli.write("a.csv", "Ann\nLee, Bob\n"), cli.write("b.csv", "Amy\nLee, Bob\n")
    assert cli.run("diff", *files, "--allow", "empty").returncode == 2


def test_a_header_of_numbers_is_warned_of(cli):
    files = cli.write("a.csv", "1,-2.5\n3,4\n"), cli.write("b.csv", "-2.5,1\n4,3\n")
    assert "--view 1:header=false" in warning(cli.report("diff", *files), "numeric_header")
    for value, verdict in (("false", "obstructed"), ("1", "compatible")):
        report = cli.report("diff", *files, "--view", f"header={value}")
        assert report["verdict"] == verdict and "numeric_header" not in warning_kinds(report)
