"""A wheel, a git URL and a source distribution, each installed in a new virtual environment.

They link the objects that `make` has compiled from the same sources, to save minutes.
"""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import time
import zipfile
from pathlib import Path

import pytest

from harness import BUILD, ROOT

GUIDE = ROOT / "docs/guides/python.md"
OFFLINE = ["--no-index", "--no-build-isolation", "--no-cache-dir", "--quiet"]
PARTS = ["api", "cli", "core", "hip", "python", "readers", "reports"]
LIBRARY_OBJECTS = [path for part in PARTS for path in (BUILD / part).rglob("*.o")]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    objects = tmp_path_factory.mktemp("objects")
    tomorrow = time.time() + 86400  # so that they are newer than any checkout
    for path in LIBRARY_OBJECTS:
        copy = objects / path.relative_to(BUILD)
        copy.parent.mkdir(parents=True, exist_ok=True)
        os.utime(shutil.copy(path, copy), (tomorrow, tomorrow))
    environment = {name: value for name, value in os.environ.items()
                   if not name.startswith(("PYTHON", "MAKE", "SHEAFCHECK", "GIT"))}

    def run(*command, cwd=None, status=0):
        done = subprocess.run(command, cwd=cwd, env={**environment, "SHEAFCHECK_BUILD": objects},
                              text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              check=False)
        assert done.returncode == status, done.stdout
        return done.stdout
    return run


@pytest.fixture(scope="module")
def checkout(run, tmp_path_factory):
    """A repository of the working tree as it is now."""
    folder = tmp_path_factory.mktemp("checkout")
    shutil.copytree(ROOT, folder, dirs_exist_ok=True, symlinks=True,
                    ignore=shutil.ignore_patterns(".git", "build", "tests", "*.egg-info"))
    run("git", "init", "-q", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm", "test",
        cwd=folder)
    return folder


def install_and_follow_the_guide(run, requirement):
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "env")
    run("env/bin/python", "-m", "pip", "install", *OFFLINE, requirement)
    blocks = re.findall(r"^```pycon\n(.*?)^```", GUIDE.read_text(), re.M | re.S)
    Path("guide.txt").write_text(re.sub(r"\n(?=\n)", "\n<BLANKLINE>", "".join(blocks))
                                 + ">>> import sys; sheafcheck.__file__.startswith(sys.prefix)\n"
                                 "True\n")
    run("env/bin/python", "-m", "doctest", "guide.txt")


def test_a_wheel(run, checkout):
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, checkout)
    [wheel] = Path().glob("*.whl")
    modules = {f"sheafcheck/readers/{path.name}" for path in BUILD.glob("readers/*.so")
               if path.stem != "parquet"}
    assert modules and {*modules, "sheafcheck/py.typed"} <= {*zipfile.ZipFile(wheel).namelist()}
    install_and_follow_the_guide(run, wheel)
    Path("old.csv").write_text("id,amount\n1,10\n2,20.5\n3,30\n")
    assert "gap 0.01" in run("env/bin/sheafcheck", "diff", "old.csv", "new.parquet", "--key", "id",
                             "--ignore", "city", status=1)
    assert run("env/bin/sheafcheck", "formats").count("the module for") == (
        run(BUILD / "sheafcheck", "formats").count("the module for")
        + (BUILD / "readers/parquet.so").exists())


def test_a_git_url(run, checkout):
    install_and_follow_the_guide(run, f"git+{checkout.as_uri()}")


def test_a_source_distribution_for_the_systems_bare_python(run, checkout):
    run(sys.executable, "-c", "import sys, setuptools.build_meta as backend;"
        "backend.build_sdist(sys.argv[1])", Path.cwd(), cwd=checkout)
    [archive] = Path().glob("*.tar.gz")
    held = {name.partition("/")[2] for name in tarfile.open(archive).getnames()}
    included = {name for path in LIBRARY_OBJECTS
                for name in path.with_suffix(".d").read_text().split()
                if name.endswith((".c", ".h")) and name[0] != "/" and (ROOT / name).exists()}
    assert included and included <= held

    run("/usr/bin/python3", "-m", "venv", "env")
    run("env/bin/pip", "install", *OFFLINE, "--find-links", "/usr/share/python-wheels",
        "setuptools")
    run("env/bin/pip", "install", *OFFLINE, "--use-pep517", archive)
    run("env/bin/python", "-c", """if True:
        import importlib.util, sheafcheck, sqlite3
        assert not any(map(importlib.util.find_spec, ["numpy", "pandas", "pyarrow"]))
        sqlite3.connect("shop.db").executescript("CREATE TABLE orders AS SELECT 1 id, 5 amount")
        result = sheafcheck.diff([{"id": 1, "amount": 7}], "shop.db#orders", key="id")
        assert result.max_gap == "2" """)
    Path("t.parquet").write_bytes(b"PAR1")
    assert "pip install pyarrow" in run("env/bin/sheafcheck", "diff", "t.parquet", "t.parquet",
                                        status=2)
