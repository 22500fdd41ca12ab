"""Runs the proved checker, and alters reports in the ways that it must notice."""

import copy
import os
import subprocess
from fractions import Fraction
from pathlib import Path
from typing import Any, Callable, Iterator, Union

from harness import BUILD, SECONDS, Cli, Json

VERIFIED, WRONG, BAD_INPUT, NOT_COVERED = 0, 1, 2, 4
# More seeds, for a longer search: SHEAFCHECK_SEEDS=2000 make test-theory
SEEDS = int(os.environ.get("SHEAFCHECK_SEEDS", "24"))
# Counts and listings are audited in one way for all problems, so a few seeds alter them.
THOROUGH_SEEDS = SEEDS // 6
KINDS_OF_VERSION_2 = ("missing_column", "missing_field", "uncompared_array", "dtype_mismatch",
                      "unmatched_row")
SMALL_STACK = ["prlimit", f"--stack={256 * 1024}"]


def run_checker(cli: Cli, report: Any, *options: str,
                problem: Union[str, Path] = "problem.json") -> "subprocess.CompletedProcess[str]":
    """Every run has a small stack, which no input may outgrow."""
    command = [*SMALL_STACK, str(BUILD / "sheafcheck-verify"), *options, str(problem),
               cli.write("report.json", report)]
    return subprocess.run(command, cwd=cli.folder, encoding="utf-8", capture_output=True,
                          timeout=SECONDS, check=False)


def verify(cli: Cli, report: Any, *options: str,
           problem: Union[str, Path] = "problem.json") -> tuple[int, str]:
    """The status and the output, less the note on what a verified report left unchecked."""
    done = run_checker(cli, report, *options, problem=problem)
    return done.returncode, done.stdout + (done.stderr if done.returncode != VERIFIED else "")


def other_number(exact: Any) -> str:
    return str(Fraction(exact or 0) + 1)


def other_value(value: Any) -> Any:
    if isinstance(value, list):
        return [other_number(value[0]), *value[1:]] if value else ["0"]
    return "123456.75"


def elsewhere(at: Any) -> Any:
    if isinstance(at, dict):
        return {name: elsewhere(part) for name, part in at.items()}
    return other_value(at)


def recount(report: Json, kind: str, change: int) -> None:
    """Keeps the counts and the verdict in step with a finding that was added or dropped."""
    counts = report["counts"]
    counts["obstructions"] += change
    counts["by_kind"][kind] = counts["by_kind"].get(kind, 0) + change
    counts["by_kind"] = {name: count for name, count in counts["by_kind"].items() if count}
    report["verdict"] = "obstructed" if counts["obstructions"] else "compatible"


def hide_finding(report: Json) -> None:
    recount(report, report["obstructions"].pop()["kind"], -1)


def invent_finding(report: Json) -> None:
    report["obstructions"].append({"kind": "nothing_compared", "views": ["no such view"]})
    recount(report, "nothing_compared", 1)


def repeat_finding(report: Json) -> None:
    report["obstructions"][-1] = report["obstructions"][0]


Edit = Callable[[Json], Any]


def setting(path: list[Any], change: Callable[[Any], Any]) -> tuple[str, Edit]:
    def edit(report: Any) -> None:
        for step in path[:-1]:
            report = report[step]
        report[path[-1]] = change(report[path[-1]])
    return "/".join(map(str, path)), edit


def finding_edits(index: int, finding: Json) -> Iterator[tuple[str, Edit]]:
    here = ["obstructions", index]
    if finding["kind"] == "mismatch":
        yield setting([*here, "gap"], other_number)
        yield setting([*here, "values", 0, "value"], other_value)
        yield setting([*here, "values", 0, "views"], lambda views: views[1:])
        yield setting([*here, "values"], lambda values: values[1:])
    elif finding["kind"] == "uncovered":
        yield setting([*here, "count"], lambda count: count + 1)
    elif finding["kind"] == "no_gluing":
        yield setting([*here, "certificate"], lambda proof: {"weights": {}, "modulus": 0})
        yield setting([*here, "certificate", "modulus"], lambda modulus: 1)
        yield setting([*here, "views"], lambda views: views[1:] if views else ["X"])
    elif finding["kind"] in ("dtype_mismatch", "unmatched_row"):
        yield setting([*here, "values", 0, "value"], other_value)
        yield setting([*here, "values"], lambda values: values[1:])
    elif finding["kind"] not in ("shape_mismatch", "uncompared_array"):
        yield setting([*here, "views"], lambda views: [*views, "no such view"])
    if finding["kind"] in KINDS_OF_VERSION_2:
        yield setting([*here, "at"], elsewhere)


