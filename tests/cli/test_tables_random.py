"""Seeded random tables, in random formats and dialects, against a brute-force oracle."""

import csv
import gzip
import io
import json
import random
from fractions import Fraction

import pytest

from harness import problem
from table_oracle import Oracle

NUMBERS = ["1", "1.0", "1.50", "1.5", "-2", "-2.00", "0", "-0", "1e1", "10", ".5", "0.5", "5.", "5",
           " 10 ", "+5", "1.49", "9007199254740993", "9007199254740992", "12345678", "-1234.567",
           "123456789012345678901234567890.5", "9223372036854775807", "0.000000000000000000001"]
WORDS = ["Oslo", "OSLO", " Oslo", "Bogotá", "bogota", 'say "hi"', "a,b", "a;b", "two\nlines", "NA",
         "007", "7", "1e1000", "1.2.3", "-", "=1+1", "x" * 70, "x" * 69 + "y", "a  b", "a b"]
KEYS = ["1", "01", "2", " 2", "10", "1.0", "a", "A", "é", "e", "a b", "x,y", None]
WHOLE_KEYS = ["1", "01", "2", " 2", "10", "1.0", "-3", "1e1", None]
ROLLUPS = ["sum", "count", "min", "max", "mean"]


def draw_cell(draw, column):
    if draw.random() < 0.15:
        return None
    return draw.choice(NUMBERS if column in "mn" or draw.random() < 0.3 else WORDS)


def draw_options(draw, question):
    columns = {"k": draw.choice([{}, {}, {"type": "number"}, {"fold": ["case", "accents"]}]),
               "n": draw.choice([{}, {"type": "number"}, {"tolerance": {"abs": "0.01"}},
                                 {"blank": "unknown"}, {"blank": "value"}]),
               "t": draw.choice([{}, {"type": "text"}, {"fold": ["space"]}, {"fold": ["case"]},
                                 {"type": "text", "fold": ["space", "case", "accents"]}])}
    choices = {"tolerance": [{"abs": "0.5"}, {"rel": "1/3"}], "blank": ["unknown"],
               "partial": [True], "ignore": [["u"], ["n"]], "compare": [[], ["n"]]}
    question["columns"] = columns
    for name, values in choices.items():
        if draw.random() < 0.25:
            question[name] = draw.choice(values)


def write_csv(draw, view, columns, rows):
    delimiter = draw.choice(",;\t|")
    blank = "NULL" if draw.random() < 0.2 else ""
    if blank:
        view["blanks"] = ["", blank]
    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter, lineterminator=draw.choice(["\n", "\r\n"]),
                        quoting=draw.choice([csv.QUOTE_MINIMAL] * 3 + [csv.QUOTE_ALL]))
    out.write(draw.choice(["", "", "\ufeff", "A title\n\n"]))
    writer.writerow(columns)
    for row in rows:
        writer.writerow([blank if row[column] is None else row[column] for column in columns])
    return out.getvalue()


def write_view(cli, draw, view, columns, rows):
    """Spells the rows in some format. JSON has only the columns that its rows name."""
    style = draw.choice(["csv"] * 5 + ["csv.gz", "jsonl", "json", "rows"]) if rows else "csv"
    objects = [{name: cell for name, cell in row.items()
                if name in columns and (cell is not None or number == 0 or draw.random() < 0.5)}
               for number, row in enumerate(rows)]
    if style == "rows":
        view["rows"] = objects
        return
    if style == "jsonl":
        contents = "".join(json.dumps(row) + "\n" for row in objects)
    elif style == "json":
        contents = json.dumps(objects, indent=1, ensure_ascii=False)
    else:
        contents = write_csv(draw, view, columns, rows)
    view["file"] = cli.write(f"{view['name']}.{style}", gzip.compress(contents.encode())
                             if style == "csv.gz" else contents)


def draw_view(cli, draw, question, name, truth):
    view = {"name": name}
    columns = ["k", "j", "n", "t"] + [column for column in "mu" if draw.random() < 0.7]
    rows = [dict(row) for row in truth if draw.random() < 0.9]
    for row in rows:
        if draw.random() < 0.2:
            column = draw.choice("nmtu")
            row[column] = draw_cell(draw, column)
    if draw.random() < 0.5:
        draw.shuffle(columns)
    draw.shuffle(rows)
    if draw.random() < 0.3:
        view["partial"] = draw.random() < 0.7
    if draw.random() < 0.25:
        rows += [dict(row, n=draw_cell(draw, "n")) for row in rows
                 for _ in range(draw.randrange(3))]
        view["rollup"] = {column: draw.choice(ROLLUPS) for column in columns if column in "nm"}
    write_view(cli, draw, view, columns, rows)
    if draw.random() < 0.2:
        view["where"] = "j != 'y'"
        rows = [row for row in rows if row["j"] != "y"]
    if draw.random() < 0.2:
        view["define"] = {"n": "n * 3 / 3"}
    question["views"].append(view)
    return columns, rows


