"""Saved recipes that await their check. The database holds the work; a task only says "look"."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from recipes_site.celery import send_tasks
from recipes_site.checks.examining import AT_ONCE, examine
from recipes_site.checks.models import Pending
from recipes_site.db import AdvisoryLock, any_of, batched, exclusive_transaction, insert_rows
from recipes_site.moderation.findings import findings_add
from recipes_site.moderation.planning.graph import Link
from recipes_site.recipes.models import Recipe, Status
from recipes_site.recipes.services import recipes_lock
from recipes_site.runs.models import ACTIVE, Run
from recipes_site.runs.results import run_findings
from recipes_site.runs.selectors import run_up_to_date, site_options

TASK = "checks.pending"
# When more than this many wait that were saved in bulk, one run is the quicker way.
MOST_IN_BULK = 10_000
# A bulk save waits this long, to show whether it is the start of a large import.
BULK_DELAY = timedelta(seconds=10)
LEASE = timedelta(seconds=60)
MAX_ATTEMPTS = 5


class Backlog(NamedTuple):
    soon: int  # recipes that a worker will check
    for_run: int  # recipes that are left to the next run


def backlog() -> Backlog:
    soon = _open(in_bulk=False).count() + (0 if _is_too_large() else _open(in_bulk=True).count())
    return Backlog(soon, max(Pending.objects.count() - soon, 0))


def backlog_add(*, pks: Sequence[int]) -> None:
    """Call this in the transaction that saves the recipes."""
    if not pks:
        return
    in_bulk = len(pks) > AT_ONCE
    due_at = timezone.now() + BULK_DELAY * in_bulk
    backlog_remove(pks=pks)
    rows = ((pk, in_bulk, 0, due_at) for pk in pks)
    insert_rows(Pending, ("recipe", "in_bulk", "attempts", "due_at"), rows)
    if not in_bulk:
        transaction.on_commit(worker_wake)


def backlog_remove(*, pks: Sequence[int]) -> None:
    Pending.objects.filter(recipe__in=any_of(pks)).delete()


def backlog_settle(*, run: Run) -> None:
    """Drop the recipes that a published run over the whole site has judged as they are now."""
    if run.is_whole and Pending.objects.exists():
        waiting = np.array(Pending.objects.values_list("recipe", flat=True), np.int64)
        judged = np.intersect1d(waiting, run_findings(run).pks[run_up_to_date(run)])
        for pks in batched(judged.tolist()):
            backlog_remove(pks=pks)


def backlog_work() -> bool:
    """Check one batch, and add what it shows to the queue. Returns whether there was one."""
    claimed = _claim()
    if not claimed:
        return False
    waiting = Pending.objects.filter(pk__in=claimed)
    recipes = Recipe.objects.filter(pk__in=waiting.values("recipe"), status=Status.PUBLISHED)
    subjects, options = list(recipes.order_by("pk")), site_options()
    pks = [recipe.pk for recipe in subjects]
    found = examine(subjects, pks, options)

    read = found.batch.recipes
    links = [Link(read[a].pk, read[b].pk, *rest) for a, b, *rest in found.links.tolist()]
    thin = {pk: reason for pk, reason in zip(pks, found.thin, strict=True) if reason}
    tagged = zip(pks, found.equipment, strict=True)
    equipment = {pk: needed for pk, needed in tagged if needed and options.equipment_cases}
    concerned = {*thin, *equipment, *(pk for link in links for pk in link[:2])}
    hashes = {recipe.pk: recipe.content_hash for recipe in read if recipe.pk in concerned}
    with recipes_lock():
        if hashes:
            findings_add(read=hashes, links=links, thin=thin, equipment=equipment)
        waiting.delete()
    return True


def _claim() -> list[int]:
    if not _next_batch():
        return []
    with exclusive_transaction(AdvisoryLock.CHECKS):
        claimed = _next_batch()
        Pending.objects.filter(pk__in=claimed).update(
            attempts=F("attempts") + 1, due_at=timezone.now() + LEASE
        )
    return claimed


def _next_batch() -> list[int]:
    """Single saves go before bulk ones. A batch that failed is retried a recipe at a time."""
    for in_bulk in (False, True):
        if in_bulk and (_is_too_large() or Run.objects.filter(state__in=ACTIVE).exists()):
            break
        due = _open(in_bulk=in_bulk).filter(due_at__lte=timezone.now()).order_by("attempts", "pk")
        if rows := list(due.values_list("pk", "attempts")[:AT_ONCE]):
            return [pk for pk, attempts in rows if not attempts] or [rows[0][0]]
    return []


def _open(*, in_bulk: bool) -> QuerySet[Pending]:
    return Pending.objects.filter(in_bulk__in=[in_bulk], attempts__lt=MAX_ATTEMPTS)


def _is_too_large() -> bool:
    return _open(in_bulk=True)[MOST_IN_BULK:].exists()


def worker_wake() -> None:
    send_tasks(TASK, [[]])
