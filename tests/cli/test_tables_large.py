"""Tables of many chunks: the same answer whatever the threads, the processor or the memory."""

import gzip
import json
import os
import random
import resource
import signal
import subprocess
import time

import pytest

from harness import PROGRAM, mismatch_places, problem
from samples import comparable

SMALL_MEMORY = ["--memory", "32M"]
needs_plain_build = pytest.mark.skipif(os.environ.get("SHEAFCHECK_SANITIZED") == "1",
                                       reason="sanitizers take memory of their own")


def awkward_note(draw):
    """Cells that mislead a reader which starts in the middle of them."""
    return draw.choice(["plain", '5" nail', '"\n1,a,2\n"', '",\r\n,"', '""""', '"é,\n""x"",\n"',
                        '"' + "\n7,x,7" * draw.randrange(300) + '\n"'])


@pytest.mark.parametrize("seed", range(3))
def test_rows_and_lines_are_right_across_chunks(cli, seed):
    draw = random.Random(seed)
    notes = [awkward_note(draw) for _ in range(6000)]
    notes[100] = '"' + "\n8,y,8" * 60_000 + '\n"'
    planted = sorted(draw.sample(range(len(notes)), 20))
    line_end = ["\n", "\r\n", "\r"][seed]
    rows = [f"{i},{note},{i + (i in planted)}{line_end}" for i, note in enumerate(notes)]
    cli.write("a.csv", "id,note,v\n" + "".join(rows))
    cli.write("b.csv", "note,v,id\n" + "".join(f"{note},{i},{i}\n" for i, note in enumerate(notes)))
    lines = [2 + len("".join(rows[:i]).splitlines()) for i in planted]
    for options in (["--threads", 1], ["--threads", 5, "--instruction-set", "portable"]):
        report = cli.report("tables", "a.csv", "b.csv", "--key", "id", *options)
        assert report["counts"]["checked_overlaps"] == 2 * len(notes)
        assert [(int(found["at"]["key"][0]), found["provenance"][0]["line"])
                for found in report["obstructions"]] == list(zip(planted, lines))


@pytest.mark.parametrize("first, later, message", [
    ("7;x", '8;"a', 'in the column "v"'), ("7;1;2", "8;x", "beyond the 2 named"),
    ('7;"1"2', "8;x", "closing quote"), ("7;1.5", "8;x", "decimal comma on line 2"),
    ("7;x", "8;1.5", 'in the column "v"'), ("7;x", "x;1", 'in the column "v"')])
def test_the_first_error_in_the_file_is_reported(cli, first, later, message):
    rows = ["id;v"] + [f"{i};1,5" for i in range(60_000)]
    rows[25_000] = first
    for place in (25_001, 25_700, 40_000, 59_000):
        rows[place] = later
    cli.write("a.csv", "\n".join(rows))
    question = problem("tables", key=["id"],
                       views=[{"file": "a.csv"}, {"name": "b", "file": "a.csv"}],
                       columns={"id": {"type": "number"}, "v": {"type": "number"}})
    for threads in (1, 6):
        refusal = cli.refusal(question, "--threads", threads)
        assert refusal.startswith("a.csv:25001:") and message in refusal


