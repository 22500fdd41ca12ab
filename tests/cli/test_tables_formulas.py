"""Row numbers, nested members, chained definitions, patterns, long lists and blank terms."""

import json
import random

import pytest

from harness import mismatch_places
from table_pairs import column_file, differing_rows, json_lines, pair, warning, warning_kinds

JSON_FIRST = ("a.jsonl", "b.csv")


def kept(cli, cells, where):
    """The numbers of the cells that the filter keeps."""
    question = pair(cli, column_file(cells), "id,v\n", {"where": where})
    found = cli.check(question, "--max-findings", "all")["obstructions"]
    return [int(one["at"]["key"][0]) for one in found if one["kind"] == "missing_row"]


@pytest.mark.parametrize("threads", [1, 3])
def test_rows_are_numbered_through_chunks_and_files(cli, threads):
    values = [f"value {i}" for i in range(40000)]
    cli.write("p1.csv", "v\n" + "".join(f"{v}\n\n" for v in values[:25000]))
    cli.write("p2.jsonl", json_lines({"v": v} for v in values[25000:37000]) + "\n")
    cli.write("p3.json", [{"v": v} for v in values[37000:]])
    values[20000] = values[36000] = values[39000] = "changed"
    question = pair(cli, "", "v\n" + "\n".join(values), {"file": "p[123].*"}, version=2,
                    key=["#row"])
    report = cli.check(question, "--threads", threads)
    assert report["counts"]["obstructions"] == 3
    assert differing_rows(report) == [20001, 36001, 39001]


def test_a_filter_reads_the_rows_number_without_comparing_it(cli):
    view = {"where": "#row > 1"}
    report = cli.check(pair(cli, "id,v\n9,z\n1,x\n2,y\n", "id,v\n8,z\n2,y\n1,x\n", view, view,
                            version=2))
    assert (report["verdict"], warning_kinds(report)) == ("compatible", ["filtered_rows"] * 2)


def test_nested_members(cli):
    rows = [{"meta": {"id": 1, "cost": {"net": 5}}}, {"meta": {"id": 2, "cost": None}}]
    view = {"define": {"id": "meta.id", "v": "coalesce(meta.cost.net, 0) * 2"}}
    question = pair(cli, json_lines(rows), "id,v\n1,10\n2,1\n", view, names=JSON_FIRST, version=2)
    assert [found["at"] for found in cli.check(question)["obstructions"]] == [
        {"key": ["2"], "column": "v"}]
    view["define"]["id"] = "meta.di"
    assert "meta.di" in cli.refusal(question)


def test_a_nested_member_as_key_and_compared_column(cli):
    rows = [{"m": {"id": 1, "v": 2}}]
    question = pair(cli, json_lines(rows), "m.id,m.v\n1,3\n", names=JSON_FIRST, key=["m.id"],
                    compare=["m.v"])
    assert mismatch_places(cli.check(question)) == [{"key": ["1"], "column": "m.v"}]
    cli.write("a.jsonl", json_lines([{**rows[0], "m.v": 3}]))
    assert cli.check(question)["verdict"] == "compatible"


def test_an_ignored_member_is_left_out_of_its_value(cli):
    rows = [{"id": i, "v": {"at": 1, "items": [{"at": 1, "n": 1}], "x": {"at": 1}}} for i in (0, 1)]
    texts = ['{"items": [{"n": 1, "at": 9}], "x": {"at": 1}}',
             '{"at": 9, "items": [{"n": 1}], "x": {"at": 9}}']
    report = cli.check(pair(cli, json_lines(rows), column_file(texts), names=JSON_FIRST,
                            ignore=["v.at", "v.items.a*"]))
    assert differing_rows(report) == [1]
    assert warning_kinds(report) == ["ignored_columns"] * 2


def test_a_nested_key_matches_the_text_beside_it(cli):
    question = pair(cli, json_lines([{"v": {"b": 1, "a": 2}, "id": 0}]),
                    column_file(['{"a": 2.0, "b": 1}']), names=JSON_FIRST, key=["v"])
    assert cli.check(question)["verdict"] == "compatible"
    del question["key"]
    assert cli.check(question)["verdict"] == "compatible"


def test_rows_with_members_of_their_own(cli):
    rng = random.Random(5)
    rows = [{"id": i, **{f"m{rng.randrange(400)}": i for _ in range(3)}} for i in range(900)]
    other = json.loads(json.dumps(rows))
    lost = list(other[700])[1]
    del other[700][lost]
    rng.shuffle(other)
    report = cli.check(pair(cli, json_lines(rows), json_lines(other), names=("a.jsonl", "b.jsonl")))
    assert mismatch_places(report) == [{"key": ["700"], "column": lost}]


