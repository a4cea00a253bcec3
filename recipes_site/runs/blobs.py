"""A run's arrays in the database, which is all that its workers share."""

from collections.abc import Iterator

from recipes_site.arrays import Arrays, unpack
from recipes_site.db import binary_cursor
from recipes_site.runs.models import Blob, Run

# Names start with one of these. Work is deleted when the run ends, results when it is pruned.
WORK, RESULT = "work/", "result/"

# A longer blob takes several rows, since neither database holds a value above 1 GB.
_ROW_BYTES = 1 << 24


def write(run: Run, blobs: dict[str, bytes]) -> None:
    sql = f"INSERT INTO {Blob._meta.db_table} (run_id, name, start, data) VALUES (%s, %s, %s, %s)"
    rows = (
        (run.pk, name, start, data[start : start + _ROW_BYTES])
        for name, data in blobs.items()
        for start in range(0, len(data), _ROW_BYTES)
    )
    with binary_cursor() as cursor:
        cursor.executemany(sql, rows)


def read(run: Run, name: str) -> bytes:
    sql = f"SELECT data FROM {Blob._meta.db_table} WHERE run_id = %s AND name = %s ORDER BY start"
    with binary_cursor() as cursor:
        if rows := cursor.execute(sql, [run.pk, name]).fetchall():
            return b"".join(data for (data,) in rows)
    raise Blob.DoesNotExist(f"run {run.pk} has no {name}")


def read_arrays(run: Run, name: str) -> Arrays:
    return unpack(read(run, name))


def read_all(run: Run, prefix: str, count: int) -> Iterator[Arrays]:
    """The arrays of `prefix`/0, `prefix`/1 and so on, one blob at a time."""
    return (read_arrays(run, f"{prefix}/{number}") for number in range(count))


def delete(run: Run, prefix: str) -> None:
    run.blobs.filter(name__startswith=prefix).delete()
