"""Starts Django, setting the installation up on first use."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from recipes_site import home
from recipes_site.db import AdvisoryLock
from recipes_site.errors import UserError


def load_django() -> None:
    # Not setdefault: the shell may be set up for another Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "recipes_site.settings"
    if not os.environ.get("NIBAN_SECRET_KEY"):
        home.create_secret_key()
    django.setup()
    if not os.environ.get("DATABASE_URL"):
        home.create_private_file(Path(connection.settings_dict["NAME"]).name)


def migrate() -> None:
    """Bring the database up to date. Any number of processes may call this at once."""
    with _migration_lock():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            print("Setting up the database…", file=sys.stderr)
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


@contextmanager
def _migration_lock() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with home.setup_lock():
            yield
        return
    # Processes on other machines share the database, but no file to lock.
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [AdvisoryLock.MIGRATIONS])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [AdvisoryLock.MIGRATIONS])


@contextmanager
def database_errors_explained() -> Iterator[None]:
    """An unreachable, locked, full or damaged database is for the operator to fix, not a bug."""
    try:
        yield
    except DatabaseError as error:
        # SQLite reports a damaged file with the base class.
        if type(error) not in (DatabaseError, OperationalError):
            raise
        raise UserError(f"cannot use the database: {_first_failure(error)}") from error


def _first_failure(error: BaseException) -> BaseException:
    """Once a full disk has crashed the server, tidying up fails too, and would hide the cause."""
    first = error
    while error.__context__:
        error = error.__context__
        first = error if isinstance(error, OperationalError) else first
    return first
