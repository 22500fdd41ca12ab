"""YAML, as it is read and as glue writes it."""

import gzip
import json
import random

import pytest

from harness import ROOT, mismatch_places

FIXTURES = ROOT / "fixtures/documents"


def compare(cli, *files, **fields):
    return cli.check({"sheafcheck": 2, "kind": "documents",
                      "views": [{"file": str(file)} for file in files], **fields})


def found(report):
    return [(item["kind"], item["at"]["pointer"]) for item in report["obstructions"]]


def test_kubernetes_manifests(cli):
    report = compare(cli, *sorted(FIXTURES.glob("kubernetes/*.yaml")),
                     ignore=["*/namespace", "*/replicas"],
                     lists={"": {"key": ["kind", "metadata.name"]}, "*": {"key": "name"}})
    web = "/kind=Deployment,metadata.name=shop/spec/template/spec/containers/name=web"
    assert found(report) == [("mismatch", f"{web}/image"),
                             ("missing_field", f"{web}/env/name=DB_TIMEOUT")]
    assert [[(source["line"], source["column"]) for source in item["provenance"]]
            for item in report["obstructions"]] == [[(19, 18), (23, 16)], [(23, 15)]]


def test_a_compose_file_equals_its_resolved_form(cli):
    report = compare(cli, *sorted(FIXTURES.glob("compose/*")), ignore=["/x-*"],
                     lists={"*/networks": "set"})
    assert (report["verdict"], report["counts"]["checked_overlaps"]) == ("compatible", 12)


def test_cloudformation_tags_are_part_of_their_values(cli):
    report = compare(cli, *sorted(FIXTURES.glob("cloudformation/*")))
    assert [(item["at"]["pointer"].split("Properties")[1], [g["value"] for g in item["values"]])
            for item in report["obstructions"]] == [
        ("/VisibilityTimeout/1", ["300", "600"]), ("/KmsMasterKeyId", ['!Ref "Key"', '"Key"'])]


@pytest.mark.parametrize("yaml, value", [
    ("[~, null, NULL, true, False]", "[null, null, null, true, false]"),
    ("[no, on, y, nULL, 1_000, 12:30, 2024-03-09, 0b11, 0x, -0x1, 1e, ., +]",
     '["no", "on", "y", "nULL", "1_000", "12:30", "2024-03-09", "0b11", "0x", "-0x1", "1e", ".",'
     ' "+"]'),
    ("[+1, 007, .5, -5., 1.e2, 0o17, 0xfF, 0x10000000000000001, 0.10000000000000000001]",
     "[1, 7, 0.5, -5, 100, 15, 255, 18446744073709551617, 0.10000000000000000001]"),
    ("['1', \"true\", !!str 2, ! 3, !!int '4', !!float 5, !!null '', !!bool 'true', !!seq [], '']",
     '["1", "true", "2", "3", 4, 5, null, true, [], ""]'),
    ("\n  a:\n  80: x\n  1.50: y\n  12e4567: z\n  '<<': 1",
     '{"a": null, "80": "x", "1.50": "y", "12e4567": "z", "<<": 1}'),
    ("|\n  one\n   two\n", '"one\\n two\\n"'),
    ('"\\u00e9\\0\\L\\/"', '"é\\u0000\\u2028/"'),
    ("[&a 1, *a, &a [2], *a, {&k x: 1}, {*k : 2}]", '[1, 1, [2], [2], {"x": 1}, {"x": 2}]'),
    ("[&a {x: 1, y: 1}, &b {<<: *a, y: 2, z: 2}, {z: 3, <<: [*b, {y: 4, w: 4}]}]",
     '[{"x": 1, "y": 1}, {"x": 1, "y": 2, "z": 2}, {"x": 1, "y": 2, "z": 3, "w": 4}]'),
])
def test_values_are_those_of_the_core_schema(cli, yaml, value):
    files = cli.write("a.yml", f"v: {yaml}"), cli.write("b.json", '{"v": %s}' % value)
    report = compare(cli, *files, lists={"*": "whole"})
    assert report["verdict"] == "compatible" and report["counts"]["checked_overlaps"] > 0


