"""Every allocation of YAML and of the rules for lists is failed in turn."""

from sweeping import sweep

FIRST = """\
base: &base {size: 0x10, ref: !Ref a}
pods: [{name: web, <<: *base}, {name: db}]
moved: [{id: 1}, {id: 2}]
tags: [x, y]
timeout: 010
"""
SECOND = """\
base: {size: 16, ref: !Ref a}
pods: [{name: web, size: 2}]
moved: [{id: 2}, {id: 1}]
tags: [z, x]
timout: 10
"""


def write_problem(cli, **fields):
    cli.write("problem.json", {
        "sheafcheck": 2, "kind": "documents", "lists": {"/tags": "set", "*": {"key": "name"}},
        "views": [{"file": cli.write("a.yaml", FIRST)}, {"file": cli.write("b.yaml", SECOND)}],
        **fields})


def test_checking(cli):
    write_problem(cli)
    sweep(cli, "out.json", "check", "problem.json", "--report", "out.json")


def test_gluing(cli):
    write_problem(cli, allow=["missing_fields"])
    sweep(cli, "out.yaml", "glue", "problem.json", "--out", "out.yaml", "--prefer", "a.yaml",
          statuses=[0])
