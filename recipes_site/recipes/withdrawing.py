"""A recipe without an id is stored anew with each edit. Made private, it takes those along."""

from collections import defaultdict
from collections.abc import Container, Iterator

from recipes_site.recipes.models import Recipe, Status
from recipes_site.recipes.readers.columns import fold
from recipes_site.recipes.record import FIELDS, GENERATED_ID, Record
from recipes_site.recipes.revisions import Identity, identity, is_version_of
from recipes_site.recipes.selectors import recipes_in_import_order

_ALL_BUT_STATUS = frozenset(FIELDS) - {"status"}
# Among this many of one title or author, no one is told apart.
_MOST_COMPARED = 100


def withdrawals(unpublished: list[Record], listed: Container[Identity]) -> Iterator[Record]:
    """A change of status for each published earlier version, unless the files still list it."""
    by_key = defaultdict[object, list[Record]](list)
    for record in unpublished:
        for key in _keys(record):
            by_key[key].append(record)
    published = Recipe.objects.filter(status=Status.PUBLISHED, site_id__regex=GENERATED_ID)
    for batch in recipes_in_import_order(published) if unpublished else ():
        for _, old in batch:
            others = (new for key in _keys(old) for new in by_key.get(key, [])[:_MOST_COMPARED])
            if identity(old) not in listed and (
                new := next((new for new in others if is_version_of(new, old)), None)
            ):
                yield Record(
                    id=old.id,
                    source=old.source,
                    title=old.title,
                    status=new.status,
                    missing=_ALL_BUT_STATUS,
                )


def _keys(record: Record) -> list[object]:
    """What an edit is likely to leave as it was."""
    lines = [*record.ingredients[:1], *record.directions[:1], *record.directions[-1:]]
    kept = [record.url, record.posted_at, fold(record.title), *lines, record.author]
    return [(record.source, each) for each in kept if each]
