"""A PostgreSQL server of the tests' own, on a socket in a temporary folder and on no port."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from harness import SECONDS, lacking

ADMINISTRATOR = "tester"
DATABASE = "shop"


def find_programs() -> Path:
    """Debian keeps the server's programs off the PATH."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    if found[0] is None:
        lacking("a PostgreSQL server")
    return Path(found[0]).parent


class Server:
    def __init__(self) -> None:
        self.programs = find_programs()
        # pytest's folders are too deep for a socket, and closed to other users.
        self.folder = Path(tempfile.mkdtemp(prefix="sheafcheck-pg-"))
        self.environment = {"PGHOST": str(self.folder), "PGPORT": "5432", "PGUSER": ADMINISTRATOR,
                            "PGPASSFILE": str(self.folder / "no-passwords")}

    def _as_owner(self, program: str, *arguments: Any) -> None:
        """The server refuses to run as root."""
        user: dict[str, Any] = {"user": "nobody", "extra_groups": []} if os.getuid() == 0 else {}
        subprocess.run([self.programs / program, "-D", self.folder / "data", *arguments],
                       cwd=self.folder, stdout=subprocess.DEVNULL, check=True, timeout=SECONDS,
                       **user)

    def start(self) -> None:
        if os.getuid() == 0:
            shutil.chown(self.folder, "nobody")
        self._as_owner("initdb", "-U", ADMINISTRATOR, "-A", "trust", "-E", "UTF8", "--no-locale",
                       "--no-sync")
        (self.folder / "data/pg_hba.conf").write_text(
            f"local all {ADMINISTRATOR} trust\nlocal all all scram-sha-256\n")
        self._as_owner("pg_ctl", "start", "-w", "-l", self.folder / "log", "-o",
                       f"-p 5432 -k {self.folder} -c listen_addresses= -c fsync=off")
        self.psql(f"CREATE DATABASE {DATABASE}", PGDATABASE="postgres")

    def stop(self) -> None:
        if (self.folder / "data/postmaster.pid").exists():
            self._as_owner("pg_ctl", "stop", "-w", "-m", "immediate")
        shutil.rmtree(self.folder)

    def psql(self, command: str, **variables: str) -> bytes:
        return subprocess.run(
            [self.programs / "psql", "-XqAt", "-v", "ON_ERROR_STOP=1", "-c", command],
            env={**os.environ, **self.environment, "PGDATABASE": DATABASE,
                 "PGCLIENTENCODING": "UTF8", **variables},
            stdout=subprocess.PIPE, check=True, timeout=SECONDS).stdout

    def export(self, table: str, **variables: str) -> bytes:
        return self.psql(f"\\copy (SELECT * FROM {table}) TO STDOUT CSV HEADER", **variables)