def test_a_definition_sees_earlier_ones_under_names_that_the_file_lacks(cli):
    define = {"v": "v + 100", "twice": "v * 2", "alias": "twice", "id": "alias + 1"}
    view = {"define": define, "where": "id > 3"}
    question = pair(cli, "Title\nv\n1\n2\n", "id,v\n5,102\n", view, version=2)
    assert cli.check(question)["verdict"] == "compatible"
    question["views"][0]["define"] = {"id": "later", "later": "v"}
    assert '"later"' in cli.refusal(question)


def test_a_long_chain_of_definitions(cli):
    define = {f"d{i + 1}": f"d{i} + 1" for i in range(3000)}
    view = {"define": {**define, "v": "d3000"}, "where": "v > 3000"}
    question = pair(cli, "id,d0\n0,0\n1,1\n2,2\n", "id,v\n1,3001\n2,0\n", view, version=2)
    report = cli.check(question)
    assert (report["counts"]["obstructions"], differing_rows(report)) == (1, [2])


@pytest.mark.parametrize("pattern, parts", [
    ("INV-[0-9]+", ["INV-7", "", "INV-12"]), ("-(\\d)(\\d)?", ["7", "", "1"]),
    ("(é)|Paid", ["", "é", ""]), ("^\\w+", ["Paid", "café", "INV"])])
def test_extract(cli, pattern, parts):
    view = {"define": {"v": f"extract(v, '{pattern}')"}}
    first = column_file(["Paid INV-7 thanks", "café", "INV-12 INV-3"] * 3 + [""])
    question = pair(cli, first, column_file(parts * 3 + [""]), view)
    assert cli.check(question)["verdict"] == "compatible"


def test_patterns_may_come_from_cells(cli):
    assert kept(cli, [f"^{i * 2 % 100}$" for i in range(100)] + ["1"],
                "not is_blank(extract(id, v))") == [0, 100]


@pytest.mark.parametrize("pattern, start, cause", [
    ("(a", "problem.json:", "no regular expression"), ("^(a+)+$", "a.csv:2:", "past a limit")])
def test_a_pattern_that_cannot_be_matched_is_refused(cli, pattern, start, cause):
    view = {"define": {"v": f"extract(v, '{pattern}')"}}
    message = cli.refusal(pair(cli, column_file(["a" * 60 + "b"]), "id,v\n", view))
    assert message.startswith(start) and cause in message


@pytest.mark.parametrize("tested", ["v", "trim(v)", "v + 0", "coalesce(v, 7)"])
def test_a_long_list_means_what_its_comparisons_do(cli, tested):
    rng = random.Random(tested)
    cells = [rng.choice(["", "{}", "{}.0", "0{}", " {}"]).format(rng.randrange(60))
             for _ in range(300)]
    items = [rng.choice(["{}", "'{}'", "{}.00", "'0{}'"]).format(rng.randrange(60))
             for _ in range(30)] + ["id"]
    expected = kept(cli, cells, " or ".join(f"{tested} = {item}" for item in items))
    assert 0 < len(expected) < len(cells)
    assert kept(cli, cells, f"{tested} in ({', '.join(items)})") == expected


LEDGER = "id,debit,credit\n1,,\n2,1,5\n3,,100\n"


@pytest.mark.parametrize("view", [
    {"define": {"v": "credit - debit"}}, {"define": {"c": "credit * 2", "v": "debit + c"}},
    {"define": {"v": "1"}, "where": "credit - debit > 0 or id = 3"},
    {"define": {"v": "if(is_blank(credit - debit), credit - debit, 0)"}}])
def test_a_blank_term_is_refused_unless_waived(cli, view):
    question = pair(cli, LEDGER, "id,v\n", view, version=2)
    message = cli.refusal(question)
    assert message.startswith("a.csv:4:") and "coalesce" in message
    assert "a.csv" in warning(cli.check({**question, "allow": ["blank_terms"]}), "blank_terms")


@pytest.mark.parametrize("view", [
    {"define": {"v": "coalesce(credit - debit, 0)"}}, {"define": {"v": "debit + 1"}},
    {"define": {"v": "if(is_blank(debit), credit, credit - debit)"}},
    {"define": {"v": "credit - debit"}, "where": "v > 0"}, {"define": {"v": "credit * debit"}}])
def test_a_blank_term_that_loses_nothing_is_no_error(cli, view):
    report = cli.check(pair(cli, LEDGER, "id,v\n", view, version=2))
    assert "blank_terms" not in warning_kinds(report)
