"""Bulk writes and locks, alike on SQLite and PostgreSQL.

The ORM's `bulk_create` and `bulk_update` build an object and an expression for each row, which
makes them ten to a hundred times slower than the drivers' own bulk paths used here.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import IntEnum
from functools import cache
from itertools import chain, islice
from typing import Any, TypeVar, cast

import msgspec
from django.db import OperationalError, connection, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models.expressions import RawSQL

T = TypeVar("T")
Row = Sequence[Any]

# Rows to a transaction.
BATCH_SIZE = 5000
_VALUES_A_STATEMENT = 8000
# Mapped pages are shared. A connection's own cache starts empty, and any write empties it.
MAP_PAGES = f"PRAGMA mmap_size = {1 << 31}"
# SQLite has no queue of writers: one that waits tries again every tenth of a second.
_TURN_SECONDS, _PAUSE_SECONDS = 0.3, 0.12


class AdvisoryLock(IntEnum):
    """PostgreSQL's advisory locks are numbers, which must not clash."""

    MIGRATIONS = 0x4E420001
    RECIPES = 0x4E420002
    RUNS = 0x4E420010
    JOBS = 0x4E420020


class RowidField(models.OneToOneField):
    """SQLite keys a table by an `integer` primary key; a `bigint` costs an index and a lookup."""

    def db_type(self, connection: BaseDatabaseWrapper) -> str | None:
        return "integer" if connection.vendor == "sqlite" else super().db_type(connection)


class BulkJSONField(models.JSONField):
    """JSON that is read and written by the hundred thousand."""

    def db_check(self, connection: BaseDatabaseWrapper) -> None:
        """None: SQLite would parse every value that it is given."""

    def from_db_value(self, value: str | None, *_: object) -> Any:
        return value and msgspec.json.decode(value)


def batched(items: Iterable[T], size: int = BATCH_SIZE) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def any_of(values: Sequence[int]) -> RawSQL:
    """For `field__in=any_of(values)`: one parameter, so any number of values, built quickly."""
    if connection.vendor == "sqlite":
        return RawSQL("SELECT value FROM json_each(%s)", [_json(values)])
    return RawSQL("SELECT unnest(%s::bigint[])", [f"{{{','.join(map(str, values))}}}"])


def any_text(values: Iterable[str]) -> RawSQL:
    """`any_of` for texts. PostgreSQL must be told the type even of an empty list."""
    if connection.vendor == "sqlite":
        return RawSQL("SELECT value FROM json_each(%s)", [_json(list(values))])
    return RawSQL("SELECT unnest(%s::text[])", [list(values)])


@contextmanager
def unless_busy() -> Iterator[None]:
    """For a write that can be left for later, and must not wait for SQLite's one writer."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        [(patience,)] = cursor.execute("PRAGMA busy_timeout").fetchall()
        cursor.execute("PRAGMA busy_timeout = 0")
        try:
            with suppress(OperationalError):
                yield
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {patience}")


@contextmanager
def exclusive_transaction(lock: AdvisoryLock) -> Iterator[None]:
    """A transaction that waits for every other holder of `lock`. It may be nested."""
    with transaction.atomic():
        # On SQLite every transaction is IMMEDIATE, so it excludes all other writers already.
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [lock])
        yield


def in_turns(steps: Iterable[T]) -> Iterator[T]:
    """For long work that takes a lock at each step. It pauses, so that other writers get theirs."""
    since = time.monotonic()
    for step in steps:
        if time.monotonic() - since > _TURN_SECONDS and not connection.in_atomic_block:
            time.sleep(_PAUSE_SECONDS)
            since = time.monotonic()
        yield step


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
            cursor.execute("SELECT pg_get_serial_sequence(%s, %s)", [table, model._meta.pk.column])
            (sequence,) = cursor.fetchone()
            cursor.execute("SELECT nextval(%s) FROM generate_series(1, %s)", [sequence, count])
            return sorted(pk for (pk,) in cursor.fetchall())
    first = last_pk(model) + 1
    return list(range(first, first + count))


def last_pk(model: type[models.Model]) -> int:
    """The highest primary key that was ever given out, though its row may be gone."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s)::regclass)"
            cursor.execute(sql, [table, model._meta.pk.column])
        else:
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        return cursor.fetchone()[0] or 0


def skip_pks(model: type[models.Model], *, to: int) -> None:
    """Have primary keys go on after `to`."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            sql = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
            cursor.execute(sql, [table, model._meta.pk.column, to])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, to])


def insert_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Row]) -> None:
    """Insert rows of values for the fields `names`. Python-side defaults are not applied.

    Pass plain Python values (`array.tolist()`): SQLite stores a NumPy integer as a blob.
    """
    columns = [field.column for field in _fields(model, names)]
    with transaction.atomic(savepoint=False):
        for batch in batched(rows):
            values = adapted_columns(model, names, batch)
            insert_into(model._meta.db_table, columns, zip(*values, strict=True))


def insert_into(table: str, columns: Sequence[str | None], rows: Iterable[Row]) -> None:
    """Insert values that the driver takes as they are. The table need not have a model."""
    target = f"{_quote(table)} ({', '.join(map(_quote, columns))})"
    with transaction.atomic(savepoint=False), connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
            return
        # Not `executemany`, which waits for the GIL again after every row.
        slots = f"({','.join('?' * len(columns))})"
        for batch in batched(rows, _VALUES_A_STATEMENT // len(columns)):
            sql = f"INSERT INTO {target} VALUES {','.join([slots] * len(batch))}"
            connection.connection.execute(sql, list(chain.from_iterable(batch)))


def update_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Row]) -> None:
    """Set the fields `names`. Each row holds their values, and then its primary key."""
    fields = _fields(model, names)
    key = model._meta.pk
    assignments = ", ".join(f"{_quote(field.column)} = %s" for field in fields)
    sql = f"UPDATE {_quote(model._meta.db_table)} SET {assignments} WHERE {_quote(key.column)} = %s"
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        for batch in batched(rows):
            values = adapted_columns(model, [*names, key.name], batch)
            cursor.executemany(sql, list(zip(*values, strict=True)))


def adapted_columns(
    model: type[models.Model], names: Sequence[str], rows: Sequence[Row]
) -> list[Sequence[Any]]:
    """The rows' values of each field, with the few types converted that the drivers do not take."""
    adapters: dict[str, Callable[[Any], Any]] = {
        "JSONField": lambda value: None if value is None else _json(value),
        # Rows and columns often share a time, and adapting it is slow.
        "DateTimeField": cache(connection.ops.adapt_datetimefield_value),
    }
    columns = zip(*rows, strict=True) if rows else [()] * len(names)
    return [
        list(map(adapt, column)) if (adapt := adapters.get(field.get_internal_type())) else column
        for field, column in zip(_fields(model, names), columns, strict=True)
    ]


def _quote(name: str | None) -> str:
    return connection.ops.quote_name(str(name))


def _fields(model: type[models.Model], names: Iterable[str]) -> list[models.Field]:
    return [cast(models.Field, model._meta.get_field(name)) for name in names]


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
