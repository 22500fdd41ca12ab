"""Every allocation fails in turn while HDF5, NetCDF and .npz files are read."""

import h5py
import netCDF4
import numpy as np

from harness import problem
from sweeping import sweep

ARGUMENTS = ["check", "problem.json", "--report", "out.json"]
LIMITS = ["--threads", "2", "--witnesses", "0", "--max-findings", "1"]


def test_hdf5_against_npz(cli):
    numbers = np.array([1, 2j, 3])
    np.savez_compressed(cli.folder / "a.npz", z=numbers * [1, 1, 2])
    with h5py.File(cli.folder / "b.h5", "w") as file:
        file.create_dataset("z", data=numbers, chunks=(2,), shuffle=True, compression="gzip")
        file["left out"] = np.array([0], h5py.enum_dtype({"ice": 0}))
    cli.write("problem.json", problem("arrays", compare=["z"],
                                      views=[{"file": "a.npz"}, {"file": "b.h5"}]))
    sweep(cli, "out.json", *ARGUMENTS, limits=LIMITS)


def test_packed_tiles_by_dimension_name(cli):
    for tile, form in enumerate(["NETCDF4", "NETCDF3_CLASSIC"]):
        with netCDF4.Dataset(cli.folder / f"{tile}.nc", "w", format=form) as file:
            file.createDimension("x", None)
            variable = file.createVariable("v", "i2", ("x",))
            variable[:] = [tile, tile + 1]
            variable.setncatts({"scale_factor": 0.5, "missing_value": [8, 9], "units": "KC"[tile]})
    cli.write("problem.json", problem(
        "arrays", shape={"x": 3}, boundary={"x": "wrap"}, compare=["v", "v@units"],
        views=[{"file": "{p}.nc", "origin": {"x": "p"}, "unpack": True}]))
    sweep(cli, "out.json", *ARGUMENTS, limits=LIMITS)
