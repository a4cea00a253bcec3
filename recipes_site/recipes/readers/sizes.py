"""Counters that stop a file at its limits, before the memory is spent."""

import io
from typing import IO, Any

from recipes_site.recipes.readers import limits
from recipes_site.recipes.readers.errors import Message, UnpackLimitError, UnreadableFileError


class Allowance:
    """How much one file on disk may unpack to, all the archives inside it included."""

    def __init__(self, name: str, size: int) -> None:
        self._name = name
        self.limit = max(limits.UNPACKED_BYTES, limits.UNPACKED_RATIO * size)
        self.spent = 0

    def check(self, count: int) -> None:
        if self.spent + count > self.limit:
            mib = self.limit // limits.MIB
            raise UnpackLimitError(
                self._name, Message("it unpacks to more than the limit of %(mib)s MiB", mib=mib)
            )

    def spend(self, count: int) -> None:
        self.check(count)
        self.spent += count


class MeteredStream(io.RawIOBase):
    """Spends an allowance on every byte that is read."""

    def __init__(self, stream: IO[bytes], allowance: Allowance) -> None:
        self._stream, self._allowance = stream, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        self._allowance.spend(len(data))
        buffer[: len(data)] = data
        return len(data)


def count_json_parts(text: str) -> int:
    """At least as many as the values in JSON, and the lines in its strings."""
    return sum(map(text.count, (",", "[", "{", "\\n")))


class RecordSize:
    """The size of the record that is being read.

    Parts are counted too, since one takes a byte or two in a file but a hundred in memory.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self.restart()

    def restart(self) -> None:
        self._length = self._parts = 0

    def add(self, length: int, parts: int = 1) -> None:
        self._length += length
        self._parts += parts
        if self._length > limits.RECORD_BYTES or self._parts > limits.RECORD_PARTS:
            raise UnreadableFileError(self._name, limits.RECORD_TOO_LARGE)
