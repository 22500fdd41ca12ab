"""The commands of the recipes in docs/guides/ci.md, in a repository laid out as that page says."""

import os
import re
import subprocess
from xml.etree import ElementTree

import pytest
import yaml

from harness import PROGRAM, ROOT
from report_examples import disagreements

GITHUB, GITLAB = map(yaml.safe_load, re.findall(
    r"```yaml\n(.*?)```", (ROOT / "docs/guides/ci.md").read_text(), re.DOTALL))


@pytest.fixture(params=[0, 1], ids=["accepted", "new"])
def status(cli, request):
    """Lays out a repository whose check must end with this status."""
    program = cli.folder / "vendor/sheafcheck/build/sheafcheck"
    program.parent.mkdir(parents=True)
    program.symlink_to(PROGRAM)
    cli.run("check", cli.write("checks/demo.json", disagreements(1)),
            "--write-baseline", "known.json")
    cli.write("checks/demo.json", disagreements(1 + request.param))
    return request.param


def run_job(cli, commands):
    """The highest status. Commands that install packages are left out."""
    environment = {**os.environ, "GITHUB_STEP_SUMMARY": "summary.md"}
    return max(
        subprocess.run(["sh", "-ec", command], cwd=cli.folder, env=environment).returncode
        for command in commands if not command.startswith("make "))


def test_github_gets_a_summary_and_an_artefact(cli, status):
    steps = GITHUB["jobs"]["sheafcheck"]["steps"]
    assert run_job(cli, [step["run"] for step in steps if "run" in step]) == status
    assert f"{status} new, 1 accepted" in (cli.folder / "summary.md").read_text()
    assert (cli.folder / steps[-1]["with"]["path"]).read_text().startswith("<!DOCTYPE html>")


def test_gitlab_gets_tests_and_an_artefact(cli, status):
    job = GITLAB["sheafcheck"]
    assert run_job(cli, job["script"]) == status
    junit = ElementTree.parse(cli.folder / job["artifacts"]["reports"]["junit"]).getroot()
    assert (junit.get("failures") != "0") == bool(status)
    assert all((cli.folder / path).exists() for path in job["artifacts"]["paths"])


def test_the_recipes_build_with_targets_that_exist():
    commands = [step.get("run", "") for step in GITHUB["jobs"]["sheafcheck"]["steps"]]
    commands += GITLAB["sheafcheck"]["before_script"]
    wanted = {target for command in commands if command.startswith("make ")
              for target in command.split()[3:]}
    listed = subprocess.run(["make", "-s", "help"], cwd=ROOT, capture_output=True, text=True)
    assert wanted and wanted <= set(re.findall(r"^\S+", listed.stdout, re.MULTILINE))
