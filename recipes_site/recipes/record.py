"""A recipe as a file gives it, before it is analysed or stored."""

from collections.abc import Iterable, MutableMapping
from datetime import datetime
from hashlib import blake2b
from typing import Literal

import msgspec

Status = Literal["published", "draft", "private"]


class Record(msgspec.Struct, kw_only=True, gc=False):
    """One recipe. Readers give trimmed text without NULs or lone surrogates, and aware times."""

    id: str | None = None
    title: str
    ingredients: list[str] = []
    directions: list[str] = []
    comments: list[str] = []
    description: str = ""
    url: str = ""
    author: str = ""
    posted_at: datetime | None = None
    status: Status = "published"
    # Only niban's own exports have these two.
    source: str | None = None
    edited_at: datetime | None = None
    # The fields that the file lacked. They hold defaults, which must not replace stored values.
    missing: frozenset[str] = frozenset()


FIELDS: tuple[str, ...] = tuple(name for name in Record.__struct_fields__ if name != "missing")
LIST_FIELDS = ("ingredients", "directions", "comments")


def assign_ids(records: Iterable[Record], seen: MutableMapping[str, int]) -> None:
    """Give each record without an id one made of its content and its occurrence number.

    Pass one `seen` for all the batches of a scan or an import: identical recipes then get
    different ids, and the same ones every time the files are read.
    """
    for record in records:
        if record.id is None:
            content = (
                record.title,
                record.ingredients,
                record.directions,
                record.description,
                record.url,
                record.author,
                record.posted_at,
            )
            digest = blake2b(msgspec.json.encode(content), digest_size=8).hexdigest()
            seen[digest] = seen.get(digest, 0) + 1
            record.id = f"{digest}-{seen[digest]}"
