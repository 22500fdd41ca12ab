"""NumPy's archives, complex numbers, and the types that are compared by their bits."""

import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest

from array_files import safetensors
from harness import frames_python, problem
from scientific_files import found, refused, warned
from test_schemas import faults

SAVERS = [np.savez, np.savez_compressed]


@pytest.mark.parametrize("save", SAVERS)
def test_an_archive_against_a_folder(cli, save):
    arrays = {"layer/w": np.arange(700_000.0).reshape(1000, 700), "none": np.zeros((0, 2)),
              "step": np.array(3, ">i2")}
    save(cli.folder / "a.npz", **arrays)
    (cli.folder / "b/layer").mkdir(parents=True)
    arrays["layer/w"][999, 699] = 0
    for name, array in arrays.items():
        np.save(cli.folder / "b" / name, array)
    for options in ([], ["--memory", "16M"]):
        report = cli.report("diff", "a.npz", "b", *options)
        assert found(report) == [("mismatch", "layer/w", 999, 699)]
        assert report["counts"]["checked_overlaps"] == 700_001


class LeavesAMark:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_no_pickle_is_loaded(cli):
    for name in "ab":
        np.savez(cli.folder / name, w=np.ones(2), state=np.array([LeavesAMark(cli.folder / "ran")]))
    message = refused(cli, "a.npz", "b.npz")
    assert "object" in message and "--ignore state" in message
    assert found(cli.report("diff", "a.npz", "b.npz", "--ignore", "state")) == []
    assert not (cli.folder / "ran").exists()


def test_a_member_that_is_no_array_must_be_ignored(cli):
    for name in "ab":
        np.savez(cli.folder / name, w=np.ones(2))
    with zipfile.ZipFile(cli.folder / "b.npz", "a") as archive:
        archive.writestr("notes.txt", "hello")
    assert "--ignore notes.txt" in refused(cli, "a.npz", "b.npz")


