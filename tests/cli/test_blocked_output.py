"""Standard descriptors that are closed or blocked harm no file."""

import fcntl
import os
import pty
import select
import signal
import subprocess

import pytest

import samples
from harness import PROGRAM

WRITERS = ["glue problem.json --prefer a.json --out earlier.json",
           "check problem.json --report earlier.json --report new.md",
           "check problem.json --write-baseline earlier.json"]


@pytest.fixture
def earlier(cli):
    cli.write("problem.json", samples.documents(cli))
    cli.write("earlier.json", "earlier")
    return samples.listing(cli.folder)


@pytest.mark.parametrize("closed", [[1], [0, 1], [1, 2], [0, 1, 2]])
@pytest.mark.parametrize("arguments", WRITERS)
def test_closed_standard_output_is_a_failure(cli, earlier, arguments, closed):
    done = cli.run(*arguments.split(), preexec_fn=lambda: [os.close(each) for each in closed])
    assert done.returncode == 3
    assert samples.listing(cli.folder) == earlier


def test_closed_standard_input_is_not_an_empty_file(cli, earlier):
    done = cli.run("documents", "a.json", "-", preexec_fn=lambda: os.close(0))
    assert done.returncode == 2 and "cannot read it" in done.stderr


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("arguments", WRITERS)
def test_an_interrupt_while_nobody_reads_the_verdict(cli, earlier, arguments, interrupt):
    reading, writing = os.pipe()
    fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, 4096)
    process = subprocess.Popen([PROGRAM, *arguments.split(), "--format", "html"], cwd=cli.folder,
                               stdout=writing, stderr=subprocess.PIPE,
                               preexec_fn=lambda: signal.signal(interrupt, signal.SIG_DFL))
    assert select.select([reading], [], [], 60)[0]
    process.send_signal(interrupt)
    errors = process.communicate(timeout=60)[1]
    assert process.returncode == 3 and b"interrupted" in errors
    assert samples.listing(cli.folder) == earlier


def test_a_launchers_terminal_gets_no_colour(cli, earlier):
    screen, terminal = pty.openpty()
    subprocess.run([PROGRAM, "check", "problem.json"], cwd=cli.folder, stdout=terminal,
                   env={"TERM": "xterm", "OMPI_COMM_WORLD_RANK": "0"})
    assert os.read(screen, 4096).startswith(b"problem: obstructed (11 mismatches)")
