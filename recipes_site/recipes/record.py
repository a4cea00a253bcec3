"""A recipe as a file gives it, before it is analysed or stored."""

from collections.abc import Iterable, MutableMapping
from datetime import datetime
from hashlib import blake2b
from typing import Literal, get_args

import msgspec

Status = Literal["published", "draft", "private"]
STATUSES: tuple[Status, ...] = get_args(Status)  # the most restrictive last
# How exact a time of posting is, the most exact first. "local" is a time of day in an unknown
# zone, which is stored as if in UTC. A day, a month or a year is stored as its first moment.
Precision = Literal["time", "local", "day", "month", "year"]
PRECISIONS: tuple[Precision, ...] = get_args(Precision)


class Record(msgspec.Struct, kw_only=True, gc=False):
    """One recipe. Readers give trimmed text without NULs or lone surrogates, and aware times."""

    id: str | None = None
    title: str
    ingredients: list[str] = []
    directions: list[str] = []
    comments: list[str] = []
    description: str = ""
    links: list[str] = []  # the targets of the links that its HTML had
    url: str = ""
    author: str = ""
    posted_at: datetime | None = None
    posted_precision: Precision = "time"
    status: Status = "published"
    # Only niban's own exports have these two.
    source: str | None = None
    edited_at: datetime | None = None

    # The rest is what only an import needs, and is not stored.
    # The fields that the file lacked. They hold defaults, which must not replace stored values.
    missing: frozenset[str] = frozenset()
    # The date as written, where `posted_at` differs: it is a placeholder, or in the site's zone.
    # A generated id is made from this, so that no setting of the site changes it.
    written_date: datetime | None = None
    # The record as version 0.1 read it, if that was less: it may be stored under that one's id.
    former: "Record | None" = None
    # Moderators hid it where it was exported. It is hidden here too, if it is new here.
    hidden: bool = False


_NAMES = Record.__struct_fields__
FIELDS: tuple[str, ...] = _NAMES[: _NAMES.index("missing")]
# Only niban writes these, and its exports put "niban_" before their names.
OWN_FIELDS = ("source", "edited_at", "links", "posted_precision")
LIST_FIELDS = ("ingredients", "directions", "comments")
GENERATED_ID = r"^[0-9a-f]{16}-[0-9]+$"


def assign_ids(records: Iterable[Record], seen: MutableMapping[str, int]) -> None:
    """Give each record without an id one made of its content and its occurrence number.

    Pass one `seen` for all the batches of a scan or an import: identical recipes then get
    different ids, and the same ones every time the files are read.
    """
    for record in records:
        if record.id is None:
            record.id = _generated_id(record, seen)
        if record.former:
            record.former.id = _generated_id(record.former, seen, series="former ")


def _generated_id(record: Record, seen: MutableMapping[str, int], series: str = "") -> str:
    content = (
        record.title,
        record.ingredients,
        record.directions,
        record.description,
        record.url,
        record.author,
        record.written_date or record.posted_at,
    )
    digest = blake2b(msgspec.json.encode(content), digest_size=8).hexdigest()
    number = seen[series + digest] = seen.get(series + digest, 0) + 1
    return f"{digest}-{number}"
