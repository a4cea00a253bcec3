"""Every write to a recipe's content. Each batch is one transaction, announced by a signal."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import compress, repeat
from typing import Any, NamedTuple

from django.db.models import Model
from django.utils import timezone
from msgspec.structs import replace

from recipes_site.db import (
    AdvisoryLock,
    any_of,
    batched,
    exclusive_transaction,
    insert_columns,
    reserve_pks,
    update_rows,
)
from recipes_site.errors import UserError
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import DEFAULT_SOURCE, Recipe, StoredAnalysis
from recipes_site.recipes.preparing import Basis, Revision, analysed, prepare, prepare_ahead
from recipes_site.recipes.record import Record
from recipes_site.recipes.revisions import Outcome, content_hash, field_values, identity
from recipes_site.recipes.selectors import (
    COLUMNS,
    recipes_as_records,
    recipes_by_identity,
    stale_analyses,
)
from recipes_site.recipes.signals import recipes_deleting, recipes_saved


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


def recipes_save_batches(*, batches: Iterable[list[Record]]) -> Iterator[list[Saved]]:
    """`recipes_save` for each batch, whose records have distinct identities, on two cores."""
    return map(_commit, prepare_ahead(map(_basis, batches)))


def _basis(records: list[Record]) -> Basis:
    return Basis(records, recipes_by_identity(map(identity, records)), site_dictionary())


def _commit(revision: Revision) -> list[Saved]:
    with recipes_lock():
        basis = _basis(revision.basis.records)
        if basis != revision.basis:
            revision = prepare(basis)
        written = _write(revision) if revision.before else []
    if len(written) == len(basis.records):
        return written
    saved = {key: Saved(old.pk, Outcome.UNCHANGED) for key, old in basis.stored.items()}
    saved.update(zip(map(identity, revision.analysed.records), written, strict=True))
    return [saved[identity(record)] for record in basis.records]


def _write(revision: Revision) -> list[Saved]:
    now, batch = timezone.now(), revision.analysed
    is_new = [old is None for old in revision.before]
    added = reserve_pks(Recipe, sum(is_new))
    unused = iter(added)
    pks = [old.pk if old else next(unused) for old in revision.before]
    changed = set()
    for record, digest, old in zip(batch.records, revision.hashes, revision.before, strict=True):
        if old and content_hash(old.record) != digest:
            record.edited_at = now
            changed.add(old.pk)

    fields = dict(zip(COLUMNS, zip(*map(field_values, batch.records), strict=True), strict=True))
    times = [record.edited_at or record.posted_at for record in batch.records]
    _store(Recipe, pks, is_new, **fields, content_hash=revision.hashes, content_at=times)
    versions = [batch.dictionary.version] * len(pks)
    _store(StoredAnalysis, pks, is_new, dictionary_version=versions, packed=revision.packed)
    recipes_saved.send(Recipe, pks=pks, added=set(added), changed=changed, **batch._asdict())
    return list(map(Saved, pks, [Outcome.ADDED if new else Outcome.UPDATED for new in is_new]))


def _store(model: type[Model], pks: list[int], is_new: list[bool], **columns: Any) -> None:
    keyed = {**columns, model._meta.pk.name: pks}
    insert_columns(model, {name: list(compress(values, is_new)) for name, values in keyed.items()})
    rows = zip(*keyed.values(), strict=True)
    update_rows(model, list(columns), compress(rows, [not new for new in is_new]))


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
            update_rows(StoredAnalysis, ("dictionary_version", "packed"), rows)
            recipes_saved.send(Recipe, pks=due, added=set(), changed=set(), **batch._asdict())
        count += len(due)
    return count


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
