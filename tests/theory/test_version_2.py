"""Each rule, field and dialect of version 2 on a small table, with the obstructions it gives."""

import json

import pytest

from harness import problem
from verifier import BAD_INPUT, VERIFIED, WRONG, expect_only_the_truth, run_checker, verify

PLAIN = "id,v\n1,2\n"
JSON_LINES = {"format": "jsonl"}


def case(kinds, *views, **fields):
    """A view is its text, or its text and its fields."""
    return kinds, [view if isinstance(view, tuple) else (view, {}) for view in views], fields


def lines(*rows, **view):
    return "".join(json.dumps(row) + "\n" for row in rows), {**JSON_LINES, **view}


def dated(cell, date_format, same, kind="timestamp"):
    return case({}, (f"id,v\n1,{cell}\n", {"date_format": date_format}), f"id,v\n1,{same}\n",
                columns={"v": {"type": kind}})


def written(cli, views, **fields):
    listed = [{"file": cli.write(f"{number}.csv", text), **view}
              for number, (text, view) in enumerate(views)]
    question = problem("tables", views=listed, **{"key": ["id"], **fields}, sheafcheck=2)
    return {name: value for name, value in question.items() if value is not None}


MISMATCH = {"mismatch": 1}
CASES = {
    "renamed column": case({"missing_column": 2}, "id,v,a\n1,2,3\n", "id,v,b\n1,2,3\n"),
    "one view may lack columns": case({"missing_column": 1}, "id,v,a\n1,2,3\n",
                                      (PLAIN, {"allow": ["missing_columns"]}), PLAIN),
    "compared column": case({"missing_column": 1}, "id,v,a\n1,2,3\n", "id,v,a,b\n1,2,3,4\n",
                            PLAIN, compare=["v", "a"]),
    "compared column of one view": case({"missing_column": 1}, "id,v,a\n1,2,3\n", PLAIN,
                                        compare=["v", "a"]),
    "column that is only read": case({}, ("id,c,on\n1,200,y\n", {
        "define": {"half": "c / 200", "v": "half * 2"}, "where": "on = 'y'"}), PLAIN),
    "column that is redefined": case({"missing_column": 1},
                                     ("id,v,a\n1,2,3\n", {"define": {"a": "a + 1"}}), PLAIN),
    "column that a roll-up drops": case({}, ("id,v,a\n1,2,3\n", {"rollup": {"v": "sum"}}), PLAIN),
    "no key, and JSON with no rows": case({"unmatched_row": 1}, lines(), PLAIN, key=None,
                                          allow_disjoint=True),
    "only headers": case({"nothing_compared": 2}, "id,v\n", "id,v\n"),
    "only headers, allowed": case({}, "id,v\n", ("[]", {"format": "json"}), allow=["empty"]),
    "all filtered, not allowed": case({"nothing_compared": 2}, (PLAIN, {"where": "v = 0"}),
                                      "id,v\n", allow=["empty"]),
    "empty text and null": case(MISMATCH, lines({"id": 1, "v": "", "n": 1}),
                                lines({"id": 1, "v": None, "n": 1}), "id,v,n\n1,,1\n"),
    "blank that may be either": case({}, lines({"id": 1, "v": "", "n": 1}), "id,v,n\n1,,1\n"),
    "own blanks win": case({}, lines({"id": 1, "v": "", "n": 1}, blanks=[""]),
                           lines({"id": 1, "v": None, "n": 1})),
    "empty key and null key": case({"missing_row": 1}, lines({"id": "", "v": 1}),
                                   lines({"id": "", "v": 1}, {"id": None, "v": 1})),
    "empty key beside a plain CSV": case({}, lines({"id": "", "v": 1}), "id,v\n,1\n"),
    "quoted empty": case(MISMATCH, ('id,v,n\n1,"",1\n,,\n', {"quoted_empty": "text"}),
                         lines({"id": 1, "v": None, "n": 1}, {})),
    "codes": case({"mismatch": 2}, "id,v\n1,+44\n2,12E3\n3,1e-1\n4,+1.5\n",
                  "id,v\n1,44\n2,12000\n3,0.1\n4,1.5\n"),
    "blank term that is taken": case({}, ("id,a,b\n1,,2\n", {
        "define": {"v": "coalesce(a - b, 2)"}}), PLAIN),
    "unnamed column": case(MISMATCH, "id,v,\n1,2,x\n", PLAIN),
    "unnamed columns, blank": case({}, "id,v,,\n1,2,,\n", "id,v,\n1,2,\n"),
    "unnamed index as the key": case({}, (",v\n1,2\n", {"define": {"id": ""}}), PLAIN),
    "repeated name": case(MISMATCH, "id,v,v\n1,p,p\n", "id,v,v\n1,p,q\n"),
    "repeated name, ignored": case({}, "id,n,v,v\n1,1,p,p\n", "id,n,v,v\n1,1,r,q\n", ignore=["v"]),
    "no header": case(MISMATCH, ("1;x;p\n2;y;q\n", {"header": False}),
                      ("1,x,r\n2,y,q\n", {"header": False}), key=["#1"]),
    "numbered header": case({}, ("id,12345\n\nid,v\n1,2\n", {"header": 3}), PLAIN),
    "header that is replaced": case({}, ("a,b\n1,2\n", {"header": 1, "column_names": ["id", "v"]}),
                                    PLAIN),
    "header in a comment": case({}, ("# id v\n1 2\n# end\n", {
        "header": 1, "comment": "#", "delimiter": "whitespace"}), PLAIN),
    "header over short rows with no key": case({}, "id,v,n\n1,2\n3,4\n", "id,v,n\n3,4,\n1,2,\n",
                                               key=None),
    "title over rows with no key": case({}, "A title\nid;v\n1;2\n3;4\n", "id,v\n3,4\n1,2\n",
                                        key=None),
    "escapes": case({}, ('id,v\n1,"a \\"b\\" \\\\ \\n"\n', {"escape": "\\"}),
                    'id,v\n1,"a ""b"" \\ \\n"\n'),
    "no quotes": case({}, ('id\tv\n1\t"a\\tb\\\t\n', {"escape": "\\", "quote": None}),
                      'id,v\n1,"""a\tb\t"\n'),
    "aligned columns": case({}, ('  id \t v\n  1   "a b"  \n', {"delimiter": "whitespace"}),
                            "id,v\n1,a b\n"),
    "by position": case(MISMATCH, "v\n1\n2\n", "v\n1\n3\n", key=["#row"]),
    "position before where": case({}, ("v\n1\n2\n", {"where": "v = 2"}),
                                  ("id,v\n2,2\n", {"define": {"#row": "id"}}), key=["#row"]),
    "nested member": case({}, lines({"meta": {"a": {"b": 1}}, "v": 2}, define={"id": "meta.a.b"}),
                          PLAIN),
    "nested member compared": case(MISMATCH, lines({"id": 1, "m": {"a": 1, "b": 1}}),
                                   lines({"id": 1, "m": {"a": 2, "b": 2}}), compare=["m.a"]),
    "nested within the tolerance": case({}, lines({"id": 1, "v": [1, {"a": 2}]}),
                                        'id,v\n1,"[1.5, {""a"": 2}]"\n', tolerance={"abs": 1}),
    "nested key": case({}, lines({"id": {"a": 1, "b": 2}, "v": 2}),
                       lines({"id": {"b": 2.0, "a": 1}, "v": 2})),
    "currencies under a tolerance": case(MISMATCH, "id,v\n1,$2\n", "id,v\n1,€2\n", PLAIN,
                                         columns={"v": {"type": "money"}}, tolerance={"abs": 9}),
    "currency of a sum": case(MISMATCH, ("id,v\n1,$1\n1,1\n", {"rollup": "sum"}), "id,v\n1,€2\n",
                              columns={"v": {"type": "money"}}),
    "exact name before a glob": case(MISMATCH, "id,va,vb\n1,07,07\n", "id,va,vb\n1,7,7\n",
                                     columns={"v*": {"type": "number"}, "vb": {"type": "text"}}),
    "shortest float64": case(MISMATCH, "id,v\n1,9007199254740993\n2,5e-324\n",
                             "id,v\n1,1e23\n2,4e-324\n", columns={"v": {"type": "float64"}}),
    "serial date": dated("45360.75", "excel", "2024-03-09", "date"),
    "serial time": dated("45360.4166666667", "excel", "2024-03-09T10:00:00Z"),
    "epoch": dated("-1", "epoch", "1969-12-31T23:59:59Z"),
    "epoch in milliseconds": dated("1709978400500", "epoch_ms", "2024-03-09T10:00:00.5Z"),
    "epoch in microseconds": dated("1709978400000001", "epoch_us", "2024-03-09T10:00:00.000001Z"),
    "seconds as a format": dated("1709978400", "%s", "2024-03-09", "date"),
}


