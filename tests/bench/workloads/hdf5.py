"""Two HDF5 files of four float32 fields of 64 MiB, shuffled and deflated, beside h5diff."""

import re
import sys
from pathlib import Path

import h5py
import numpy as np

from measure import (PLANTED, checked_command, dataset, expect_found, show, show_ratio,
                     time_in_turns, time_sheafcheck)

SHAPE = (256, 256, 256)
CHUNK = (1, 256, 256)
FIELDS = ["u", "v", "w", "pressure"]
H5DIFF = Path(sys.executable).with_name("h5diff")


def generate(folder: Path) -> None:
    """Smooth fields with noise. In drifted.h5, every element is also one step off."""
    random = np.random.default_rng(11)
    z, y, x = np.ix_(*(np.linspace(0, 6, extent) for extent in SHAPE))
    for number, name in enumerate(FIELDS):
        field = (280 + 10 * np.sin(x + number) * np.cos(y) + z).astype("f4")
        field += random.standard_normal(SHAPE, dtype="f4") / 10
        changed = field.copy()
        count = len(range(number, PLANTED, len(FIELDS)))
        changed.flat[random.choice(field.size, count, replace=False)] += 1
        drifted = (changed.view("u4") + np.uint32(1)).view("f4")
        for stem, values in (("reference", field), ("run", changed), ("drifted", drifted)):
            with h5py.File(folder / f"{stem}.h5", "a" if number > 0 else "w") as file:
                file.create_dataset(name, data=values, chunks=CHUNK, shuffle=True, compression=4)


def generate_packed(folder: Path) -> None:
    """A field of as many elements, in hundredths of a degree."""
    random = np.random.default_rng(12)
    field = random.integers(0, 4000, SHAPE, dtype="i2")
    for stem in ("reference", "run"):
        with h5py.File(folder / f"{stem}.h5", "w") as file:
            stored = file.create_dataset("t", data=field, chunks=CHUNK, shuffle=True, compression=4)
            stored.attrs.update(scale_factor=0.01, add_offset=273.15)
        field.flat[random.choice(field.size, PLANTED, replace=False)] += 1


def compare(folder: Path, other: str, tolerance: str) -> tuple[float, float]:
    """Gives our speed against h5diff's, and our peak resident memory."""
    files = ["reference.h5", other]
    ours, theirs = time_in_turns(
        (checked_command(["diff", *files, "--abs-tol", tolerance], folder), folder),
        ([H5DIFF, *(["-d", tolerance] if float(tolerance) else []), *files], folder))
    counts = re.findall(r"(\d+) differences found", theirs.output)
    expect_found("h5diff", sum(map(int, counts)), PLANTED)
    show(f"sheafcheck, against {other}", ours)
    show(f"h5diff, against {other}", theirs)
    return theirs.seconds / ours.seconds, ours.resident_mib


def run() -> None:
    folder = dataset("hdf5", generate)
    speed, memory = compare(folder, "run.h5", "0")
    unshared_speed, unshared_memory = compare(folder, "drifted.h5", "0.001")
    show("sheafcheck, unpacking one int16 field",
         time_sheafcheck(["diff", "reference.h5", "run.h5", "--view", "unpack=true"],
                         dataset("hdf5_packed", generate_packed)))
    show_ratio("speed against h5diff", speed, "at least 4")
    show_ratio("the same when no two chunks are equal", unshared_speed, "above 1")
    print(f"  {'peak resident memory, mapped files included':<46}"
          f"{max(memory, unshared_memory):8.0f} MiB (goal: under 128)")
