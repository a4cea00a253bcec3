"""Starts Django, setting the installation up on first use."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.db import DatabaseError, OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from recipes_site import home
from recipes_site.db import AdvisoryLock, exclusive_transaction
from recipes_site.errors import UserError


def load_django(*, create_home: bool = True) -> None:
    # Not setdefault: the shell may be set up for another Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "recipes_site.settings"
    if create_home and not os.environ.get("NIBAN_SECRET_KEY"):
        home.create_secret_key()
    django.setup()
    if create_home and not os.environ.get("DATABASE_URL"):
        home.create_private_file(Path(connection.settings_dict["NAME"]).name)


def migrate(targets: list[tuple[str, str]] | None = None) -> None:
    """Bring the database up to date, or to `targets`. Any number of processes may, at once."""
    executor = MigrationExecutor(connection)
    latest = executor.loader.graph.leaf_nodes()
    if not executor.migration_plan(targets or latest):
        return
    is_sqlite = connection.vendor == "sqlite"
    # On PostgreSQL it is one transaction: behind a connection pooler, no lock can outlast that.
    with home.setup_lock() if is_sqlite else exclusive_transaction(AdvisoryLock.MIGRATIONS):
        # A table with deferred checks cannot be altered, so they are made after each migration.
        after_each = None if is_sqlite else lambda *_: connection.check_constraints()
        executor = MigrationExecutor(connection, after_each)
        if executor.migration_plan(targets or latest):  # or else another process came first
            print("Setting up the database…", file=sys.stderr)
            executor.migrate(targets or latest)
    if not targets:
        from recipes_site.moderation.cases.updating import cases_update_all

        cases_update_all()  # by this version's rules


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
