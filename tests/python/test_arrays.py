"""Arrays and tensors as views."""

import array
import tracemalloc

import h5py
import ml_dtypes
import numpy
import pandas
import pytest
import safetensors.torch
import torch
import xarray
import zarr

import sheafcheck
from sheafcheck import InputError, View


def places(result):
    return [(found["at"]["array"], found["at"]["index"]) for found in result.findings]


class OldDlpack:
    def __init__(self, data):
        self.data = data

    def __dlpack__(self, stream=None):
        return self.data.__dlpack__(stream=stream)

    def __dlpack_device__(self):
        return self.data.__dlpack_device__()


@pytest.mark.parametrize("lend", [numpy.asarray, memoryview, OldDlpack])
@pytest.mark.parametrize("seed", range(8))
def test_strided_views_differ_where_it_was_planted(lend, seed):
    random = numpy.random.default_rng(seed)
    dtype = ["int8", "uint16", "int64", "float16", "float32", "float64", "uint64", "bool"][seed]
    steps = tuple(slice(None, None, step) for step in random.choice([1, 2, -1, -3], 3))
    strided = random.integers(1, 99, (9, 8, 7)).astype(dtype)[steps].transpose(
        random.permutation(3))
    copy = strided.copy()
    planted = [int(random.integers(length)) for length in copy.shape]
    copy[tuple(planted)] = 0
    assert places(sheafcheck.diff(lend(strided), copy)) == [("", planted)]


@pytest.mark.parametrize("data", [
    numpy.zeros((0, 3)), numpy.float32(2), numpy.array(7), numpy.arange(4, dtype=">i4"),
    numpy.broadcast_to(numpy.arange(3), (4, 3)), numpy.frombuffer(bytes(range(17)), "i8", 2, 1)])
def test_odd_layouts(data):
    plain = numpy.array(numpy.asarray(data).tolist(), data.dtype.newbyteorder("="))
    sheafcheck.assert_agree(data, plain.reshape(data.shape), allow="empty")


def test_buffers_and_lists():
    assert places(sheafcheck.diff(array.array("d", [1, 2]), [1.0, 2.5])) == [("", [1])]
    assert places(sheafcheck.diff(b"abc", bytearray(b"abd"))) == [("", [2])]
    with pytest.raises(InputError, match="exactly"):
        sheafcheck.diff(numpy.array([2.0**53, 0.5]), [2**53 + 1, 0.5])


@pytest.mark.parametrize("dtype", ["bfloat16", "float8_e4m3fn", "float8_e5m2"])
def test_narrow_floats(dtype):
    wide = torch.randn(5, 6, generator=torch.Generator().manual_seed(1), requires_grad=True)
    narrow = wide.to(getattr(torch, dtype))
    sheafcheck.assert_agree(wide.T, narrow.T, ulp=0, allow="dtype_changes")
    assert not sheafcheck.diff(wide, narrow, allow="dtype_changes")
    same = narrow.detach().float().numpy().astype(getattr(ml_dtypes, dtype))
    sheafcheck.assert_agree(narrow, same)
    sheafcheck.assert_agree(OldDlpack(narrow.detach()), same)


def test_float8_that_is_compared_by_its_bits():
    weights = {"w": torch.tensor([1.0, 2.0]).to(torch.float8_e4m3fnuz)}
    safetensors.torch.save_file(weights, "w.safetensors")
    sheafcheck.assert_agree(weights, "w.safetensors")
    next_up = {"w": (weights["w"].view(torch.uint8) + 1).view(torch.float8_e4m3fnuz)}
    assert len(places(sheafcheck.diff(weights, next_up, abs_tol=5))) == 2
    assert not sheafcheck.diff(weights["w"], weights["w"].view(torch.float8_e5m2fnuz))


def test_complex_numbers():
    waves = numpy.array([1 + 2j, 3 - 4j])
    assert places(sheafcheck.diff(waves.conj(), torch.tensor(waves + [0, 1j]).conj())) == [
        ("", [1])]


def test_a_series_beside_an_array():
    assert places(sheafcheck.diff(pandas.Series([1, 2]), numpy.array([1, 3]))) == [("", [1])]


def test_the_readers_of_array_files():
    values = numpy.arange(6.0).reshape(2, 3)
    numpy.savez("a.npz", w=values)
    with h5py.File("a.h5", "w") as file:
        file.create_dataset("w", data=values, compression="gzip")
    dataset = xarray.Dataset({"w": (("y", "x"), values)})
    dataset.to_netcdf("a.nc")
    with h5py.File("a.h5") as opened:
        sheafcheck.assert_agree(dataset, opened, "a.npz", "a.h5", "a.nc", ignore="*@*")


