"""A check of device memory waits for the device a fixed number of times."""

import json
import subprocess

from harness import BUILD, ROOT


def test_calls_do_not_grow_with_tensors_or_mismatches():
    output = subprocess.run([ROOT / "tests/emulator/run", "--instant",
                             BUILD / "tests/emulator/host_share", "2"],
                            stdout=subprocess.PIPE, check=True).stdout
    *sparse, different, _ = map(json.loads, output.splitlines())
    assert [(each["waits"], each["launches"]) for each in sparse] == [(2, 2)] * 4
    assert different["launches"] == 1 and different["waits"] < 10
