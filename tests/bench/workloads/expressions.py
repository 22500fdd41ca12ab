"""compiling a large expression, and the batches beside checked C on 4,096 rows in cache"""

import json
import subprocess

from measure import BUILD, show_ratio


def run() -> None:
    output = subprocess.run([BUILD / "tests/bench/expressions"], stdout=subprocess.PIPE,
                            check=True).stdout
    small, large, *formulas = map(json.loads, output.splitlines())
    for dag in (small, large):
        print(f"  {'compile ' + format(dag['nodes'], ',') + ' nodes':<46}"
              f"{dag['nanoseconds'] / 1e6:8.2f} ms")
    growth = (large["nanoseconds"] / large["nodes"]) / (small["nanoseconds"] / small["nodes"])
    show_ratio("time for each node, large over small", growth, "about 1")
    for formula in formulas:
        print(f"  {formula['name']}, ns a row: C {formula['by_hand']:.2f}, "
              f"batches {formula['batches']:.2f}, reference {formula['reference']:.0f}")
        show_ratio("batches' time over that of C", formula["batches"] / formula["by_hand"],
                   "at most 2")
