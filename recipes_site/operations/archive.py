"""The backup file: gzip around a series of MessagePack frames, each after its length."""

from collections.abc import Iterable, Iterator
from gzip import BadGzipFile
from typing import IO, Any

import msgspec
from isal import igzip, isal_zlib

from recipes_site.errors import UserError

_MAGIC = b"niban backup 1\n"
_LENGTH_BYTES = 4
_DAMAGE: Any = (BadGzipFile, EOFError, UnicodeError, isal_zlib.error, msgspec.DecodeError)


class Header(msgspec.Struct, tag=True):
    # Each app's last migration, which says what its tables looked like.
    migrations: dict[str, str]
    # The last id given out for each table. A deleted row's id must never come back.
    sequences: dict[str, int]


class Rows(msgspec.Struct, tag=True):
    table: str
    columns: list[str]
    values: list[Any]


class End(msgspec.Struct, tag=True):
    """Gzip closes its stream properly even when the writer fails, so this marks a whole backup."""


def archive_write(file: IO[bytes], header: Header, batches: Iterable[Rows]) -> None:
    with igzip.open(file, "wb", compresslevel=1) as stream:

        def write(frame: Header | Rows | End) -> None:
            data = msgspec.msgpack.encode(frame)
            stream.write(len(data).to_bytes(_LENGTH_BYTES))
            stream.write(data)

        stream.write(_MAGIC)
        write(header)
        for rows in batches:
            write(rows)
        write(End())


def archive_read(file: IO[bytes]) -> tuple[Header, Iterator[Rows]]:
    """The rows are sound only if reading them to their end raises nothing."""
    frames = _frames(file)
    return next(frames), frames


def _frames(file: IO[bytes]) -> Iterator[Any]:
    try:
        with igzip.open(file, "rb") as stream:

            def read(kind: Any) -> Any:
                data = stream.read(int.from_bytes(stream.read(_LENGTH_BYTES)))
                return msgspec.msgpack.decode(data, type=kind)

            if stream.read(len(_MAGIC)) != _MAGIC:
                raise BadGzipFile
            yield read(Header)
            while isinstance(frame := read(Rows | End), Rows):
                yield frame
            stream.read(1)  # The checksum comes last.
    except _DAMAGE as error:
        raise UserError(
            "nothing was restored: the file is cut short, damaged, or not from `niban backup`."
        ) from error