@pytest.mark.parametrize("first, second", [
    ("!Ref a", "a"), ("!Ref a", "!Sub a"), ("!Ref a", "'!Ref a'"), ("!Ref a", "{'!Ref': a}"),
    ("!If [a]", "[a]"), ("!If [a]", "!Or [a]"), ("!A {x: 1}", "{x: 1}"), ("!A {}", "!B {}"),
    (".inf", "'.inf'"), (".inf", "-.inf"), (".nan", "null"), ("!!binary YQ==", "YQ=="),
    ("9007199254740993", "9007199254740992"),
])
@pytest.mark.parametrize("wrap, rule", [("%s", "order"), ("[%s]", "whole"), ("[%s]", "set")])
def test_values_that_differ(cli, first, second, wrap, rule):
    files = [cli.write(name, "v: " + wrap % value)
             for name, value in (("a.yaml", first), ("b.yaml", second))]
    assert found(compare(cli, *files, lists={"*": rule})) == [("mismatch", "/v")]


def test_several_documents_are_a_list_less_the_empty_ones(cli):
    cli.write("a.yaml", "%YAML 1.2\n---\n# only a comment\n---\na: .INF\n...\n--- null\n---\n")
    report = compare(cli, "a.yaml", cli.write("b.yaml", "[{a: +.inf}, ~]"))
    assert (report["verdict"], report["counts"]["checked_overlaps"]) == ("compatible", 2)


@pytest.mark.parametrize("save, view", [
    (lambda text: text.encode("utf-8-sig"), {}),
    (lambda text: text.replace("\n", "\r\n").encode(), {}),
    (lambda text: text.replace("\n", "\r").encode(), {}),
    (lambda text: text.encode("utf-16"), {"encoding": "utf-16"}),
    (lambda text: gzip.compress(text.encode()), {}),
])
def test_positions_survive_the_way_a_file_is_saved(cli, save, view):
    cli.write("piped", save("é: {ü: [😀, 1]}\n\ntext: |\n  a\n  b\nü: 3\n"))
    report = compare(cli, views=[
        {"file": "piped", "format": "yaml", **view},
        {"name": "b", "data": {"é": {"ü": ["😀", 2]}, "text": "a\nb\n", "ü": 4}}])
    assert [(item["provenance"][0]["line"], item["provenance"][0]["column"])
            for item in report["obstructions"]] == [(1, 12), (6, 4)]


def test_a_leading_zero_that_older_readers_take_for_octal_gets_a_warning(cli):
    report = compare(cli, cli.write("a.yaml", "n: 07\nmode: 0644"),
                     cli.write("b.yaml", "n: 7\nmode: 644"))
    warning, = report["warnings"]
    assert warning["kind"] == "leading_zero" and "a.yaml:2" in warning["message"]


def test_a_word_that_was_a_boolean_gets_a_hint(cli):
    report = compare(cli, cli.write("a.yaml", "tls: yes"), cli.write("b.yaml", "tls: true"))
    assert "in YAML 1.2" in report["obstructions"][0]["hint"]


def laughs(form):
    return "a0: &a0 {x: lol}\n" + "".join(
        f"a{i}: &a{i} " + form % ", ".join([f"*a{i - 1}"] * 9) + "\n" for i in range(1, 30))


