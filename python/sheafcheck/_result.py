"""What a run found."""

from __future__ import annotations

import collections
import copy
import csv
import functools
import html
import importlib
import io
import json
import os
from decimal import Decimal
from fractions import Fraction
from typing import Any, Callable

from . import _exact
from ._call import Call
from ._errors import InputError
from ._tables import import_pyarrow

Json = dict[str, Any]


class Result:
    """A verdict and its evidence. It is true if it passed, and its `str` is the text report."""

    __module__ = "sheafcheck"

    def __init__(self, call: Call, repeat: Callable[[], Call]) -> None:
        self._call = call
        # Only a result that may have to read its views again keeps them alive.
        self._repeat = None if call.has_every_finding else repeat
        self._number: type | None = None

    @property
    def passed(self) -> bool:
        """Whether the views agree, or a baseline or `max_mismatches` excuses what was found."""
        return self._call.passed

    @functools.cached_property
    def report(self) -> Json:
        """The JSON report. Of several problems, each has its own under "reports"."""
        report: Json = json.loads(self._call.render("json"))
        if self._number is not None:
            report = _exact.convert(report, self._number)
        return report

    @property
    def verdict(self) -> str | None:
        """"compatible" or "obstructed"; None if `keep_going` left it open."""
        verdict: str | None = self.report["verdict"]
        return verdict

    @property
    def counts(self) -> Json:
        """The report's counts, which cover the whole run. Those of several problems are added."""
        totals: collections.Counter[str] = collections.Counter()
        by_kind: collections.Counter[str] = collections.Counter()
        for report in self._reports:
            counts = dict(report["counts"])
            by_kind.update(counts.pop("by_kind"))
            totals.update(counts)
        return {**totals, "by_kind": dict(by_kind)}

    @property
    def findings(self) -> list[Json]:
        """The report's obstructions: the first 100 of each problem, or `max_findings`."""
        return [finding for report in self._reports for finding in report["obstructions"]]

    @property
    def warnings(self) -> list[Json]:
        """What was read and not compared, or deserves a look."""
        return [warning for report in self._reports for warning in report["warnings"]]

    @property
    def max_gap(self) -> str | Fraction | Decimal | None:
        """The largest gap at any overlap, also within the tolerance. None for several problems."""
        gap: str | Fraction | Decimal | None = self.report.get("max_gap")
        return gap

    def exact(self, number: type[Fraction] | type[Decimal] = Fraction) -> Result:
        """The same result, with numbers where the report has strings that spell them.

        Nothing is rounded: a number such as 1/3 is a Fraction even if Decimal is asked for.
        """
        if number not in (Fraction, Decimal):
            raise InputError("exact() takes Fraction or Decimal")
        converted = copy.copy(self)
        converted._number = number
        vars(converted).pop("report", None)
        return converted

    def render(self, format: str = "text") -> str:
        """The report as "text", "json", "markdown", "html" or "junit"."""
        return self._call.render(format)

    def write(self, path: str | os.PathLike[str]) -> None:
        """Writes a .json, .md, .html or .xml report, or every finding as .csv."""
        name = os.fsdecode(path)
        (self._with_every_finding() if name.lower().endswith(".csv") else self._call).write(name)

    def to_arrow(self) -> Any:
        """Every finding, whatever `max_findings`, as a PyArrow table.

        It has the columns of the CSV report, all as text so that nothing is rounded, and null for
        an empty cell. Several problems add the column "problem".
        """
        pyarrow = import_pyarrow("to_arrow()")
        call = self._with_every_finding()
        texts = [text for text in map(call.findings_csv, range(call.count)) if text]
        if len(texts) != len(self._reports) or not texts:
            raise InputError("a run with checkpoints, or one that checked nothing, has no table "
                             "of every finding")
        tables = [read_findings(pyarrow, text) for text in texts]
        if "reports" not in self.report:
            return tables[0]
        named = [table.add_column(0, unused_name("problem", table.column_names),
                                  pyarrow.repeat(report["name"], table.num_rows))
                 for table, report in zip(tables, self._reports)]
        return pyarrow.concat_tables(named, promote_options="default")

    @property
    def _reports(self) -> list[Json]:
        reports: list[Json] = self.report.get("reports", [self.report])
        return reports

    def _with_every_finding(self) -> Call:
        if self._repeat is not None:
            repeated = self._repeat()
            if evidence_of(repeated) != evidence_of(self._call):
                raise InputError("the views had too many findings to keep, and have changed "
                                 "since; check them again")
            self._call, self._repeat = repeated, None
        return self._call

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    def __repr__(self) -> str:
        by_kind = self.counts["by_kind"]
        return f"<sheafcheck.Result {self.verdict}{f' {by_kind}' if by_kind else ''}>"

    def _repr_html_(self) -> str:
        """In a frame, so that the page's styles stay out of the notebook."""
        return (f'<iframe sandbox="allow-downloads" srcdoc="{html.escape(self.render("html"))}" '
                'title="sheafcheck report" style="width: 100%; height: 40em; border: 0"></iframe>')


def evidence_of(call: Call) -> list[list[Any]]:
    whole = json.loads(call.render("json"))
    return [[report.get(field) for field in ("counts", "obstructions", "summary", "inputs")]
            for report in whole.get("reports", [whole])]


def unused_name(name: str, taken: list[str]) -> str:
    return unused_name(name + "_", taken) if name in taken else name


def read_findings(pyarrow: Any, text: bytes) -> Any:
    names: list[str] = []
    lines = io.TextIOWrapper(io.BytesIO(text), "utf-8", "replace", newline="")
    for name in next(csv.reader(lines)):
        names.append(unused_name(name, names))
    reader: Any = importlib.import_module("pyarrow.csv")
    # The header is read as a row, since it may span lines.
    return reader.read_csv(
        pyarrow.py_buffer(text),
        reader.ReadOptions(column_names=names, block_size=min(len(text) + 1, 1 << 30)),
        reader.ParseOptions(newlines_in_values=True),
        reader.ConvertOptions(column_types=dict.fromkeys(names, pyarrow.string()),
                              null_values=[""], strings_can_be_null=True)).slice(1)
