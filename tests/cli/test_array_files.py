"""The readers of .npy, .safetensors and raw files, and the files that glue writes."""

import io
import struct

import numpy as np
import pytest

from array_files import load_tensors, safetensors, save_tensors
from harness import problem

DATA = np.arange(6, dtype="<f8").tobytes()
USUAL = "{'descr': '<f8', 'fortran_order': False, 'shape': (2, 3), }"


def npy(header, data=DATA, version=b"\1\0"):
    return b"\x93NUMPY" + version + struct.pack("<H", len(header)) + header.encode() + data


def saved(array, save=np.save):
    out = io.BytesIO()
    save(out, array)
    return out.getvalue()


def tensor(start, end, dtype="U8", shape=None):
    return {"dtype": dtype, "shape": [end - start] if shape is None else shape,
            "data_offsets": [start, end]}


def against_itself(name, **fields):
    return problem("arrays", views=[{"name": view, "file": name, **fields} for view in "ab"])


@pytest.mark.parametrize("header", [
    USUAL + " " * 5000 + "\n",
    '{"shape":(2L,3L,),"fortran_order":False,"descr":"<f8"}',
    USUAL.replace("<f8", "=f8"),
])
def test_npy_headers_that_numpy_does_not_write_today(cli, header):
    cli.write("odd.data", npy(header))
    cli.write("odd.npy", npy(header))
    np.save(cli.folder / "plain.npy", np.arange(6).reshape(2, 3))
    report = cli.report("arrays", "odd.data", "odd.npy", "plain.npy")
    assert (report["verdict"], report["counts"]["checked_overlaps"]) == ("compatible", 6)


def test_bytes_after_an_npy_array_get_a_warning(cli):
    report = cli.check(against_itself(cli.write("a.npy", npy(USUAL) + npy(USUAL))))
    assert [warning["kind"] for warning in report["warnings"]] == ["shared_file", "trailing_bytes"]


@pytest.mark.parametrize("contents, words", [
    (saved(np.array([None])), "object"),
    (saved(np.zeros(1, [("x", "f4"), ("y", "i4")])), "structured"),
    (saved(np.zeros(1, "V2")), "bfloat16"),
    (saved(np.zeros(1, "M8[s]")), "datetimes"),
    (saved(np.array(["text"])), "strings"),
    (npy(USUAL.replace("f8", "f16")), "'<f16'"),
    (saved(np.zeros(1), np.savez), "zip"),
    (b"1,2,3\n", "not a .npy file"),
    (npy(USUAL, version=b"\4\0"), "version 4.0"),
    (npy(USUAL, DATA[:-1]), "cut short"),
    (npy(USUAL.replace("2, 3", f"{2**40}, {2**40}")), "2^62"),
    (npy(USUAL.replace("2, 3", "9" * 30)), "2^62"),
    (npy(USUAL.replace("2, 3", "-2, 3")), "whole number"),
    (npy(USUAL.replace("2, 3", "2 3")), "damaged"),
    (npy(USUAL.replace("False", "0")), "True or False"),
    (npy(USUAL.replace("'fortran_order': False", "'shape': ()")), "once each"),
    (npy(USUAL.replace("}", "'more': 1}")), "three keys"),
])
def test_bad_npy_files_are_refused_by_name(cli, contents, words):
    message = cli.refusal(against_itself(cli.write("a.npy", contents)))
    assert message.startswith("a.npy: ") and words in message, message


@pytest.mark.parametrize("name, whole", [
    ("a.npy", npy(USUAL)), ("a.safetensors", safetensors({"w": tensor(0, 4)}, b"1234"))])
def test_a_file_cut_anywhere_is_refused(cli, name, whole):
    for length in [*range(12), *range(12, len(whole), 9), len(whole) - 1]:
        assert cli.refusal(against_itself(cli.write(name, whole[:length]))).startswith(name)


@pytest.mark.parametrize("header, words", [
    ({"a": tensor(0, 3), "b": tensor(2, 4)}, '"a" and "b" overlap'),
    ({"a": tensor(0, 4), "b": tensor(0, 4)}, "overlap"),
    ({"a": tensor(0, 1), "b": tensor(2, 4)}, "hole"),
    ({"a": tensor(0, 3)}, "belong to no tensor"),
    ({"a": tensor(0, 5)}, "cut short"),
    ({"a": tensor(4, 0, shape=[4])}, "in that order"),
    ({"a": tensor(0, 4, "F32", [2])}, "do not fit"),
    ({"a": tensor(0, 4, "F32", [2**62, 2**62])}, "do not fit"),
    ({"a": tensor(0, 4, shape=[1] * 33)}, "32"),
    ({"a": tensor(0, 4, "F8_E7M1")}, "F8_E7M1"),
    ({"a": tensor(0, 4, "F4", [4])}, "do not fit"),
    ({"a": {"dtype": "U8", "shape": [4]}}, "data_offsets"),
    ([], "must be an object"),
])
def test_bad_safetensors_files_are_refused(cli, header, words):
    message = cli.refusal(against_itself(cli.write("a.safetensors", safetensors(header, b"1234"))))
    assert message.startswith("a.safetensors:") and words in message, message


def test_an_ignored_tensor_may_have_any_dtype(cli):
    header = {"w": tensor(2, 4), "none": tensor(2, 2), "scale": tensor(0, 2, "F2", [8])}
    question = against_itself(cli.write("a.safetensors", safetensors(header, b"1234")))
    assert cli.check({**question, "ignore": ["scale"]})["counts"]["checked_overlaps"] == 2


