"""the host's share of checking four 1 GiB replicas on a device, on a driver that answers at once"""

import json
import subprocess

from measure import BUILD, ROOT, show_ratio


def run() -> None:
    output = subprocess.run([ROOT / "tests/emulator/run", "--instant",
                             BUILD / "tests/emulator/host_share", "1024"],
                            stdout=subprocess.PIPE, check=True).stdout
    *sparse, different, copied = map(json.loads, output.splitlines())
    for figure in (*sparse, different, copied):
        goal = "  (goal: 0.2 ms, 3 waits)" if figure in sparse else ""
        print(f"  {figure['name']:<16}{figure['seconds'] * 1e3:9.3f} ms{figure['waits']:6} waits"
              f"{figure['launches']:3} launches{figure['copies']:6} copies{goal}")
    show_ratio("all different, over copying back and checking",
               different["seconds"] / copied["seconds"], "at most 1")
