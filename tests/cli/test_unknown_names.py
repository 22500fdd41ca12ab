"""The error for an unknown name lists the known ones, and gives ours for another tool's."""

import pytest

from harness import problem

VIEWS = [{"name": name, "rows": [{"id": 1, "amount": 2}]} for name in ("crm", "billing")]


@pytest.mark.parametrize("theirs, ours", [
    ("--atol", "--abs-tol"), ("--rtol", "--rel-tol"), ("--sep", "--delimiter"),
    ("--exclude", "--ignore"), ("--join_columns", "--key")])
def test_another_tools_option(cli, theirs, ours):
    done = cli.run("diff", "a.csv", "b.csv", theirs, 1)
    assert done.returncode == 2 and f"did you mean {ours}?" in done.stderr


@pytest.mark.parametrize("fields, says", [
    ({"tolerance": {"rtol": 1}}, 'did you mean "rel"? Use one of: abs, rel'),
    ({"primary_key": ["id"]}, 'did you mean "key"?'),
    ({"columns": {"amount": {"type": "int"}}}, 'did you mean "number"?'),
    ({"allow": ["everything"]}, "use one of: missing_columns, missing_fields"),
    ({"views": [{**VIEWS[0], "where": "ifnull(id, 0) = 1"}]}, 'did you mean "coalesce"?'),
    ({"compare": ["amont"]}, 'did you mean "amount"? Use one of: '),
])
def test_a_field_word_function_or_column(cli, fields, says):
    assert says in cli.refusal({**problem("tables", key=["id"], views=VIEWS), **fields})


def test_a_long_list_is_cut(cli):
    views = [{"name": f"view {number}", "data": {"v": 1}} for number in range(100)]
    message = cli.refusal(problem("documents", views=views), "--reference", "the original")
    assert "view 0, view 1" in message and message.endswith("view 39 and 60 more\n")
