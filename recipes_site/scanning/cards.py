"""What a scan keeps of each record, for the few that its cases show."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec

from recipes_site.detection.posts import Post, Posts, posts_of
from recipes_site.recipes.record import Record


class Card(msgspec.Struct, array_like=True, gc=False):
    title: str
    author: str
    posted_at: datetime | None
    ingredients: list[str]
    rest: int  # a hash of what else tells two posts apart


_encode, _decode = msgspec.msgpack.Encoder().encode, msgspec.msgpack.Decoder(Card).decode


class Cards(Sequence[Card]):
    """Cards by row. Packed, they take little memory, and the garbage collector skips them."""

    def __init__(self) -> None:
        self.rows: dict[str, int] = {}  # by name
        self._posts: list[Any] = []  # flat: the fields of each record's Post
        self._packed: list[bytes] = []

    def __len__(self) -> int:
        return len(self._packed)

    def __getitem__(self, row: Any) -> Any:
        return _decode(self._packed[row])

    def named(self, name: str) -> Card:
        return _decode(self._packed[self.rows[name]])

    def holds(self, name: str, record: Record) -> bool:
        return self._packed[self.rows[name]] == _packed(record)

    def posts(self) -> Posts:
        return posts_of(zip(*[iter(self._posts)] * len(Post._fields), strict=True))

    def add(self, name: str, record: Record) -> None:
        self.rows[name] = len(self._packed)
        self._posts += record.source, record.author, record.edited_at or record.posted_at
        self._posts += record.posted_at, record.posted_precision
        self._packed.append(_packed(record))


def _packed(record: Record) -> bytes:
    lists = tuple(record.directions), tuple(record.comments)
    rest = hash((record.source, record.edited_at, record.url, record.description, lists))
    return _encode(Card(record.title, record.author, record.posted_at, record.ingredients, rest))
