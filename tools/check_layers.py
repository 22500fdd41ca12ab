"""Checks that each source file includes only its own folder and the layers below it."""

import re
import sys
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parent.parent

# Lowest first, as docs/architecture.md draws them. Folders of one layer do not know each other.
LAYERS = [
    ["core/base"],
    ["core/value"],
    ["core/expr", "core/formats", "core/algebra"],
    ["core/result"],
    ["core/compare"],
    ["core/problem"],
    ["core/site", "core/documents", "core/tables", "core/arrays", "core/files", "hip", "reports",
     "readers"],
    ["api"],
]
LEVELS = {folder: level for level, layer in enumerate(LAYERS) for folder in layer}
INCLUDE = re.compile(r'\s*#\s*include\s+"([^"]+)"')


def folder_of(path: str) -> str:
    parts = path.split("/")
    return "/".join(parts[:2]) if parts[0] == "core" else parts[0]


def may_include(source: str, header: str) -> bool:
    own, other = folder_of(source), folder_of(header)
    if header == "sheafcheck.h" or own == other:
        return True
    # The command line and the examples are clients like any other: they are in no layer.
    return own in LEVELS and other in LEVELS and LEVELS[other] < LEVELS[own]


def faults(root: Path) -> Iterator[str]:
    for top in ("core", "hip", "reports", "readers", "api", "cli", "examples"):
        for path in sorted([*(root / top).rglob("*.[ch]"), *(root / top).rglob("*.cpp")]):
            source = path.relative_to(root).as_posix()
            for line_number, line in enumerate(path.read_text().splitlines(), 1):
                included = INCLUDE.match(line)
                if included and not may_include(source, included[1]):
                    yield f"{source}:{line_number}: this layer may not include {included[1]}"


if __name__ == "__main__":
    found = list(faults(ROOT))
    print("\n".join(found), end="\n" if found else "")
    sys.exit(1 if found else 0)
