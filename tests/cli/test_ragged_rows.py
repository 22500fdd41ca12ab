"""With no key, rows of uneven length are never taken for lines above the header."""

import pytest

SHORT_ROWS = "Bob,Rome\nCy,Lima\nDi,Kyiv\nEd,Riga\n"


@pytest.mark.parametrize("first_row", ["Ann,Oslo,owes money", "Ann"])
def test_a_change_in_the_first_row_is_found(cli, first_row):
    text = f"name,city,note\n{first_row}\n{SHORT_ROWS}"
    report = cli.report("diff", cli.write("a.csv", text),
                        cli.write("b.csv", text.replace("Ann", "Zed")))
    assert report["counts"]["by_kind"] == {"unmatched_row": 2}
    assert report["counts"]["checked_overlaps"] == 4


@pytest.mark.parametrize("title", ["Staff,2024,first quarter\n", "Staff; 2024\nby city\n"])
def test_a_wide_title_is_still_skipped(cli, title):
    text = "name,city\n" + SHORT_ROWS
    report = cli.report("diff", cli.write("a.csv", title + text), cli.write("b.csv", text))
    assert report["verdict"] == "compatible"
