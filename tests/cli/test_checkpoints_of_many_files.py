"""One view of many files: folders, indexes, shards, renames and transposes."""

import json

import numpy as np
import pytest

from array_files import load_tensors, save_tensors
from harness import mismatch_places, problem

WHOLE = {"q.weight": np.arange(72, dtype="f4").reshape(12, 6),
         "o.weight": np.arange(48, dtype="f4").reshape(4, 12) / 8,
         "norm.weight": np.arange(5, dtype="f4")}
ELEMENTS = sum(array.size for array in WHOLE.values())
SHARDED = {"q.*": 0, "o.*": 1}


def save(cli, name, tensors):
    (cli.folder / name).parent.mkdir(parents=True, exist_ok=True)
    save_tensors(cli.folder / name, {key: ("float32", array) for key, array in tensors.items()})


def against_whole(cli, *views, **fields):
    save(cli, "model.safetensors", WHOLE)
    return {**problem("arrays", views=[{"file": "model.safetensors"}, *views], **fields),
            "sheafcheck": 2}


def save_hub(cli, listed=dict):
    files = {name: f"model-0000{1 + name.startswith('q')}.safetensors" for name in WHOLE}
    for file in set(files.values()):
        save(cli, f"hub/{file}", {name: WHOLE[name] for name in WHOLE if files[name] == file})
    cli.write("hub/model.safetensors.index.json", {"weight_map": listed(files)})
    cli.write("hub/config.json", {"layers": 1})


def save_ranks(cli, pattern, count):
    for rank in range(count):
        save(cli, pattern.format(rank), {
            **WHOLE, "q.weight": np.split(WHOLE["q.weight"], count)[rank],
            "o.weight": np.split(WHOLE["o.weight"], count, 1)[rank]})


def spoil(cli, name, tensor, index):
    """Flips the lowest bit of one element."""
    contents = bytearray((cli.folder / name).read_bytes())
    start = 8 + int.from_bytes(contents[:8], "little")
    entry = json.loads(contents[8:start])[tensor]
    element = np.ravel_multi_index(index, entry["shape"])
    contents[start + entry["data_offsets"][0] + 4 * element] ^= 1
    cli.write(name, bytes(contents))


def hints(report):
    return " ".join(found.get("hint", "") for found in report["obstructions"])


@pytest.mark.parametrize("files", ["hub", "hub/", "hub/model.safetensors.index.json",
                                   "hub/*.safetensors", "h?b"])
def test_a_folder_an_index_and_a_glob_are_one_view(cli, files):
    save_hub(cli)
    report = cli.check(against_whole(cli, {"files": files}))
    assert (report["verdict"], report["counts"]["checked_overlaps"]) == ("compatible", ELEMENTS)
    assert report["coverage"][1]["view"] == files


@pytest.mark.parametrize("listed, says", [
    (lambda files: {**files, "lost": files["q.weight"]}, '"lost"'),
    (lambda files: {**files, "lost": "model-00003.safetensors"}, "model-00003"),
    (lambda files: {**files, "o.weight": files["q.weight"]}, '"o.weight"'),
    (lambda files: {"q.weight": files["q.weight"]}, "does not list"),
    (lambda files: {**files, "q.weight": 2}, "a tensor's file"),
    (lambda files: {}, "lists no tensor")])
def test_an_index_must_say_what_its_files_hold(cli, listed, says):
    save_hub(cli, listed)
    assert says in cli.refusal(against_whole(cli, {"files": "hub"}))


def test_npy_files_are_named_by_their_paths(cli):
    for run in (1, 2):
        (cli.folder / f"run{run}/fields").mkdir(parents=True)
        np.save(cli.folder / f"run{run}/fields/t.npy", [1, run])
        np.save(cli.folder / f"run{run}/step.npy", 7)
    for views in ([{"files": "run1"}, {"files": "run2/"}], [{"files": "run{n}"}],
                  [{"files": "run{n}/*/*.npy"}]):
        report = cli.check(problem("arrays", views=views))
        assert mismatch_places(report) == [{"array": "fields/t", "index": [1]}]
        assert report["obstructions"][0]["provenance"][1]["file"] == "run2/fields/t.npy"


def test_shards_join_in_natural_order_and_meet_another_split(cli):
    save_ranks(cli, "twelve/rank{}.safetensors", 12)
    save_ranks(cli, "three/rank{}.safetensors", 3)
    question = against_whole(cli, {"files": "twelve", "sharded": SHARDED},
                             {"files": "three/*", "sharded": SHARDED})
    assert cli.check(question)["verdict"] == "compatible"
    assert cli.run("glue", "problem.json", "--out", "glued.safetensors").returncode == 0
    glued = load_tensors(cli.folder / "glued.safetensors")
    assert all(np.array_equal(glued[name][1], array) for name, array in WHOLE.items())
    spoil(cli, "twelve/rank10.safetensors", "o.weight", (3, 0))
    spoil(cli, "three/rank1.safetensors", "norm.weight", (2,))
    report = cli.check(question)
    assert mismatch_places(report) == [{"array": "norm.weight", "index": [2]},
                                       {"array": "o.weight", "index": [3, 10]}]
    assert report["obstructions"][1]["provenance"][1] == {
        "view": "twelve", "file": "twelve/rank10.safetensors", "index": [3, 0]}