@pytest.mark.parametrize("text, says", [
    ("a: 1\nb:\n\tc: 2\n", ["a.yaml:3:1: ", "not tabs"]),
    ("a:\xa01\nb: 2\n", ["a.yaml:2:2: a no-break space"]),
    ("```yaml\na: 1\n```\n", ["a.yaml:1:1: this is a Markdown fence"]),
    ("a: 1\nb: x: y\n", ["a.yaml:2:5: ", "quotes"]),
    ("a: 'open\nb: 2\n", ["a.yaml:3:1: ", "from line 1", "left open"]),
    ("a: 1\nb: 2\n'a': 3\n", ['a.yaml:3:1: repeated field "a" (first on line 1)']),
    ("<<: {a: 1, a: 2}\n", ['a.yaml:1:12: repeated field "a"']),
    ("a: {{ .Values.a }}\n", ["a.yaml:1:5: ", "template"]),
    ("a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> new\n", ["merge conflict"]),
    ("a: *b\n", ["a.yaml:1:4: no anchor &b"]),
    ("a: &b 1\n---\na: *b\n", ["a.yaml:3:4: no anchor &b"]),
    ("a: &b [*b]\n", ["a.yaml:1:8: ", "its own anchor"]),
    ("a: &a {}\nb: {<<: *a, <<: *a}\n", ["a.yaml:2:13: ", "[*first, *second]"]),
    ("<<: 5\n", ["a.yaml:1:5: a merge key takes a mapping"]),
    ("!Ref a: 1\n", ["custom tag"]),
    ("a: !!int 1.5\n", ['a.yaml:1:4: "1.5" is no !!int']),
    ("commit: 12e4567\n", ["a.yaml:1:9: ", "put it in quotes"]),
    ("a: 'x\u0085y'\n", ["a.yaml:1:6: U+0085"]),
    ("a: x\x1by\n", ["a.yaml:1:5: a control character"]),
    (b"a: 1\nb: caf\xe9\n", ["a.yaml:2:7: this is not valid UTF-8"]),
    ("# nothing\n", ["the file is empty"]),
    ("[" * 201 + "]" * 201, ["a.yaml:1:201: ", "limit of 200"]),
    ("a: &a " + "[" * 150 + "]" * 150 + "\nb: " + "[" * 150 + "*a" + "]" * 150, ["limit of 200"]),
    (laughs("[%s]"), ["aliases expand this file past the limit"]),
    (laughs("{<<: [%s]}"), ["aliases expand this file past the limit"]),
], ids=lambda value: str(value)[:20])
def test_bad_yaml_is_explained(cli, text, says):
    cli.write("a.yaml", text)
    message = cli.refusal({"sheafcheck": 2, "kind": "documents", "views": [{"file": "a.yaml"}]})
    assert all(part in message for part in says), message


def test_yaml_under_another_name_is_told_its_format(cli):
    done = cli.run("documents", cli.write("a.conf", "a: 1"), cli.write("b.json", "{}"))
    assert done.returncode == 2 and "if it is YAML" in done.stderr


def glue(cli, file, out):
    views = [{"file": file}]
    return cli.run("glue", cli.write("glue.json", {"sheafcheck": 2, "kind": "documents",
                                                   "views": views}), "--out", out)


def test_glue_writes_tags_to_yaml_and_refuses_them_in_json(cli):
    cli.write("a.yaml", "a: !If [x, !Ref y]\nb: {c: .inf, d: 'no', e: 1.50, f: \"1\\n2\\n\"}\n")
    assert glue(cli, "a.yaml", "out.yaml").returncode == 0
    assert (cli.folder / "out.yaml").read_text() == (
        'a: !If\n- x\n- !Ref "y"\nb:\n  c: !!float ".inf"\n  d: "no"\n  e: 1.50\n'
        '  f: |\n    1\n    2\n')
    assert compare(cli, "a.yaml", "out.yaml")["verdict"] == "compatible"
    done = glue(cli, "a.yaml", "out.json")
    assert done.returncode == 2 and "JSON cannot hold !If" in done.stderr
    assert not (cli.folder / "out.json").exists()


def test_any_text_survives_being_written_as_yaml(cli):
    chance = random.Random(1)
    pieces = [*" \t\n\r\0\x7f\x85\u2028\u2029\ufeff\xa0é😀:#-?&*!|>'\"%@`[]{},\\.+", "1", "e", "0x",
              "null", "<<", "---", "~", "a", "true", ".inf"]
    texts = ["".join(chance.choices(pieces, k=chance.randrange(4))) for _ in range(4000)]
    cli.write("a.json", json.dumps({text: [text, 1e-7, None] for text in texts}))
    assert glue(cli, "a.json", "out.yaml").returncode == 0
    report = compare(cli, "a.json", "out.yaml")
    assert (mismatch_places(report), report["verdict"]) == ([], "compatible")


def test_an_anchor_with_a_point_is_refused_by_its_cause(cli):
    name = cli.write("a.yaml", "a: &job.base 1\n")
    done = cli.run("diff", name, name)
    assert done.returncode == 2 and done.stderr.startswith("a.yaml:1:8: the name of an anchor")
