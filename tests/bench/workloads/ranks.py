"""One and two single-threaded MPI ranks, with their start-up."""

import json
from pathlib import Path

from measure import (BUILD, PLANTED, ROOT, Command, expect_found, run_once, show_ratio,
                     time_in_turns)
from workloads.replicas import ROWS, exports


def command_on(ranks: int, folder: Path) -> Command:
    command: Command = [ROOT / "tests/mpi/launch", "--quiet", "-n", str(ranks),
                        BUILD / "sheafcheck-mpi", "check", "problem.json", "--threads", "1"]
    report = run_once([*command, "--format", "json", "--no-digest"], folder, False).output
    expect_found(f"{ranks} ranks", json.loads(report)["counts"]["obstructions"], PLANTED)
    return command


def run() -> None:
    for name, rows in (("replicas", ROWS), ("replicas-large", 10 * ROWS)):
        folder = exports(name, rows)
        one, two = (figure.seconds for figure in time_in_turns((command_on(1, folder), folder),
                                                               (command_on(2, folder), folder)))
        show_ratio(f"{name}: {one:.2f} s on one, {two:.2f} s on two", one / two, "at least 1.6")
