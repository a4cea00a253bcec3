"""Throwaway PostgreSQL and Redis servers on loopback."""

import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import dj_database_url
import psycopg
import pytest
from django.db import connection

from tests.support.programs import free_port, is_listening, require_program, running


class Postgres:
    def __init__(self, folder, settings):
        self.folder, self.port, self.password = folder, free_port(), secrets.token_hex(16)
        self.options = f"-h 127.0.0.1 -p {self.port} -k '' {settings}"
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        Path(folder, "password").write_text(self.password)
        if self.user:
            shutil.chown(folder, self.user)
            shutil.chown(Path(folder, "password"), self.user)
        login = ("-Uniban", "--pwfile=password", "--auth=password")
        self._run("initdb", *login, "-EUTF8", "--no-locale", "-N")

    def _run(self, name, *arguments):
        # Debian keeps the server's programs off PATH.
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        command = [require_program(name, also_in=debian), "--pgdata=data", *arguments]
        done = subprocess.run(command, cwd=self.folder, user=self.user, capture_output=True)
        assert done.returncode == 0, done.stderr

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={self.options}")

    def stop(self):
        """As abruptly as a crash."""
        if Path(self.folder, "data", "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "--mode=immediate")

    def url(self, database):
        return f"postgresql://niban:{self.password}@127.0.0.1:{self.port}/{database}"

    def create_database(self, name=None):
        name = name or f"niban_{secrets.token_hex(4)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as admin:
            admin.execute(f"CREATE DATABASE {name}")
        return self.url(name)


@contextmanager
def postgres_server(settings="-c fsync=off"):
    with tempfile.TemporaryDirectory(prefix="niban-postgres-") as folder:
        server = Postgres(folder, settings)
        server.start()
        try:
            yield server
        finally:
            server.stop()


@contextmanager
def redis_server(folder, port):
    """Gives its CELERY_BROKER_URL. It starts empty, and saves nothing."""
    command = [require_program("redis-server"), "--bind", "127.0.0.1", "--port", str(port)]
    log = folder / "redis.log"
    with running([*command, "--save", ""], log=log, ready=lambda: is_listening(port), cwd=folder):
        yield f"redis://127.0.0.1:{port}/0"


@pytest.fixture(scope="session")
def postgres():
    with postgres_server() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    """A DATABASE_URL for a new, empty database."""
    return postgres.create_database()


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    """pytest-django's hook before it creates the test database."""
    if connection.vendor == "postgresql":
        server = dj_database_url.parse(request.getfixturevalue("postgres").url("niban"))
        for key in ("HOST", "PORT", "USER", "PASSWORD"):
            connection.settings_dict[key] = server[key]


@pytest.fixture
def redis_url(tmp_path):
    """A CELERY_BROKER_URL for a new, empty Redis."""
    with redis_server(tmp_path, free_port()) as url:
        yield url
