"""`bdist_wheel` for a setuptools before 70.1 that lacks the package `wheel`, as Python 3.11's does.

With it, `pip install --no-build-isolation .` needs no network in a new virtual environment.
"""

from __future__ import annotations

import base64
import hashlib
import shutil
import sysconfig
import tempfile
import zipfile
from pathlib import Path

from setuptools import Command


def record_line(name: str, contents: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(contents)}\n"


class PlainWheel(Command):  # type: ignore[misc]
    user_options = [("dist-dir=", "d", "where the wheel goes")]

    def initialize_options(self) -> None:
        self.dist_dir = "dist"
        self.py_limited_api = ""

    def finalize_options(self) -> None:
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        self.tag = f"{self.py_limited_api}-abi3-{platform}"

    def egg2dist(self, egg_info: str | Path, dist_info: str | Path) -> None:
        """setuptools calls this too, when pip asks only for the metadata."""
        Path(dist_info).mkdir(parents=True, exist_ok=True)
        shutil.copy(Path(egg_info, "PKG-INFO"), Path(dist_info, "METADATA"))
        shutil.copy(Path(egg_info, "entry_points.txt"), dist_info)
        shutil.copy("LICENSE", dist_info)

    def run(self) -> None:
        self.run_command("build")
        self.run_command("egg_info")
        release = self.distribution.get_fullname()
        Path(self.dist_dir).mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as root:
            shutil.copytree(self.get_finalized_command("build").build_lib, root, dirs_exist_ok=True)
            info = Path(root, f"{release}.dist-info")
            self.egg2dist(self.get_finalized_command("egg_info").egg_info, info)
            (info / "WHEEL").write_text("Wheel-Version: 1.0\nGenerator: sheafcheck\n"
                                        f"Root-Is-Purelib: false\nTag: {self.tag}\n")
            path = Path(self.dist_dir, f"{release}-{self.tag}.whl")
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as wheel:
                record = ""
                for file in sorted(filter(Path.is_file, Path(root).rglob("*"))):
                    name = file.relative_to(root).as_posix()
                    wheel.write(file, name)
                    record += record_line(name, file.read_bytes())
                wheel.writestr(f"{info.name}/RECORD", f"{record}{info.name}/RECORD,,\n")
