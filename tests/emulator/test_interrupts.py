"""However a run ends while it compiles, neither the compiler nor its folder is left."""

import os
import select
import signal
import subprocess

import numpy as np
import pytest

from harness import PROGRAM, SECONDS

# It and its child hold the pipe open for as long as they live, and only SIGKILL ends them.
STUBBORN_COMPILER = """#!/bin/sh
[ "$1" = --version ] && exit
trap '' HUP INT TERM
command -p mkdir scratch && echo half >scratch/done
exec >"${0%/*}/alive"
command -p sleep 600 &
echo started
wait
"""
BUILD = ["kernels", "build", "--arch", "gfx90a"]
CHECK = ["arrays", "a.npy", "b.npy", "--backend", "hip", "--report", "report.json"]
TEMPORARY = "odd $(name) *"


def read_soon(pipe):
    assert select.select([pipe], [], [], SECONDS)[0]
    return os.read(pipe, 100)


def start(cli, arguments, **env):
    """Gives the process, and the pipe that its compiler will hold."""
    for name in ("a.npy", "b.npy"):
        np.save(cli.folder / name, np.arange(100))
    compiler = cli.folder / cli.write("compiler", STUBBORN_COMPILER)
    compiler.chmod(0o755)
    (cli.folder / TEMPORARY).mkdir(exist_ok=True)
    (cli.folder / "alive").unlink(missing_ok=True)
    os.mkfifo(cli.folder / "alive")
    alive = os.open(cli.folder / "alive", os.O_RDONLY | os.O_NONBLOCK)
    env.update(SHEAFCHECK_HIPCC=str(compiler), SHEAFCHECK_NVCC=str(compiler),
               SHEAFCHECK_CACHE="store", TMPDIR=TEMPORARY)
    process = subprocess.Popen([PROGRAM, *arguments], cwd=cli.folder, env={**os.environ, **env},
                               stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                               preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    return process, alive


def assert_nothing_is_left(cli, process, alive, status, says):
    output, errors = process.communicate(timeout=SECONDS)
    assert (process.returncode, output) == (status, "") and says in errors
    assert read_soon(alive) == b""
    os.close(alive)
    assert not list((cli.folder / TEMPORARY).iterdir())
    assert not (cli.folder / "report.json").exists() and not list(cli.folder.glob("store/*"))


@pytest.mark.parametrize("arguments", [BUILD, CHECK])
@pytest.mark.parametrize("number, status, says", [
    (signal.SIGINT, 3, "interrupted"), (signal.SIGTERM, 3, "interrupted"),
    (signal.SIGKILL, -signal.SIGKILL, "")])
def test_a_signal(cli, arguments, number, status, says):
    process, alive = start(cli, arguments)
    assert read_soon(alive) == b"started\n"
    assert list((cli.folder / TEMPORARY).glob("*/scratch/done"))
    process.send_signal(number)
    assert_nothing_is_left(cli, process, alive, status, says)


def test_the_time_limit(cli):
    # On a busy machine, a short limit may pass before the compiler has begun.
    for seconds in ("1", "8", "64"):
        process, alive = start(cli, BUILD, SHEAFCHECK_COMPILE_SECONDS=seconds)
        process.wait(timeout=SECONDS)
        if select.select([alive], [], [], 0)[0] and os.read(alive, 100) == b"started\n":
            break
        process.communicate(timeout=SECONDS)
        os.close(alive)
    else:
        pytest.fail("the compiler never began")
    assert_nothing_is_left(cli, process, alive, 3, "did not finish")
