"""Undoing an import: added recipes go, changed ones return, and what was done since stands."""

from collections.abc import Callable
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from recipes_site.db import any_of, batched
from recipes_site.recipes.models import EarlierVersion, Import, Recipe
from recipes_site.recipes.selectors import recipes_as_records
from recipes_site.recipes.services import recipes_delete, recipes_lock, recipes_restore
from recipes_site.recipes.versions import with_values


class Undone(NamedTuple):
    """Counts of recipes."""

    removed: int
    restored: int
    kept: int  # added or changed by the import, and changed again since


def import_undo_preview(done: Import) -> Undone:
    removed = _unedited(done).count()
    later = EarlierVersion.objects.filter(recipe=OuterRef("recipe"), pk__gt=OuterRef("pk"))
    restored = done.versions.filter(~Exists(later)).count()
    touched = Recipe.objects.filter(added_by=done).count() + done.versions.count()
    return Undone(removed, restored, touched - removed - restored)


def import_undo(*, done: Import, on_undone: Callable[[int], object] = int) -> Undone:
    """One that is interrupted can be run again. `on_undone` gets each batch's size."""
    counts = import_undo_preview(done)
    for pks in batched(list(done.versions.order_by("-pk").values_list("pk", flat=True))):
        with recipes_lock():
            _restore(done.versions.filter(pk__in=any_of(pks)))
        on_undone(len(pks))
    for pks in batched(list(_unedited(done).values_list("pk", flat=True))):
        with recipes_lock():
            recipes_delete(
                pks=_unedited(done).filter(pk__in=any_of(pks)).values_list("pk", flat=True)
            )
        on_undone(len(pks))
    Import.objects.filter(pk=done.pk, undone_at=None).update(undone_at=timezone.now())
    return counts


def _unedited(done: Import) -> QuerySet[Recipe]:
    edits = EarlierVersion.objects.filter(recipe=OuterRef("pk"))
    return Recipe.objects.filter(~Exists(edits), added_by=done)


def _restore(versions: QuerySet[EarlierVersion]) -> None:
    returning = {version.recipe_id: version for version in versions}
    recipes = any_of(list(returning))
    for later in EarlierVersion.objects.filter(recipe__in=recipes).order_by("pk"):
        undone = returning[later.recipe_id]
        if later.pk > undone.pk and (again := later.values.keys() & undone.values.keys()):
            # That edit stands, and now counts as having replaced what the import did.
            later.values |= {name: undone.values.pop(name) for name in again}
            later.author = undone.author
            later.save()
    stored = recipes_as_records(Recipe.objects.filter(pk__in=recipes).order_by("pk"))
    versions.delete()
    recipes_restore(records=[with_values(record, returning[pk].values) for pk, record in stored])
