"""HDF5, NetCDF and .npz files as h5py, netCDF4 and NumPy write them, and what diff says of them."""

import random
from pathlib import Path
from typing import Any, Optional

import h5py
import netCDF4
import numpy as np

from array_files import Array
from harness import Cli, Json

CLASSIC = ["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA"]
NETCDF = [*CLASSIC, "NETCDF4_CLASSIC", "NETCDF4"]
CLASSIC_TYPES = {"int8", "int16", "int32", "float32", "float64"}
FILTERS: list[Json] = [
    {}, {"compression": "gzip"}, {"compression": "gzip", "shuffle": True}, {"shuffle": True},
    {"compression": "lzf"}, {"compression": "lzf", "shuffle": True, "fletcher32": True},
    {"fletcher32": True}, {"compression": "gzip", "shuffle": True, "fletcher32": True}]


def save_hdf5(path: Path, contents: Json, **options: Any) -> str:
    """A name is that of a dataset, or OWNER@ATTRIBUTE. The options are those of each dataset."""
    with h5py.File(path, "w") as file:
        for name, value in contents.items():
            owner, _, attribute = name.partition("@")
            if attribute:
                file[owner or "/"].attrs[attribute] = value
            elif isinstance(value, np.ndarray):
                file.create_dataset(name, data=value, **options)
            else:
                file[name] = value
    return path.name


def save_netcdf(path: Path, variables: dict[str, tuple[str, Array]],
                attributes: Optional[Json] = None, form: str = "NETCDF4", **options: Any) -> str:
    """Each variable is (its dimensions' letters, its stored values). "t" is unlimited."""
    attributes = dict(attributes or {})
    with netCDF4.Dataset(path, "w", format=form) as file:
        for name, (dimensions, values) in variables.items():
            for letter, extent in zip(dimensions, values.shape):
                if letter not in file.dimensions:
                    file.createDimension(letter, None if letter == "t" else extent)
            variable = file.createVariable(
                name, values.dtype, tuple(dimensions),
                fill_value=attributes.pop(f"{name}@_FillValue", None), **options)
            variable.set_auto_maskandscale(False)
            variable[tuple(map(slice, values.shape))] = values
        for name, value in attributes.items():
            owner, _, attribute = name.partition("@")
            (file[owner] if owner else file).setncattr(attribute, value)
    return path.name


def save_somehow(draw: random.Random, stem: Path, array: Array, attributes: Json) -> str:
    """As "v", in a format, a byte order, chunks and filters that are drawn at random."""
    ways = ["h5", "h5"] + ["npz"] * (not attributes) + ["nc"] * (array.dtype.name in CLASSIC_TYPES)
    path = stem.with_suffix("." + draw.choice(ways))
    chunks = tuple(draw.randint(1 + extent // 8, extent) for extent in array.shape)
    if path.suffix == ".nc":
        form = draw.choice(NETCDF + ["NETCDF4"])
        options = {"chunksizes": chunks, "zlib": True} if chunks and form not in CLASSIC else {}
        dimensions = draw.choice(["tyx", "zyx"])[:array.ndim]
        return save_netcdf(path, {"v": (dimensions, array)}, attributes, form, **options)
    array = array.astype(array.dtype.newbyteorder(draw.choice("<<>")))
    if path.suffix == ".npz":
        save: Any = draw.choice([np.savez, np.savez_compressed])
        save(path, v=array.copy("F") if draw.random() < 0.5 else array)
        return path.name
    is_chunked = chunks and draw.random() < 0.8
    return save_hdf5(path, {"v": array, **attributes},
                     **({"chunks": chunks, **draw.choice(FILTERS)} if is_chunked else {}))


def found(report: Json) -> list[tuple[Any, ...]]:
    """Each obstruction as its kind, its array and the parts of its index."""
    return [(each["kind"], each["at"].get("array"), *each["at"].get("index", ()))
            for each in report["obstructions"]]


def warned(report: Json) -> list[str]:
    return [warning["kind"] for warning in report["warnings"]]


def refused(cli: Cli, *arguments: Any) -> str:
    done = cli.run("diff", *arguments)
    assert (done.returncode, done.stdout) == (2, ""), done.stdout + done.stderr
    return done.stderr
