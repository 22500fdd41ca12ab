"""The bytes that are hashed are the bytes that are compared, and a file is not its own witness."""

import hashlib
import os
import resource
import subprocess
import threading

import numpy as np
import pytest

from array_files import save_tensors
from harness import PROGRAM, problem


def table(value):
    return f"id,v\n1,{value}\n".encode()


def document(value):
    return f'{{"v": {value}}}'.encode()


def array(value):
    return np.array([value], dtype="<i4").tobytes()


KINDS = {"tables": (table, {"key": ["id"]}, {}), "documents": (document, {}, {}),
         "arrays": (array, {}, {"dtype": "int32", "shape": [1]})}


def replace_by_rename(path, contents):
    twin = path.with_name("twin")
    twin.write_bytes(contents)
    os.utime(twin, ns=(path.stat().st_atime_ns, path.stat().st_mtime_ns))
    twin.rename(path)


def overwrite_in_place(path, contents):
    before = path.stat()
    with path.open("r+b") as file:
        file.write(contents)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def run_while_changing(cli, change, contents, *options):
    """The second view is a pipe, so the run waits, with the first one noted, until it is fed."""
    os.mkfifo(cli.folder / "pipe")

    def feed():
        with (cli.folder / "pipe").open("wb") as pipe:
            change(cli.folder / "a", contents)
            pipe.write(contents)

    feeder = threading.Thread(target=feed)
    feeder.start()
    done = cli.run("check", "problem.json", "--threads", 1, "--format", "json", *options)
    feeder.join()
    (cli.folder / "pipe").unlink()
    return done


@pytest.mark.parametrize("change", [replace_by_rename, overwrite_in_place])
@pytest.mark.parametrize("kind", KINDS)
def test_a_file_that_changes_with_its_size_and_time_kept_gives_no_verdict(cli, kind, change):
    spell, fields, view = KINDS[kind]
    cli.write("a", spell(1))
    cli.write("problem.json",
              problem(kind, **fields, views=[{"file": "a", **view}, {"file": "pipe", **view}]))
    done = run_while_changing(cli, change, spell(2), "--checkpoint", "kept")
    assert (done.returncode, done.stdout) == (3, "")
    assert "a: it changed while it was being checked" in done.stderr

    cli.write("a", spell(1))
    cli.write("pipe", spell(2))
    report = cli.report("check", "problem.json", "--checkpoint", "kept")
    assert (report["verdict"], report["backend"]["parts_resumed"]) == ("obstructed", 0)


def test_many_files_are_hashed_with_few_descriptors(cli):
    for number in range(1500):
        cli.write(f"parts/{number:04}.csv", f"id,v\n{number},1\n")
    cli.write("whole.csv", "id,v\n" + "".join(f"{number},1\n" for number in range(1500)))
    done = subprocess.run(
        [PROGRAM, "tables", "parts/*.csv", "whole.csv", "--key", "id", "--threads", "4",
         "--format", "json"], cwd=cli.folder, capture_output=True, text=True, check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (24, 24)))
    assert done.returncode == 0, done.stderr
    assert hashlib.sha256(b"id,v\n1499,1\n").hexdigest() in done.stdout


@pytest.mark.parametrize("kind", ["tables", "documents", "arrays"])
def test_two_views_of_one_file_get_a_warning(cli, kind):
    spell, fields, view = KINDS[kind]
    cli.write("a", spell(1))
    cli.write("copy", spell(1))
    (cli.folder / "link").symlink_to("a")

    def warnings(second):
        views = [{"file": "a", **view}, {"file": second, **view}]
        report = cli.check(problem(kind, **fields, views=views))
        return [each["kind"] for each in report["warnings"]]

    assert warnings("link") == ["shared_file"]
    assert warnings("copy") == []


def test_two_parts_of_one_document_get_none(cli):
    cli.write("a.json", {"x": {"v": 1}, "y": {"v": 1}})
    views = [{"name": name, "file": "a.json", "pointer": f"/{name}"} for name in "xy"]
    assert cli.check(problem("documents", views=views))["warnings"] == []


# From libxxhash. The file is longer than the piece that is hashed at once.
LONG_ZEROS_XXH128 = "b5839bf1c8a6c28fa0d507655c2c94f8"


@pytest.mark.parametrize("options", [[], ["--threads", 1], ["--instruction-set", "portable"]])
def test_version_2_identifies_inputs_by_xxh128(cli, options):
    size = 9_000_001
    views = [{"file": cli.write(name, bytes(size)), "dtype": "uint8", "shape": [size]}
             for name in "ab"]
    report = cli.check({**problem("arrays", views=views), "sheafcheck": 2}, *options)
    assert report["inputs"][1] == {"file": "a", "sha256": None, "xxh128": LONG_ZEROS_XXH128}
    assert any("no proof against tampering" in line for line in report["non_claims"])


def test_the_digest_can_be_chosen_or_left_out(cli):
    files = [cli.write(name, table(1)) for name in ("a.csv", "b.csv")]
    report = cli.report("diff", *files, "--digest", "sha256")
    assert report["inputs"][0] == {"file": "a.csv", "sha256": hashlib.sha256(table(1)).hexdigest()}
    assert not any("tampering" in line for line in report["non_claims"])
    report = cli.report("tables", *files, "--key", "id", "--digest", "xxh128")
    assert "xxh128" in report["inputs"][0]
    report = cli.report("diff", *files, "--no-digest")
    assert report["inputs"][0] == {"file": "a.csv", "sha256": None}


@pytest.mark.parametrize("threads", [1, 4])
def test_arrays_hash_as_they_read_whatever_the_order_of_their_tensors(cli, threads):
    """The digest of a run that follows the comparison is that of one that compares nothing."""
    values = np.random.default_rng(1).integers(0, 255, 3_000_000, dtype=np.uint8)
    tensors = {"z": values, "skipped": values[::2], "a": values[::-1], "m": values[:9]}
    for name in "ab":
        save_tensors(cli.folder / f"{name}.safetensors",
                     {tensor: ("uint8", array) for tensor, array in tensors.items()})

    def inputs(*options):
        return cli.report("diff", "a.safetensors", "b.safetensors", *options)["inputs"]

    assert inputs("--ignore", "skipped", "--threads", threads) == inputs("--compare", "m")
