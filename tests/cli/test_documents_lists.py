"""Missing fields, the rules for lists, and who is blamed; by example and against an oracle."""

import copy
import fnmatch
import itertools
import json
import random
from collections import Counter

import pytest


def documents(*values, version=2, **fields):
    return {"sheafcheck": version, "kind": "documents", **fields,
            "views": [{"name": name, "data": value} for name, value in zip("abcdefg", values)]}


def found(report):
    return [(item["kind"], item["at"]["pointer"], *item.get("views", []))
            for item in report["obstructions"] if "at" in item]


def test_version_1_warns_of_a_field_that_a_document_lacks(cli):
    report = cli.check(documents({"host": 1, "timeout": 5}, {"host": 1}, version=1))
    warning, = report["warnings"]
    assert report["verdict"] == "compatible" and warning["kind"] == "missing_fields"
    assert ': 1, namely "/timeout" in b.' in warning["message"]


def test_a_missing_field_says_who_has_it_and_suspects_a_misspelling(cli):
    report = cli.check(documents({"host": 1, "timeout": 5, "tls": {"on": 1}},
                                 {"host": 1, "timout": 5}))
    assert found(report) == [("missing_field", "/timeout", "b"), ("missing_field", "/tls", "b"),
                             ("missing_field", "/timout", "a")]
    first, second, _ = report["obstructions"]
    assert [(source["view"], source["text"]) for source in first["provenance"]] == [("a", "5")]
    assert '"timout"' in first["hint"] and "missing_fields" in second["hint"]


def test_one_view_may_be_allowed_to_lack_fields(cli):
    question = documents({"x": 1, "y": 1}, {"x": 1}, {"x": 1})
    question["views"][1]["allow"] = ["missing_fields"]
    report = cli.check(question)
    assert found(report) == [("missing_field", "/y", "c")]
    assert '"/y" in b' in report["warnings"][0]["message"]
    assert [view["missing_fields"] for view in report["summary"]["views"]] == [0, 0, 1]


def test_a_list_claims_only_that_it_is_one_against_something_else(cli):
    report = cli.check(documents({"x": [1]}, {"x": 5}, {"x": {"y": 1}}, {"x": [2]}))
    assert found(report) == [("mismatch", "/x"), ("mismatch", "/x/0")]
    assert [group["value"] for group in report["obstructions"][0]["values"]] == ["[]", "5", "{}"]


def test_empty_documents_pass_only_if_that_is_allowed(cli):
    assert cli.check(documents({}, {}))["verdict"] == "obstructed"
    assert cli.check(documents({}, {}, allow=["empty"]))["verdict"] == "compatible"
    assert cli.check(documents({"x": 1}, {"x": 2}, allow=["empty"],
                               ignore=["/x"]))["verdict"] == "obstructed"


def test_a_set_counts_copies_and_names_the_extra_items(cli):
    finding, = cli.check(documents(["x", "y", "x"], ["y", "z", "x"],
                                   lists={"": "set"}))["obstructions"]
    assert finding["hint"] == 'Extra in "a": "x". Extra in "b": "z".'


def test_keys_are_spelt_by_value_and_escaped(cli):
    report = cli.check(documents([{"m": {"n": "a/b"}, "p": 1.0, "v": 1}, {"m.n": None, "p": 1}],
                                 [{"m": {"n": "a/b"}, "p": 1, "v": 2}],
                                 lists={"*": "whole", "": {"key": ["m.n", "p"]}}))
    assert found(report) == [("mismatch", "/m.n=a~1b,p=1/v"),
                             ("missing_field", "/m.n=null,p=1", "b")]


def test_a_key_that_applies_nowhere_gets_a_warning(cli):
    report = cli.check(documents([{"name": 1}], [{"name": 1}], lists={"*": {"key": "nmae"}}))
    assert [warning["kind"] for warning in report["warnings"]] == ["unused_list_rule"]


@pytest.mark.parametrize("first, second, version, rule", [
    ([{"name": "a"}, {"name": "b"}], [{"name": "b"}], 2, '{"*": {"key": "name"}}'),
    ([1, 2], [2, 1], 2, '{"/x": "set"}'),
    ([1, 2], [2, 1], 1, '{"/x": "set"}'),
    ([{"name": "a", "v": 1}], [{"name": "a", "v": 2}], 2, None),
])
def test_moved_items_get_a_hint(cli, first, second, version, rule):
    hint = cli.check(documents({"x": first}, {"x": second},
                               version=version))["obstructions"][0].get("hint")
    assert hint is None if rule is None else rule in hint and "unchecked" in hint


