"""Every allocation on the way from an Arrow stream to a finding is failed in turn."""

import os
import subprocess

import pytest

from harness import BUILD, frames_python, need_module
from sweeping import sweep

WRITE = """
import datetime, decimal, pyarrow, pyarrow.parquet
for name, odd in (("a", 1), ("b", "2")):
    pyarrow.parquet.write_table(pyarrow.table({
        "id": [1, 2], "odd": [odd, odd], "day": [datetime.date(2024, 3, 9), None],
        "wide": [decimal.Decimal("1" * 30), None], "label": ["x", name], "raw": [b"x", None],
        "meta": [{"w": 0.5, "tags": [name]}, None]}), name + ".parquet")
"""


@pytest.mark.parametrize("options", [(), ("--key", "id", "--view", "1:where=meta.w > 0")])
def test_checking(cli, monkeypatch, options):
    module = need_module("parquet")
    subprocess.run([frames_python(), "-c", WRITE], cwd=cli.folder, check=True)
    monkeypatch.setenv("SHEAFCHECK_MODULES", str(module.parent))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(BUILD / "readers/newer"))
    # So it is loaded once, and not again in each run.
    monkeypatch.setenv("LD_PRELOAD", f"{os.environ.get('LD_PRELOAD', '')} {module}")
    sweep(cli, "out.json", "diff", "a.parquet", "b.parquet", "--report", "out.json", *options)
