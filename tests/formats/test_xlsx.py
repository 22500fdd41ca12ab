"""Workbooks as XlsxWriter and LibreOffice write them, and damaged ones."""

import datetime
import random
import shutil
import subprocess
import zipfile

import pytest
import xlsxwriter

from harness import SECONDS, lacking, mismatch_places

FORMATS = {datetime.date: "dd/mm/yyyy", datetime.datetime: "d mmm yyyy hh:mm",
           datetime.time: "h:mm", datetime.timedelta: "[h]:mm",
           float: '#,##0.00 "days";[Red]-0.00\\h'}
VALUES = [("007", "007"), (0.1, "0.10"), (-1249.5, "-1249.5"), (1e21, "1E+21"), (True, "TRUE"),
          (datetime.date(2024, 2, 29), "2024-02-29"), (datetime.time(8, 30, 5), "08:30:05"),
          (datetime.datetime(2024, 3, 9, 11, 0, 0, 125000), "2024-03-09 11:00:00.125"),
          (datetime.timedelta(hours=36), "36:00:00"), (None, ""), (" a <&> ", " a <&> "),
          ("_x0041_ \x01 \U0001f600", "_x0041_ \x01 \U0001f600"), ("two\nlines", '"two\nlines"')]
ROWS = [["id", "v"], *([i, value] for i, (value, _) in enumerate(VALUES))]
EXPORT = "id,v\n" + "".join(f"{i},{spelled}\n" for i, (_, spelled) in enumerate(VALUES))


def make(cli, name="book.xlsx", options=None, **sheets):
    with xlsxwriter.Workbook(cli.folder / name, options or {}) as book:
        styles = {kind: book.add_format({"num_format": code}) for kind, code in FORMATS.items()}
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                for column, value in enumerate(row):
                    if isinstance(value, tuple):
                        sheet.write_formula(number, column, value[0], None, value[1])
                    else:
                        sheet.write(number, column, value, styles.get(type(value)))
    return name


