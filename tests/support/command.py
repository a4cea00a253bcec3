"""The real `niban` command, in a home of its own."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.db import connection

from recipes_site.cli import main
from tests.support.programs import free_port, is_listening, running

PROGRAM = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]


class Niban:
    def __init__(self, folder: Path):
        self.folder = folder
        self.home = folder / "home"
        self.env = os.environ | {"NIBAN_HOME": str(self.home)}

    def __call__(self, *arguments, input="", status=0):
        """Run a command. It must exit with `status` (None: any), and print no traceback."""
        done = subprocess.run(
            [*PROGRAM, *map(str, arguments)],
            env=self.env,
            cwd=self.folder,
            input=input,
            capture_output=True,
            encoding="utf-8",
            timeout=240,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert status in (None, done.returncode), done.stderr or done.stdout
        return done

    def python(self, program):
        """Run a user's program in a new process, and give what it prints."""
        env = {key: value for key, value in self.env.items() if key != "DJANGO_SETTINGS_MODULE"}
        done = subprocess.run(
            [sys.executable, "-c", program],
            env=env,
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json_lines(self, *arguments):
        return [json.loads(line) for line in self(*arguments).stdout.split("\n") if line]

    def log(self, command):
        """The file that takes the output of a command started in the background."""
        return self.folder / f"{command}.log"

    def background(self, command, *arguments, ready=lambda: True):
        """A context manager that runs a command, and gives its process."""
        line = [*PROGRAM, command, *map(str, arguments)]
        return running(line, log=self.log(command), ready=ready, env=self.env, cwd=self.folder)

    @contextmanager
    def serving(self, command="serve", *arguments):
        """Run the site, and give its address."""
        port = free_port()
        with self.background(command, "--port", port, *arguments, ready=lambda: is_listening(port)):
            yield f"http://127.0.0.1:{port}"


@pytest.fixture
def niban(tmp_path, request):
    """Runs in tmp_path, on the same kind of database as the other tests."""
    command = Niban(tmp_path)
    if connection.vendor == "postgresql":
        command.env["DATABASE_URL"] = request.getfixturevalue("postgres_url")
    return command


@pytest.fixture
def call(db, capsys):
    """Runs a command inside the test, on its database: quick, where no process is needed."""

    def call(*arguments, status=0):
        returned = main(list(map(str, arguments)))
        captured = capsys.readouterr()
        assert status in (None, returned), captured.err
        return captured

    return call


@pytest.fixture
def niban_here(niban, transactional_db, request, settings):
    """The real command, on the test's own database."""
    niban.env["NIBAN_SECRET_KEY"] = settings.SECRET_KEY
    if connection.vendor == "sqlite":
        niban.home.mkdir()
        (niban.home / "niban.sqlite3").symlink_to(connection.settings_dict["NAME"])
    else:
        postgres = request.getfixturevalue("postgres")
        niban.env["DATABASE_URL"] = postgres.url(connection.settings_dict["NAME"])
    return niban