@pytest.mark.parametrize("lists, says", [
    ({"*": {"key": "n"}}, 'two items of the list at "" have n=1'),
    ({"*": "sets"}, 'did you mean "set"'),
    ({"*": {"key": []}}, "at least one member"),
    ({"*": {"key": [1]}}, "a list's key"),
    ({"*": {}}, '"key"'),
    (["set"], "lists"),
])
def test_bad_rules_and_repeated_keys_are_refused(cli, lists, says):
    assert says in cli.refusal(documents([{"n": 1}, {"n": 1.0}], [], lists=lists))


def test_glue_keeps_indices_and_keys_that_are_ignored(cli):
    question = documents({"r": [1, 2, 3], "k": [{"n": "x", "v": 1}]},
                         {"r": [9, 2], "k": [{"n": "y"}, {"n": "x", "w": 2}]},
                         allow=["missing_fields"], lists={"/k": {"key": "n"}},
                         ignore=["/r/0", "/r/2", "*/n"])
    cli.report("glue", cli.write("problem.json", question), "--out", "out.json")
    assert json.loads((cli.folder / "out.json").read_text()) == {
        "r": [None, 2], "k": [{"n": "x", "v": 1, "w": 2}, {"n": "y"}]}


def test_blame_goes_to_the_minority_or_to_those_that_differ_from_the_reference(cli):
    question = documents({"x": 1}, {"x": 1}, {"x": 1}, {"x": 1.1}, {"x": 9}, tolerance={"abs": 1})
    for options, blamed in ([], [0, 0, 0, 0, 1]), (["--reference", "e"], [1, 1, 1, 1, 0]):
        summary = cli.check(question, *options)["summary"]
        assert [view["mismatches"] for view in summary["views"]] == blamed
        assert [pair["views"] for pair in summary["pairs"]] == [[name, "e"] for name in "abcd"]


def test_the_worst_are_found_past_the_listed_findings(cli):
    report = cli.check(documents([0] * 300, [i % 290 for i in range(300)]), "--max-findings", 2)
    assert [item["gap"] for item in report["summary"]["worst"]] == [
        "289", "288", "287", "286", "285"]


def test_very_many_differing_views_are_not_counted_in_pairs(cli):
    views = [{"name": str(i), "data": {"id": i, f"own{i}": 1}} for i in range(500)]
    report = cli.check({**documents(), "views": views})
    assert report["counts"]["by_kind"] == {"mismatch": 1, "missing_field": 500 * 499}
    assert [warning["kind"] for warning in report["warnings"]] == ["pairs_incomplete"]


def random_value(chance, depth):
    shape = chance.choice(["object", "list", "records", "leaf"][depth == 3 and 3:3 + (depth > 0)])
    if shape == "leaf":
        return chance.choice([1, 2, 3, "1", None, "x"])
    if shape == "object":
        return {name: random_value(chance, depth + 1) for name in chance.sample("pqr", 2)}
    if shape == "list":
        return [random_value(chance, depth + 1) for _ in range(chance.randrange(4))]
    return [{"n": name, "p": random_value(chance, depth + 1)} for name in chance.sample("xyz", 2)]


def slots(value):
    """Each container in a value, with each of its names or indices."""
    if isinstance(value, (dict, list)):
        for step in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, step
            yield from slots(value[step])


def edited(chance, value, changes):
    value = copy.deepcopy(value)
    for _ in range(changes):
        choices = [slot for slot in slots(value) if slot[1] != "n"]
        if choices:
            parent, step = chance.choice(choices)
            if isinstance(parent, list) and chance.random() < 0.3:
                chance.shuffle(parent)
            elif chance.random() < 0.5:
                del parent[step]
            else:
                parent[step] = random_value(chance, 3)
    return value