@pytest.mark.parametrize("name", CASES)
def test_a_rule_is_followed(cli, name):
    kinds, views, fields = CASES[name]
    report = cli.check(written(cli, views, **fields))
    assert report["counts"]["by_kind"] == kinds
    expect_only_the_truth(cli, report, answer_only=True)


def test_waivers_are_the_users(cli):
    _, views, fields = CASES["renamed column"]
    report = cli.check(written(cli, views, **fields), "--allow", "missing_columns")
    assert "the verdict should be obstructed" in verify(cli, report)[1]
    assert verify(cli, report, "--allow", "empty,missing_columns")[0] == VERIFIED


@pytest.mark.parametrize("define", [{"v": "a - b"}, {"d": "a - b", "v": "d * 1"},
                                    {"v": "if(id = 1, a + b, a - b)"}])
def test_a_sum_may_not_lose_a_term(cli, define):
    views = [("id,a,b\n1,2,0\n2,,\n", {"define": define}), ("id,v\n1,2\n2,\n", {})]
    report = cli.check(written(cli, views))
    assert verify(cli, report)[0] == VERIFIED
    cli.write("0.csv", "id,a,b\n1,2,0\n2,,5\n")
    status, output = verify(cli, report)
    assert status == BAD_INPUT and "coalesce" in output
    assert verify(cli, report, "--allow", "blank_terms")[0] == VERIFIED


