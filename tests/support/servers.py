"""Throwaway PostgreSQL and Redis servers on loopback."""

import os
import secrets
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import dj_database_url
import psycopg
import pytest
from django.db import connection

from tests.support.programs import free_port, is_listening, require_program, running


@dataclass
class Postgres:
    port: int
    password: str

    def url(self, database):
        return f"postgresql://niban:{self.password}@127.0.0.1:{self.port}/{database}"

    def create_database(self):
        name = f"niban_{secrets.token_hex(4)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as admin:
            admin.execute(f"CREATE DATABASE {name}")
        return self.url(name)


@pytest.fixture(scope="session")
def postgres():
    # Debian keeps the server's programs off PATH.
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    initdb, pg_ctl = (require_program(name, also_in=debian) for name in ("initdb", "pg_ctl"))
    server = Postgres(free_port(), secrets.token_hex(16))
    with tempfile.TemporaryDirectory(prefix="niban-postgres-") as folder:
        Path(folder, "password").write_text(server.password)
        # PostgreSQL refuses to run as root.
        user = "nobody" if os.geteuid() == 0 else None
        if user:
            shutil.chown(folder, user)
            shutil.chown(Path(folder, "password"), user)

        def run(program, *arguments):
            command = [program, "--pgdata=data", *arguments]
            done = subprocess.run(command, cwd=folder, user=user, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr

        run(
            initdb, "-Uniban", "--pwfile=password", "--auth=password", "-EUTF8", "--no-locale", "-N"
        )
        options = f"-h 127.0.0.1 -p {server.port} -k '' -c fsync=off"
        run(pg_ctl, "start", "--wait", "--log=log", f"--options={options}")
        try:
            yield server
        finally:
            run(pg_ctl, "stop", "--mode=immediate")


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
    port = free_port()
    command = [require_program("redis-server"), "--bind", "127.0.0.1", "--port", str(port)]
    log = tmp_path / "redis.log"
    with running([*command, "--save", ""], log=log, ready=lambda: is_listening(port), cwd=tmp_path):
        yield f"redis://127.0.0.1:{port}/0"
