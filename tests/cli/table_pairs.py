"""Compares two small tables, for tests of how they are read."""

import csv
import io
import json
from typing import Any, Iterable, Optional

from harness import Cli, Json, mismatch_places


def csv_text(rows: Iterable[Iterable[Any]], **dialect: Any) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n", **dialect).writerows(rows)
    return out.getvalue()


def json_lines(rows: Iterable[Any]) -> str:
    return "".join(json.dumps(row) + "\n" for row in rows)


def column_file(cells: Iterable[Any], **dialect: Any) -> str:
    """A CSV file with the cells in the column v, numbered from 0 in the column id."""
    return csv_text([("id", "v"), *enumerate(cells)], **dialect)


def pair(cli: Cli, first: Any, second: Any,
         view: Optional[Json] = None, other: Optional[Json] = None, version: int = 1,
         names: tuple[str, str] = ("a.csv", "b.csv"), **fields: Any) -> Json:
    """The problem of two files with these contents. `view` adds fields to the first."""
    views = [{"file": cli.write(names[0], first), **(view or {})},
             {"file": cli.write(names[1], second), **(other or {})}]
    return {"sheafcheck": version, "kind": "tables", "key": ["id"], "views": views, **fields}


def typed_pair(cli: Cli, type_name: str, cells: Iterable[tuple[Any, Any]], **fields: Any) -> Json:
    """`cells` holds pairs: one for each file."""
    first, second = zip(*cells)
    return pair(cli, column_file(first), column_file(second),
                columns={"v": {"type": type_name}}, **fields)


def differing_rows(report: Json) -> list[int]:
    return [int(place["key"][0]) for place in mismatch_places(report)]


def values_of(finding: Json) -> list[Any]:
    return [group["value"] for group in finding["values"]]


def warning(report: Json, kind: str) -> str:
    """The one warning of that kind."""
    (message,) = [found["message"] for found in report["warnings"] if found["kind"] == kind]
    return str(message)


def warning_kinds(report: Json) -> list[str]:
    return [found["kind"] for found in report["warnings"]]