def test_names_that_are_set(cli):
    cli.write("in/a.csv", PLAIN)
    views = [{"file": "in/${day}.csv"},
             {"file": cli.write("${day}.csv", "id,day,v\n1,a,2\n1,b,3\n").replace("$", "$$"),
              "where": "day = $day"}]
    report = cli.check(problem("tables", key=["id"], views=views, sheafcheck=2), "--set", "day=a")
    expect_only_the_truth(cli, report, "--set", "day=a")
    cli.write("in/b.csv", PLAIN)
    assert verify(cli, report, "--set", "day=b")[0] == WRONG
    status, output = verify(cli, report)
    assert status == BAD_INPUT and "--set" in output


def test_an_empty_file_of_a_glob_is_skipped(cli):
    cli.write("in/part-0.csv", "")
    cli.write("in/part-1.csv", PLAIN)
    views = [{"file": "part-*.csv"}, {"file": "part-1.csv"}]
    expect_only_the_truth(cli, cli.check(problem("tables", key=["id"], views=views, folder="in")))


@pytest.mark.parametrize("key", [[], ["--key", "id"]], ids=["no key", "key"])
def test_a_report_of_diff(cli, key):
    files = [cli.write("a.csv", PLAIN + "2,3\n"), cli.write("b.jsonl", lines({"id": 1, "v": 3})[0])]
    report = cli.report("diff", *files, *key, "--save-problem", "problem.json")
    assert "xxh128" in report["inputs"][0]
    expect_only_the_truth(cli, report)


def test_a_limit_on_mismatches_leaves_the_verdict(cli):
    options = ["--max-mismatches", "1", "--reference", "0.csv"]
    cli.write("problem.json", written(cli, [(PLAIN, {}), ("id,v\n1,3\n", {})]))
    done = cli.run("check", "problem.json", "--format", "json", *options)
    assert done.returncode == 0
    expect_only_the_truth(cli, json.loads(done.stdout), *options)


def test_problems_with_no_verdict_are_counted(cli):
    cli.write("problem.json", written(cli, [(PLAIN, {}), (PLAIN, {})]))
    cli.write("broken.json", "{")
    done = cli.run("check", "broken.json", "problem.json", "--keep-going", "--format", "json")
    report = json.loads(done.stdout)
    for named in ([], ["--keep-going", "broken.json"]):
        done = run_checker(cli, report, *named)
        assert done.returncode == VERIFIED and "1 problem(s) that got no verdict" in done.stderr
    assert verify(cli, {**report, "verdict": "compatible"})[0] == WRONG
