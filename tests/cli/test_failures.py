"""A run that fails gives status 3 and no verdict, and harms no file."""

import os
import resource
import signal
import subprocess

import pytest

import samples
from harness import PROGRAM


@pytest.fixture
def earlier(cli):
    """The folder as it is before a run that is to write report.json."""
    cli.write("problem.json", samples.documents(cli))
    cli.write("report.json", "earlier")
    return samples.listing(cli.folder)


def test_a_report_that_does_not_fit(cli, earlier):
    done = cli.run("check", "problem.json", "--report", "report.json",
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)))
    assert (done.returncode, done.stdout) == (3, "")
    assert "report.json: cannot write it" in done.stderr
    assert samples.listing(cli.folder) == earlier


@pytest.mark.parametrize("arguments", [
    "check problem.json --report report.json",
    "check problem.json --write-baseline report.json",
    "glue problem.json --prefer a.json --out report.json",
])
def test_no_output_appears_unless_all_can(cli, earlier, arguments):
    done = cli.run(*arguments.split(), "--report", "absent/report.md")
    assert (done.returncode, done.stdout) == (3, "")
    assert samples.listing(cli.folder) == earlier


def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    return writing


@pytest.mark.parametrize("sink", [closed_pipe, lambda: os.open("/dev/full", os.O_WRONLY)])
@pytest.mark.parametrize("arguments", [
    "--help", "check problem.json", "check problem.json --report report.json --report new.md",
    "glue problem.json --prefer a.json --out report.json"])
def test_standard_output_that_takes_nothing(cli, earlier, sink, arguments):
    done = subprocess.run([PROGRAM, *arguments.split()], cwd=cli.folder, stdout=sink(),
                          stderr=subprocess.PIPE, text=True)
    assert done.returncode == 3 and "standard output" in done.stderr
    assert samples.listing(cli.folder) == earlier


def start_waiting_on_a_pipe(cli):
    """Returns once the program has seen its first view and is reading the pipe."""
    os.mkfifo(cli.folder / "pipe.json")
    cli.write("mapped.json", " " * 100_000 + '{"x": "mapped"}')
    process = subprocess.Popen([PROGRAM, "diff", "mapped.json", "pipe.json",
                                "--report", "report.json"],
                               cwd=cli.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                               preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    return process, open(cli.folder / "pipe.json", "w")


def assert_failed(cli, process, says):
    output, errors = process.communicate(timeout=60)
    assert (process.returncode, output) == (3, b"") and says in errors
    assert (cli.folder / "report.json").read_text() == "earlier"


@pytest.mark.parametrize("interrupt, says", [
    (signal.SIGINT, b"interrupted"), (signal.SIGTERM, b"interrupted"),
    (signal.SIGBUS, b"cut short")])
def test_an_interrupt_or_a_lost_mapping(cli, earlier, interrupt, says):
    process, pipe = start_waiting_on_a_pipe(cli)
    with pipe:
        process.send_signal(interrupt)
        assert_failed(cli, process, says)


def test_an_input_that_is_cut_during_the_run(cli, earlier):
    process, pipe = start_waiting_on_a_pipe(cli)
    with pipe:
        os.truncate(cli.folder / "mapped.json", 0)
        pipe.write('{"x": "mapped"}')
    assert_failed(cli, process, b"mapped.json: it changed")
