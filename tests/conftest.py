"""Gives every test the `cli` fixture: the built program, in an empty folder."""

import pytest

from harness import Cli


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)
