"""Bulk writes and locks, alike on SQLite and PostgreSQL.

The ORM's `bulk_create` and `bulk_update` build an object and an expression for each row, which
makes them ten to a hundred times slower than the drivers' own bulk paths used here.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from functools import lru_cache
from itertools import chain, islice
from typing import Any, TypeVar

import msgspec
from django.db import connection, models, transaction
from django.db.models.expressions import RawSQL

T = TypeVar("T")
Row = Sequence[Any]

# Rows to a transaction.
BATCH_SIZE = 5000


class AdvisoryLock(IntEnum):
    """PostgreSQL's advisory locks are numbers, which must not clash."""

    MIGRATIONS = 0x4E420001
    RECIPES = 0x4E420002
    RUNS = 0x4E420010
    CHECKS = 0x4E420020


def batched(items: Iterable[T], size: int = BATCH_SIZE) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def any_of(values: Sequence[int] | Sequence[str]) -> RawSQL:
    """For `field__in=any_of(values)`: one parameter, so any number of values, built quickly."""
    if connection.vendor == "postgresql":
        kind = "text" if values and isinstance(values[0], str) else "bigint"
        return RawSQL(f"SELECT unnest(%s::{kind}[])", [list(values)])
    return RawSQL("SELECT value FROM json_each(%s)", [msgspec.json.encode(values).decode()])


@contextmanager
def exclusive_transaction(lock: AdvisoryLock) -> Iterator[None]:
    """A transaction that waits for every other holder of `lock`. It may be nested."""
    with transaction.atomic():
        # On SQLite every transaction is IMMEDIATE, so it excludes all other writers already.
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [lock])
        yield


@contextmanager
def binary_cursor() -> Iterator[Any]:
    """For long bytes. Django's own cursor sends them to PostgreSQL and back as hexadecimal text."""
    with connection.cursor() as cursor:
        if connection.vendor != "postgresql":
            yield cursor
            return
        import psycopg  # Not at the top: a site on SQLite need not load it.

        with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as binary:
            binary.format = psycopg.pq.Format.BINARY
            yield binary


def reserve_pks(model: type[models.Model], count: int) -> list[int]:
    """Ascending primary keys that were never used. Insert them in the same transaction."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT nextval(pg_get_serial_sequence(%s, %s)) FROM generate_series(1, %s)",
                [table, model._meta.pk.column, count],
            )
            return sorted(pk for (pk,) in cursor.fetchall())
        cursor.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = %s", [table])
        (last,) = cursor.fetchone()
        return list(range(last + 1, last + 1 + count))


def insert_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Row]) -> None:
    """Insert rows of values for the fields `names`. Python-side defaults are not applied.

    Pass plain Python values (`array.tolist()`): SQLite stores a NumPy integer as a blob.
    """
    fields = _fields(model, names)
    target = f"{_quote(model._meta.db_table)} ({', '.join(_quote(f.column) for f in fields)})"
    batches = _adapted(fields, rows)
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in chain.from_iterable(batches):
                    copy.write_row(row)
        else:
            slots = ", ".join(["%s"] * len(fields))
            for batch in batches:
                cursor.executemany(f"INSERT INTO {target} VALUES ({slots})", batch)


def update_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Row]) -> None:
    """Set the fields `names`. Each row holds their values, and then its primary key."""
    fields = _fields(model, names)
    key = model._meta.pk
    assignments = ", ".join(f"{_quote(field.column)} = %s" for field in fields)
    sql = f"UPDATE {_quote(model._meta.db_table)} SET {assignments} WHERE {_quote(key.column)} = %s"
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        for batch in _adapted([*fields, key], rows):
            cursor.executemany(sql, batch)


def _quote(name: str | None) -> str:
    return connection.ops.quote_name(str(name))


def _fields(model: type[models.Model], names: Sequence[str]) -> list[models.Field]:
    concrete = {
        name: field for field in model._meta.concrete_fields for name in (field.name, field.attname)
    }
    return [concrete[name] for name in names]


def _adapted(fields: Sequence[models.Field], rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Batches of the rows, with the few types converted that the drivers do not take."""
    adapters = [_adapter(field) for field in fields]
    for batch in batched(rows):
        columns = zip(adapters, zip(*batch, strict=True), strict=True)
        adapted = (map(adapt, column) if adapt else column for adapt, column in columns)
        yield list(zip(*adapted, strict=True))


def _adapter(field: models.Field) -> Callable[[Any], Any] | None:
    if isinstance(field, models.JSONField):
        return lambda value: None if value is None else msgspec.json.encode(value).decode()
    if isinstance(field, models.DateTimeField):
        # The rows of a batch often share one time, and adapting it is slow.
        return lru_cache(maxsize=1)(connection.ops.adapt_datetimefield_value)
    return None
