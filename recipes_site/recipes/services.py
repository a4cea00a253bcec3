"""Every write to a recipe's content. Each batch is one transaction, announced by a signal."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Any, NamedTuple

from django.utils import timezone
from msgspec.structs import replace

from food_db.analysis import Analysis
from food_db.analyzer import analyze
from food_db.dictionary import Dictionary
from recipes_site.db import (
    AdvisoryLock,
    any_of,
    batched,
    exclusive_transaction,
    insert_rows,
    reserve_pks,
    update_rows,
)
from recipes_site.errors import UserError
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import DEFAULT_SOURCE, Recipe, StoredAnalysis
from recipes_site.recipes.record import Record
from recipes_site.recipes.revisions import (
    Identity,
    Outcome,
    Stored,
    content_hash,
    field_values,
    identity,
    outcome,
    revised,
)
from recipes_site.recipes.selectors import (
    COLUMNS,
    recipes_as_records,
    recipes_by_identity,
    stale_analyses,
)
from recipes_site.recipes.signals import recipes_deleting, recipes_saved

_RECIPE_COLUMNS = (*COLUMNS, "content_hash", "content_at", "updated_at")
_ANALYSIS_COLUMNS = ("dictionary_version", "packed")


class Saved(NamedTuple):
    pk: int
    outcome: Outcome


class _Draft(NamedTuple):
    """A batch that is ready to be written, if `stored` is still what the database holds."""

    stored: dict[Identity, Stored]
    records: list[Record]  # the new and the updated ones, whole
    hashes: list[str]
    dictionary: Dictionary
    analysis: Analysis


def recipes_lock() -> AbstractContextManager[None]:
    """A transaction during which no one else writes a recipe.

    `updated_at` is set under it, so a time read under it parts the writes before from those after.
    """
    return exclusive_transaction(AdvisoryLock.RECIPES)


def recipes_save(*, records: Iterable[Record], source: str = DEFAULT_SOURCE) -> list[Saved]:
    """Add each record, or update the recipe with its id. `source` is for those that name none."""
    complete = [record if record.source else replace(record, source=source) for record in records]
    if len(set(map(identity, complete))) < len(complete):
        raise UserError("Two of the recipes have the same id.")
    return [saved for batch in batched(complete) for saved in _save_batch(batch)]


def _save_batch(records: list[Record]) -> list[Saved]:
    identities = list(map(identity, records))
    # The analysis is the slow part. Made before the lock is taken, it holds no one else up.
    draft = _draft(records, recipes_by_identity(identities))
    with recipes_lock():
        stored = recipes_by_identity(identities)
        if stored != draft.stored or site_dictionary().version != draft.dictionary.version:
            draft = _draft(records, stored)
        written = _write(draft) if draft.records else {}
    return [written.get(key) or Saved(stored[key].pk, Outcome.UNCHANGED) for key in identities]


def _draft(records: list[Record], stored: dict[Identity, Stored]) -> _Draft:
    pairs = ((record, stored.get(identity(record))) for record in records)
    whole = [revised(*pair) for pair in pairs if outcome(*pair) is not Outcome.UNCHANGED]
    dictionary = site_dictionary()
    hashes = list(map(content_hash, whole))
    return _Draft(stored, whole, hashes, dictionary, analyze(whole, dictionary))


def _write(draft: _Draft) -> dict[Identity, Saved]:
    now = timezone.now()
    before = [draft.stored.get(identity(record)) for record in draft.records]
    added = reserve_pks(Recipe, before.count(None))
    unused = iter(added)
    pks = [old.pk if old else next(unused) for old in before]
    changed = set()
    for record, digest, old in zip(draft.records, draft.hashes, before, strict=True):
        if old and content_hash(old.record) != digest:
            record.edited_at = now
            changed.add(old.pk)

    new = set(added)
    for model, columns, rows in (
        (Recipe, _RECIPE_COLUMNS, list(_recipe_rows(draft, pks, now))),
        (StoredAnalysis, _ANALYSIS_COLUMNS, _analysis_rows(draft.analysis, draft.dictionary, pks)),
    ):
        insert_rows(model, (*columns, model._meta.pk.name), (r for r in rows if r[-1] in new))
        update_rows(model, columns, (r for r in rows if r[-1] not in new))
    recipes_saved.send(
        Recipe, pks=pks, records=draft.records, analysis=draft.analysis, added=new, changed=changed
    )
    return {
        identity(record): Saved(pk, Outcome.ADDED if pk in new else Outcome.UPDATED)
        for record, pk in zip(draft.records, pks, strict=True)
    }


def _recipe_rows(draft: _Draft, pks: list[int], now: datetime) -> Iterator[tuple[Any, ...]]:
    for record, digest, pk in zip(draft.records, draft.hashes, pks, strict=True):
        yield *field_values(record), digest, record.edited_at or record.posted_at, now, pk


def _analysis_rows(
    analysis: Analysis, dictionary: Dictionary, pks: Sequence[int]
) -> list[tuple[Any, ...]]:
    return [(dictionary.version, *row) for row in zip(analysis.pack(), pks, strict=True)]


def recipes_reanalyze(*, pks: Iterable[int] | None = None) -> int:
    """Store a new analysis for those of the recipes (default: all) that have a stale one.

    Returns how many there were.
    """
    dictionary = site_dictionary()
    stale = stale_analyses(dictionary)
    count = 0
    for batch in batched(stale.values_list("pk", flat=True) if pks is None else map(int, pks)):
        recipes = Recipe.objects.filter(pk__in=stale.filter(pk__in=any_of(batch)).values("pk"))
        if not (stored := recipes_as_records(recipes.order_by("pk"))):
            continue
        analysis = analyze([record for _, record in stored], dictionary)
        with recipes_lock():
            if site_dictionary().version != dictionary.version:
                break  # It was edited meanwhile, and that edit starts a pass of its own.
            # A recipe that was saved meanwhile has a fresh analysis, and a deleted one needs none.
            still_stale = set(recipes.values_list("pk", flat=True))
            rows = [row for row, (pk, _) in enumerate(stored) if pk in still_stale]
            if rows:
                _store_analysis([stored[row] for row in rows], analysis.take(rows), dictionary)
        count += len(rows)
    return count


def _store_analysis(stored: list[Stored], analysis: Analysis, dictionary: Dictionary) -> None:
    pks, records = [pk for pk, _ in stored], [record for _, record in stored]
    update_rows(StoredAnalysis, _ANALYSIS_COLUMNS, _analysis_rows(analysis, dictionary, pks))
    recipes_saved.send(
        Recipe, pks=pks, records=records, analysis=analysis, added=set(), changed=set()
    )


def recipes_delete(*, pks: Iterable[int]) -> int:
    """Delete recipes with all that was derived from them. Returns how many existed."""
    count = 0
    for batch in batched(map(int, pks)):
        with recipes_lock():
            recipes = Recipe.objects.filter(pk__in=any_of(batch)).order_by("pk")
            if present := list(recipes.values_list("pk", flat=True)):
                recipes_deleting.send(Recipe, pks=present)
                recipes.only("pk").delete()
        count += len(present)
    return count


def author_erase(*, author: str, source: str = DEFAULT_SOURCE) -> int:
    """Delete every recipe by one author of one source. Returns how many there were."""
    if not author:
        raise UserError("Name the author to erase.")
    with recipes_lock():
        recipes = Recipe.objects.filter(author=author, source=source)
        return recipes_delete(pks=recipes.values_list("pk", flat=True))
