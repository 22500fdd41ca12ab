"""These tests run under `make test-python`, in an empty folder."""

import os
import subprocess
import sys
import textwrap

import pytest


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def python():
    """Runs a script in a new interpreter, which must end well, and gives its output."""
    def run(script, *launcher):
        done = subprocess.run([*launcher, sys.executable, "-c", textwrap.dedent(script)],
                              capture_output=True, text=True, timeout=120, check=False,
                              env={**os.environ, "OPENBLAS_NUM_THREADS": "1"})
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout
    return run
