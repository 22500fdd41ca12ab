"""Every allocation fails in turn while a checkpoint of many files is planned and summarised."""

import numpy as np
import pytest

from array_files import save_tensors
from harness import problem
from sweeping import sweep


@pytest.mark.parametrize("rules", [
    {}, {"rename": {"m.*": "*"}, "sharded": {"q": 0}, "transpose": {"q": [1, 0]}}])
def test_a_checkpoint_of_many_files(cli, rules):
    whole = np.arange(6, dtype="f4").reshape(3, 2)
    (cli.folder / "dp0").mkdir()
    for name in ("a", "b"):
        save_tensors(cli.folder / f"{name}.safetensors", {
            "q": ("float32", whole + (name == "b")), "void": ("float32", np.array([9], "f4"))})
    for rank in range(2):
        save_tensors(cli.folder / f"dp0/{rank}.safetensors",
                     {"m.q": ("float64", whole.T[rank:rank + 1].astype("f8") / 3)})
    cli.write("dp0/model.safetensors.index.json", {"weight_map": {"m.q": "0.safetensors"}})
    views = [{"file": "?.safetensors"}, {"files": "dp{d}", "partial": True, **rules}]
    cli.write("problem.json", {**problem(
        "arrays", views=views, tolerance={"ulp": 1}, arrays={"void": {"nodata": 9}}),
        "sheafcheck": 2})
    sweep(cli, "out.json", "check", "problem.json", "--report", "out.json", "--witnesses", "0",
          "--max-findings", "1")
