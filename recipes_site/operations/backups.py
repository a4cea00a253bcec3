"""Backing up and restoring the whole database. A backup of either kind restores into both."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import IO

from django.apps import apps
from django.db import DataError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from tqdm import tqdm

from recipes_site import bootstrap
from recipes_site.errors import UserError
from recipes_site.operations import tables
from recipes_site.operations.archive import Header, Rows, archive_read, archive_write
from recipes_site.recipes.services import recipes_lock

# Rows that appear in these without anyone having used the site.
_BOOKKEEPING = {"auth", "axes", "contenttypes", "dictionary", "sessions"}


def backup_write(*, file: IO[bytes]) -> Counter[str]:
    """The site may be in use meanwhile. Returns the number of rows of each table."""
    counts, models = Counter[str](), tables.model_tables(apps)
    with tables.snapshot():
        migrations = dict(MigrationLoader(connection).graph.leaf_nodes())
        batches = tables.tables_read(models)
        header = Header(migrations, tables.sequences_read(models))
        archive_write(file, header, _counted(batches, counts))
    return counts


def backup_restore(*, file: IO[bytes]) -> Counter[str]:
    """Fill an unused database, wholly or not at all. Returns the number of rows of each table."""
    _require_unused(tables.model_tables(apps))
    header, batches = archive_read(file)
    counts, models = Counter[str](), _migrate_back(header.migrations)
    try:
        with recipes_lock():
            _require_unused(models)
            tables.tables_empty(models)
            for rows in _counted(batches, counts):
                tables.rows_write(models, rows)
            tables.sequences_write(models, header.sequences)
    except DataError as error:
        raise UserError(f"nothing was restored: the database refuses a value: {error}") from error
    bootstrap.migrate()
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
    return counts


def _require_unused(models: tables.Tables) -> None:
    for table, model in models.items():
        if model._meta.app_label not in _BOOKKEEPING and model._base_manager.exists():
            raise UserError(
                f"nothing was restored: this database is in use ({table} has rows). "
                "Restore into a new NIBAN_HOME or a new PostgreSQL database."
            )


def _migrate_back(migrations: dict[str, str]) -> tables.Tables:
    """Give the empty tables the shape that they had when the backup was made."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    if any(node not in graph.nodes for node in migrations.items()):
        raise UserError("nothing was restored: the backup is from a later version. Upgrade niban.")
    older = [(app, migrations.get(app)) for app, _ in graph.leaf_nodes()]
    executor.migrate(older)
    return tables.model_tables(executor.loader.project_state(list(migrations.items())).apps)


def _counted(batches: Iterable[Rows], counts: Counter[str]) -> Iterator[Rows]:
    with tqdm(unit=" rows", unit_scale=True, leave=False, disable=None) as bar:
        for rows in batches:
            counts[rows.table] += len(rows.values)
            bar.update(len(rows.values))
            yield rows


def backup_summary(counts: Counter[str]) -> str:
    return (
        f"recipes: {counts['recipes_recipe']:,}; logins: {counts['accounts_user']:,}; "
        f"decisions: {counts['moderation_decision']:,}; rows in all: {counts.total():,}"
    )
