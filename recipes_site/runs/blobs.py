"""A run's arrays in the database, which is all that its workers share."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recipes_site.db import binary_cursor
from recipes_site.runs.models import Blob, Run

Arrays = dict[str, NDArray[Any]]

# Names start with one of these. Work is deleted when the run ends, results when it is pruned.
WORK, RESULT = "work/", "result/"


def pack(**arrays: Any) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def unpack(data: bytes) -> Arrays:
    return dict(np.load(io.BytesIO(data)))


def write(run: Run, blobs: dict[str, bytes]) -> None:
    sql = f"INSERT INTO {Blob._meta.db_table} (run_id, name, data) VALUES (%s, %s, %s)"
    with binary_cursor() as cursor:
        for name, data in blobs.items():
            cursor.execute(sql, [run.pk, name, data])


def read(run: Run, name: str) -> bytes:
    sql = f"SELECT data FROM {Blob._meta.db_table} WHERE run_id = %s AND name = %s"
    with binary_cursor() as cursor:
        if row := cursor.execute(sql, [run.pk, name]).fetchone():
            return bytes(row[0])
    raise Blob.DoesNotExist(f"run {run.pk} has no {name}")


def read_all(run: Run, prefix: str) -> Iterator[bytes]:
    """The blobs `prefix`/0, `prefix`/1 and so on, one at a time."""
    for number in range(run.blobs.filter(name__startswith=f"{prefix}/").count()):
        yield read(run, f"{prefix}/{number}")


def delete(run: Run, prefix: str) -> None:
    run.blobs.filter(name__startswith=prefix).delete()