@pytest.mark.parametrize("save", SAVERS)
def test_a_damaged_archive_is_an_error_even_on_both_sides(cli, save):
    save(cli.folder / "a.npz", w=np.random.default_rng(1).random(5000))
    whole = bytearray((cli.folder / "a.npz").read_bytes())
    assert "cut short" in refused(cli, "a.npz", cli.write("b.npz", bytes(whole[:-30])))
    whole[len(whole) // 2] ^= 1
    assert '"w" is damaged' in refused(cli, *(cli.write(f"{n}.npz", bytes(whole)) for n in "ab"))


def complex_pair(cli, first, second, dtypes=("c8", "c8")):
    for name, values, dtype in zip("ab", (first, second), dtypes):
        np.save(cli.folder / name, np.array(values, dtype))
    return "a.npy", "b.npy"


def test_a_complex_number_is_one_place_whose_parts_must_each_agree(cli):
    files = complex_pair(cli, [1000 + 1j, 0, 1 + 2j], [1000 + 2j, 0.5 + 0.5j, 3 - 2j])
    report = cli.report("diff", *files, "--rel-tol", "0.01", "--abs-tol", "0.5")
    assert found(report) == [("mismatch", "", 0), ("mismatch", "", 2)]
    last = report["obstructions"][1]
    assert (last["gap"], [value["value"] for value in last["values"]]) == ("4", ["1+2j", "3-2j"])
    assert report["counts"]["checked_overlaps"] == 3 and faults("report", report) == []


def test_the_rules_for_floats_apply_to_each_part(cli):
    files = complex_pair(cli, [0.1j, 0.1 + 1j], [0.1j, 0.1 + 1.0000001j], ("c8", "c16"))
    assert found(cli.report("diff", *files, "--ulp", "0")) == [("mismatch", "", 1),
                                                               ("dtype_mismatch", "")]
    values = [complex(1, np.nan), complex(1, 0.0)]
    files = complex_pair(cli, values, [values[0], complex(1, -0.0)])
    assert warned(cli.report("diff", *files)) == ["nan_agreement"]
    assert found(cli.report("diff", *files, "--floats", "ieee")) == [("mismatch", "", 0)]
    assert found(cli.report("diff", *files, "--floats", "bits")) == [("mismatch", "", 1)]
    assert "no \"expr\"" in refused(cli, *files, "--view", "1:expr=x").replace("--", "")


def test_complex_tiles_inline_and_raw_glue_to_what_numpy_reads(cli):
    cli.write("b.raw", np.array([3 + 4j, 5 - 6j], "<c16").tobytes())
    question = problem("arrays", shape=[3], views=[
        {"name": "a", "dtype": "complex128", "data": [[1, 2], [3, 4]], "origin": [0]},
        {"file": "b.raw", "dtype": "complex128", "shape": [2], "origin": [1]}])
    cli.report("glue", cli.write("problem.json", question), "--out", "z.npy")
    assert np.load(cli.folder / "z.npy").tolist() == [1 + 2j, 3 + 4j, 5 - 6j]
    assert faults("problem", question) == []


def tensor_file(cli, name, dtype, shape, data):
    header = {"w": {"dtype": dtype, "shape": shape, "data_offsets": [0, len(data)]}}
    return cli.write(f"{name}.safetensors", safetensors(header, data))


@pytest.mark.parametrize("dtype, width", [("F8_E8M0", 8), ("F8_E4M3FNUZ", 8), ("F8_E5M2FNUZ", 8),
                                          ("F6_E2M3", 6), ("F6_E3M2", 6), ("F4", 4)])
def test_a_type_with_no_arithmetic_is_compared_by_its_bits(cli, dtype, width):
    flipped = [0, 5 * width + width - 1, 12 * width - 1]
    files = [tensor_file(cli, name, dtype, [4, 3], bits.to_bytes(12 * width // 8, "little"))
             for name, bits in (("a", 0), ("b", sum(1 << bit for bit in flipped)))]
    report = cli.report("diff", *files, "--abs-tol", "1000", "--ulp", "1000")
    assert found(report) == [("mismatch", "w", *at) for at in ((0, 0), (1, 2), (3, 2))]
    assert faults("report", report) == []


def test_equal_bits_of_two_types_do_not_agree(cli):
    files = [tensor_file(cli, name, dtype, [1], b"\x40")
             for name, dtype in (("a", "F8_E4M3FNUZ"), ("b", "F8_E5M2FNUZ"))]
    assert found(cli.report("diff", *files)) == [("mismatch", "w", 0), ("dtype_mismatch", "w")]


WRITER = """
import netCDF4, numpy, torch, xarray
from safetensors.torch import save_file

for name, last in (("a", 1), ("b", 2)):
    data = torch.tensor([0] * 15 + [last], dtype=torch.uint8)
    save_file({dtype: data.clone().view(getattr(torch, dtype)) for dtype in [
        "complex64", "float8_e8m0fnu", "float8_e4m3fnuz", "float8_e5m2fnuz", "float4_e2m1fn_x2",
        "bfloat16"]}, name + ".safetensors")

heat = numpy.arange(200) / 4
heat[7] = numpy.nan
run = xarray.Dataset({"heat": ("x", heat), "site": ("x", ["harbour"] * 200)})
run.to_netcdf("plain.nc")
heat[9] += 1
compression = "zstd" if netCDF4.__has_zstandard_support__ else "zlib"
run.to_netcdf("packed.nc", encoding={"heat": {
    "dtype": "i2", "scale_factor": 0.25, "_FillValue": -1, "compression": compression}})
"""


def test_files_from_pytorch_and_xarray(cli):
    subprocess.run([frames_python(), "-c", WRITER], cwd=cli.folder, check=True)
    assert found(cli.report("diff", "a.safetensors", "b.safetensors")) == [
        ("mismatch", "bfloat16", 7), ("mismatch", "complex64", 1),
        ("mismatch", "float4_e2m1fn_x2", 30), ("mismatch", "float8_e4m3fnuz", 15),
        ("mismatch", "float8_e5m2fnuz", 15), ("mismatch", "float8_e8m0fnu", 15)]
    report = cli.report("diff", "plain.nc", "packed.nc", "--ignore", "*@*",
                        "--view", "1:unpack=true", "--view", "2:unpack=true")
    assert found(report) == [("mismatch", "heat", 9)]
