"""sheafcheck-mpi on ranks of this machine."""

import json
import os
import subprocess
from fractions import Fraction

import pytest

import samples
from harness import BUILD, ROOT
from samples import PLANTED, SAMPLES, comparable

PROGRAM = BUILD / "sheafcheck-mpi"
MPIRUN = ROOT / "tests/mpi/launch"


def mpirun(cli, *arguments):
    return subprocess.run([MPIRUN, *map(str, arguments)], cwd=cli.folder, text=True,
                          stdin=subprocess.DEVNULL, capture_output=True, timeout=120)


@pytest.mark.parametrize("sample", SAMPLES)
def test_ranks_give_the_single_report(cli, sample):
    arguments = ["check", cli.write("problem.json", sample(cli)), "--format", "json"]
    expected = comparable(cli.run(*arguments).stdout)
    for ranks in (1, 2, 3, 7):
        done = mpirun(cli, "-n", ranks, PROGRAM, *arguments)
        assert done.returncode == 1, done.stderr
        assert comparable(done.stdout) == expected
        assert json.loads(done.stdout)["counts"]["by_kind"]["mismatch"] == PLANTED


def test_the_means_sample_would_expose_a_mean_of_means(cli):
    samples.means(cli)
    lines = [line.split(",") for line in (cli.folder / "lines.csv").read_text().split()[1:]]

    def mean(rows):
        amounts = [Fraction(amount) for account, amount in rows if account == "20"]
        return sum(amounts) / len(amounts)

    assert mean(lines) == 21
    for cut in (len(lines) // 7, len(lines) // 3, len(lines) // 2):
        assert (mean(lines[:cut]) + mean(lines[cut:])) / 2 != 21


def test_a_compatible_run_has_status_zero_and_one_report(cli):
    samples.tables(cli)
    done = mpirun(cli, "-n", 3, PROGRAM, "tables", "a.csv", "c.csv", "--key", "id", "--partial",
                  "--format", "json")
    assert done.returncode == 0 and json.loads(done.stdout)["verdict"] == "compatible"


def test_bad_input_in_one_ranks_range_gives_the_single_runs_error(cli):
    cli.write("problem.json", samples.tables(cli))
    with open(cli.folder / "b.csv", "a") as file:
        file.write("1,2,3,4\n")
    done = mpirun(cli, "-n", 3, PROGRAM, "check", "problem.json")
    assert (done.returncode, done.stdout) == (2, "")
    assert cli.run("check", "problem.json").stderr in done.stderr


@pytest.mark.parametrize("other, says", [
    (["problem.json", "--abs-tol", "1"], "different options"),
    (["other.json"], "different problem"),
    (["absent.json"], "absent.json"),
    (["problem.json", "--fromat"], "--format"),
])
def test_ranks_must_agree_on_the_run(cli, other, says):
    question = samples.tables(cli, rows=50)
    cli.write("problem.json", question)
    cli.write("other.json", {**question, "partial": True})
    done = mpirun(cli, "-n", 1, PROGRAM, "check", "problem.json", ":",
                  "-n", 1, PROGRAM, "check", *other)
    assert (done.returncode, done.stdout) == (2, "") and says in done.stderr


@pytest.mark.parametrize("value, status", [(1, 0), (2, 2)])
def test_ranks_with_their_own_copies_must_hold_the_same_bytes(cli, value, status):
    for name in ("first/a.csv", "first/b.csv", "second/a.csv"):
        cli.write(name, "id,v\n1,1\n")
    cli.write("second/b.csv", f"id,v\n1,{value}\n")
    command = [PROGRAM, "tables", "a.csv", "b.csv", "--key", "id"]
    done = mpirun(cli, "-n", 1, "-wdir", cli.folder / "first", *command, ":",
                  "-n", 1, "-wdir", cli.folder / "second", *command)
    assert done.returncode == status, done.stderr
    assert ('different input data in "b.csv"' in done.stderr) == (status == 2)


@pytest.mark.parametrize("sample", SAMPLES)
def test_ranks_write_the_single_runs_csv(cli, sample):
    arguments = ["check", cli.write("problem.json", sample(cli)), "--max-findings", 1, "--report"]
    assert cli.run(*arguments, "single.csv").returncode == 1
    assert mpirun(cli, "-n", 3, PROGRAM, *arguments, "ranks.csv").returncode == 1
    assert (cli.folder / "ranks.csv").read_bytes() == (cli.folder / "single.csv").read_bytes()


def test_a_rank_that_dies_leaves_no_verdict(cli):
    cli.write("problem.json", samples.tables(cli, rows=50))
    os.mkfifo(cli.folder / "never.json")
    # The second rank is killed once it is waiting for its problem.
    dying = f'"{PROGRAM}" check never.json & exec 3>never.json; kill -9 $!; touch killed; wait $!'
    done = mpirun(cli, "-n", 1, PROGRAM, "check", "problem.json", ":", "-n", 1, "sh", "-c", dying)
    assert (cli.folder / "killed").exists(), done.stderr
    assert done.returncode not in (0, 1) and done.stdout == ""


def test_a_message_above_two_gibibytes(cli):
    done = mpirun(cli, "-n", 2, BUILD / "tests/mpi/long_message")
    assert done.returncode == 0 and f"rank 1 received {2**31 + 12345} bytes" in done.stdout


@pytest.mark.parametrize("memory", ["32M", "1G"])
def test_rows_sent_whole_or_by_offset_give_the_single_report(cli, memory):
    """In little memory the files do not stay mapped, so rows go whole, as between machines."""
    for name, changed in (("a.csv", None), ("b.csv", 1234)):
        rows = (f"{row},{'x' * 100}{row == changed}\n" for row in range(40_000))
        cli.write(name, "id,v\n" + "".join(rows))
    arguments = ["tables", "a.csv", "b.csv", "--key", "id", "--format", "json", "--memory", memory]
    done = mpirun(cli, "-n", 3, PROGRAM, *arguments)
    assert done.returncode == 1 and "interrupted" not in done.stderr
    assert comparable(done.stdout) == comparable(cli.run(*arguments).stdout)
    assert json.loads(done.stdout)["counts"]["obstructions"] == 1
