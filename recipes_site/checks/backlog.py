"""Saved recipes that await their check."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import accumulate, chain, groupby
from typing import Any, NamedTuple

from django.db.models import QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext_lazy

from recipes_site.checks.models import Pending
from recipes_site.checks.site import AT_ONCE, StoredSite
from recipes_site.db import (
    any_of,
    batched,
    in_turns,
    insert_rows,
    update_rows,
)
from recipes_site.detection.checking.examining import examine
from recipes_site.jobs.kinds import JobKind, Lane
from recipes_site.jobs.models import Job
from recipes_site.jobs.runner import jobs_wake
from recipes_site.moderation.findings import findings_add
from recipes_site.moderation.planning.graph import Link
from recipes_site.recipes.models import Recipe, Status
from recipes_site.recipes.services import recipes_lock
from recipes_site.runs.models import ACTIVE, Run
from recipes_site.runs.selectors import run_up_to_date

# When more than this many wait that were saved in bulk, one run is the quicker way.
MOST_IN_BULK = 10_000
# A bulk save waits this long, to show whether it is the start of a large import.
BULK_DELAY = timedelta(seconds=10)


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
    _insert(groups, in_bulk=in_bulk, due_at=timezone.now() + BULK_DELAY * in_bulk)
    if not in_bulk:
        jobs_wake("check")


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
    if run.is_whole:
        waiting = sorted(chain.from_iterable(Pending.objects.values_list("recipes", flat=True)))
        for pks in in_turns(batched(waiting)):
            with recipes_lock():
                backlog_remove(pks=list(run_up_to_date(run, pks)))


def _work(job: Job) -> None:
    """After a failure each recipe goes alone, so that it holds up no other."""
    if job.attempts > 1 and _split(job.subject):
        return
    rows = [Pending.objects.get(pk=job.subject), *(_untried() if job.attempts == 1 else [])]
    totals = zip(rows, accumulate(row.size for row in rows), strict=True)
    _check([row for row, total in totals if total <= AT_ONCE])


def _check(claimed: list[Pending]) -> None:
    """Add what these recipes show to the queue."""
    waiting = [pk for row in claimed for pk in row.recipes]
    recipes = Recipe.objects.filter(pk__in=waiting, status=Status.PUBLISHED)
    subjects = list(recipes.order_by("pk"))
    found = examine(subjects, [recipe.pk for recipe in subjects], StoredSite())

    read = found.prepared.recipes
    links = [Link(read[a].pk, read[b].pk, *rest) for a, b, *rest in found.links.tolist()]
    flags = [
        flag._replace(
            row=read[flag.row].pk,
            original=None if flag.original is None else read[flag.original].pk,
        )
        for flag in found.flags
    ]
    concerned = {pk for flag in flags for pk in (flag.row, flag.original)}
    concerned.update(pk for link in links for pk in link[:2])
    hashes = {recipe.pk: recipe.content_hash for recipe in read if recipe.pk in concerned}
    with recipes_lock():
        if hashes:
            findings_add(read=hashes, links=links, flags=flags)
        Pending.objects.filter(pk__in=[row.pk for row in claimed]).delete()


def _waiting() -> list[int]:
    """A batch goes by its first row."""
    tried = Pending.objects.filter(pk__in=_tried(), given_up=False)
    return [row.pk for row in (*tried, *_untried()[:1])]


def _tried() -> QuerySet[Job, Any]:
    return Job.objects.filter(kind="check").values("subject")


def _untried() -> list[Pending]:
    """Single saves go before bulk ones."""
    for in_bulk in (False, True):
        if in_bulk and (_is_too_large() or Run.objects.filter(state__in=ACTIVE).exists()):
            break
        due = _open(in_bulk=in_bulk).filter(due_at__lte=timezone.now()).order_by("pk")
        if rows := list(due.exclude(pk__in=_tried())[:AT_ONCE]):
            return rows
    return []


def _split(pk: int) -> bool:
    """Give each recipe of a row a row of its own. Returns whether it had several."""
    with recipes_lock():
        if row := Pending.objects.filter(pk=pk, size__gt=1).first():
            _insert(([recipe] for recipe in row.recipes), in_bulk=row.in_bulk, due_at=row.due_at)
            row.delete()
    return row is not None


def _insert(groups: Iterable[list[int]], *, in_bulk: bool, due_at: datetime) -> None:
    rows = ((_block_of(pks[0]), pks, len(pks), in_bulk, False, due_at) for pks in groups)
    insert_rows(Pending, ("block", "recipes", "size", "in_bulk", "given_up", "due_at"), rows)


def _block_of(pk: int) -> int:
    return pk // AT_ONCE


def _open(*, in_bulk: bool) -> QuerySet[Pending]:
    return Pending.objects.filter(in_bulk__in=[in_bulk], given_up=False)


def _count(rows: QuerySet[Pending]) -> int:
    return rows.aggregate(count=Sum("size", default=0))["count"]


def _is_too_large() -> bool:
    return _count(_open(in_bulk=True)) > MOST_IN_BULK


CHECK = JobKind(
    label=gettext_lazy("Checking saved recipes"),
    lane=Lane.QUICK,
    waiting=_waiting,
    work=_work,
    give_up=lambda pk, _: Pending.objects.filter(pk=pk).update(given_up=True),
    retry_seconds=60,
    at_once=1,
)
