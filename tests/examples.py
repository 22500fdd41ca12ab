"""The ```console blocks of the manual. `examples.py [PAGE...]` brings their output up to date."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import BUILD, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(?<=^```console\n).*?(?=^```$)", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.M)


def replay(block: str, folder: Path) -> str:
    """The block with the output that its commands give now."""
    environment = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}",
                   "SHEAFCHECK_CACHE": str(folder / "kernels")}
    replayed = ""
    for command in COMMAND.finditer(block):
        done = subprocess.run(["bash", "-c", command[1]], cwd=folder, env=environment, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, check=False)
        replayed += command[0] + done.stdout
    return replayed


def replay_page(page: Path) -> str:
    """Runs in a stand-in for the repository's root, so that no example leaves a file there."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "build").symlink_to(BUILD)
        for shared in ("fixtures", "examples", "include", "schemas", "tests"):
            (folder / shared).symlink_to(ROOT / shared)
        return BLOCK.sub(lambda block: replay(block[0], folder), page.read_text())


if __name__ == "__main__":
    for each in [Path(name) for name in sys.argv[1:]] or PAGES:
        each.write_text(replay_page(each))