class Oracle:
    def __init__(self, question):
        self.question = question
        self.findings, self.pairs, self.overlaps = Counter(), Counter(), 0
        self.visit("", {view["name"]: view["data"] for view in question["views"]})

    def rule(self, pointer, values):
        usual = "order" if self.question["sheafcheck"] == 2 else "whole"
        rules = self.question["lists"]
        items = [item for value in values if isinstance(value, list) for item in value]
        keyed = all(isinstance(item, dict) and "n" in item for item in items)
        return next((rules[glob] for glob in sorted(rules, key=lambda glob: glob != pointer)
                     if fnmatch.fnmatchcase(pointer, glob)
                     and (keyed or isinstance(rules[glob], str))), usual)

    @staticmethod
    def children(value, rule):
        if isinstance(value, dict):
            return value
        if isinstance(value, list) and rule not in ("whole", "set"):
            return {str(i) if rule == "order" else f"n={item['n']}": item
                    for i, item in enumerate(value)}
        return None

    def claim(self, value, rule):
        if self.children(value, rule) is not None:
            return type(value)
        if isinstance(value, list) and rule == "set":
            return sorted(json.dumps(item, sort_keys=True) for item in value)
        return value

    def differ(self, a, b):
        if isinstance(a, int) and isinstance(b, int):
            return abs(a - b) > self.question["tolerance"]["abs"]
        return a != b

    def visit(self, pointer, held):
        rule = self.rule(pointer, held.values())
        claims = {view: self.claim(value, rule) for view, value in held.items()}
        if len(held) > 1 and list(claims.values()) not in ([dict] * len(held), [list] * len(held)):
            self.overlaps += 1
            pairs = [pair for pair in itertools.combinations(claims, 2)
                     if self.differ(*map(claims.get, pair))]
            self.pairs.update(pairs)
            self.findings["mismatch", pointer] += bool(pairs)
        for sort in dict, list:
            parents = {view: self.children(held[view], rule)
                       for view in held if claims[view] is sort}
            for step in {step for inner in parents.values() for step in inner}:
                below = f"{pointer}/{step}"
                if any(fnmatch.fnmatchcase(below, glob) for glob in self.question["ignore"]):
                    continue
                if self.question["sheafcheck"] == 2:
                    self.findings.update(("missing_field", below, view) for view in parents
                                         if step not in parents[view])
                self.visit(below, {view: inner[step] for view, inner in parents.items()
                                   if step in inner})


def random_rules(chance):
    return {glob: chance.choice(["order", "whole", "set", {"key": "n"}, {"key": "n"}])
            for glob in chance.sample(["*", "/p", "*/q", ""], chance.randrange(3))}


def check_all(cli, questions):
    files = [cli.write(f"{i}.json", question) for i, question in enumerate(questions)]
    return cli.report("check", *files, "--max-findings", "all")["reports"]


def test_random_lists_match_the_oracle(cli):
    questions = []
    for seed in range(400):
        chance = random.Random(seed)
        whole = random_value(chance, 0)
        questions.append(documents(
            *(edited(chance, whole, chance.randrange(3)) for _ in range(chance.randint(2, 4))),
            version=chance.choice([1, 2, 2]), lists=random_rules(chance),
            ignore=chance.sample(["*/r", "/0", "*/n=x/p"], chance.randrange(2)),
            tolerance={"abs": chance.randrange(2)}))
    for question, report in zip(questions, check_all(cli, questions), strict=True):
        oracle = Oracle(question)
        assert Counter(found(report)) == +oracle.findings, question
        assert report["counts"]["checked_overlaps"] == oracle.overlaps
        assert {tuple(pair["views"]): pair["mismatches"]
                for pair in report.get("summary", {}).get("pairs", [])} == oracle.pairs


def test_no_lost_or_changed_field_or_item_passes(cli):
    questions = []
    for seed in range(40):
        chance = random.Random(seed)
        whole = {"kept": 1, "p": random_value(chance, 0)}
        rules = random_rules(chance)
        questions.append((documents(whole, whole, lists=rules), "compatible"))
        for index, removes in itertools.product(range(len(list(slots(whole)))), (True, False)):
            other = copy.deepcopy(whole)
            parent, step = list(slots(other))[index]
            parent[step] = "changed"
            if removes:
                del parent[step]
            questions.append((documents(whole, other, lists=rules), "obstructed"))
    reports = check_all(cli, [question for question, _ in questions])
    assert [report["verdict"] for report in reports] == [verdict for _, verdict in questions]


def test_a_glued_document_holds_all_that_its_preferred_view_does(cli):
    for seed in range(40):
        chance = random.Random(seed)
        whole = random_value(chance, 0)
        question = documents(edited(chance, whole, 2), edited(chance, whole, 2),
                             lists=random_rules(chance), allow=["missing_fields"])
        cli.report("glue", cli.write("problem.json", question), "--out", "out.json",
                   "--prefer", "b")
        glued = json.loads((cli.folder / "out.json").read_text())
        first, second = (view["data"] for view in question["views"])
        findings = Oracle(documents(first, second, glued, lists=question["lists"], ignore=[],
                                    tolerance={"abs": 0}))
        assert ("b", "c") not in findings.pairs, question
        assert not [item for item in +findings.findings if item[2:] == ("c",)], question