def test_json_of_many_chunks_has_the_columns_of_all_rows(cli):
    rows = [{"id": i, "v": "é" * (i % 40)} for i in range(9000)]
    rows[8000].update(late=1, **{f"wide{i}": i for i in range(300)})
    cli.write("a.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    rows[8000]["late"] = 2
    cli.write("b.json", "[\n" + ",\n".join(map(json.dumps, rows)) + "]")
    [found] = cli.report("tables", "a.jsonl", "b.json", "--key", "id", "--threads", 3,
                         "--compare", "v,late")["obstructions"]
    assert [source["line"] for source in found["provenance"]] == [8001, 8002]


def write_large(cli, rows, width):
    padding = "x" * width
    lines = [f"{i},{padding},{i % 1000}.5\n" for i in range(rows)]
    cli.write("a.csv", "id,note,v\n" + "".join(lines) + f"wide,{'y' * 200_000},1\n")
    lines[rows // 2] = f"{rows // 2},{padding},-1\n"
    cli.write("b.csv.gz", gzip.compress(("id,note,v\n" + "".join(lines[::-1])).encode(), 1))
    return cli.write("problem.json", problem("tables", key=["id"], partial=True, views=[
        {"file": "a.csv"}, {"file": "b.csv.gz"}, {"name": "sums", "file": "a.csv",
                                                  "rollup": {"v": "sum"}}]))


def test_spilling_changes_nothing_and_leaves_nothing(cli):
    arguments = [write_large(cli, 60_000, 100), "--format", "json"]
    (cli.folder / "spill").mkdir()
    for command in (["check"], ["glue", "--out", "out.csv", "--prefer", "a.csv"]):
        outputs = []
        for memory in ([], SMALL_MEMORY):
            done = cli.run(*command, *arguments, *memory, env={"TMPDIR": "spill"})
            glued = (cli.folder / "out.csv").read_bytes() if command[0] == "glue" else None
            outputs.append((comparable(done.stdout), glued))
        assert outputs[0] == outputs[1] and '"30000"' in outputs[0][0]
    assert glued == (cli.folder / "a.csv").read_bytes()
    assert list((cli.folder / "spill").iterdir()) == []


def test_joining_in_slices_changes_nothing(cli):
    # Past 64 MiB, partitions are cut into slices, unless memory is short.
    planted = sorted(random.Random(1).sample(range(40_000), 20))
    for name, wrong in (("a.csv", set()), ("b.csv", set(planted))):
        rows = [f"{i},{'x' * (800 + i % 200)},{i + (i in wrong)}\n" for i in range(40_000)]
        cli.write(name, "id,note,v\n" + "".join(rows) + "twice,,1\n" * 2)
    arguments = ["tables", "a.csv", "b.csv", "--key", "id", "--format", "json", "--no-digest"]
    sliced, whole = (cli.run(*arguments, "--threads", 3, *memory).stdout
                     for memory in (["--memory", "4G"], SMALL_MEMORY))
    assert comparable(sliced) == comparable(whole)
    assert [int(at["key"][0]) for at in mismatch_places(json.loads(sliced))] == planted


def test_a_full_disk_is_a_failed_run(cli):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))
    cli.write("a.csv", "id,v\n" + "".join(f"{i},{'x' * 200}\n" for i in range(40_000)))
    cli.write("b.csv", (cli.folder / "a.csv").read_bytes())
    arguments = ["tables", "a.csv", "b.csv", "--key", "id", *SMALL_MEMORY]
    for done in (cli.run(*arguments, preexec_fn=limit_files),
                 cli.run(*arguments, env={"TMPDIR": "absent"})):
        assert (done.returncode, done.stdout) == (3, "") and "TMPDIR" in done.stderr


def peak_mib(cli, *arguments, stdin=None):
    peak = 0
    command = [PROGRAM, *arguments]
    with subprocess.Popen(command, cwd=cli.folder, stdin=stdin, stdout=subprocess.DEVNULL) as child:
        while child.poll() is None:
            with open(f"/proc/{child.pid}/status", encoding="utf-8") as status:
                peak = max([peak] + [int(line.split()[1]) for line in status if "VmHWM" in line])
            time.sleep(0.002)
    assert child.returncode == 1
    return peak / 1024


@needs_plain_build
def test_resident_memory_stays_within_the_limit(cli):
    name = write_large(cli, 150_000, 400)
    assert peak_mib(cli, "check", name, "--memory", "64M") < 64 < peak_mib(cli, "check", name)


@needs_plain_build
def test_a_pipe_and_sparse_json_stay_within_the_limit(cli):
    cli.write("a.csv", "id,v\n" + "".join(f"{i},{'x' * 800}\n" for i in range(100_000)))
    cli.write("b.csv", "id,v\n7,y\n")
    with subprocess.Popen(["cat", "a.csv"], cwd=cli.folder, stdout=subprocess.PIPE) as feed:
        assert peak_mib(cli, "tables", "-", "b.csv", "--key", "id", "--partial", "--memory", "64M",
                        stdin=feed.stdout) < 64
    for value, name in enumerate(["a.jsonl", "b.jsonl"]):
        cli.write(name, "".join(f'{{"id": {i}, "f{i}": {value}}}\n' for i in range(3000)))
    assert peak_mib(cli, "tables", "a.jsonl", "b.jsonl", "--key", "id", "--memory", "64M") < 64


def test_a_pipe_that_spills_gives_the_same_report(cli):
    rows = "id,v\n" + "".join(f"{i},{'x' * 200}\n" for i in range(20_000))
    cli.write("b.csv", rows.replace("\n19999,x", "\n19999,y"))
    arguments = ["tables", "-", "b.csv", "--key", "id", "--format", "json"]
    held, spilled = (cli.run(*arguments, *memory, input=rows).stdout
                     for memory in ([], SMALL_MEMORY))
    assert comparable(held) == comparable(spilled)
    assert mismatch_places(json.loads(spilled)) == [{"key": ["19999"], "column": "v"}]


def test_a_key_on_a_million_rows_is_one_finding(cli):
    cli.write("a.csv", "id,v\nother,1\n" + "same,1\nSAME,2\n" * 500_000)
    cli.write("b.csv", "id,v\nsame,1\nother,1\n")
    arguments = ["tables", "a.csv", "b.csv", "--key", "id", "--partial", "--memory", "64M"]
    report = cli.report(*arguments)
    assert [(found["count"], [source["line"] for source in found["provenance"]])
            for found in report["obstructions"]] == [(500_000, [4, 6, 8, 10, 12]),
                                                     (500_000, [3, 5, 7, 9, 11])]
    if os.environ.get("SHEAFCHECK_SANITIZED") != "1":
        assert peak_mib(cli, *arguments) < 64