def test_a_lost_or_misshapen_shard_is_a_shape_mismatch(cli):
    save_ranks(cli, "tp{}.safetensors", 3)
    question = against_whole(cli, {"files": "tp*.safetensors", "sharded": SHARDED})
    save(cli, "tp2.safetensors", {"q.weight": WHOLE["q.weight"][8:, :5]})
    report = cli.check(question)
    assert report["counts"]["by_kind"] == {"shape_mismatch": 2}
    assert "of the same view" in report["obstructions"][1]["message"]


def test_braces_give_one_view_for_each_value(cli):
    for copy in (2, 10):
        save_ranks(cli, f"dp{copy}_tp{{}}.safetensors", 2)
    report = cli.check(against_whole(cli, {"files": "dp{d}_tp*.safetensors", "sharded": SHARDED}))
    assert report["verdict"] == "compatible"
    assert [each["view"] for each in report["coverage"][1:]] == [
        "dp2_tp*.safetensors", "dp10_tp*.safetensors"]


def test_following_the_hints_makes_an_export_pass(cli):
    for rank, half in enumerate(np.split(WHOLE["q.weight"].T, 2)):
        save(cli, f"export/{rank}.safetensors", {
            "module.q.weight": half, "module.o.weight": WHOLE["o.weight"].T,
            "module.norm.weight": WHOLE["norm.weight"]})
    export = {"files": "export"}

    def advice():
        return hints(cli.check(against_whole(cli, export)))

    assert 'set "rename": {"module.*": "*"} on view "export"' in advice()
    export["rename"] = {"module.*": "*"}
    assert 'set "transpose": {"o.weight": [1, 0]} on view "export"' in advice()
    export["transpose"] = {"[oq].*": [1, 0]}
    assert 'set "sharded": {"module.q.weight": 0} on view "export"' in advice()
    export["sharded"] = {"module.q.weight": 0}
    report = cli.check(against_whole(cli, export))
    assert (report["verdict"], report["counts"]["checked_overlaps"]) == ("compatible", ELEMENTS)


@pytest.mark.parametrize("stored, rule", [
    ("layers.3.q_proj.weight", {"layers.*.q_*": "h.*.*"}),
    ("a/3/proj.weight/b", {"?/*/*/[a-c]": "h.*.*"}),
    ("x [1]", {"x*": "wrong", "x [1]": "h.3.proj.weight"})])
def test_each_star_is_carried_over(cli, stored, rule):
    save(cli, "a.safetensors", {"h.3.proj.weight": WHOLE["q.weight"]})
    save(cli, "b.safetensors", {stored: WHOLE["q.weight"]})
    views = [{"file": "a.safetensors"}, {"file": "b.safetensors", "rename": rule}]
    assert cli.check(problem("arrays", views=views))["verdict"] == "compatible"


@pytest.mark.parametrize("fields, says", [
    ({"rename": {"*.weight": "weight"}}, "two arrays named"),
    ({"rename": {"q.*": "*.*"}}, "more stars"),
    ({"transpose": {"*": [1, 0]}}, 'the rank of "norm.weight" is 1'),
    ({"transpose": {"q.*": [1, 1]}}, "each axis once"),
    ({"sharded": {"norm.*": 1}}, "cannot be sharded along axis 1"),
    ({"files": "model.safetensors"}, 'either "file"')])
def test_rules_that_cannot_apply_are_refused(cli, fields, says):
    question = against_whole(cli, {"name": "other", "file": "model.safetensors", **fields})
    message = cli.refusal(json.dumps(question))
    assert message.startswith("problem.json:1:") and says in message


def test_a_file_whose_name_has_braces_wins_over_the_pattern(cli):
    save(cli, "a{n}.safetensors", WHOLE)
    for field in ("file", "files"):
        assert cli.check(against_whole(cli, {field: "a{n}.safetensors"}))["verdict"] == "compatible"


def test_a_pattern_is_unused_only_if_no_view_uses_it(cli):
    save(cli, "export.safetensors", {f"module.{name}": array for name, array in WHOLE.items()})
    save(cli, "model.safetensors", WHOLE)
    rename = {"module.*": "*", "typo.*": "*"}
    views = [{"file": f"{name}.safetensors", "rename": rename} for name in ("model", "export")]
    (warning,) = cli.check(problem("arrays", views=views))["warnings"]
    assert warning["kind"] == "unused_pattern" and "typo" in warning["message"]


def test_shards_that_were_taken_for_replicas_get_a_hint(cli):
    save_ranks(cli, "tp{}.safetensors", 2)
    report = cli.check(problem("arrays", views=[{"files": "tp*"}]))
    assert 'set "sharded": {"o.weight": 0} on view "tp*"' in hints(report)