@pytest.mark.parametrize("name, fields, words", [
    ("a.bin", {}, "neither .npy nor .safetensors"),
    ("a.bin", {"dtype": "float64"}, '"shape"'),
    ("a.bin", {"dtype": "float64", "shape": [5]}, "48 bytes"),
    ("a.bin", {"dtype": "float64", "shape": [7]}, "need 56"),
    ("a.npy", {"dtype": "float64", "shape": [6]}, "states its own"),
])
def test_raw_files_need_a_layout_that_fits(cli, name, fields, words):
    assert words in cli.refusal(against_itself(cli.write(name, DATA), **fields))


def glue(cli, out, *options, **fields):
    return cli.report("glue", cli.write("problem.json", problem("arrays", **fields)), "--out", out,
                      *options)


def inline(name, data, dtype="int16", **fields):
    return {"name": name, "dtype": dtype, "data": data, **fields}


def test_tiles_glue_to_the_file_that_numpy_writes(cli):
    grid = np.random.default_rng(2).random((1200, 1000))
    for i, j in np.ndindex(2, 2):
        tile = np.roll(grid, (2 - 600 * i, 2 - 500 * j), (0, 1))[:604, :504]
        np.save(cli.folder / f"t_{i}_{j}.npy", tile.copy("CF"[i]).astype("<>"[j] + "f8"))
    glue(cli, "whole.npy", shape=grid.shape, boundary="wrap",
         views=[{"file": "t_{i}_{j}.npy", "origin": ["600*i - 2", "500*j - 2"]}])
    assert (cli.folder / "whole.npy").read_bytes() == saved(grid)


def test_shards_and_replicas_glue_to_one_checkpoint(cli):
    weight = np.arange(12, dtype="f4").reshape(3, 4)
    shared = {"flag": ("bool", np.array(True)), 'odd "name"': ("bfloat16", np.array([7], "u2"))}
    for rank, shard in enumerate(np.split(weight, [1], axis=1)):
        save_tensors(cli.folder / f"r{rank}.safetensors", {**shared, "w": ("float32", shard)})
    fields = {"views": [{"file": "r*.safetensors"}], "sharded": {"w": 1}}
    glue(cli, "whole.safetensors", **fields)
    glued = load_tensors(cli.folder / "whole.safetensors")
    assert {name: (dtype, array.tolist()) for name, (dtype, array) in glued.items()} == {
        "w": ("float32", weight.tolist()), "flag": ("bool", True), 'odd "name"': ("bfloat16", [7])}
    assert "holds one array" in cli.refusal(problem("arrays", **fields), "--out", "w.npy",
                                            command="glue")


def test_a_mismatch_stops_glue_unless_a_preferred_view_settles_it(cli):
    views = [inline("a", [1, 2], origin=[0]), inline("b", [5, 6, 7]), inline("c", [5, 6, 8])]
    cli.write("out.npy", "earlier")
    report = glue(cli, "out.npy", "--prefer", "a", shape=[3], views=views)
    assert (report["counts"]["obstructions"], report["overridden_count"]) == (1, 2)
    assert (cli.folder / "out.npy").read_text() == "earlier"
    report = glue(cli, "out.npy", "--prefer", "a,c", "--max-findings", "1", shape=[3], views=views)
    assert np.load(cli.folder / "out.npy").tolist() == [1, 2, 8]
    assert (report["verdict"], report["overridden_count"]) == ("compatible", 3)
    assert report["overridden"] == [{
        "at": {"array": "", "index": [0]}, "view": "a",
        "values": [{"value": "1", "views": ["a"]}, {"value": "5", "views": ["b", "c"]}]}]


@pytest.mark.parametrize("views, fields, dtype, expected", [
    ([inline("a", [1], "uint8"), inline("b", [1], "int8")], {}, "int16", [1]),
    ([inline("a", [1.5], "bfloat16")], {}, "float32", [1.5]),
    ([inline("a", [3], "int32"), inline("b", [3], "float32")], {}, "float64", [3]),
    ([inline("a", [2**64 - 1], "uint64", expr="x")], {}, "uint64", [2**64 - 1]),
    ([inline("a", [1], expr="x / 4")], {}, "float64", [0.25]),
    ([inline("a", [1], "uint8", origin=[1])], {"shape": [2], "nodata": -1}, "int16", [-1, 1]),
])
def test_glue_picks_a_dtype_that_loses_nothing(cli, views, fields, dtype, expected):
    glue(cli, "out.npy", views=views, partial=True, **fields)
    glued = np.load(cli.folder / "out.npy")
    assert (glued.dtype.name, glued.tolist()) == (dtype, expected)


@pytest.mark.parametrize("fields, options, words", [
    ({"views": [inline("a", [1], expr="x / 3")]}, [], "never rounds"),
    ({"views": [inline("a", [1], expr="x - 1")], "nodata": 0}, [], 'read as "nodata"'),
    ({"views": [inline("a", [1], origin=[0])], "shape": [2], "partial": True}, [], '"nodata"'),
    ({"views": [inline("a", [1], origin=[0])], "shape": [2**62], "partial": True}, [], "limit"),
    ({"views": [inline("abc", [1])]}, ["--prefer", "abd"], 'did you mean "abc"'),
    ({"views": [inline("a", [1])]}, ["--out", "out.csv"], ".npy or .safetensors"),
])
def test_glue_refuses_and_writes_nothing(cli, fields, options, words):
    out = [] if "--out" in options else ["--out", "out.npy"]
    assert words in cli.refusal(problem("arrays", **fields), *out, *options, command="glue")
    assert [path.name for path in cli.folder.iterdir()] == ["problem.json"]


def test_glue_does_not_start_on_more_than_the_disk_holds(cli):
    question = problem("arrays", views=[inline("a", [1], origin=[0])], shape=[2**58], nodata=0,
                       partial=True)
    done = cli.run("glue", cli.write("problem.json", question), "--out", "out.npy")
    assert done.returncode == 3 and "more than is free" in done.stderr