def draw_problem(cli, seed):
    draw = random.Random(seed)
    question = problem("tables", key=draw.choice([["k"], ["k", "j"]]), views=[])
    draw_options(draw, question)
    keys = WHOLE_KEYS if question["columns"]["k"].get("type") else KEYS
    truth = [{"k": key, "j": draw.choice("xyz"),
              **{column: draw_cell(draw, column) for column in "nmtu"}}
             for key in draw.sample(keys, draw.randint(1, len(keys)))]
    tables = {name: draw_view(cli, draw, question, name, truth)
              for name in "abcd"[:draw.randint(2, 4)]}
    return question, tables


def key_of(question, at):
    is_number = question["columns"]["k"].get("type") and at["key"][0]
    return (str(Fraction(at["key"][0])) if is_number else at["key"][0], *at["key"][1:])


@pytest.mark.parametrize("first_seed", range(0, 300, 50))
def test_random_problems_mean_what_the_oracle_says(cli, first_seed):
    for seed in range(first_seed, first_seed + 50):
        question, tables = draw_problem(cli, seed)
        expected = Oracle(question, tables).check()
        # Without witnesses to show, rows take the paths that skip reading their cells.
        report = cli.check(question, "--max-findings", "all", "--witnesses", seed % 3)
        mismatches, others = {}, set()
        for found in report["obstructions"]:
            key = key_of(question, found["at"]) if "at" in found else None
            if found["kind"] == "mismatch":
                mismatches[key, found["at"]["column"]] = found["values"]
            else:
                others.add((found["kind"], key, *found["views"]))
        assert others == expected.others, seed
        assert mismatches.keys() == expected.mismatches.keys(), seed
        for place, groups in mismatches.items():
            assert [group["views"] for group in groups] == [*expected.mismatches[place].values()]
            for group, value in zip(groups, expected.mismatches[place]):
                assert (Fraction(group["value"]) if isinstance(value, Fraction)
                        else group["value"]) == value, seed
        counts = report["counts"]
        assert counts["checked_overlaps"] == expected.overlaps, seed
        assert counts["restriction_witnesses"] == expected.witnesses, seed
        assert Fraction(report["max_gap"]) == expected.max_gap, seed
        assert report["coverage"] == [
            {"view": name, "claims": expected.claims[name], "compared": expected.compared[name]}
            for name in tables], seed


def test_a_glued_table_is_compatible_with_its_views(cli):
    glued = 0
    for seed in range(200):
        question, tables = draw_problem(cli, seed)
        question.update(partial=True, allow_disjoint=True)
        question.pop("tolerance", None)
        question["columns"]["n"].pop("tolerance", None)
        for view in question["views"]:
            view.pop("partial", None)
        expected = Oracle(question, tables).check()
        if any(kind == "duplicate_key" for kind, _, _ in expected.others):
            continue
        out = cli.folder / f"glued-{seed}.{['csv', 'jsonl'][seed % 2]}"
        arguments = ["glue", cli.write("problem.json", question), "--out", out.name, "--verbatim"]
        report = cli.report(*arguments)
        assert out.exists() == (not expected.mismatches), seed
        if expected.mismatches:
            report = cli.report(*arguments, "--prefer", ",".join(tables))
            assert report["overridden_count"] == len(expected.mismatches), seed
        if any(warning["kind"] == "fractions" for warning in report["warnings"]):
            continue
        question["views"].append({"file": out.name, "partial": False})
        again = cli.check(question, "--max-findings", "all")
        # A CSV row of nothing but blanks is an empty row, which is skipped.
        left = [found for found in again["obstructions"]
                if found["kind"] != "missing_row" or any(found["at"]["key"])]
        assert len(left) == len(expected.mismatches), seed
        for found in left:
            assert out.name in found["values"][0]["views"], seed
        glued += 1
    assert glued > 30
