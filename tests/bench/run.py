"""run.py [WORKLOAD...]: runs the named modules of workloads/, or all that define run()."""

import importlib
import sys
from pathlib import Path


def main() -> None:
    everything = sorted(path.stem for path in Path(__file__).with_name("workloads").glob("*.py"))
    for name in sys.argv[1:] or everything:
        workload = importlib.import_module(f"workloads.{name}")
        if hasattr(workload, "run"):
            print(f"{name}: {(workload.__doc__ or '').splitlines()[0]}", flush=True)
            workload.run()


if __name__ == "__main__":
    main()
