"""Every write to a recipe's content. Each batch is one transaction, its indexes included."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import repeat
from typing import NamedTuple

from django.db.models import F
from msgspec.structs import replace

from recipes_site.db import (
    AdvisoryLock,
    any_of,
    batched,
    exclusive_transaction,
    insert_into,
    insert_rows,
    reserve_pks,
    update_rows,
)
from recipes_site.errors import UserError
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.indexers import Written, indexers
from recipes_site.recipes.models import (
    DEFAULT_SOURCE,
    EarlierVersion,
    Import,
    Recipe,
    StoredAnalysis,
)
from recipes_site.recipes.preparing import (
    RECIPE_COLUMNS,
    Analysed,
    Basis,
    Revision,
    analysed,
    prepare,
    prepare_ahead,
)
from recipes_site.recipes.record import Record
from recipes_site.recipes.revisions import Outcome, identity
from recipes_site.recipes.selectors import (
    recipes_as_records,
    recipes_by_identity,
    stale_analyses,
)

_ANALYSIS_COLUMNS = ("dictionary_version", "packed")


class Saved(NamedTuple):
    pk: int
    outcome: Outcome


def recipes_lock() -> AbstractContextManager[None]:
    """A transaction during which no one else writes a recipe."""
    return exclusive_transaction(AdvisoryLock.RECIPES)


def recipes_save(*, records: Iterable[Record], source: str = DEFAULT_SOURCE) -> list[Saved]:
    """Add each record, or update the recipe with its id. `source` is for those that name none."""
    complete = [record if record.source else replace(record, source=source) for record in records]
    if len(set(map(identity, complete))) < len(complete):
        raise UserError("Two of the recipes have the same id.")
    return [saved for batch in batched(complete) for saved in _commit(prepare(_basis(batch)))]


def recipes_save_batches(*, batches: Iterable[list[Record]], by: Import) -> Iterator[list[Saved]]:
    """`recipes_save` for each batch, whose records have distinct identities, on two cores."""
    return (_commit(revision, by) for revision in prepare_ahead(map(_basis, batches)))


def recipes_restore(*, records: list[Record]) -> None:
    """Put earlier versions of stored recipes back. That is no edit, and replaces nothing."""
    _commit(prepare(_basis(records, is_undo=True)))


def _basis(records: list[Record], is_undo: bool = False) -> Basis:
    return Basis(records, recipes_by_identity(map(identity, records)), site_dictionary(), is_undo)


def _commit(revision: Revision, by: Import | None = None) -> list[Saved]:
    with recipes_lock():
        basis = _basis(revision.basis.records, revision.basis.is_undo)
        if basis != revision.basis:
            revision = prepare(basis)
        written = _write(revision, by.pk if by else None) if revision.pks else []
    if len(written) == len(basis.records):
        return written
    saved = {key: Saved(old.pk, Outcome.UNCHANGED) for key, old in basis.stored.items()}
    saved.update(zip(map(identity, revision.analysed.records), written, strict=True))
    return [saved[identity(record)] for record in basis.records]


def _write(revision: Revision, by: int | None) -> list[Saved]:
    added = reserve_pks(Recipe, revision.pks.count(None))
    unused, new = iter(added), set(added)
    pks = [pk or next(unused) for pk in revision.pks]
    rows = zip(*revision.inserts, added, [by] * len(added), strict=True)
    insert_into(Recipe._meta.db_table, (*RECIPE_COLUMNS, "id", "added_by_id"), rows)
    update_rows(Recipe, RECIPE_COLUMNS, revision.updates)
    if not revision.basis.is_undo:
        versions = ((*row, by) for row in revision.replaced)
        insert_rows(EarlierVersion, ("recipe", "author", "values", "replaced_by"), versions)
    if by:
        counts = {"added": F("added") + len(added), "updated": F("updated") + len(revision.updates)}
        Import.objects.filter(pk=by).update(**counts)

    batch = revision.analysed
    analyses = list(zip(repeat(batch.dictionary.version), revision.packed, pks))
    insert_rows(
        StoredAnalysis, (*_ANALYSIS_COLUMNS, "recipe"), (a for a in analyses if a[-1] in new)
    )
    update_rows(StoredAnalysis, _ANALYSIS_COLUMNS, (a for a in analyses if a[-1] not in new))
    _index(batch, pks, added=new, changed=revision.changed)
    outcomes = {True: Outcome.ADDED, False: Outcome.UPDATED}
    return [Saved(pk, outcomes[pk in new]) for pk in pks]


def _index(batch: Analysed, pks: list[int], *, added: set[int], changed: set[int]) -> None:
    for indexer, prepared in zip(indexers(), batch.prepared, strict=True):
        indexer.store(Written(pks, batch.records, added, changed), prepared)


def recipes_reanalyze(*, pks: Iterable[int] | None = None) -> int:
    """Store a new analysis for those of the recipes (default: all) that have a stale one.

    Returns how many there were.
    """
    dictionary = site_dictionary()
    stale = stale_analyses(dictionary)
    count = 0
    for some in batched(stale.values_list("pk", flat=True) if pks is None else map(int, pks)):
        recipes = Recipe.objects.filter(pk__in=stale.filter(pk__in=any_of(some)).values("pk"))
        if not (stored := dict(recipes_as_records(recipes.order_by("pk")))):
            continue
        batch = analysed(list(stored.values()), dictionary)
        with recipes_lock():
            if site_dictionary().version != dictionary.version:
                break  # It was edited meanwhile, and that edit starts a pass of its own.
            # A recipe that was saved meanwhile has a fresh analysis, and a deleted one needs none.
            due = sorted(stored.keys() & recipes.values_list("pk", flat=True))
            if not due:
                continue
            if len(due) < len(stored):
                batch = analysed([stored[pk] for pk in due], dictionary)
            rows = zip(repeat(dictionary.version), batch.analysis.pack(), due)
            update_rows(StoredAnalysis, _ANALYSIS_COLUMNS, rows)
            _index(batch, due, added=set(), changed=set())
        count += len(due)
    return count


def recipes_delete(*, pks: Iterable[int]) -> int:
    """Delete recipes with all that was derived from them. Returns how many existed."""
    count = 0
    for batch in batched(map(int, pks)):
        with recipes_lock():
            recipes = Recipe.objects.filter(pk__in=any_of(batch)).order_by("pk")
            if present := list(recipes.values_list("pk", flat=True)):
                for indexer in indexers():
                    indexer.remove(present)
                recipes.only("pk").delete()
        count += len(present)
    return count


def author_erase(*, author: str, source: str = DEFAULT_SOURCE) -> int:
    """Delete every recipe by one author of one source. Returns how many there were."""
    if not author:
        raise UserError("Name the author to erase.")
    with recipes_lock():
        recipes = Recipe.objects.filter(author=author, source=source)
        # Their text may also lie in the past of an id that is now another author's.
        theirs = EarlierVersion.objects.filter(author=author, recipe__source=source)
        EarlierVersion.objects.filter(recipe__in=theirs.values("recipe")).update(
            author="", values={}
        )
        return recipes_delete(pks=recipes.values_list("pk", flat=True))
