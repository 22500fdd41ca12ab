"""The lines that a table's findings get in a CSV report."""

import pytest

from harness import Cli


def lines(cli: Cli, *arguments: str) -> list[str]:
    done = cli.run("diff", *arguments, "--report", "all.csv", "--max-findings", 0, "--witnesses", 0)
    assert done.returncode == 1, done.stderr
    return (cli.folder / "all.csv").read_text().splitlines()


def test_a_missing_row_has_a_line_for_each_cell_that_any_holder_has(cli: Cli) -> None:
    cli.write("a.csv", "id,p,q\n1,1,x\n2,-1.50,=sum\n")
    cli.write("b.csv", "id,p,q,r\n1,3,x,0\n")
    cli.write("c.csv", "id,r,p\n1,0,1\n2,,-1.5\n")
    assert lines(cli, "a.csv", "b.csv", "c.csv", "--key", "id", "--allow", "missing_columns") == [
        "kind,id,column,gap,a.csv,b.csv,c.csv",
        "mismatch,1,p,2,1,3,1",
        "missing_row,2,p,,-1.5,,-1.5",
        "missing_row,2,q,,'=sum,,",
        "missing_row,2,r,,,,"]


@pytest.mark.parametrize("options, last", [
    ((), ["missing_row,2,v,,7,", "missing_row,3,v,,8,"]),
    (("--keys-only",), ["missing_row,2,,,,", "missing_row,3,,,,"])])
def test_rows_that_one_view_alone_holds_show_their_cells(cli: Cli, options: tuple[str, ...],
                                                         last: list[str]) -> None:
    cli.write("a.csv", "id,v\n1,1\n3,8\n2,7\n")
    cli.write("b.csv", "id,v\n1,1\n")
    assert lines(cli, "a.csv", "b.csv", "--key", "id", *options)[1:] == last


def test_a_row_with_no_key_gives_its_cells_and_its_copies(cli: Cli) -> None:
    cli.write("a.csv", 'sku,qty,memo\nnut,4,x\nnut,4,x\n"a,b",,x\n')
    cli.write("b.csv", "sku,qty\nnut,4.0\n")
    assert lines(cli, "a.csv", "b.csv") == [
        "kind,sku,qty,column,gap,a.csv,b.csv",
        "missing_column,,,memo,,,(missing)",
        'unmatched_row,"a,b",,,,1,0',
        "unmatched_row,nut,4,,,2,1"]
