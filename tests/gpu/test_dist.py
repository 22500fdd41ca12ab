"""A moved copy of `make dist` runs by itself."""

import re
import shutil
import subprocess

import pytest

from harness import BUILD


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    return shutil.copytree(BUILD / "dist", tmp_path_factory.mktemp("a b") / "copy", symlinks=True)


def output_of(*command):
    return subprocess.run(command, cwd="/", stdout=subprocess.PIPE, text=True, check=True).stdout


@pytest.mark.parametrize("program", ["bin/sheafcheck", "lib/libsheafcheck.so", "tests/bench"])
def test_only_the_c_library_comes_from_the_machine(moved, program):
    libraries = dict(re.findall(r"(\S+)\.so\S* => (.*) \(", output_of("ldd", moved / program)))
    outside = {name for name, path in libraries.items() if not path.startswith(str(moved))}
    assert "libgmp" in libraries
    assert outside <= {"libc", "libm", "libdl", "librt", "libpthread", "libgcc_s", "libstdc++"}


def test_its_tests_pass(moved):
    output_of(moved / "bin/sheafcheck", "kernels", "build", "--arch", "gfx90a")
    passed = output_of(moved / "test-gpu").count("100%: Checks")
    assert passed == len(list(moved.glob("tests/*_test"))) > 0


def test_its_benchmark_runs(moved):
    shown = output_of(moved / "bench-gpu", "1")
    assert "sheafcheck emulator" in shown and shown.count("GB/s") >= 4
