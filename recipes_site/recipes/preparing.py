"""All that can be worked out about a batch before it is written. Nothing here uses the database."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

from django.utils import timezone

from food_db.analysis import Analysis
from food_db.analyzer import analyze, analyze_and_read
from food_db.dictionary import Dictionary
from recipes_site.db import Row, adapted_columns
from recipes_site.recipes.indexers import indexers
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.record import Record
from recipes_site.recipes.revisions import (
    Identity,
    Stored,
    completes,
    content_hash,
    field_values,
    identity,
    revised,
)
from recipes_site.recipes.selectors import COLUMNS
from recipes_site.recipes.versions import replaced_values

RECIPE_COLUMNS = (*COLUMNS, "content_hash", "content_at")
# Batches that are prepared while another is written.
_AHEAD = 2


class Analysed(NamedTuple):
    records: list[Record]
    analysis: Analysis
    dictionary: Dictionary
    prepared: list[Any]  # by each of the indexers


class Basis(NamedTuple):
    """Records to save, and the state of the database that they meet."""

    records: list[Record]
    stored: dict[Identity, Stored]
    dictionary: Dictionary
    is_undo: bool = False  # the records are earlier versions, to be stored just as they are


class Revision(NamedTuple):
    """A batch that is ready to be written, if the database still holds its basis."""

    basis: Basis
    analysed: Analysed  # the new and the updated records, whole
    pks: list[int | None]  # None for a new one
    changed: set[int]
    packed: list[bytes]
    inserts: list[Sequence[Any]]  # each of RECIPE_COLUMNS of the new ones, for the driver
    updates: list[Row]  # the RECIPE_COLUMNS of each of the others, then its primary key
    replaced: list[Row]  # the primary key of each of those, its author and the values that it had


def analysed(records: list[Record], dictionary: Dictionary) -> Analysed:
    analysis, reading = analyze_and_read(records, dictionary)
    prepared = [each.prepare(analysis, reading, dictionary) for each in indexers() if records]
    return Analysed(records, analysis, dictionary, prepared)


def prepare(basis: Basis) -> Revision:
    now = timezone.now()
    records: list[Record] = []
    pks, changed, inserts, updates = list[int | None](), set(), [], list[Row]()
    replaced: list[Row] = []
    redescribed: dict[int, Stored] = {}  # by row
    for record in basis.records:
        old = basis.stored.get(identity(record))
        new = record if basis.is_undo else revised(record, old)
        if old and new == old.record:
            continue
        digest = content_hash(new)
        if old and content_hash(old.record) != digest:
            changed.add(old.pk)
            if not (basis.is_undo or completes(new, old.record)):
                new.edited_at = now
        elif old and (old.record.description, old.record.links) != (new.description, new.links):
            redescribed[len(records)] = old
        row = (*field_values(new), digest, new.edited_at or new.posted_at)
        if old:
            updates.append((*row, old.pk))
            replaced.append((old.pk, old.record.author, replaced_values(old.record, new)))
        else:
            inserts.append(row)
        records.append(new)
        pks.append(old.pk if old else None)
    batch = analysed(records, basis.dictionary)
    if redescribed:
        changed.update(_advertising_otherwise(redescribed, batch))
    columns = adapted_columns(Recipe, RECIPE_COLUMNS, inserts)
    return Revision(basis, batch, pks, changed, batch.analysis.pack(), columns, updates, replaced)


def _advertising_otherwise(before: dict[int, Stored], batch: Analysed) -> Iterator[int]:
    """An advertisement can come or go without a change to the recipe itself."""
    pitches = analyze([old.record for old in before.values()], batch.dictionary).pitches
    for at, (row, old) in enumerate(before.items()):
        if pitches.row(at).tolist() != batch.analysis.pitches.row(row).tolist():
            yield old.pk


def prepare_ahead(bases: Iterable[Basis]) -> Iterator[Revision]:
    """`map(prepare, bases)`, on other threads. `bases` is read on the caller's."""
    with ThreadPoolExecutor(_AHEAD) as pool:
        waiting = deque[Future[Revision]]()
        for basis in bases:
            waiting.append(pool.submit(prepare, basis))
            if len(waiting) > _AHEAD:
                yield waiting.popleft().result()
        yield from map(Future.result, waiting)
