"""peer.py MODULE FUNCTION [IMPORT...]: times one call of a peer, after its imports."""

import importlib
import json
import sys
import time


def main() -> None:
    module, function, *imports = sys.argv[1:]
    for name in imports:
        importlib.import_module(name)
    peer = getattr(importlib.import_module(module), function)
    started = time.perf_counter()
    found = peer()
    print(json.dumps({"seconds": time.perf_counter() - started, "found": found}))


if __name__ == "__main__":
    main()
