"""Two float32 fields of 64 MiB in different units, one converted by an expression."""

import json
from pathlib import Path

import numpy as np

from measure import PLANTED, dataset, show, show_ratio, time_peer, time_sheafcheck

ELEMENTS = 1 << 24
TOLERANCE = 0.001


def generate(folder: Path) -> None:
    random = np.random.default_rng(5)
    celsius = random.uniform(-40, 50, ELEMENTS).astype(np.float32)
    fahrenheit = (celsius.astype(np.float64) * 1.8 + 32).astype(np.float32)
    fahrenheit[random.choice(ELEMENTS, PLANTED, replace=False)] += 1
    np.save(folder / "celsius.npy", celsius)
    np.save(folder / "fahrenheit.npy", fahrenheit)
    (folder / "problem.json").write_text(json.dumps({
        "sheafcheck": 1, "kind": "arrays", "tolerance": {"abs": TOLERANCE},
        "views": [{"file": "celsius.npy", "expr": "x * 1.8 + 32"}, {"file": "fahrenheit.npy"}]}))


def with_numpy() -> int:
    celsius, fahrenheit = (np.load(f"{name}.npy", mmap_mode="r")
                           for name in ("celsius", "fahrenheit"))
    gaps = np.abs(celsius.astype(np.float64) * 1.8 + 32 - fahrenheit)
    return int(np.count_nonzero(gaps > TOLERANCE))


def run() -> None:
    folder = dataset("array_expr", generate)
    exact = time_sheafcheck(["check", "problem.json"], folder)
    rounded = time_peer(with_numpy, folder, imports=["numpy"])
    show("sheafcheck, exact", exact)
    show("NumPy, in rounded doubles", rounded)
    show_ratio("speed against NumPy", rounded.seconds / exact.seconds, "none")
