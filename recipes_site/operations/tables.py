"""Every table of the site, read and written alike on SQLite and PostgreSQL."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Model

from recipes_site.db import BATCH_SIZE, insert_rows
from recipes_site.operations.archive import Rows
from recipes_site.search.index import fulltext

# The one table without a model.
DOCUMENTS = fulltext.TABLE
# A backup should not be a way to log in as someone.
_SESSIONS = "django_session"
_MIGRATIONS = "django_migrations"
# MessagePack has no type for these, so they come back as text.
_AS_TEXT = {"DateField", "DecimalField", "DurationField", "TimeField", "UUIDField"}

Tables = dict[str, type[Model]]


def model_tables(apps: Apps) -> Tables:
    models = apps.get_models(include_auto_created=True)
    return {m._meta.db_table: m for m in models if m._meta.managed and not m._meta.proxy}


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads inside it see one moment, and hold up no writer."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield
            return
        # `atomic` would take the write lock.
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.connection.rollback()


def tables_read(tables: Tables) -> Iterator[Rows]:
    for table, model in tables.items():
        if table != _SESSIONS:
            yield from _table_read(model)
    yield from (Rows(DOCUMENTS, fulltext.COLUMNS, rows) for rows in fulltext.documents_all())


def _table_read(model: type[Model]) -> Iterator[Rows]:
    columns = [field.attname for field in model._meta.local_concrete_fields]
    rows = unread = model._base_manager.order_by("pk").values_list(*columns)
    # The tables whose rows are megabytes long have few of them.
    size = min(1 + rows.count() // 200, BATCH_SIZE)
    while batch := list(unread[:size]):
        yield Rows(model._meta.db_table, columns, batch)
        unread = rows.filter(pk__gt=batch[-1][columns.index(model._meta.pk.attname)])


def tables_drop(tables: Tables) -> None:
    """With the record of migrations, so that the database is as new."""
    with connection.schema_editor() as editor:
        for table in {*tables, DOCUMENTS, _MIGRATIONS} & {*connection.introspection.table_names()}:
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})


def tables_empty(tables: Tables) -> None:
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), [*tables, DOCUMENTS]))


def rows_write(tables: Tables, rows: Rows) -> None:
    if rows.table == DOCUMENTS:
        fulltext.documents_insert(rows.values)
        return
    model = tables[rows.table]
    for field in model._meta.local_concrete_fields:
        if getattr(field, "target_field", field).get_internal_type() in _AS_TEXT:
            at = rows.columns.index(field.attname)
            for row in rows.values:
                row[at] = field.get_db_prep_save(field.to_python(row[at]), connection)
    insert_rows(model, rows.columns, rows.values)
