"""Has Make build the native half of the Python package. pyproject.toml says the rest."""

import importlib.util
import os
import re
import runpy
import subprocess
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent


def read_version() -> str:
    header = (ROOT / "include/sheafcheck.h").read_text(encoding="utf-8")
    return str(re.findall(r'#define SHF_VERSION "(.*)"', header)[0])


class BuildWithMake(build_ext):  # type: ignore[misc]
    def run(self) -> None:
        build = os.environ.get("SHEAFCHECK_BUILD", "build")
        jobs = len(os.sched_getaffinity(0))
        made = subprocess.run(["make", "--silent", f"-j{jobs}", f"BUILD={build}", "python"],
                              cwd=ROOT, check=False)
        if made.returncode != 0:
            raise SystemExit("sheafcheck's C library did not build. On Debian and Ubuntu, "
                             "`make setup` in its source installs the packages that it needs.")
        built = ROOT / build / "python"
        in_place = self.inplace or getattr(self, "editable_mode", False)
        for library in built.glob("sheafcheck/**/*.so"):
            copy = Path(ROOT / "python" if in_place else self.build_lib, library.relative_to(built))
            copy.parent.mkdir(parents=True, exist_ok=True)
            subprocess.run(["objcopy", "--strip-debug", library, copy], check=True)


commands = {"build_ext": BuildWithMake}
if not any(map(importlib.util.find_spec, ["setuptools.command.bdist_wheel", "wheel"])):
    commands["bdist_wheel"] = runpy.run_path(str(ROOT / "packaging/plain_wheel.py"))["PlainWheel"]

# The library is loaded by ctypes, so one wheel serves every later version of Python.
setup(version=read_version(),
      ext_modules=[Extension("sheafcheck.libsheafcheck-python", sources=[])],
      cmdclass=commands,
      options={"bdist_wheel": {"py_limited_api": "cp39"}})
