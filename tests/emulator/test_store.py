"""The kernel store and the search for a compiler, through `kernels` and `devices`."""

import json
import os
import stat
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

# It notes each compilation, and its "code object" names its arguments.
QUICK_COMPILER = """#!/bin/sh
[ "$1" = --version ] && { cat "$(dirname "$0")/version"; exit; }
echo compiled >>"$(dirname "$0")/log"
printf '\\177ELF %s' "$*" >kernels.co
"""
DAY = 86400


class Store:
    def __init__(self, cli):
        self.cli = cli
        self.folder = cli.folder / "cache" / "store"
        self.compiler = self.add_compiler("tools/hipcc", QUICK_COMPILER)
        cli.write("tools/version", "quick 1\n")
        self.env = {"SHEAFCHECK_CACHE": str(self.folder), "SHEAFCHECK_HIPCC": "tools/hipcc"}

    def add_compiler(self, name, script):
        path = self.cli.folder / self.cli.write(name, script)
        path.chmod(0o755)
        return path

    def run(self, *arguments, **env):
        return self.cli.run("kernels", *arguments, env={**self.env, **env})

    def ask(self, *arguments, **env):
        done = self.run(*arguments, "--format", "json", **env)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def build(self, arch="gfx90a", **env):
        return self.cli.folder / self.ask("build", "--arch", arch, **env)["entry"]["file"]

    def compilations(self):
        return (self.cli.folder / "tools/log").read_text().count("compiled")


@pytest.fixture
def store(cli):
    return Store(cli)


def set_age(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)


def test_an_entry_is_built_once_and_is_private(store):
    assert "compiled 40 kernels for gfx90a" in store.run("build", "--arch", "gfx90a").stdout
    assert "already holds" in store.run("build", "--arch", "gfx90a").stdout
    [entry] = store.folder.iterdir()
    assert store.compilations() == 1
    assert stat.S_IMODE(store.folder.stat().st_mode) == 0o700
    assert stat.S_IMODE(entry.stat().st_mode) == 0o600


def test_the_key_covers_arch_compiler_and_environment(store):
    entries = [store.build(), store.build("gfx1030"),
               store.build(HIPCC_COMPILE_FLAGS_APPEND="-g"), store.build(DEVICE_LIB_PATH="/x")]
    store.cli.write("tools/version", "quick 2\n")
    entries.append(store.build())
    store.add_compiler("tools/hipcc", QUICK_COMPILER + "# changed\n")
    entries.append(store.build())
    assert len(set(entries)) == 6
    assert store.build(UNRELATED="1") == entries[-1]


def flip(path, offset):
    contents = bytearray(path.read_bytes())
    contents[offset] ^= 1
    path.write_bytes(contents)


def replace_with_pipe(path):
    path.unlink()
    os.mkfifo(path)


