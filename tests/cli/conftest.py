"""A browser for the tests of the HTML report."""

import shutil

import pytest

from browser import Browser
from harness import lacking


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    if not shutil.which("chromium"):
        lacking("chromium")
    started = Browser(tmp_path_factory.mktemp("chromium"))
    yield started
    started.close()


@pytest.fixture
def show(cli, browser):
    def open_report(*problems, command="check", options=(), **display):
        files = [cli.write(f"p{i}.json", stated) for i, stated in enumerate(problems)]
        done = cli.run(command, *files, "--report", "report.html", *options)
        assert done.returncode in (0, 1), done.stderr
        browser.open(cli.folder / "report.html", **display)
        return browser
    return open_report
