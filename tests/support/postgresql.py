"""A throwaway PostgreSQL server, started from the installed binaries."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path


def find_binaries():
    """Debian keeps the server's programs off the PATH."""
    on_path = shutil.which("pg_ctl")
    found = [Path(on_path)] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
    return found[-1].resolve().parent if found else None


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class PostgresServer:
    def __init__(self, durable=False):
        self.binaries = find_binaries()
        self.folder = Path(tempfile.mkdtemp(prefix="kbcurate-postgresql-"))
        self.port = free_port()
        self.durable = durable
        # The server refuses to run as root.
        self.user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None

    def __enter__(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-sync")
        self.control("start")
        return self

    def __exit__(self, *_exception):
        self.control("stop")
        shutil.rmtree(self.folder)

    def control(self, action):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c fsync={self.durable}"
        self._run("pg_ctl", action, "-w", "-m", "fast", "-l", self.folder / "log", "-o", options)

    def url(self, database, user="postgres"):
        return f"postgresql://{user}@127.0.0.1:{self.port}/{database}"

    def execute(self, sql):
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(sql)

    def _run(self, program, *arguments):
        command = [self.binaries / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, capture_output=True)