def test_a_lazily_negated_tensor():
    negated = torch.tensor([1 + 2j]).conj().imag
    assert negated.is_neg()
    sheafcheck.assert_agree(negated, torch.tensor([-2.0]))


def test_a_state_dict_beside_its_file():
    model = torch.nn.Sequential(torch.nn.Linear(3, 2), torch.nn.BatchNorm1d(2))
    safetensors.torch.save_file(model.state_dict(), "model.safetensors")
    wrapped = View({"module": model.state_dict()}, rename={"module.*": "*"})
    sheafcheck.assert_agree(wrapped, "model.safetensors", ulp=1)
    model[0].weight.data[1, 2] += 1
    assert places(sheafcheck.diff(model.state_dict(), "model.safetensors")) == [
        ("0.weight", [1, 2])]
    lost = sheafcheck.diff(dict(model.named_parameters()), model.state_dict())
    assert lost.counts["by_kind"]["missing_array"] == 3


def test_an_optimizers_state():
    weight = torch.ones(2, requires_grad=True)
    optimizer = torch.optim.Adam([weight])
    weight.sum().backward()
    optimizer.step()
    before = optimizer.state_dict()
    optimizer.param_groups[0]["lr"] = 0.5
    assert places(sheafcheck.diff(before, optimizer.state_dict())) == [("param_groups.0.lr", [])]


def weather(station="Oslo", start="2024-01-01T00:00"):
    times = numpy.datetime64(start) + numpy.arange(2) * numpy.timedelta64(1, "h")
    return xarray.Dataset({"heat": (("time", "station"), [[1.0, 2.0], [3.0, 4.0]])},
                          coords={"time": times, "station": ["Lima", station]})


def test_xarray_with_its_coordinates_to_which_no_tolerance_applies():
    loose = {"abs_tol": 5, "rel_tol": 0.1}
    sheafcheck.assert_agree(weather(), weather() + 1, **loose)
    assert places(sheafcheck.diff(weather(), weather("Osln"), **loose)) == [("station", [1, 3])]
    late = weather(start="2024-01-01T00:01")
    assert places(sheafcheck.diff(weather().heat, late.heat, **loose)) == [
        ("time", [0]), ("time", [1])]
    sheafcheck.assert_agree(weather().heat, weather().heat.values)
    with pytest.raises(InputError, match="holds text or times"):
        sheafcheck.diff(weather(), late, rename={"time": "when"}, **loose)


def test_xarray_dimensions_that_are_swapped():
    swapped = weather().assign(heat=(("station", "time"), weather().heat.values))
    assert {name for name, _ in places(sheafcheck.diff(weather(), swapped))} == {"heat@dimensions"}


def test_the_fields_of_a_structured_array():
    stars = numpy.zeros(3, [("id", "i1"), ("at", "f8", 2)])
    moved = stars.copy()
    moved["at"][2, 1] = 1
    assert places(sheafcheck.diff({"stars": stars}, {"stars": moved})) == [("stars.at", [2, 1])]


def test_zarr():
    values = numpy.arange(12.0).reshape(3, 4)
    group = zarr.open_group("run.zarr", mode="w")
    stored = group.create_group("ocean").create_array("salt", data=values, chunks=(2, 2))
    sheafcheck.assert_agree(stored, values)
    stored[2, 1] = 0
    assert places(sheafcheck.diff(group, {"ocean/salt": values})) == [("ocean/salt", [2, 1])]


def test_tiles_in_a_problem_are_glued():
    whole = numpy.arange(12, dtype="int32").reshape(3, 4)
    tiles = [View(whole[:, :3], origin=[0, 0]), View(whole[:, 2:], origin=[0, 2])]
    problem = {"sheafcheck": 2, "kind": "arrays", "shape": whole.shape, "views": tiles}
    assert sheafcheck.check(problem).counts["checked_overlaps"] == 3
    assert sheafcheck.glue(problem, "whole.npy")
    assert (numpy.load("whole.npy") == whole).all()


def test_nothing_is_copied():
    large = numpy.ones((2000, 2000), "float32").T
    tracemalloc.start()
    sheafcheck.assert_agree(large, torch.from_numpy(large), memoryview(large))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < large.nbytes / 20


@pytest.mark.parametrize("data, words", [
    (numpy.ma.array([1, 2], mask=[0, 1]), "mask"),
    (numpy.zeros(2, "V3"), "cannot be compared"),
    ({"t": pandas.DataFrame({"v": [1]})}, "would lose its columns"),
    ({"w": numpy.array([object()])}, 'array "w"'),
    (torch.eye(2).to_sparse(), "right"),
    (torch.empty(2, device="meta"), "right"),
])
def test_what_cannot_be_lent_is_refused(data, words):
    with pytest.raises(InputError, match=words):
        sheafcheck.diff(numpy.zeros(2), data)
