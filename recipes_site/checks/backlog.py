"""Saved recipes that await their check. The database holds the work; a task only says "look"."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import accumulate, chain, groupby
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import F, QuerySet, Sum
from django.utils import timezone

from recipes_site.celery import send_tasks
from recipes_site.checks.examining import AT_ONCE, examine
from recipes_site.checks.models import Pending
from recipes_site.db import (
    BATCH_SIZE,
    AdvisoryLock,
    any_of,
    exclusive_transaction,
    insert_rows,
    update_rows,
)
from recipes_site.moderation.findings import findings_add
from recipes_site.moderation.planning.graph import Link
from recipes_site.recipes.models import Recipe, Status
from recipes_site.recipes.services import recipes_lock
from recipes_site.runs.models import ACTIVE, Run
from recipes_site.runs.results import run_findings
from recipes_site.runs.selectors import current_options, run_up_to_date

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
    soon = _count(_open(in_bulk=False)) + (0 if _is_too_large() else _count(_open(in_bulk=True)))
    return Backlog(soon, max(_count(Pending.objects.all()) - soon, 0))


def backlog_add(*, pks: Sequence[int]) -> None:
    """Call this in the transaction that saves the recipes."""
    if not pks:
        return
    in_bulk = len(pks) > AT_ONCE
    backlog_remove(pks=pks)
    groups = (list(group) for _, group in groupby(sorted(pks), _block_of))
    _insert(groups, in_bulk=in_bulk, attempts=0, due_at=timezone.now() + BULK_DELAY * in_bulk)
    if not in_bulk:
        transaction.on_commit(worker_wake)


def backlog_remove(*, pks: Sequence[int]) -> None:
    removed = set(pks)
    rows = Pending.objects.filter(block__in=any_of(list(set(map(_block_of, pks)))))
    left = {
        row: [pk for pk in recipes if pk not in removed]
        for row, recipes in rows.values_list("pk", "recipes")
        if not removed.isdisjoint(recipes)
    }
    if left:
        update_rows(Pending, ("recipes", "size"), ((r, len(r), row) for row, r in left.items()))
        rows.filter(size=0).delete()


def backlog_settle(*, run: Run) -> None:
    """Drop the recipes that a published run over the whole site has judged as they are now."""
    if run.is_whole and Pending.objects.exists():
        rows = Pending.objects.values_list("recipes", flat=True).iterator()
        waiting = np.fromiter(chain.from_iterable(rows), np.int64)
        judged = np.sort(waiting[np.isin(waiting, run_findings(run).pks[run_up_to_date(run)])])
        for start in range(0, len(judged), BATCH_SIZE):
            backlog_remove(pks=judged[start : start + BATCH_SIZE].tolist())


def backlog_work() -> bool:
    """Check one batch, and add what it shows to the queue. Returns whether there was one."""
    claimed = _claim()
    if not claimed:
        return False
    waiting = [pk for row in claimed for pk in row.recipes]
    recipes = Recipe.objects.filter(pk__in=waiting, status=Status.PUBLISHED)
    subjects, options = list(recipes.order_by("pk")), current_options()
    pks = [recipe.pk for recipe in subjects]
    found = examine(subjects, pks, options)

    read = found.batch.recipes
    links = [Link(read[a].pk, read[b].pk, *rest) for a, b, *rest, _ in found.links.tolist()]
    flags = [flag._replace(row=read[flag.row].pk) for flag in found.flags]
    concerned = {*(flag.row for flag in flags), *(pk for link in links for pk in link[:2])}
    hashes = {recipe.pk: recipe.content_hash for recipe in read if recipe.pk in concerned}
    with recipes_lock():
        if hashes:
            findings_add(read=hashes, links=links, flags=flags)
        Pending.objects.filter(pk__in=[row.pk for row in claimed]).delete()
    return True


def _claim() -> list[Pending]:
    if not _next_batch():
        return []
    with exclusive_transaction(AdvisoryLock.CHECKS):
        claimed = _next_batch()
        if claimed and claimed[0].attempts and claimed[0].size > 1:
            _split(claimed[0].pk)
            claimed = _next_batch()
        Pending.objects.filter(pk__in=[row.pk for row in claimed]).update(
            attempts=F("attempts") + 1, due_at=timezone.now() + LEASE
        )
    return claimed


def _next_batch() -> list[Pending]:
    """Single saves go before bulk ones. A batch that failed is retried a recipe at a time."""
    for in_bulk in (False, True):
        if in_bulk and (_is_too_large() or Run.objects.filter(state__in=ACTIVE).exists()):
            break
        due = _open(in_bulk=in_bulk).filter(due_at__lte=timezone.now()).order_by("attempts", "pk")
        if rows := list(due[:AT_ONCE]):
            totals = zip(rows, accumulate(row.size for row in rows), strict=True)
            return [row for row, n in totals if n <= AT_ONCE and not row.attempts] or rows[:1]
    return []


def _split(pk: int) -> None:
    """A row for each recipe of one row."""
    with recipes_lock():
        for row in Pending.objects.filter(pk=pk):
            alone = ([recipe] for recipe in row.recipes)
            _insert(alone, in_bulk=row.in_bulk, attempts=row.attempts, due_at=row.due_at)
            row.delete()


def _insert(groups: Iterable[list[int]], *, in_bulk: bool, attempts: int, due_at: datetime) -> None:
    rows = ((_block_of(pks[0]), pks, len(pks), in_bulk, attempts, due_at) for pks in groups)
    insert_rows(Pending, ("block", "recipes", "size", "in_bulk", "attempts", "due_at"), rows)


def _block_of(pk: int) -> int:
    return pk // AT_ONCE


def _open(*, in_bulk: bool) -> QuerySet[Pending]:
    return Pending.objects.filter(in_bulk__in=[in_bulk], attempts__lt=MAX_ATTEMPTS)


def _count(rows: QuerySet[Pending]) -> int:
    return rows.aggregate(count=Sum("size", default=0))["count"]


def _is_too_large() -> bool:
    return _count(_open(in_bulk=True)) > MOST_IN_BULK


def worker_wake() -> None:
    send_tasks(TASK, [[]])
