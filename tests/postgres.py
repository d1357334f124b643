"""A PostgreSQL server of the tests' own, on loopback."""

import os
import secrets
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg

from tests.server import free_port


def _program(name):
    debian = sorted(
        Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: float(path.parts[-2])
    )
    found = shutil.which(name) or (debian and shutil.which(name, path=debian[-1]))
    assert found, "These tests need PostgreSQL's server programs."
    return found


class Postgres:
    def __init__(self):
        self.port = free_port()
        self.password = secrets.token_hex(8)
        self.folder = Path(tempfile.mkdtemp(prefix="postgres"))  # short, for the socket's sake
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(self.folder, self._user)
        (self.folder / "password").write_text(self.password)
        self._run("initdb", "-U", "vecbridge", "--auth-host=scram-sha-256", "--pwfile=password")
        self.start()

    def _run(self, program, *arguments):
        command = [_program(program), "-D", self.folder / "data", *arguments]
        subprocess.run(
            command, cwd=self.folder, user=self._user, check=True, stdout=subprocess.DEVNULL
        )

    def start(self):
        # A zone other than UTC, in which a time that has lost its own would show.
        options = f"-h 127.0.0.1 -p {self.port} -k {self.folder} -c timezone=Asia/Tokyo"
        self._run("pg_ctl", "start", "--wait", "-l", "log", "-o", options)

    def crash(self):
        self._run("pg_ctl", "stop", "--wait", "--mode", "immediate")

    def remove(self):
        self.crash()
        shutil.rmtree(self.folder)

    def _url(self, name):
        return f"postgresql://vecbridge:{self.password}@127.0.0.1:{self.port}/{name}"

    def new_database(self, name=None):
        name = name or f"test_{secrets.token_hex(4)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)
