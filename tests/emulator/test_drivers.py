"""Which driver is loaded, and what is said of one that cannot be."""

import json

import numpy as np

from harness import BUILD

EMULATOR = BUILD / "emulator/libamdhip64.so.7"


def devices(cli, **env):
    return json.loads(cli.run("devices", "--format", "json", env=env).stdout)


def test_the_vendor_that_the_process_has_loaded_comes_first(cli):
    # A copy, or the loader would take the two names for one library.
    cli.write("lib/libcuda.so.1", EMULATOR.read_bytes())
    env = {"SHEAFCHECK_DRIVER": "", "LD_LIBRARY_PATH": f"{cli.folder}/lib:{EMULATOR.parent}"}
    np.save(cli.folder / "a.npy", np.arange(9, dtype=np.float32))
    np.save(cli.folder / "b.npy", np.arange(9, dtype=np.float32))

    def arch(**more):
        report = cli.report("arrays", "a.npy", "b.npy", "--backend", "hip", env={**env, **more})
        return report["backend"]["arch"]

    assert arch() == "gfx90a"
    assert arch(LD_PRELOAD="libcuda.so.1") == "sm_90"


def test_rocm_is_sought_under_rocm_path(cli):
    cli.write("rocm/lib/libamdhip64.so.6", EMULATOR.read_bytes())
    found = devices(cli, LD_LIBRARY_PATH="", ROCM_PATH=str(cli.folder / "rocm"))
    assert found["chosen"] == "rocm"
    assert found["platforms"][0]["driver"] == {"library": "libamdhip64.so.6"}


def test_a_library_that_is_there_and_fails_is_not_called_absent(cli):
    for version in (5, 7):
        cli.write(f"lib/libamdhip64.so.{version}", "cut short")
    found = devices(cli, LD_LIBRARY_PATH=str(cli.folder / "lib"))
    assert "libamdhip64.so.7 cannot be loaded" in found["platforms"][0]["driver"]["problem"]


def test_a_toolkit_newer_than_the_driver_is_explained(cli):
    np.save(cli.folder / "a.npy", np.arange(9, dtype=np.float32))
    done = cli.run("arrays", "a.npy", "./a.npy", "--backend", "hip",
                   env={"SHEAFCHECK_DRIVER": "cuda", "SHEAFCHECK_EMULATOR_FAULT": "old-driver"})
    assert done.returncode == 3
    assert "nvcc is from CUDA 13.0, but the driver serves only up to 12.4" in done.stderr