def assignment_edits(here: list[Any], assignment: Json) -> Iterator[tuple[str, Edit]]:
    yield setting(here, lambda listed: dict(list(listed.items())[1:]))
    yield setting([*here, next(iter(assignment))], lambda values: [*values, "0"])


def repair_edits(repair: Json) -> Iterator[tuple[str, Edit]]:
    yield from assignment_edits(["repair", "assignment"], repair["assignment"])
    yield setting(["repair", "cost"], other_number)
    yield setting(["repair", "optimal"], lambda optimal: not optimal)
    yield "raised bound", lambda report: report["repair"].update(
        lower_bound=other_number(repair["cost"]), optimal=False)
    if repair["changes"]:
        yield setting(["repair", "assignment", repair["changes"][0]["view"]], other_value)
        yield setting(["repair", "changes"], lambda changes: changes[1:])
        yield setting(["repair", "changes", 0, "by"], other_value)
    for view in list(repair["certificate"]["weights"])[:1]:
        yield setting(["repair", "certificate", "weights", view], other_value)


def answer_edits(report: Json) -> Iterator[tuple[str, Edit]]:
    """Of the verdict, findings and values, and of what a command adds to the report of a check."""
    yield setting(["verdict"], {"compatible": "obstructed", "obstructed": "compatible"}.get)
    findings = report["obstructions"]
    for index in {finding["kind"]: i for i, finding in enumerate(findings)}.values():
        yield from finding_edits(index, findings[index])
    if report["witnesses"]:
        yield setting(["witnesses", -1, "value"], other_value)
    if report.get("overridden_count"):
        yield setting(["overridden", 0, "view"], lambda view: "no such view")
        yield setting(["overridden", -1, "values", 0, "value"], other_value)
    if "freedom" in report:
        yield setting(["freedom"], lambda n: n + 1)
    if "assignment" in report:
        yield from assignment_edits(["assignment"], report["assignment"])
        for row in report["coverage"][:1]:
            yield setting(["assignment", row["view"]], other_value)
    if "cost" in report.get("repair", {}):
        yield from repair_edits(report["repair"])
    if "filtration" in report:
        yield setting(["filtration", next(iter(report["filtration"]))], other_number)
    if "cohomology" in report:
        yield setting(["cohomology"], lambda groups: groups[:-1])
        yield setting(["cohomology", 0, "torsion"], lambda torsion: ["2"])
        for degree in range(len(report["cohomology"])):
            yield setting(["cohomology", degree, "rank"], lambda rank: rank + 1)


def edits(report: Json) -> Iterator[tuple[str, Edit]]:
    for count in ("views", "checked_overlaps", "restriction_witnesses", "obstructions"):
        yield setting(["counts", count], lambda n: n + 1)
    for count in ("claims", "compared") if report["coverage"] else ():
        yield setting(["coverage", -1, count], lambda n: n + 1)
    for measure in ("max_gap", "consistency_radius"):
        if measure in report:
            yield setting([measure], other_number)
    if report.get("overridden_count"):
        yield setting(["overridden_count"], lambda n: n + 1)
        yield setting(["overridden"], lambda listed: listed[1:])
    if "accepted" in report["counts"]:
        for count in ("accepted", "stale"):
            yield setting(["counts", count], lambda n: n + 1)
    if report.get("stale"):
        yield setting(["stale"], lambda listed: listed[1:])
    if report.get("output") and report["kind"] != "site":
        yield setting(["output"], lambda path: None)
    yield "invented finding", invent_finding
    if report["witnesses"]:
        yield setting(["witnesses"], lambda listed: listed[1:])
    findings = report["obstructions"]
    if findings:
        yield setting(["obstructions"], lambda listed: listed[1:])
        yield "hidden finding", hide_finding
    if findings and findings[0]["kind"] != findings[-1]["kind"]:
        yield "repeated finding", repeat_finding
    yield from answer_edits(report)


def expect_only_the_truth(cli: Cli, report: Json, *options: str, answer_only: bool = False,
                          problem: Union[str, Path] = "problem.json") -> None:
    """The report verifies, and does not once altered."""
    assert verify(cli, report, *options, problem=problem) == (VERIFIED, "verified\n")
    for name, edit in answer_edits(report) if answer_only else edits(report):
        altered = copy.deepcopy(report)
        edit(altered)
        status, output = verify(cli, altered, *options, problem=problem)
        assert (name, status) == (name, WRONG), output
