"""NetCDF files that netCDF4 wrote: records, packed values, and placement by dimension name."""

import netCDF4
import numpy as np
import pytest

from array_files import load_tensors
from harness import problem
from scientific_files import CLASSIC, NETCDF, found, refused, save_netcdf, warned
from test_schemas import faults

MODEL = {"heat": ("tyx", np.arange(3 * 4 * 5, dtype="f4").reshape(3, 4, 5)),
         "flag": ("tx", np.arange(15, dtype="i1").reshape(3, 5)),
         "t": ("t", np.arange(3.0)), "y": ("y", np.arange(4, dtype="i2")),
         "name": ("tc", np.array([list("ab\0"), list("cde"), list("f\0\0")], "S1")),
         "step": ("", np.array(7, "i4"))}
NOTES = {"@title": "run", "@none": "", "heat@units": "K", "heat@range": np.array([0.0, 9.5]),
         "heat@_FillValue": np.float32("nan"), "y@level": np.int16(2)}


@pytest.mark.parametrize("form", NETCDF)
def test_every_form_reads_alike(cli, form):
    first = save_netcdf(cli.folder / "a.nc", MODEL, NOTES, zlib=True)
    second = save_netcdf(cli.folder / "b.nc", MODEL, NOTES, form)
    report = cli.report("diff", first, second)
    assert (found(report), warned(report)) == ([], [])
    assert {each["array"] for each in report["summary"]["arrays"]} == {*MODEL, *NOTES}
    with netCDF4.Dataset(cli.folder / second, "a") as file:
        file["heat"][2, 3, 4], file["flag"][1, 0], file["name"][1, 2] = -1, -1, b"x"
        file["heat"].units = "C"
    assert found(cli.report("diff", first, second)) == [
        ("mismatch", "flag", 1, 0), ("mismatch", "heat", 2, 3, 4), ("mismatch", "heat@units"),
        ("mismatch", "name", 1, 2)]


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "u4", "i8", "u8"])
def test_a_lone_record_variable_is_not_padded(cli, dtype):
    lone = {"v": ("tx", np.arange(-6, 6).astype(dtype).reshape(4, 3))}
    report = cli.report("diff", save_netcdf(cli.folder / "a.nc", lone),
                        save_netcdf(cli.folder / "b.nc", lone, form="NETCDF3_64BIT_DATA"))
    assert (found(report), report["counts"]["checked_overlaps"]) == ([], 12)


def test_records_that_only_other_variables_have_are_fill_values(cli):
    uneven = {"long": ("t", np.arange(5.0)), "short": ("t", np.arange(2, dtype="i2")),
              "mark": ("t", np.array([b"a"])), "sign": ("tc", np.array([[b"b", b"c"]]))}
    fills = {"sign@_FillValue": b"?"}
    report = cli.report("diff", save_netcdf(cli.folder / "a.nc", uneven, fills),
                        save_netcdf(cli.folder / "b.nc", uneven, fills, CLASSIC[0]))
    assert (found(report), report["counts"]["checked_overlaps"]) == ([], 26)


def test_groups_and_strings(cli):
    for name, city in (("a.nc", "Zürich"), ("b.nc", "Zurich")):
        with netCDF4.Dataset(cli.folder / name, "w") as file:
            group = file.createGroup("obs/land")
            group.createDimension("site", 2)
            group.createDimension("pair", 2)
            group.createVariable("city", str, ("site",))[:] = np.array(["Oslo", city], object)
            group.createVariable("pair", "i4", ("site",))[:] = [1, len(city.encode())]
    assert found(cli.report("diff", "a.nc", "b.nc")) == [("mismatch", "obs/land/city", 1),
                                                         ("mismatch", "obs/land/pair", 1)]


def test_dimensions_in_another_order_get_a_warning(cli):
    files = [save_netcdf(cli.folder / f"{order}.nc", {"v": (order, np.eye(2))})
             for order in ("yx", "xy")]
    assert warned(cli.report("diff", *files)) == ["dimension_names"]
    assert warned(cli.report("diff", *files, "--view", "2:transpose.v=[1,0]")) == []


@pytest.mark.parametrize("form", CLASSIC)
def test_a_classic_file_cut_anywhere_is_refused(cli, form):
    last = {name: MODEL[name] for name in ("flag", "heat")}
    whole = (cli.folder / save_netcdf(cli.folder / "a.nc", last, form=form)).read_bytes()
    for length in [*range(4, len(whole), 41), len(whole) - 1]:
        message = refused(cli, "a.nc", cli.write("b.nc", whole[:length]))
        assert message.startswith("b.nc: ") and "cut short" in message


def test_the_count_of_records(cli):
    whole = (cli.folder / save_netcdf(cli.folder / "a.nc", MODEL, form=CLASSIC[0])).read_bytes()
    streamed = cli.write("b.nc", whole[:4] + b"\xff" * 4 + whole[8:])
    assert found(cli.report("diff", "a.nc", streamed)) == []
    stale = [cli.write(name, whole[:4] + b"\0\0\0\2" + whole[8:]) for name in ("b.nc", "c.nc")]
    assert warned(cli.report("diff", *stale)) == ["trailing_bytes"]


def packed(cli, name, values, **packing):
    return save_netcdf(cli.folder / name, {"v": ("x", values)},
                       {f"v@{key}": value for key, value in packing.items()}, CLASSIC[0])


