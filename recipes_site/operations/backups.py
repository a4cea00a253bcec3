"""Backing up and restoring the whole database. A backup of either kind restores into both."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from django.db import DataError, connection
from django.db.migrations.loader import MigrationLoader
from tqdm import tqdm

from recipes_site import bootstrap
from recipes_site.db import last_pk, skip_pks
from recipes_site.errors import UserError
from recipes_site.moderation.events.restoring import restore_record
from recipes_site.operations import tables
from recipes_site.operations.archive import Header, Rows, archive_read, archive_write
from recipes_site.recipes.services import recipes_lock

# Rows that appear in these without anyone having used the site.
_BOOKKEEPING = {"auth", "axes", "contenttypes", "dictionary", "sessions"}


def backup_write(*, file: IO[bytes]) -> Counter[str]:
    """The database as it is, migrated or not. Returns the number of rows of each table."""
    name = connection.settings_dict["NAME"]
    missing = UserError(f"there is no site in {name}. Check NIBAN_HOME and DATABASE_URL.")
    # Connecting would create the file.
    if connection.vendor == "sqlite" and not Path(name).exists():
        raise missing
    counts = Counter[str]()
    with tables.snapshot():
        if tables.DOCUMENTS not in connection.introspection.table_names():
            raise missing
        migrations = _applied_migrations()
        models = _tables_after(migrations)
        sequences = {table: last for table, model in models.items() if (last := last_pk(model))}
        header = Header(migrations, sequences)
        archive_write(file, header, _counted(tables.tables_read(models), counts))
    return counts


def backup_restore(*, file: IO[bytes], is_move: bool = False) -> Counter[str]:
    """Fill an unused database, wholly or not at all. Returns the number of rows of each table.

    In a move, nothing happened after the backup, so the readers of events need no correcting.
    """
    applied = _applied_migrations()
    _require_unused(present := _tables_after(applied))
    header, batches = archive_read(file)
    counts, models = Counter[str](), _tables_after(header.migrations)
    if applied != header.migrations:
        # Made anew in the shape that they had, so that no migration has to be reversible.
        tables.tables_drop(present)
        bootstrap.migrate(list(header.migrations.items()))
    try:
        with recipes_lock():
            _require_unused(models)
            tables.tables_empty(models)
            for rows in _counted(batches, counts):
                tables.rows_write(models, rows)
            for table, last in header.sequences.items():
                skip_pks(models[table], to=last)
    except DataError as error:
        raise UserError(f"nothing was restored: the database refuses a value: {error}") from error
    bootstrap.migrate()
    if not is_move:
        restore_record()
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


def _applied_migrations() -> dict[str, str]:
    """Each app's last. Their names begin with their numbers."""
    return dict(sorted(MigrationLoader(connection).applied_migrations))


def _tables_after(migrations: dict[str, str]) -> tables.Tables:
    loader = MigrationLoader(None)
    if any(node not in loader.graph.nodes for node in migrations.items()):
        raise UserError("nothing was done: the data is from a later version. Upgrade niban.")
    return tables.model_tables(loader.project_state(list(migrations.items())).apps)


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
