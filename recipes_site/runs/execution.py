"""A run's shards as jobs."""

import logging
import time

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy

from recipes_site.jobs.kinds import JobKind, Lane
from recipes_site.jobs.models import Job
from recipes_site.runs import blobs, lifecycle, stages
from recipes_site.runs.models import Run, Shard, Stage, State
from recipes_site.runs.publishing import publishing_lock, run_publish, runs_prune
from recipes_site.runs.schedule import scheduled_run_start
from recipes_site.runs.stages.product import Product

logger = logging.getLogger(__name__)


def _unfinished() -> QuerySet[Shard]:
    return Shard.objects.filter(is_done=False).order_by("pk")


def _execute(job: Job) -> None:
    shard, start = _unfinished().select_related("run").get(pk=job.subject), time.monotonic()
    _finish(shard, stages.work(shard.run, shard.number))
    fields = {"run": shard.run_id, "stage": shard.run.stage, "shard": shard.number}
    seconds = round(time.monotonic() - start, 3)
    logger.info("shard done", extra={"fields": fields | {"seconds": seconds}})


def _finish(shard: Shard, product: Product) -> None:
    """A shard's results, its being done and what follows from that are one transaction."""
    is_last = shard.run.stage == Stage.RESULTS
    with transaction.atomic():
        # Outside the locks, so that workers store side by side.
        blobs.write(shard.run, product.blobs)
        with publishing_lock() if is_last else lifecycle.runs_lock():
            # A worker that was taken for dead may still finish first. Its work is as good.
            is_first = _unfinished().filter(pk=shard.pk).update(is_done=True)
            if is_first:
                _advance(Run.objects.get(pk=shard.run_id), product)
        transaction.set_rollback(not is_first)


def _advance(run: Run, product: Product) -> None:
    run.counts |= product.counts
    run.dictionary_version = run.dictionary_version or product.dictionary_version
    run.sent_at, run.unanswered = timezone.now(), 0
    if _unfinished().exists():
        run.save()
    elif run.stage != Stage.RESULTS:
        lifecycle.begin_stage(run, Stage(Stage.values[Stage.values.index(run.stage) + 1]))
    else:
        run.state, run.has_results = State.READY, True
        run.save()
        if not run.trial:
            run = run_publish(run=run)
        lifecycle.end_run(run, State(run.state))
        runs_prune()


def _fail_run(shard: int, cause: str) -> None:
    with lifecycle.runs_lock():
        for run in Run.objects.filter(shards=shard):
            lifecycle.end_run(run, State.FAILED, cause)


def _tick() -> None:
    lifecycle.runs_supervise()
    scheduled_run_start()


SHARD = JobKind(
    label=gettext_lazy("Re-clustering"),
    lane=Lane.LONG,
    waiting=lambda: _unfinished().values_list("pk", flat=True),
    work=_execute,
    give_up=_fail_run,
    tick=_tick,
)
