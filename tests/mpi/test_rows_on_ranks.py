"""Tables with no key, or with repeated keys, on ranks."""

import json

import pytest

from samples import comparable
from test_ranks import PROGRAM, mpirun


@pytest.mark.parametrize("options, kinds", [
    ((), {"unmatched_row": 3}), (("--key", "k", "--allow", "repeated_keys"), {"duplicate_key": 2})])
def test_ranks_give_the_single_report(cli, options, kinds):
    rows = [f"{i % 5000},{i},some words to fill chunks\n" for i in range(20_000)]
    cli.write("a.csv", "k,id,note\n" + "".join(rows))
    cli.write("b.csv", "k,id,note\n" + "".join(reversed(rows[2:])) + "0,0,other words\n")
    arguments = ["diff", "a.csv", "b.csv", *options, "--format", "json"]
    done = mpirun(cli, "-n", 3, PROGRAM, *arguments)
    assert json.loads(done.stdout)["counts"]["by_kind"] == kinds, done.stderr
    assert comparable(done.stdout) == comparable(cli.run(*arguments).stdout)
