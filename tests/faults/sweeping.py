"""Runs a command once for each of its allocations and writes, failing that one."""

import subprocess
from typing import Any, Sequence

from harness import BUILD, Cli

FEW = ["--threads", "2", "--witnesses", "3", "--max-findings", "5"]


def sweep(cli: Cli, output: str, *arguments: Any, statuses: Sequence[int] = (0, 1),
          limits: Sequence[str] = tuple(FEW)) -> None:
    done = subprocess.run([BUILD / "tests/faults/sweep", output, *map(str, arguments), *limits],
                          cwd=cli.folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[:2000] + done.stderr[:4000]
    assert any(f"clean status {status}," in done.stdout for status in statuses)
