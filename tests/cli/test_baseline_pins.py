"""A baseline's entry pins all that its finding stands for."""

import json
import struct

import pytest

from harness import problem


def statuses(cli, recorded, changed, loosen=False):
    """Against a baseline of `recorded`: the status of the same problem, and of the changed one."""
    assert cli.run("check", cli.write("p.json", recorded()), "--write-baseline",
                   "known.json").returncode == 1
    if loosen:
        cli.write("known.json", json.loads(
            (cli.folder / "known.json").read_text(),
            object_hook=lambda fields: {k: v for k, v in fields.items() if k != "exact"}))
    return [cli.run("check", cli.write("p.json", make()), "--baseline", "known.json").returncode
            for make in (recorded, changed)]


def second(kind, **fields):
    return {**problem(kind, **fields), "sheafcheck": 2}


def repeated(*values):
    rows = [{"id": 2, "v": 0}]
    return lambda: problem("tables", key=["id"], views=[
        {"name": "a", "rows": rows + [{"id": 1, "v": value} for value in values]},
        {"name": "b", "rows": rows, "partial": True}])


def element(dtype, value):
    return lambda: problem("arrays", views=[{"name": "a", "dtype": dtype, "data": [value]},
                                            {"name": "b", "dtype": "int8", "data": [0]}])


def nan(cli, bits):
    return lambda: problem("arrays", floats="bits", views=[
        {"file": cli.write(name, struct.pack("<I", word)), "dtype": "float32", "shape": [1]}
        for name, word in [("a.bin", bits), ("b.bin", 0)]])


def changes(cli):
    return {"rows": (repeated(5, 6), repeated(5, 7)),
            "many rows": (repeated(*range(300)), repeated(*range(299), 0)),
            "float": (element("float64", 2**60), element("int64", 2**60 + 24)),
            "integer": (element("int64", 2**60 + 24), element("float64", 2**60)),
            "nan": (nan(cli, 0x7fc00000), nan(cli, 0x7fc00001))}


@pytest.mark.parametrize("name", changes(None))
def test_a_change_that_the_finding_does_not_show_is_new(cli, name):
    assert statuses(cli, *changes(cli)[name]) == [0, 1]


@pytest.mark.parametrize("name", changes(None))
def test_an_entry_of_the_first_release_keeps_its_meaning(cli, name):
    assert statuses(cli, *changes(cli)[name], loosen=True) == [0, 0]


def test_repeated_rows_may_move_or_be_respelled(cli):
    assert statuses(cli, repeated(5, "6.0"), repeated("6.00", 5)) == [0, 0]


def test_reports_do_not_show_pins(cli):
    for make in (repeated(5, 6), element("float32", 0.1)):
        assert '"exact"' not in json.dumps(cli.check(make())["obstructions"])


def test_an_entry_pins_the_copies_of_an_unmatched_row(cli):
    def copies(count):
        return lambda: second("tables", views=[{"name": "a", "rows": [{"v": 1}] * count},
                                               {"name": "b", "rows": [{"v": 1}]}])
    assert statuses(cli, copies(2), copies(3)) == [0, 1]


def test_an_entry_pins_dtypes(cli):
    def typed(dtype):
        return lambda: second("arrays", views=[{"name": "a", "dtype": dtype, "data": [1]},
                                               {"name": "b", "dtype": "int8", "data": [1]}])
    assert statuses(cli, typed("int16"), typed("int32")) == [0, 1]


def test_an_entry_pins_what_is_missing(cli):
    def lacking(kind, name):
        whole = {"id": 1, "x": 1, "y": 1, "z": 1}
        rest = {field: value for field, value in whole.items() if field != name}
        if kind == "documents":
            return lambda: second(kind, views=[{"name": "a", "data": whole},
                                               {"name": "b", "data": rest}])
        return lambda: second(kind, key=["id"], views=[{"name": "a", "rows": [whole]},
                                                       {"name": "b", "rows": [rest]}])
    for kind in ("documents", "tables"):
        assert statuses(cli, lacking(kind, "x"), lacking(kind, "y")) == [0, 1]


def test_an_uncompared_array_is_never_accepted(cli):
    def tensors(names):
        header = json.dumps({name: {"dtype": "I8", "shape": [1], "data_offsets": [i, i + 1]}
                             for i, name in enumerate(names)}).encode()
        return struct.pack("<Q", len(header)) + header + bytes(len(names))
    cli.write("p.json", second("arrays", partial=True, views=[
        {"file": cli.write(f"{names}.safetensors", tensors(names))} for names in ("wx", "w")]))
    cli.run("check", "p.json", "--write-baseline", "known.json")
    done = cli.run("check", "p.json", "--baseline", "known.json")
    assert done.returncode == 1 and "never accepts uncompared_array" in done.stdout
