"""A run's arrays in the database, which is all that its workers share."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from numpy.typing import ArrayLike, NDArray

from recipes_site.db import binary_cursor
from recipes_site.runs.models import Blob, Run

Arrays = dict[str, NDArray[Any]]

# Names start with one of these. Work is deleted when the run ends, results when it is pruned.
WORK, RESULT = "work/", "result/"

# A longer blob takes several rows, since neither database holds a value above 1 GB.
_ROW_BYTES = 1 << 24


class _Array(NamedTuple):
    dtype: Any
    shape: tuple[int, ...]
    data: memoryview


def pack(**arrays: ArrayLike) -> bytes:
    """Not `np.savez`, whose checksums and headers cost more than the reading."""
    packed = {}
    for name, values in arrays.items():
        array = np.asarray(values)
        packed[name] = _Array(
            dtype_to_descr(array.dtype), array.shape, array.ravel().view("u1").data
        )
    return msgspec.msgpack.encode(packed)


def unpack(data: bytes) -> Arrays:
    """Copies, because a kernel would be compiled again for a read-only array."""
    packed = msgspec.msgpack.decode(data, type=dict[str, _Array])
    return {
        name: np.frombuffer(bytearray(values), descr_to_dtype(dtype)).reshape(shape)
        for name, (dtype, shape, values) in packed.items()
    }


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
