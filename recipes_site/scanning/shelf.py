"""The records of a scan, kept for the few that its cases show."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec

from recipes_site.recipes.record import Record

_encode, _decode = msgspec.msgpack.Encoder().encode, msgspec.msgpack.Decoder(Record).decode


class Shelf(Sequence[Record]):
    """Records by row. Packed, they take half the memory, and the garbage collector skips them."""

    def __init__(self) -> None:
        self.rows: dict[str, int] = {}  # by name
        self.posts: list[tuple[str | None, str, datetime | None]] = []
        self._packed: list[bytes] = []

    def __len__(self) -> int:
        return len(self._packed)

    def __getitem__(self, row: Any) -> Any:
        return _decode(self._packed[row])

    def named(self, name: str) -> Record:
        return _decode(self._packed[self.rows[name]])

    def add(self, name: str, record: Record) -> None:
        self.rows[name] = len(self._packed)
        self.posts.append((record.source, record.author, record.edited_at or record.posted_at))
        self._packed.append(_encode(record))