def alter(cli, old, new, part="xl/worksheets/sheet1.xml"):
    with zipfile.ZipFile(cli.folder / "book.xlsx") as book:
        parts = {name: book.read(name).decode() for name in book.namelist()}
    assert old in parts[part]
    parts[part] = parts[part].replace(old, new, 1)
    with zipfile.ZipFile(cli.folder / "book.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        for name, contents in parts.items():
            book.writestr(name, contents)


def overlaps(cli, *arguments):
    report = cli.report("diff", *arguments)
    assert report["obstructions"] == []
    return report["counts"]["checked_overlaps"]


def refusal(cli, *arguments):
    done = cli.run("diff", cli.write("a.csv", EXPORT), *arguments, "--key", "id")
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


@pytest.mark.parametrize("options", [{}, {"date_1904": True}, {"constant_memory": True}])
def test_each_cell_has_its_own_type(cli, options):
    make(cli, options=options, Data=ROWS)
    assert overlaps(cli, "book.xlsx", cli.write("a.csv", EXPORT), "--key", "id") == len(VALUES)
    cli.write("b.csv", EXPORT.replace("TRUE", "true"))
    assert overlaps(cli, "book.xlsx", "b.csv") == len(VALUES)


def test_dates_around_the_false_leap_day(cli):
    days = [datetime.date(1900, 1, 1), datetime.date(1900, 2, 28), datetime.date(1900, 3, 1),
            datetime.date(9999, 12, 31)]
    make(cli, Data=[["day"], *([day] for day in days)])
    assert overlaps(cli, "book.xlsx", cli.write("a.csv", "\n".join(map(str, ["day", *days])))) == 4


def test_what_libreoffice_writes(cli):
    if not shutil.which("soffice"):
        lacking("LibreOffice")
    make(cli, "typed.xlsx", Data=ROWS)
    cli.write("sums.csv", 'id,day,net,gross,tag\n1,2024-03-09,0.1,=C2*2,"=IF(C2>1,""big"","""")"\n'
                          '2,1999-12-31,1249,=C3*2,"=IF(C3>1,""big"","""")"\n3,,0,=1/C4,\n')
    subprocess.run(["soffice", f"-env:UserInstallation={(cli.folder / 'profile').as_uri()}",
                    "--headless", "--convert-to", "xlsx", "--outdir", "saved", "typed.xlsx",
                    "sums.csv"], cwd=cli.folder, capture_output=True, check=True, timeout=SECONDS)
    cli.write("a.csv", EXPORT)
    assert overlaps(cli, "saved/typed.xlsx", "a.csv", "--key", "id") == len(VALUES)
    cli.write("b.csv", "id,day,net,gross,tag\n1,2024-03-09,0.1,0.2,\n2,1999-12-31,1249,2498,big\n"
                       "3,,0,#DIV/0!,\n")
    assert overlaps(cli, "saved/sums.xlsx", "b.csv", "--key", "id") == 12


def test_a_finding_names_the_cell(cli):
    make(cli, Data=[["Stock"], [], [None] * 26 + ["id", "v"], [], [None] * 26 + [1, ("=2+3", 5)]])
    arguments = ["diff", "book.xlsx", cli.write("a.csv", "id,v\n1,6\n"), "--key", "id"]
    (found,) = cli.report(*arguments)["obstructions"]
    assert found["provenance"][0] == {"view": "book.xlsx", "file": "book.xlsx", "line": 5,
                                      "cell": "AB5", "text": "5"}
    assert "book.xlsx:AB5" in cli.run(*arguments).stdout


def test_a_sheet_is_chosen_by_name_or_number(cli):
    make(cli, **{"Empty": [], "3": ROWS, "Other": [["id", "v"], [0, 1]], "Copy": ROWS})
    cli.write("a.csv", EXPORT)
    assert '"3", "Other", "Copy"' in refusal(cli, "book.xlsx")
    assert 'did you mean "Other"' in refusal(cli, "book.xlsx#Othr")
    assert "is empty" in refusal(cli, "book.xlsx#Empty")
    for sheet in "3", "2", "copy":
        assert overlaps(cli, f"book.xlsx#{sheet}", "a.csv", "--key", "id") == len(VALUES)
    assert cli.report("diff", "book.xlsx#3", "book.xlsx#Copy")["warnings"] == []
    report = cli.check({"sheafcheck": 2, "kind": "tables", "key": ["id"], "views": [
        {"file": "book.xlsx", "sheet": 3}, {"file": "book.xlsx", "sheet": "Copy"}]})
    assert mismatch_places(report) == [{"key": ["0"], "column": "v"}]
    make(cli, "one.xlsx", Empty=[], Data=ROWS)
    assert overlaps(cli, "one.xlsx", "a.csv", "--key", "id") == len(VALUES)
    assert "workbook" in refusal(cli, "a.csv", "--view", "2:sheet=Data")


def test_a_sheet_has_the_header_rules_of_its_csv(cli):
    """Titles, gaps, and repeated, missing or numeric names; with a key and without."""
    rng = random.Random(17)
    for _ in range(25):
        names = ["id", *rng.choices(["v", "v", None, 2024, "two\nlines"], k=rng.randint(1, 4))]
        above = rng.choices([[], ["Report"], [None, "draft"]], k=rng.randint(0, 3))
        rows = [*above, names, *([i, *rng.choices([1, "x", None], k=len(names) - 1)]
                                 for i in range(1, 6))]
        width = max(i + 1 for row in rows for i, value in enumerate(row) if value is not None)
        cli.write("a.csv", "".join(",".join(
            "" if value is None else f'"{value}"' if "\n" in str(value) else str(value)
            for value in (row + [None] * width)[:width]) + "\n" for row in rows))
        make(cli, Data=rows)
        options = rng.choice([[], ["--key", "id"], ["--view", f"header={len(above) + 1}"],
                              ["--view", "header=false"]])
        assert overlaps(cli, "book.xlsx", "a.csv", *options) > 0, (rows, options)


def test_rows_that_were_sorted_above_the_header_are_not_lost(cli):
    make(cli, Data=[[1, "a", 5], ["id", "v", "w"], [2, "b", 6]])
    cli.write("same.csv", "1,a,5\nid,v,w\n2,b,6\n")
    assert overlaps(cli, "book.xlsx", "same.csv", "--key", "id") == 2
    done = cli.run("diff", "book.xlsx", cli.write("a.csv", "id,v,w\n2,b,6\n"), "--key", "id")
    assert done.returncode == 2 and done.stderr.startswith("book.xlsx:1: ")
    assert "this line may be a row" in done.stderr


def test_a_cell_far_below_the_header_is_never_lost(cli):
    rows = [["id", "v"], *([i, i] for i in range(2000)), [2000, 1, "late"]]
    make(cli, Data=rows)
    cli.write("b.csv", "id,v\n" + "".join(f"{row[0]},{row[1]}\n" for row in rows[1:]))
    report = cli.report("diff", "book.xlsx", "b.csv", "--key", "id")
    assert mismatch_places(report) == [{"key": ["2000"], "column": "#3"}]
    alter(cli, 'ref="A1:C2002"', 'ref="A1:B2002"')
    assert "C2002" in refusal(cli, "book.xlsx")


def test_rich_text_is_its_runs_without_the_pronunciation(cli):
    make(cli, Data=[["id", "v"], [1, "plain"]])
    alter(cli, "<t>plain</t>", "<r><t>a_xD83D__xDE00_</t></r><r><rPr><b/></rPr><t>b</t></r>"
          "<rPh><t>sound</t></rPh>", "xl/sharedStrings.xml")
    assert overlaps(cli, "book.xlsx", cli.write("a.csv", "id,v\n1,a\U0001f600b\n")) == 1


@pytest.mark.parametrize("old, new, words", [
    ("<v>0.1</v>", "<f>1/10</f>", "formula in cell B3"),
    ("<v>0.1</v>", "<f>1/10</f><v></v>", "formula in cell B3"),
    ("<v>0.1</v>", "<v>0,1</v>", "cell B3 holds"), ('t="s"><v>0<', 't="s"><v>99<', "cell A1 holds"),
    ('<row r="3"', '<row r="2"', "out of place"), ('r="B3"', 'r="A3"', "out of place"),
    ("</sheetData>", "", "damaged"), ("<worksheet", "<!DOCTYPE a><worksheet", "DOCTYPE"),
    pytest.param("<sheetData>", "<sheetData>" + " " * (48 << 20), "expands", id="expansion")])
def test_damage_is_an_error(cli, old, new, words):
    make(cli, Data=ROWS)
    alter(cli, old, new)
    assert words in refusal(cli, "book.xlsx")


def test_shared_strings_cannot_expand_without_limit(cli):
    make(cli, Data=[["id", "v"], *([i, "long"] for i in range(500))])
    alter(cli, "long", "x" * (2 << 20), "xl/sharedStrings.xml")
    assert "past the limit" in refusal(cli, "book.xlsx")


def test_other_files_are_named(cli):
    whole = (cli.folder / make(cli, Data=ROWS)).read_bytes()
    for contents, words in [(whole[:-30], "damaged"), (EXPORT, "format=csv"), (b"", "no .xlsx"),
                            (b"\xd0\xcf\x11\xe0" + bytes(100), ".xls workbook")]:
        assert words in refusal(cli, cli.write("other.xlsx", contents))
