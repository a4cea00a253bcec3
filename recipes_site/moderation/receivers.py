"""Cases follow runs and recipes, inside the transactions that write those."""

from typing import Any

from django.dispatch import receiver

from recipes_site.db import update_rows
from recipes_site.moderation.findings import (
    findings_forget,
    findings_publish,
    findings_revise,
)
from recipes_site.moderation.history.visibility import visibility_update
from recipes_site.moderation.lookups import among, known_among
from recipes_site.moderation.models import Ruling
from recipes_site.recipes.indexers import Indexer, Written
from recipes_site.runs.models import Run
from recipes_site.runs.signals import run_published


@receiver(run_published)
def reconcile_run(run: Run, **kwargs: Any) -> None:
    findings_publish(run=run)


def follow_saves(written: Written, _: None) -> None:
    pks, records, added, changed = written
    new = {(r.source, r.id): pk for pk, r in zip(pks, records, strict=True) if pk in added}
    if concerned := _rulings_restore(new) | known_among(set(pks) - added):
        findings_revise(pks=concerned, edited=changed & concerned)


def follow_deletions(pks: list[int]) -> None:
    if concerned := known_among(set(pks)):
        findings_forget(pks=concerned)
        Ruling.objects.filter(recipe__in=among(concerned)).update(recipe=None)


CASES = Indexer(store=follow_saves, remove=follow_deletions)


def _rulings_restore(new: dict[tuple[str | None, str | None], int]) -> set[int]:
    """Give recipes that were deleted, and are imported again, their decisions back."""
    orphans = Ruling.objects.filter(recipe=None)
    if not new or not orphans.exists():
        return set()
    named = orphans.filter(site_id__in=[site_id for _, site_id in new])
    rows = [
        (new[source, site_id], pk)
        for pk, source, site_id in named.values_list("pk", "source", "site_id")
        if (source, site_id) in new
    ]
    update_rows(Ruling, ("recipe",), rows)
    restored = {recipe for recipe, _ in rows}
    visibility_update(restored)
    return restored
