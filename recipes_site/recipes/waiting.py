"""The records of an import, which wait in a temporary file between planning and applying."""

import errno
import os
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile, gettempdir
from typing import IO

import msgspec

from recipes_site.errors import UserError
from recipes_site.recipes.record import Record
from recipes_site.recipes.revisions import field_values

_decode = msgspec.msgpack.Decoder(tuple[list[Record], list[str]]).decode


class WaitingRecords:
    """Records are numbered from 0 as they are added. A batch goes by the number of its first."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._firsts = [0]
        self._extents: dict[int, tuple[int, int]] = {}
        self._summaries: dict[int, list[tuple[int, str]]] = {}

    def add(self, records: list[Record], places: list[str]) -> int:
        first, offset = self._firsts[-1], self._file.seek(0, os.SEEK_END)
        self._extents[first] = offset, self._file.write(msgspec.msgpack.encode((records, places)))
        self._firsts.append(first + len(records))
        return first

    def batch(self, first: int) -> tuple[list[Record], list[str]]:
        offset, size = self._extents[first]
        self._file.seek(offset)
        return _decode(self._file.read(size))

    def summary(self, number: int) -> tuple[int, str]:
        """A hash of a record's values, and its place. A batch is read for this only once."""
        first = self._firsts[bisect_right(self._firsts, number) - 1]
        if first not in self._summaries:
            self._summaries[first] = [
                (hash(msgspec.msgpack.encode(field_values(record))), place)
                for record, place in zip(*self.batch(first), strict=True)
            ]
        return self._summaries[first][number - first]


@contextmanager
def waiting_records() -> Iterator[WaitingRecords]:
    try:
        with TemporaryFile() as file:
            yield WaitingRecords(file)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise UserError(
            f"cannot write a temporary file in {gettempdir()}: {error.strerror}. "
            "Make room there, or set TMPDIR to another folder."
        ) from error
