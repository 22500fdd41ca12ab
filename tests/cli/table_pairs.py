"""Compares two small tables, for tests of how they are read."""

import csv
import io
import json

from harness import mismatch_places


def csv_text(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, lineterminator="\n", **dialect).writerows(rows)
    return out.getvalue()


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def column_file(cells, **dialect):
    """A CSV file with the cells in the column v, numbered from 0 in the column id."""
    return csv_text([("id", "v"), *enumerate(cells)], **dialect)


def pair(cli, first, second, view=None, other=None, version=1, names=("a.csv", "b.csv"), **fields):
    """The problem of two files with these contents. `view` adds fields to the first."""
    views = [{"file": cli.write(names[0], first), **(view or {})},
             {"file": cli.write(names[1], second), **(other or {})}]
    return {"sheafcheck": version, "kind": "tables", "key": ["id"], "views": views, **fields}


def typed_pair(cli, type_name, cells, **fields):
    """`cells` holds pairs: one for each file."""
    first, second = zip(*cells)
    return pair(cli, column_file(first), column_file(second),
                columns={"v": {"type": type_name}}, **fields)


def differing_rows(report):
    return [int(place["key"][0]) for place in mismatch_places(report)]


def values_of(finding):
    return [group["value"] for group in finding["values"]]


def warning(report, kind):
    """The one warning of that kind."""
    (message,) = [found["message"] for found in report["warnings"] if found["kind"] == kind]
    return message


def warning_kinds(report):
    return [found["kind"] for found in report["warnings"]]
