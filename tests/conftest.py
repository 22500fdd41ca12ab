"""Gives every test the `cli` fixture: the built program, in an empty folder."""

import os

import pytest

from harness import Cli
from postgresql_server import Server


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)


@pytest.fixture(scope="session")
def postgresql():
    """One server for all tests. While it runs, libpq's variables lead to it and nowhere else."""
    server = Server()
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("PG")]:
            patch.delenv(name)
        for name, value in server.environment.items():
            patch.setenv(name, value)
        try:
            server.start()
            yield server
        finally:
            server.stop()