def test_stored_values_are_compared_unless_a_view_unpacks(cli):
    files = [packed(cli, "a.nc", np.array([10.25, 11, -1, 12]), _FillValue=-1.0),
             packed(cli, "b.nc", np.array([1, 4, -99, -99], "i2"), scale_factor=0.25,
                    add_offset=10.0, _FillValue=np.int16(-99)), "--ignore", "*@*"]
    assert cli.report("diff", *files)["counts"]["by_kind"] == {"mismatch": 4, "dtype_mismatch": 1}
    report = cli.report("diff", *files, "--view", "1:unpack=true", "--view", "2:unpack=true")
    assert found(report) == [("mismatch", "v", 3)]
    assert [value["value"] for value in report["obstructions"][0]["values"]] == ["12", "nodata"]


def test_unpacking_follows_unsigned(cli):
    files = [packed(cli, "a.nc", np.array([100.0, -1]), _FillValue=-1.0),
             packed(cli, "b.nc", np.array([200, 255], "u1").view("i1"), scale_factor=0.5,
                    _Unsigned="true", _FillValue=np.int8(-1))]
    views = [{"file": name, "unpack": True} for name in files]
    report = cli.check(problem("arrays", sheafcheck=2, views=views, ignore=["*@*"]))
    assert (found(report), report["counts"]["checked_overlaps"]) == ([], 1)


def test_an_array_of_only_fill_values_is_uncompared(cli):
    views = [{"file": packed(cli, name, np.full(3, np.nan), _FillValue=np.nan), "unpack": True}
             for name in ("a.nc", "b.nc")]
    assert found(cli.check(problem("arrays", sheafcheck=2, views=views))) == [
        ("uncompared_array", "v")]


@pytest.mark.parametrize("factor", ["2", np.nan, np.array([1.0, 2.0])])
def test_a_factor_must_be_one_finite_number(cli, factor):
    files = [packed(cli, name, np.ones(2), scale_factor=factor) for name in ("a.nc", "b.nc")]
    assert '"v@scale_factor" to be one finite' in refused(cli, *files, "--view", "2:unpack=true")


GRID = {"heat": ("tyx", np.arange(2 * 6 * 8.0).reshape(2, 6, 8)), "t": ("t", np.arange(2.0)),
        "depth": ("xy", np.arange(48, dtype="i4").reshape(8, 6)), "y": ("y", np.arange(6.0))}


def tiled(cli, halo=1):
    """Four tiles of a grid that is periodic along x, in two forms."""
    for p, q in np.ndindex(2, 2):
        held = {"t": range(2), "y": range(2 * p, 2 * p + 4),
                "x": np.arange(4 * q - halo, 4 * q + 4 + halo) % 8}
        tile = {name: (letters, values[np.ix_(*(held[letter] for letter in letters))])
                for name, (letters, values) in GRID.items()}
        save_netcdf(cli.folder / f"tile_{p}_{q}.nc", tile, {"heat@units": "K"},
                    ["NETCDF4", CLASSIC[0]][q])
    views = [{"file": "tile_{p}_{q}.nc", "origin": {"x": f"4*q - {halo}", "y": "2*p"}}]
    return problem("arrays", sheafcheck=2, shape={"y": 6, "x": 8}, boundary={"x": "wrap"},
                   views=views)


def test_variables_of_every_rank_share_one_placement(cli):
    question = tiled(cli)
    question["views"].append(
        {"file": save_netcdf(cli.folder / "whole.nc", GRID, {"heat@units": "K"}), "unpack": False})
    report = cli.check(question)
    assert (found(report), report["counts"]["checked_overlaps"]) == ([], 96 + 2 + 48 + 6 + 1)
    with netCDF4.Dataset(cli.folder / "tile_1_0.nc", "a") as file:
        file["heat"][1, 3, 0], file["depth"][2, 1], file["t"][1] = -1, -1, -1
        file["heat"].units = "C"
    report = cli.check(question)
    assert found(report) == [("mismatch", "depth", 1, 3), ("mismatch", "heat", 1, 5, 7),
                             ("mismatch", "heat@units"), ("mismatch", "t", 1)]
    assert faults("problem", question) + faults("report", report) == []


def test_a_lost_tile_leaves_places_uncovered(cli):
    question = tiled(cli)
    (cli.folder / "tile_1_1.nc").unlink()
    assert [each[:2] for each in found(cli.check(question))] == [("uncovered", "depth"),
                                                                 ("uncovered", "heat")]


def test_a_dimension_that_is_not_named_must_be_whole(cli):
    question = tiled(cli)
    with netCDF4.Dataset(cli.folder / "tile_0_0.nc", "a") as file:
        file["t"][2] = 2
    assert found(cli.check(question)) == [("shape_mismatch", "heat"), ("shape_mismatch", "t")]


def test_tiles_glue_by_dimension_name(cli):
    report = cli.report("glue", cli.write("p.json", tiled(cli)), "--out", "all.safetensors")
    assert warned(report) == ["unwritten_attributes"]
    glued = load_tensors(cli.folder / "all.safetensors")
    assert glued.keys() == GRID.keys()
    assert all(np.array_equal(glued[name][1], GRID[name][1]) for name in GRID)


@pytest.mark.parametrize("change, origin, words", [
    ({"shape": {"y": 6, "x": 8, "lat": 1}}, None, 'dimension "lat"'),
    ({"shape": {"x": 8}}, None, 'the origin names "y"'),
    ({"shape": [6, 8], "boundary": "wrap"}, None, "both be lists"),
    ({}, [0, 0], "both be lists"),
    ({"boundary": {"z": "wrap"}}, None, '"z"'),
    ({"boundary": "error"}, None, "outside"),
])
def test_bad_placements_are_refused(cli, change, origin, words):
    question = {**tiled(cli), **change}
    if origin:
        question["views"][0]["origin"] = origin
    assert words in cli.refusal(question)
