"""Users' text never acts as a command to the CI server that reads the log."""

import json
import re
from xml.etree import ElementTree

import pytest

from harness import problem
from report_examples import awkward

COMMANDS = ["::error::x", "  ::stop-commands::x", "##[error]x", "a ###[group]",
            "##vso[task.complete]", "##teamcity[buildStatus]"]
OBEYED = re.compile(r"^\s*::|##[a-z]*\[", re.MULTILINE)


def many(word, rows):
    """The word is a key, a column, a value, and the name of a view and of the problem."""
    views = [{"name": name, "rows": [{"id": f"{word}{i}", word: value} for i in range(count)]}
             for name, value, count in [(word, word, rows + 2), ("b", "0", rows), ("c", "0", rows)]]
    return problem("tables", name=word, key=["id"], views=views)


@pytest.mark.parametrize("form", ["text", "json", "markdown", "html", "junit"])
@pytest.mark.parametrize("word", COMMANDS)
def test_no_report_holds_a_command(cli, word, form):
    files = [cli.write(f"{word}{rows}.json", many(word, rows)) for rows in (1, 9, 200)]
    done = cli.run("check", *files, "--format", form)
    assert done.returncode == 1 and not OBEYED.search(done.stdout + done.stderr)


@pytest.mark.parametrize("word", COMMANDS)
def test_json_and_xml_still_give_the_text_back(cli, word):
    cli.write("p.json", awkward(word))
    assert json.loads(cli.run("check", "p.json", "--format", "json").stdout)["name"] == word
    suites = ElementTree.fromstring(cli.run("check", "p.json", "--format", "junit").stdout)
    assert suites[0].get("name") == word


@pytest.mark.parametrize("word", COMMANDS)
def test_no_error_holds_a_command(cli, word):
    cli.write("a.csv", f"id,v\n1,{word}\n")
    for arguments in [(word,), ("check", word), ("check", "a.csv", f"--{word}"),
                      ("tables", "a.csv", "a.csv", "--key", word)]:
        done = cli.run(*arguments)
        assert done.returncode == 2 and done.stderr and not OBEYED.search(done.stderr)


def test_a_problem_s_name_is_quoted_if_it_starts_with_a_mark(cli):
    views = [{"name": "##vso", "dtype": "int8", "data": [1]},
             {"name": "b", "dtype": "int8", "data": [2]}]
    done = cli.run("check", cli.write("p.json", problem("arrays", name="##", views=views)))
    assert done.stdout.startswith('"##": obstructed') and not OBEYED.search(done.stdout)
