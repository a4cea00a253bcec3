"""What saving a record would do to a stored recipe. Nothing here touches the database."""

import hashlib
import unicodedata
from collections.abc import Callable
from enum import StrEnum
from operator import attrgetter
from typing import NamedTuple

import msgspec
from msgspec.structs import replace
from rapidfuzz import fuzz

from recipes_site.recipes.record import FIELDS, PRECISIONS, Record

# Titles this alike (out of 100) are taken for one title, edited.
SAME_TITLE = 75
SAME_LIST = 70
_COMPARED = 2000  # characters
_AS_STORED = {"missing": frozenset[str](), "written_date": None, "former": None}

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


def author_digest(source: str, author: str) -> str:
    """What is remembered of the author of a deleted recipe."""
    return hashlib.sha256(msgspec.json.encode([source, author])).hexdigest()


def revised(record: Record, stored: Stored | None) -> Record:
    """The whole recipe after saving `record`: a field that its file lacked stays as it was."""
    if stored is None:
        return replace(record, **_AS_STORED)
    kept = {name: getattr(stored.record, name) for name in record.missing}
    kept |= {"source": record.source, "id": record.id, "edited_at": stored.record.edited_at}
    kept["hidden"] = False  # a stored recipe is hidden only by this site's own decision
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


def completes(new: Record, old: Record) -> bool:
    """Whether `new` only brings the other list, as when a site's tables are imported in turn."""
    if bool(old.ingredients) == bool(old.directions):
        return False
    emptied = replace(new, **{"directions" if old.ingredients else "ingredients": []})
    return content_hash(emptied) == content_hash(old)


def is_unrelated(new: Record, old: Record) -> bool:
    """Whether `new` looks like another recipe altogether, rather than an edit of `old`."""
    if _alike(new.ingredients, old.ingredients) or (
        _alike(new.directions, old.directions) and not _differ(new.author, old.author)
    ):
        return False
    if not (_has_lists(new) and _has_lists(old)):
        return not _same_title(new, old)
    # Two sites may well give one id to their pancakes.
    is_other_post = _differ(new.author, old.author) or _differ(new.url, old.url)
    return is_other_post or _letters(new.title) != _letters(old.title)


def may_be_rewritten(new: Record, old: Record) -> bool:
    """Whether something other than its text says that an unrelated record is the same post."""
    if _differ(new.author, old.author) or _differ(new.posted_at, old.posted_at):
        return False
    return not _has_lists(new) or _agree(new.author, old.author) or _agree(new.url, old.url)


def is_version_of(new: Record, old: Record) -> bool:
    """Whether two records without ids are one post, before and after an edit."""
    if _differ(new.author, old.author) or _differ(new.url, old.url):
        return False
    same_author = _agree(new.author, old.author)
    signs = (
        same_author and _letters(new.title) == _letters(old.title),
        _agree(new.posted_at, old.posted_at) and (same_author or new.posted_precision != "day"),
        _same_title(new, old),
        _alike(new.ingredients, old.ingredients),
        _alike(new.directions, old.directions),
    )
    return _agree(new.url, old.url) or sum(signs) >= 2


def _agree(new: object, old: object) -> bool:
    return bool(new) and new == old


def _differ(new: object, old: object) -> bool:
    return bool(new and old) and new != old


def _has_lists(record: Record) -> bool:
    return bool(record.ingredients or record.directions)


def _letters(title: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", title).casefold()))


def _same_title(new: Record, old: Record) -> bool:
    return fuzz.ratio(new.title.casefold(), old.title.casefold()) >= SAME_TITLE


def _alike(new: list[str], old: list[str]) -> bool:
    if 2 * len(set(new) & set(old)) > max(len(set(new)), len(set(old))):
        return True
    texts = (" ".join(lines)[:_COMPARED].casefold() for lines in (new, old))
    return bool(new and old) and fuzz.ratio(*texts) >= SAME_LIST
