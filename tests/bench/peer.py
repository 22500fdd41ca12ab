"""peer.py MODULE FUNCTION LOAD [IMPORT...]: times FUNCTION(*LOAD()); LOAD may be empty."""

import importlib
import json
import sys
import time


def main() -> None:
    module, function, load, *imports = sys.argv[1:]
    for name in imports:
        importlib.import_module(name)
    workload = importlib.import_module(module)
    arguments = getattr(workload, load)() if load else []
    started = time.perf_counter()
    found = getattr(workload, function)(*arguments)
    print(json.dumps({"seconds": time.perf_counter() - started, "found": found}))


if __name__ == "__main__":
    main()
