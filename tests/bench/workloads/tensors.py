"""Four float32 replicas of 512 MiB, beside NumPy and beside only reading their bytes."""

import json
from pathlib import Path

import numpy as np

from measure import (BUILD, PLANTED, THREADS, checked_command, dataset, show, show_ratio,
                     time_in_turns, time_peer, time_sheafcheck)

SHAPE = (32768, 4096)
ELEMENTS = SHAPE[0] * SHAPE[1]
REPLICAS = [f"replica_{number}.npy" for number in range(4)]
# Every element of these is a few units in the last place from every other file's.
DRIFTED = [f"drifted_{number}.npy" for number in range(1, 4)]


def generate(folder: Path) -> None:
    random = np.random.default_rng(3)
    weights = random.standard_normal(ELEMENTS, dtype=np.float32)
    for steps, name in enumerate(DRIFTED, 1):
        drifted = weights.view(np.uint32) + np.uint32(steps * steps)
        np.save(folder / name, drifted.view(np.float32).reshape(SHAPE))
    places = random.choice(ELEMENTS, PLANTED, replace=False)
    for number, name in enumerate(REPLICAS):
        replica = weights.copy()
        if number > 0:
            replica[places[number - 1::3]] += 1
        np.save(folder / name, replica.reshape(SHAPE))


def generate_cast(folder: Path) -> None:
    """Weights, and the same rounded to bfloat16 but for a few that are one step off."""
    random = np.random.default_rng(4)
    weights = random.standard_normal(ELEMENTS, dtype=np.float32)
    np.save(folder / "wide.npy", weights)
    bits = weights.view(np.uint32)
    cast = ((bits + np.uint32(0x7fff) + (bits >> 16 & 1)) >> 16).astype("<u2")
    cast[random.choice(ELEMENTS, PLANTED, replace=False)] += 1
    cast.tofile(folder / "cast.raw")
    (folder / "problem.json").write_text(json.dumps({
        "sheafcheck": 2, "kind": "arrays", "tolerance": {"ulp": 0}, "allow": ["dtype_changes"],
        "views": [{"file": "wide.npy"},
                  {"file": "cast.raw", "dtype": "bfloat16", "shape": [ELEMENTS]}]}))


def run_cast() -> None:
    folder = dataset("tensors_cast", generate_cast)
    limit, cast = time_in_turns(
        ([BUILD / "tests/bench/read_once", str(THREADS), "wide.npy", "cast.raw"], folder),
        (checked_command(["check", "problem.json"], folder), folder))
    show("reading float32 and its bfloat16 cast", limit)
    show("sheafcheck, with ulp 0", cast)
    show_ratio("speed of that against only reading", limit.seconds / cast.seconds, "at least 0.5")


def with_numpy() -> int:
    first, *others = (np.load(name, mmap_mode="r") for name in REPLICAS)
    differs = np.zeros(SHAPE, dtype=bool)
    for other in others:
        differs |= first != other
    return int(np.count_nonzero(differs))


def run() -> None:
    folder = dataset("tensors", generate)
    (folder / "problem.json").write_text(json.dumps(
        {"sheafcheck": 2, "kind": "arrays", "views": [{"file": name} for name in REPLICAS]}))
    reporting = ["check", "problem.json", "--report", "r.json"]
    limit, clean, reported = time_in_turns(
        ([BUILD / "tests/bench/read_once", str(THREADS), *REPLICAS], folder),
        (checked_command(["arrays", *REPLICAS], folder), folder),
        (checked_command(reporting, folder), folder))
    show("reading every byte once", limit)
    show("sheafcheck, with a JSON report", reported)
    show("sheafcheck, text alone", clean)
    show("sheafcheck, with SHA-256 digests",
         time_sheafcheck([*reporting, "--digest", "sha256"], folder))
    numpy = time_peer(with_numpy, folder, imports=["numpy"])
    show("NumPy on mapped files", numpy)

    drifted = ["arrays", REPLICAS[0], *DRIFTED]
    different = time_sheafcheck(drifted, folder, mismatches=ELEMENTS)
    tolerated = time_sheafcheck([*drifted, "--rel-tol", "1e-5", "--abs-tol", "1e-30"], folder, 0)
    some = time_sheafcheck([*drifted, "--rel-tol", "3e-7"], folder, mismatches=ELEMENTS)
    show("sheafcheck, everything differs", different)
    show("sheafcheck, some pairs within the tolerance", some)
    show("sheafcheck, all differs within the tolerance", tolerated)

    show_ratio("time with a report over only reading", reported.seconds / limit.seconds,
               "at most 2")
    show_ratio("speed against only reading", limit.seconds / clean.seconds, "at least 0.8")
    show_ratio("speed against NumPy", numpy.seconds / clean.seconds, "above 1")
    show_ratio("time when everything differs", different.seconds / clean.seconds, "at most 3")
    show_ratio("time within the tolerance", tolerated.seconds / clean.seconds, "at most 3")
    run_cast()
