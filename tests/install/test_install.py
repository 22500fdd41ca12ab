"""The installed product, used from outside the checkout."""

import json
import os
import re
import shutil
import subprocess

import pytest

from harness import BUILD, ROOT

# The make that runs these tests must not pass its own options on.
CLEAN = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MF"))}
SENSORS = ROOT / "examples/sensors.c"
FINDING = 'the views of "room" differ by 0.5\n'


def run(*command, status=0, **environment):
    done = subprocess.run(list(map(str, command)), env={**CLEAN, **environment},
                          capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def make(*arguments):
    return run("make", "-C", ROOT, f"BUILD={os.path.relpath(BUILD, ROOT)}", *arguments)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    make("install", f"PREFIX={folder}")
    return folder


def run_example(prefix, source, folder, compiler=("cc", "-std=c11"), launcher=()):
    flags = run("pkg-config", "--define-prefix", "--cflags", "--libs", "sheafcheck",
                PKG_CONFIG_PATH=str(prefix / "lib/pkgconfig")).split()
    run(*compiler, "-Wall", "-Wextra", "-Werror", source, *flags, "-o", folder / "example")
    return run(*launcher, folder / "example", LD_LIBRARY_PATH=str(prefix / "lib"))


def assert_works(prefix, folder):
    shutil.copytree(ROOT / "fixtures/demo", folder / "demo")
    assert "28.1" in run(prefix / "bin/sheafcheck", "check", folder / "demo/sales.json", status=1)
    assert run_example(prefix, SENSORS, folder) == FINDING


def usable_modules(prefix):
    listed = json.loads(run(prefix / "bin/sheafcheck", "formats", "--format", "json"))
    return {module["name"] for module in listed["modules"] if module["usable"]}


def built_modules():
    return {path.stem for path in BUILD.glob("readers/*.so")}


def test_the_installed_copy_works(prefix, tmp_path):
    assert usable_modules(prefix) == built_modules()
    assert_works(prefix, tmp_path)
    assert (prefix / "share/sheafcheck/schemas/problem.schema.json").exists()


def test_the_halo_example_runs_on_ranks_though_the_library_links_no_mpi(prefix, tmp_path):
    output = run_example(prefix, ROOT / "examples/halo_exchange.c", tmp_path, ("mpicc", "-std=c11"),
                         (ROOT / "tests/mpi/launch", "-n", 2))
    assert "step 10: halos: compatible" in output
    assert "mpi" not in run("readelf", "-d", prefix / "lib/libsheafcheck.so")


def test_the_mpi_header_serves_cpp(prefix):
    run("mpicxx", "-x", "c++", "-DOMPI_SKIP_MPICXX", "-pedantic", "-Wall", "-Wextra", "-Werror",
        "-fsyntax-only", "-include", prefix / "include/sheafcheck_mpi.h", "/dev/null")


def test_the_header_serves_cpp(prefix, tmp_path):
    assert run_example(prefix, SENSORS, tmp_path, ("c++", "-x", "c++", "-pedantic")) == FINDING


@pytest.mark.parametrize("library, option", [("libsheafcheck.so", "-D"), ("libsheafcheck.a", "-g")])
def test_exactly_the_headers_functions_are_exported(prefix, library, option):
    symbols = run("nm", option, "--defined-only", prefix / "lib" / library)
    declared = re.findall(r"(shf_\w+)\(", (prefix / "include/sheafcheck.h").read_text())
    assert set(re.findall(r"^\w+ \w (\S+)$", symbols, re.M)) == set(declared)


def test_the_soname(prefix):
    assert "[libsheafcheck.so.0]" in run("readelf", "-d", prefix / "lib/libsheafcheck.so")


def test_cmake_finds_both_libraries_through_a_link(prefix, tmp_path):
    """As /lib stands for /usr/lib, with no /include beside it."""
    root = tmp_path / "root"
    root.mkdir()
    (root / "lib").symlink_to(prefix / "lib")
    lines = ["cmake_minimum_required(VERSION 3.16)", "project(client C)",
             "find_package(sheafcheck 0.1 REQUIRED)"]
    for target in ("sheafcheck", "static"):
        lines += [f'add_executable(with_{target} "{SENSORS}")',
                  f"target_link_libraries(with_{target} sheafcheck::{target})"]
    (tmp_path / "CMakeLists.txt").write_text("\n".join(lines))
    run("cmake", "-S", tmp_path, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={root}")
    run("cmake", "--build", tmp_path)
    assert run(tmp_path / "with_sheafcheck") == run(tmp_path / "with_static") == FINDING


def test_the_man_page_has_every_option(prefix):
    page = run("man", "--warnings", "-l", prefix / "share/man/man1/sheafcheck.1", LC_ALL="C")
    assert "warning" not in page
    for command in ("check", "tables", "glue"):
        for option in re.findall(r"^  (--[a-z-]+)", run(BUILD / "sheafcheck", command, "-h"), re.M):
            assert option in page


@pytest.mark.parametrize("typed, offered", [
    ("co", "cohomology"), ("tables --key", "--key --keys-only"), ("check --key", ""),
    ("check --format j", "json junit"), ("kernels p", "prune")])
def test_completion(prefix, typed, offered):
    script = prefix / "share/bash-completion/completions/sheafcheck"
    words = f"COMP_WORDS=(sheafcheck {typed}); COMP_CWORD={len(typed.split())}"
    assert run("bash", "-c", f'. {script}; {words}; _sheafcheck; echo "${{COMPREPLY[@]}}"') == (
        offered + "\n")


def test_uninstall_removes_what_was_staged(tmp_path):
    make("install", f"DESTDIR={tmp_path}", "PREFIX=/opt/checker")
    described = (tmp_path / "opt/checker/lib/pkgconfig/sheafcheck.pc").read_text()
    assert "prefix=/opt/checker\n" in described
    make("uninstall", f"DESTDIR={tmp_path}", "PREFIX=/opt/checker")
    assert [path for path in tmp_path.rglob("*") if not path.is_dir()] == []


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs Debian's packaging tools")
def test_the_debian_package_works(tmp_path):
    make("deb")
    [package] = (BUILD / "deb").glob("sheafcheck_*.deb")
    assert "libgmp10" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    assert_works(tmp_path / "root/usr", tmp_path)
    # Debian has no libparquet. What the other modules need is recommended, and not required.
    assert usable_modules(tmp_path / "root/usr") >= built_modules() - {"parquet"}
    for library in ("libpq5", "libsqlite3-0", "libzip", "libexpat1"):
        assert library in run("dpkg-deb", "--field", package, "Recommends")
        assert library not in run("dpkg-deb", "--field", package, "Depends")


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_a_clone_installs_without_rocm_coq_or_mpi(tmp_path):
    tools = tmp_path / "tools"
    tools.mkdir()
    for name in ("make cc as ld ar objcopy sh sed od tr cat mkdir rm ln mv find install realpath "
                 "basename grep pkg-config").split():
        (tools / name).symlink_to(shutil.which(name))
    run("git", "clone", "--quiet", ROOT.as_uri(), tmp_path / "clone")
    output = run("make", "-C", tmp_path / "clone", "-j2", "CC=cc", "CFLAGS=-O0", "install",
                 f"PREFIX={tmp_path / 'prefix'}", PATH=str(tools))
    assert "not found" not in output and "No such file" not in output
    shutil.rmtree(tmp_path / "clone")
    assert_works(tmp_path / "prefix", tmp_path)
