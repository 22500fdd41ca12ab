"""torch_equal.py MIB: times torch.equal on the replicas that bench.c checks."""

import importlib
import statistics
import sys
import time

REPLICAS = 4
PLANTED = 37
RUNS = 11


def main() -> None:
    torch = importlib.import_module("torch")
    count = int(sys.argv[1]) * 2**20 // 4
    first = torch.rand(count, dtype=torch.float32, device="cuda")
    others = [first.clone() for _ in range(REPLICAS - 1)]
    others[-1][torch.arange(PLANTED, device="cuda") * (count // PLANTED)] += 1
    times = []
    for _ in range(1 + RUNS):
        torch.cuda.synchronize()
        started = time.perf_counter()
        equal = [torch.equal(first, other) for other in others]
        times.append(time.perf_counter() - started)
        if equal != [True] * (REPLICAS - 2) + [False]:
            raise RuntimeError(f"torch.equal gave {equal}")
    seconds = statistics.median(times[1:])
    rate = REPLICAS * count * 4 / seconds / 1e9
    print(f"  {'torch.equal, which names no place':<40}{seconds * 1e3:10.3f} ms{rate:9.1f} GB/s")


if __name__ == "__main__":
    main()
