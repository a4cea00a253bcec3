"""What saving a record would do to a stored recipe. Nothing here touches the database."""

import hashlib
import unicodedata
from collections.abc import Callable
from enum import StrEnum
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace
from rapidfuzz import fuzz

from recipes_site.recipes.record import FIELDS, PRECISIONS, Record

# Titles this alike (out of 100) are taken for one title, edited.
SAME_TITLE = 75
_AS_STORED = {"missing": frozenset[str](), "written_date": None, "former": None, "hidden": False}

# A recipe's source, and its id on that site.
Identity = tuple[str, str]

field_values = attrgetter(*FIELDS)
# Of a record that has both.
identity: Callable[[Record], Identity] = attrgetter("source", "id")


class Outcome(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "unchanged"


class Stored(NamedTuple):
    pk: int
    record: Record


def content_hash(record: Record) -> str:
    """Of the title, ingredients and directions, whatever their spacing, letter case and width."""
    text = "\0".join([record.title, "".join(record.ingredients), "".join(record.directions)])
    folded = unicodedata.normalize("NFKD", text).casefold().encode().translate(None, b" \t\r\n")
    return hashlib.sha256(folded).hexdigest()[:32]


def revised(record: Record, stored: Stored | None) -> Record:
    """The whole recipe after saving `record`: a field that its file lacked stays as it was."""
    if stored is None:
        return replace(record, **_AS_STORED)
    kept = {name: getattr(stored.record, name) for name in record.missing}
    kept |= {"source": record.source, "id": record.id, "edited_at": stored.record.edited_at}
    if record.posted_at == stored.record.posted_at and "posted_precision" in record.missing:
        # The same moment, sent again in full, has become no more exact.
        both = record.posted_precision, stored.record.posted_precision
        kept["posted_precision"] = max(both, key=PRECISIONS.index)
    elif "posted_at" not in record.missing:
        kept.pop("posted_precision", None)
    return replace(record, **kept, **_AS_STORED)


def outcome(record: Record, stored: Stored | None) -> Outcome:
    if stored is None:
        return Outcome.ADDED
    return Outcome.UNCHANGED if revised(record, stored) == stored.record else Outcome.UPDATED


def is_unrelated(new: Record, old: Record) -> bool:
    """Whether `new` looks like another recipe altogether, rather than an edit of `old`."""
    if fuzz.ratio(new.title.casefold(), old.title.casefold()) >= SAME_TITLE:
        return False
    return not (
        _mostly_shared(new.ingredients, old.ingredients)
        or _mostly_shared(new.directions, old.directions)
    )


def _mostly_shared(new: list[str], old: list[str]) -> bool:
    return 2 * len(set(new) & set(old)) > max(len(set(new)), len(set(old)))
