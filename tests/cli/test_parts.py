"""However a run is divided, its report is the same; wrong parts give no verdict."""

import json
import os
import signal
import subprocess
import time

import pytest

import samples
from harness import PROGRAM
from samples import PLANTED, SAMPLES, comparable


def whole_report(cli, *arguments):
    done = cli.run("check", "problem.json", "--format", "json", *arguments)
    assert json.loads(done.stdout)["counts"]["by_kind"]["mismatch"] == PLANTED
    return comparable(done.stdout)


def make_parts(cli, count, *arguments):
    names = [f"{index}.part" for index in range(1, count + 1)]
    for index, name in enumerate(names, 1):
        done = cli.run("check", "problem.json", "--part", f"{index}/{count}", "--out", name,
                       *arguments)
        assert (done.returncode, done.stdout) == (0, ""), done.stderr
    return names


def refusal(cli, *arguments):
    done = cli.run("merge-parts", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


@pytest.mark.parametrize("sample", SAMPLES)
def test_parts_merge_to_the_single_report(cli, sample):
    cli.write("problem.json", sample(cli))
    expected = whole_report(cli, "--max-findings", "9")
    for count in (1, 2, 3, 7):
        names = make_parts(cli, count, "--max-findings", "9")
        merged = cli.run("merge-parts", *reversed(names), "--format", "json")
        assert merged.returncode == 1 and comparable(merged.stdout) == expected


@pytest.mark.parametrize("sample", SAMPLES)
def test_threads_and_instruction_sets_give_the_same_bytes(cli, sample):
    cli.write("problem.json", sample(cli))
    expected = whole_report(cli, "--threads", "1", "--instruction-set", "portable")
    for threads in (1, 2, 3, 8):
        assert whole_report(cli, "--threads", threads) == expected


def test_missing_repeated_and_damaged_parts(cli):
    cli.write("problem.json", samples.tables(cli, rows=50))
    first, second, third = make_parts(cli, 3)
    assert "part 2/3 is missing" in refusal(cli, first, third)
    assert "repeated" in refusal(cli, first, second, second, third)
    assert "not a part" in refusal(cli, "problem.json")
    whole = (cli.folder / second).read_bytes()
    assert "version" in refusal(cli, cli.write("new.part", whole.replace(b"part 2", b"part 9", 1)))
    for place in range(20, len(whole), len(whole) // 10):
        flipped = whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1:]
        for damaged in (flipped, whole[:place]):
            assert "damaged" in refusal(cli, first, cli.write(second, damaged), third)


@pytest.mark.parametrize("change, says", [
    ("data", "input data"), ("problem", "problem file"), ("options", "options"),
    ("count", "number of parts")])
def test_a_part_of_another_run_is_refused(cli, change, says):
    question = samples.tables(cli, rows=50)
    cli.write("problem.json", question)
    make_parts(cli, 2)
    os.rename(cli.folder / "1.part", cli.folder / "old.part")
    if change == "data":
        cli.write("a.csv", (cli.folder / "a.csv").read_text().replace("7.50", "7.51"))
    if change == "problem":
        cli.write("problem.json", {**question, "partial": True})
    make_parts(cli, 3 if change == "count" else 2, "--abs-tol", int(change == "options"))
    assert says in refusal(cli, "old.part", "2.part")


def test_a_merge_cannot_list_more_than_its_parts(cli):
    cli.write("problem.json", samples.tables(cli, rows=50))
    names = make_parts(cli, 2, "--max-findings", "3")
    assert len(cli.report("merge-parts", *names, "--max-findings", "2")["obstructions"]) == 2
    assert "--max-findings all" in refusal(cli, *names, "--max-findings", "4")
    assert "--max-findings all" in refusal(cli, *names, "--write-baseline", "known.json")
    make_parts(cli, 2, "--max-findings", "all")
    assert cli.run("merge-parts", *names, "--write-baseline", "known.json").returncode == 1
    assert cli.run("check", "problem.json", "--baseline", "known.json").returncode == 0
    done = cli.run("check", "problem.json", "--baseline", "known.json", "--part", "1/1",
                   "--out", "1.part")
    assert done.returncode == 2 and "baselines to merge-parts" in done.stderr


def resumed(cli, *arguments):
    report = cli.report("check", "problem.json", "--checkpoint", "saved/here", *arguments)
    return report["backend"]["parts_resumed"], report["counts"]["by_kind"].get("mismatch", 0)


def test_a_checkpoint_is_reused_only_while_it_holds(cli):
    cli.write("problem.json", samples.tables(cli, rows=50))
    assert resumed(cli) == (0, PLANTED)
    assert resumed(cli) == (8, PLANTED)
    torn = sorted((cli.folder / "saved/here").iterdir())[2]
    torn.write_bytes(torn.read_bytes()[:-9])
    assert resumed(cli) == (7, PLANTED)
    assert resumed(cli, "--abs-tol", "1") == (0, 0)
    assert resumed(cli) == (0, PLANTED)
    cli.write("b.csv", (cli.folder / "a.csv").read_text())
    assert resumed(cli) == (0, 0)


@pytest.mark.parametrize("sample", [samples.tables, samples.tiles, samples.ring])
def test_a_killed_run_resumes(cli, sample):
    cli.write("problem.json", sample(cli))
    expected = whole_report(cli)
    started = time.monotonic()
    whole_report(cli, "--checkpoint", "timed")
    duration = time.monotonic() - started
    for point in range(12):
        folder = f"saved-{point}"
        process = subprocess.Popen([PROGRAM, "check", "problem.json", "--checkpoint", folder],
                                   cwd=cli.folder, stdout=subprocess.DEVNULL)
        time.sleep(duration * point / 12)
        process.send_signal(signal.SIGKILL)
        process.wait()
        assert whole_report(cli, "--checkpoint", folder) == expected
