"""Runs the built programs as a user would."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any, NoReturn

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("SHEAFCHECK_BUILD", ROOT / "build"))
PROGRAM = BUILD / "sheafcheck"
SECONDS = 120

Json = dict[str, Any]


def lacking(what: str) -> NoReturn:
    """Skips a test that needs `what`, except in CI, where every test must run."""
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI lacks {what}")
    pytest.skip(f"this machine lacks {what}")


def frames_python() -> Path:
    """A Python that has PyArrow, Polars, DuckDB, PyTorch and the like."""
    python = Path(os.environ.get("SHEAFCHECK_FRAMES", ROOT / "build/frames")) / "bin/python"
    if not python.exists():
        lacking("the libraries of `make setup-python-tests`")
    return python


def need_module(name: str) -> Path:
    module = BUILD / "readers" / f"{name}.so"
    if not module.exists():
        lacking(f"the library of the module {name}")
    return module


def problem(kind: str, **fields: Any) -> Json:
    return {"sheafcheck": 1, "kind": kind, **fields}


def fixture_problems() -> list[Path]:
    return [path for path in sorted(ROOT.glob("fixtures/*/*.json"))
            if '"sheafcheck":' in path.read_text()]


def mismatch_places(report: Json) -> list[Json]:
    return [found["at"] for found in report["obstructions"] if found["kind"] == "mismatch"]


def passes(report: Json) -> bool:
    counts = report["counts"]
    assert (report["verdict"] == "compatible") == (counts["obstructions"] == 0)
    return bool(counts["obstructions"] == counts.get("accepted", 0))


class Cli:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def write(self, name: str, contents: Any) -> str:
        """Writes bytes or text as they are, and anything else as JSON. Returns the name."""
        if not isinstance(contents, (bytes, str)):
            contents = json.dumps(contents)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return name

    def run(self, *arguments: Any, **options: Any) -> "subprocess.CompletedProcess[str]":
        """Options are those of subprocess.run; `env` adds to the environment."""
        environment = {**os.environ, **options.pop("env", {})}
        done = subprocess.run(
            [str(PROGRAM), *map(str, arguments)], cwd=self.folder, env=environment,
            capture_output=True, encoding="utf-8", timeout=SECONDS, check=False, **options)
        assert done.returncode in (0, 1, 2, 3) and "Sanitizer" not in done.stderr, done.stderr
        return done

    def report(self, *arguments: Any, **options: Any) -> Json:
        """The JSON report of a run that must give a verdict."""
        done = self.run(*arguments, "--format", "json", **options)
        assert done.returncode in (0, 1), done.stderr
        report: Json = json.loads(done.stdout)
        if not any(str(argument).startswith("--max-mismatches") for argument in arguments):
            assert (done.returncode == 0) == all(map(passes, report.get("reports", [report])))
        return report

    def check(self, stated: Any, *arguments: Any, **options: Any) -> Json:
        return self.report("check", self.write("problem.json", stated), *arguments, **options)

    def refusal(self, stated: Any, *arguments: Any, command: str = "check") -> str:
        """The message for a problem that must be refused as bad input."""
        done = self.run(command, self.write("problem.json", stated), *arguments)
        assert (done.returncode, done.stdout) == (2, ""), done.stdout + done.stderr
        return done.stderr
