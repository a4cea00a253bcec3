"""The check before publishing. It stores nothing and takes no lock."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.utils import timezone
from msgspec.structs import replace

from recipes_site.checks.site import AT_ONCE, StoredSite
from recipes_site.db import batched
from recipes_site.detection.checking.verdicts import FIRST_DRAFT, Answer, answer_drafts
from recipes_site.moderation.authors.records import AuthorRecord, records_of_authors
from recipes_site.recipes.models import DEFAULT_SOURCE, Recipe
from recipes_site.recipes.record import FIELDS, Record
from recipes_site.recipes.revisions import Stored, content_hash, identity, revised
from recipes_site.recipes.selectors import recipes_by_identity
from recipes_site.runs.models import Run


@dataclass(frozen=True)
class Check(Answer[Recipe]):
    draft: Record  # for an edit, with the stored values of the fields that it lacked
    author: AuthorRecord | None
    run: Run | None  # whose statistics said what is common on the site


def drafts_check(records: Sequence[Record], *, source: str = DEFAULT_SOURCE) -> list[Check]:
    """Check each record against the published recipes. `source` is for those that name none.

    A record with the id of a stored recipe is an edit of it, and is not compared with it.
    """
    complete = (record if record.source else replace(record, source=source) for record in records)
    return [check for batch in batched(complete, AT_ONCE) for check in _check(batch)]


def _check(records: list[Record]) -> Iterator[Check]:
    known = recipes_by_identity(identity(record) for record in records if record.id is not None)
    stored = [None if record.id is None else known.get(identity(record)) for record in records]
    drafts = list(map(revised, records, stored))
    subjects = list(map(_as_recipe, range(len(drafts)), drafts, stored))
    site = StoredSite()
    answers = answer_drafts(subjects, [old and old.pk for old in stored], site)
    run = site.run if site.statistics else None
    for draft, author, answer in zip(drafts, records_of_authors(drafts), answers, strict=True):
        yield Check(**vars(answer), draft=draft, author=author, run=run)


def _as_recipe(number: int, draft: Record, stored: Stored | None) -> Recipe:
    """The draft as it would be stored."""
    content_at = draft.edited_at or draft.posted_at
    is_rewritten = stored and content_hash(draft) != content_hash(stored.record)
    if is_rewritten or not (stored or content_at):
        content_at = timezone.now()
    fields = {name: getattr(draft, name) for name in FIELDS if name != "id"}
    return Recipe(pk=FIRST_DRAFT + number, content_at=content_at, **fields)
