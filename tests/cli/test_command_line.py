"""Arguments, help, exit statuses and the terminal."""

import hashlib
import json
import os
import pty
import subprocess
import time

import pytest

import samples
from harness import PROGRAM, problem

COMMANDS = ["diff", "check", "documents", "tables", "arrays", "glue", "cohomology", "merge-parts",
            "migrate", "devices", "kernels"]


def two_numbers(first, second, **fields):
    views = [{"name": "a", "data": {"x": first}}, {"name": "b", "data": {"x": second}}]
    return problem("documents", views=views, **fields)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(cli, command):
    assert f"\n  {command} " in cli.run("--help").stdout
    done = cli.run(command, "--help")
    assert done.returncode == 0 and done.stdout.startswith(f"Usage: sheafcheck {command}")
    assert done.stdout == cli.run("help", command).stdout


def test_version(cli):
    assert cli.run("--version").stdout == f"sheafcheck {cli.check(two_numbers(1, 1))['version']}\n"


@pytest.mark.parametrize("arguments, says", [
    ("", "no command"),
    ("chek p.json", 'did you mean "check"'),
    ("p.json", "sheafcheck check p.json"),
    ("check", "usage: sheafcheck check PROBLEM"),
    ("check absent.json", "absent.json: cannot read it"),
    ("check p.json --fromat json", "did you mean --format"),
    ("check p.json -x", "unknown option -x"),
    ("check p.json --format", "needs a value"),
    ("check p.json --format yaml", "text|json|markdown|html|junit"),
    ("check p.json --checkpoint=", "empty"),
    ("check p.json --baseline k.json --report ./k.json", "separate files"),
    ("check p.json --write-baseline k.json --report k.json", "separate files"),
    ("glue p.json --out k.json --report k.json", "separate files"),
    ("documents p.json --part 1/2", "problem file"),
    ("check p.json --timings=no", "takes no value"),
    ("check p.json --key id", "check has no option --key"),
    ("check p.json --threads 0", "--threads"),
    ("check p.json --max-findings -1", '"all"'),
    ("check p.json --memory lots", "512M"),
    ("check p.json --rel-tol 5", "0.05"),
    ("check p.json --abs-tol -1", "--abs-tol: the absolute tolerance must not be negative"),
    ("check p.json --report r.pdf", ".html"),
    ("check p.json --report p.json", "reads that file"),
    ("check p.json --out r.json", "--report"),
    ("check p.json --part 0/2 --out x", "no part 0 of 2"),
    ("check p.json --part 3 --out x", "I/N"),
    ("check p.json --part 1/2 --out x --report r.json", "merge-parts"),
    ("glue p.json", "--out"),
    ("glue p.json --out p.json", "reads that file"),
    ("cohomology p.json", '"site"'),
    ("tables a.csv b.csv", "--key"),
    ("tables a.csv --key id --type money", "COLUMN=TYPE"),
    ("kernels build", "--arch"),
    ("devices --format html", "text or json"),
])
def test_wrong_usage_is_explained(cli, arguments, says):
    cli.write("p.json", two_numbers(1, 1))
    done = cli.run(*arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert says in done.stderr
    assert json.loads((cli.folder / "p.json").read_text()) == two_numbers(1, 1)


def test_several_problems_give_the_highest_status(cli):
    good, bad = cli.write("good.json", two_numbers(1, 1)), cli.write("bad.json", two_numbers(1, 2))
    report = cli.report("check", good, bad)
    assert report["verdict"] == "obstructed"
    assert [(each["name"], each["verdict"]) for each in report["reports"]] == [
        ("good", "compatible"), ("bad", "obstructed")]


def test_an_unreadable_problem_keeps_the_run_from_passing(cli):
    cli.write("report.json", "earlier")
    done = cli.run("check", cli.write("good.json", two_numbers(1, 1)), cli.write("cut.json", "{"),
                   "--format", "json", "--report", "report.json")
    assert done.returncode == 2 and done.stderr.startswith("cut.json:1:")
    assert json.loads(done.stdout)["verdict"] is None
    assert (cli.folder / "report.json").read_text() == "earlier"


def test_each_tolerance_option_replaces_its_half(cli):
    question = two_numbers(100, 103, tolerance={"abs": 1, "rel": 0.01})
    assert cli.check(question)["verdict"] == "obstructed"
    report = cli.check(question, "--abs-tol", "0", "--abs-tol", "2")
    assert report["verdict"] == "compatible"
    assert report["tolerance"] == {"abs": "2", "rel": "0.01"}


def test_paths_are_relative_to_the_problem_and_inputs_are_hashed(cli):
    for name in ("b", "a"):
        cli.write(f"odd [1]/{name}.doc.json", {"x": 1})
    path = cli.write("odd [1]/p.json", problem("documents", views=[{"file": "*.doc.json"}]))
    digest = hashlib.sha256(b'{"x": 1}').hexdigest()
    assert cli.report("check", path)["inputs"][1:] == [
        {"file": "a.doc.json", "sha256": digest}, {"file": "b.doc.json", "sha256": digest}]
    assert cli.report("check", path, "--no-digest")["inputs"][1]["sha256"] is None


def test_a_problem_can_come_through_a_pipe(cli):
    assert cli.report("check", "-", input=json.dumps(two_numbers(1, 3)))["max_gap"] == "2"


def test_timings_name_every_stage(cli):
    timings = cli.check(two_numbers(1, 2), "--timings")["timings"]
    assert [each["stage"] for each in timings] == [
        "read", "parse", "compile", "plan", "kernel build", "upload", "filter", "judge", "report"]
    assert timings[1]["items"] > 0


@pytest.mark.parametrize("no_color, coloured", [("", True), ("1", False)])
def test_colour_is_for_terminals(cli, no_color, coloured):
    path = cli.write("p.json", two_numbers(1, 2))
    assert "\x1b" not in cli.run("check", path).stdout
    screen, terminal = pty.openpty()
    subprocess.run([PROGRAM, "check", path], cwd=cli.folder, stdout=terminal,
                   env={**os.environ, "TERM": "xterm", "NO_COLOR": no_color})
    assert (b"\x1b[" in os.read(screen, 4096)) == coloured


@pytest.mark.parametrize("sample", [samples.replicas, samples.tables])
@pytest.mark.parametrize("open_errors, shown", [(pty.openpty, True), (os.pipe, False)])
def test_progress_is_for_terminals(cli, sample, open_errors, shown):
    question = json.dumps(sample(cli))
    screen, errors = open_errors()
    os.mkfifo(cli.folder / "slow.json")
    process = subprocess.Popen([PROGRAM, "check", "slow.json"], cwd=cli.folder,
                               stdout=subprocess.DEVNULL, stderr=errors)
    with open(cli.folder / "slow.json", "w") as pipe:
        time.sleep(0.6)  # longer than a run stays quiet
        pipe.write(question)
    assert process.wait() == 1
    os.write(errors, b"end")
    assert (b"checking:" in os.read(screen, 4096)) == shown
