"""Cells that could be misread, and where their errors point."""

import pytest

from harness import problem


def two_files(cli, first, second, view, **fields):
    views = [{"file": cli.write("a.csv", first), **view}, {"file": cli.write("b.csv", second)}]
    return problem("tables", **{"key": ["id"], "views": views, **fields})


@pytest.mark.parametrize("view", [
    {"where": "v > 1000"}, {"where": "id = 1"}, {"define": {"w": "v * 2"}, "where": "w > 2000"},
    {"where": "id = 2", "rollup": "sum"}])
def test_a_dropped_row_still_shows_that_the_decimal_mark_is_in_doubt(cli, view):
    question = two_files(cli, "id;v\n1;1.500\n2;2000,5\n", "id,v\n2,2000.5\n", view)
    assert 'a.csv:3: the column "v" has a decimal point on line 2' in cli.refusal(question)


def test_marks_do_not_matter_in_text_or_in_columns_that_are_not_read(cli):
    question = two_files(cli, "id;v;other\n1.5;1.5;1.5\n1,5;1,5;1,5\n",
                         'id,v\n1.5,1.5\n"1,5","1,5"',
                         {}, columns={"v": {"type": "text"}})
    assert cli.check(question)["verdict"] == "compatible"


@pytest.mark.parametrize("column, place", [("id", "a.csv:2:1:"), ("day", "a.csv:3:4:"),
                                           ("v", "a.csv:3:6:")])
def test_a_bad_cell_is_placed_by_line_and_column(cli, column, place):
    question = two_files(cli, 'id,note,day,v\nx,"é\né",y,z\n', "id,day,v\n", {}, key=["id", "day"],
                         columns={column: {"type": "number"}})
    assert cli.refusal(question).startswith(f'{place} in the column "{column}"')


def test_a_glued_fraction_agrees_with_the_mean_that_it_came_from(cli):
    question = two_files(cli, "id,v\n1,0\n1,0\n1,1\n", "id,v\n", {"rollup": "mean"}, partial=True)
    cli.report("glue", cli.write("problem.json", question), "--out", "glued.csv")
    assert (cli.folder / "glued.csv").rename(cli.folder / "b.csv").read_text() == "id,v\n1,1/3\n"
    assert cli.check(question)["verdict"] == "compatible"
    cli.write("b.csv", "id,v\n1,2/3\n")
    assert cli.check(question)["counts"]["by_kind"] == {"mismatch": 1}