DAMAGE = {
    "empty": lambda path, other: path.write_bytes(b""),
    "cut": lambda path, other: path.write_bytes(path.read_bytes()[:-70]),
    "extended": lambda path, other: path.write_bytes(path.read_bytes() + b"\0"),
    "magic": lambda path, other: flip(path, 0),
    "version": lambda path, other: flip(path, len("sheafcheck kernels\n")),
    "names": lambda path, other: flip(path, path.read_bytes().index(b"shf_gather")),
    "payload": lambda path, other: flip(path, -70),
    "foreign": lambda path, other: path.write_bytes(other.read_bytes()),
    "oversized": lambda path, other: os.truncate(path, 2**33),
    "writable": lambda path, other: path.chmod(0o666),
    "pipe": lambda path, other: replace_with_pipe(path),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_counts_as_absent(store, damage):
    entry, other = store.build(), store.build("gfx1030")
    whole = entry.read_bytes()
    DAMAGE[damage](entry, other)
    assert [each["file"] for each in store.ask("list")["entries"] if "damage" in each] == [
        str(entry)]
    refused = store.run("inspect", entry.stem)
    assert refused.returncode == 2 and "not a usable kernel entry" in refused.stderr
    assert store.build().read_bytes() == whole
    assert store.compilations() == 3


def test_a_moved_store_still_serves(store):
    store.build()
    store.folder.rename(store.cli.folder / "moved")
    assert not store.ask("build", "--arch", "gfx90a", SHEAFCHECK_CACHE="moved")["compiled"]


def test_concurrent_builds_leave_one_whole_entry(store):
    with ThreadPoolExecutor(6) as pool:
        entries = set(pool.map(lambda _: store.build(), range(6)))
    assert entries == set(store.folder.iterdir())
    assert "damage" not in store.ask("list")["entries"][0]


def test_building_ahead_of_time_needs_a_store(store):
    for env in ({"SHEAFCHECK_CACHE": "tools/version/store"},
                {"SHEAFCHECK_CACHE": "", "XDG_CACHE_HOME": "", "HOME": ""}):
        done = store.run("build", "--arch", "gfx90a", **env)
        assert done.returncode == 3 and "set SHEAFCHECK_CACHE" in done.stderr


def test_the_default_store_is_in_the_users_cache(store):
    home = store.cli.folder
    unset = {"SHEAFCHECK_CACHE": "", "HOME": str(home)}
    assert store.build(**unset, XDG_CACHE_HOME=str(home / "x")).parent == home / "x/sheafcheck"
    assert store.build(**unset, XDG_CACHE_HOME="x").parent == home / ".cache/sheafcheck"


def test_inspect_takes_a_key_its_start_or_a_path_and_runs_nothing(store):
    entry = store.build()
    store.build("gfx1030")
    store.compiler.unlink()
    for name in (entry.stem, entry.stem[:12], entry):
        shown = store.ask("inspect", name)["entry"]
        assert (shown["key"], shown["arch"], shown["compiler"]) == (entry.stem, "gfx90a", "quick 1")
    assert "shf_filter_float32_equal" in store.run("inspect", entry).stdout
    assert entry.stem[:16] + "  gfx90a" in store.run("list").stdout
    assert "neither a file nor a key" in store.run("inspect", "nothing").stderr
    (store.folder / (entry.stem[:8] + "0" * 56 + ".kernels")).touch()
    assert "several keys" in store.run("inspect", entry.stem[:8]).stderr


def test_prune_removes_only_the_stores_own_useless_files(store):
    assert store.ask("prune")["removed"] == 0
    used, unused, damaged = (store.build(arch) for arch in ("gfx906", "gfx908", "gfx90a"))
    notes, writing, abandoned = (store.folder / name
                                 for name in ("notes", ".unfinished-a", ".unfinished-b"))
    for path in (damaged, notes, writing, abandoned):
        path.write_text("")
    for path in (used, unused, notes, abandoned):
        set_age(path, 40 * DAY)
    store.build("gfx906")
    assert store.ask("prune")["removed"] == 3
    assert set(store.folder.iterdir()) == {used, notes, writing}
    store.ask("prune", "--all")
    assert list(store.folder.iterdir()) == [notes]


@pytest.mark.parametrize("arch", ["", "gfx", "gfx90a;id", "gfx90a -v", "sm_", "../sm_90", "native"])
def test_an_arch_is_validated_before_a_compiler_sees_it(store, arch):
    done = store.run("build", "--arch", arch)
    assert done.returncode == 2 and "gfx90a" in done.stderr
    assert not (store.cli.folder / "tools/log").exists()


def test_compilers_are_found_by_variable_then_root_then_path(store):
    def found(**env):
        done = store.cli.run("devices", "--format", "json", env={"SHEAFCHECK_HIPCC": "", **env})
        compiler = json.loads(done.stdout)["platforms"][0]["compiler"]
        return compiler.get("path") or compiler["problem"]

    named, rooted, listed = (str(store.add_compiler(name, "#!/bin/sh\necho 1\n"))
                             for name in ("path/mine", "rocm/bin/hipcc", "path/hipcc"))
    assert found(SHEAFCHECK_HIPCC="mine", ROCM_PATH="rocm", PATH="/none::path") == named
    assert found(ROCM_PATH="rocm", PATH="path") == rooted
    assert found(ROCM_PATH="none", PATH="path") == listed
    assert "which is not a program" in found(SHEAFCHECK_HIPCC="rocm/bin", PATH="path")


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_a_hanging_compiler_is_killed_with_its_children(store):
    store.add_compiler("tools/hipcc", '#!/bin/sh\nsleep 600 &\necho $! >"$0.child"\nwait\n')
    done = store.run("build", "--arch", "gfx90a", SHEAFCHECK_COMPILE_SECONDS="1")
    assert done.returncode == 3 and "did not finish in 1 s" in done.stderr
    child = int((store.cli.folder / "tools/hipcc.child").read_text())
    deadline = time.monotonic() + 30
    while is_running(child):
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("complaint", [
    "yes 'warning: unused' | head -n 99 >&2; echo 'k.hip:3: error: the cause' >&2",
    "echo 'fatal: the cause'"])
def test_a_failing_compiler_is_quoted_from_its_first_error(store, complaint):
    store.add_compiler("tools/hipcc", f"#!/bin/sh\n{complaint}\nexit 1\n")
    done = store.run("build", "--arch", "gfx90a")
    assert done.returncode == 3 and "the cause" in done.stderr and "warning" not in done.stderr


def test_code_for_another_arch_is_refused(store):
    store.add_compiler("tools/hipcc", "#!/bin/sh\necho __CLANG_OFFLOAD_BUNDLE__ gfx803 >kernels.co")
    done = store.run("build", "--arch", "gfx000")
    assert done.returncode == 3 and "cannot build for gfx000" in done.stderr


def test_bad_settings_are_named(store):
    done = store.run("build", "--arch", "gfx90a", SHEAFCHECK_COMPILE_SECONDS="soon")
    assert done.returncode == 2 and "SHEAFCHECK_COMPILE_SECONDS" in done.stderr
    done = store.run("build", "--arch", "gfx90a", TMPDIR="absent")
    assert done.returncode == 3 and "set TMPDIR" in done.stderr
    assert store.run("list", "--format", "html").returncode == 2


def test_devices_says_what_it_found_and_why_not(cli):
    found = json.loads(cli.run("devices", "--format", "json").stdout)
    assert found["chosen"] == "rocm"
    assert [each["devices"][0]["arch"] for each in found["platforms"]] == ["gfx90a", "sm_90"]
    done = cli.run("devices", env={"SHEAFCHECK_EMULATOR_FAULT": "no-device"})
    assert done.returncode == 0
    assert "finds no device: hipErrorNoDevice" in done.stdout and "run on the CPU" in done.stdout
    assert 'did you mean "cuda"' in cli.run("devices", env={"SHEAFCHECK_DRIVER": "cdua"}).stdout
