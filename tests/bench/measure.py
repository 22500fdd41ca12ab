"""What benchmark workloads share: timing whole processes and peers, and printing the figures."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Optional, Sequence, Union

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SHEAFCHECK_BUILD", ROOT / "build"))
PROGRAM = BUILD / "sheafcheck"
DATA = Path(os.environ.get("BENCH_DATA", BUILD / "bench-data"))
RUNS = int(os.environ.get("BENCH_RUNS", "5"))
THREADS = 2
PLANTED = 37
POLL_SECONDS = 0.002

Command = Sequence[Union[str, Path]]


@dataclass
class Figure:
    seconds: float  # the median
    private_mib: float  # peak anonymous memory, sampled in the warm-up run
    resident_mib: float  # peak resident memory, mapped files included
    output: str


@dataclass
class Call:
    """A function of a workload's module, timed in fresh processes without their imports."""

    function: Callable[..., Any]
    folder: Path
    expected: Any = PLANTED
    imports: Sequence[str] = ()
    load: Optional[Callable[[], Sequence[Any]]] = None  # gives the arguments, and is not timed


Contender = Union[tuple[Command, Path], Call]


def dataset(name: str, generate: Callable[[Path], None]) -> Path:
    """The folder of a workload's input, which is generated the first time."""
    folder = DATA / name
    if not (folder / "complete").exists():
        folder.mkdir(parents=True, exist_ok=True)
        generate(folder)
        (folder / "complete").touch()
    return folder


def memory_mib(process: int, field: str) -> float:
    for line in Path(f"/proc/{process}/status").read_text().splitlines():
        if line.startswith(field):
            return int(line.split()[1]) / 1024
    return 0.0


def run_once(command: Command, folder: Path, watch_memory: bool) -> Figure:
    environment = {**os.environ, "POLARS_MAX_THREADS": str(THREADS),
                   "PYTHONPATH": str(BUILD / "python")}
    private = resident = 0.0
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, env=environment)
        while watch_memory and process.poll() is None:
            private = max(private, memory_mib(process.pid, "RssAnon"))
            resident = max(resident, memory_mib(process.pid, "VmHWM"))
            time.sleep(POLL_SECONDS)
        status = process.wait()
        seconds = time.perf_counter() - started
        if status not in (0, 1):
            raise RuntimeError(f"status {status} from {command}")
        output.seek(0)
        return Figure(seconds, private, resident, output.read().decode())


def run_contender(contender: Contender, watch_memory: bool) -> Figure:
    if not isinstance(contender, Call):
        return run_once(*contender, watch_memory)
    function, load = contender.function, contender.load
    command: Command = [sys.executable, Path(__file__).with_name("peer.py"), function.__module__,
                        function.__name__, "" if load is None else load.__name__,
                        *contender.imports]
    figure = run_once(command, contender.folder, watch_memory)
    answer = json.loads(figure.output)
    expect_found(function.__name__, answer["found"], contender.expected)
    figure.seconds = answer["seconds"]
    return figure


def time_in_turns(*contenders: Contender, runs: int = RUNS) -> list[Figure]:
    """Times commands or calls, after a run that fills the page cache and samples their memory.

    Several take turns, so that a machine whose speed drifts slows them alike.
    """
    figures = [run_contender(contender, watch_memory=True) for contender in contenders]
    rounds = [[run_contender(contender, False).seconds for contender in contenders]
              for _ in range(runs)]
    for figure, times in zip(figures, zip(*rounds)):
        figure.seconds = statistics.median(times)
    return figures


def time_process(command: Command, folder: Path, runs: int = RUNS) -> Figure:
    return time_in_turns((command, folder), runs=runs)[0]


def checked_command(arguments: Command, folder: Path,
                    mismatches: Optional[int] = PLANTED) -> Command:
    """The command for a run with text output, after checking that it finds what was planted."""
    command: Command = [PROGRAM, *arguments, "--threads", str(THREADS)]
    if mismatches is not None:
        output = run_once([*command, "--format", "json", "--no-digest"], folder, False).output
        expect_found("sheafcheck", json.loads(output)["counts"]["by_kind"].get("mismatch", 0),
                     mismatches)
    return command


def time_sheafcheck(arguments: Command, folder: Path, mismatches: Optional[int] = PLANTED,
                    runs: int = RUNS) -> Figure:
    return time_process(checked_command(arguments, folder, mismatches), folder, runs)


def time_peer(function: Callable[..., Any], folder: Path, expected: Any = PLANTED,
              imports: Sequence[str] = (), runs: int = RUNS,
              load: Optional[Callable[[], Sequence[Any]]] = None) -> Figure:
    return time_in_turns(Call(function, folder, expected, imports, load), runs=runs)[0]


def expect_found(contender: str, found: Any, expected: Any) -> None:
    if found != expected:
        raise RuntimeError(f"{contender} found {found}, not {expected}")


def show(label: str, figure: Figure) -> None:
    print(f"  {label:<46}{figure.seconds:8.3f} s{figure.private_mib:8.0f} MiB private", flush=True)


def show_ratio(label: str, ratio: float, goal: str) -> None:
    print(f"  {label:<46}{ratio:8.2f} x  (goal: {goal})", flush=True)
