"""How a run moves from the queue through its stages to its end.

Every function here must be called under `runs_lock`.
"""

from contextlib import AbstractContextManager
from functools import partial

from django.db import transaction
from django.utils import timezone

from recipes_site.celery import send_tasks
from recipes_site.db import AdvisoryLock, exclusive_transaction
from recipes_site.runs import blobs
from recipes_site.runs.models import Run, Shard, Stage, State
from recipes_site.runs.stages import shard_count


def runs_lock() -> AbstractContextManager[None]:
    """A transaction in which no other changes a run. Take the recipes lock first, if at all."""
    return exclusive_transaction(AdvisoryLock.RUNS)


def begin_next_run() -> None:
    """Runs take turns, so a later one always reads later recipes and publishes later."""
    if Run.objects.filter(state=State.RUNNING).exists():
        return
    if run := Run.objects.filter(state=State.QUEUED).order_by("pk").first():
        run.state, run.started_at = State.RUNNING, timezone.now()
        begin_stage(run, Stage.SELECTION)


def begin_stage(run: Run, stage: Stage) -> None:
    _end_stage(run)
    run.stage, run.stage_started_at = stage, timezone.now()
    Shard.objects.bulk_create(Shard(run=run, number=n) for n in range(shard_count(run)))
    send_waiting_shards(run)


def end_run(run: Run, state: State, error: str = "") -> None:
    _end_stage(run)
    run.state, run.error, run.finished_at = state, error, timezone.now()
    run.has_results = state in (State.READY, State.PUBLISHED)
    run.save()
    blobs.delete(run, blobs.WORK if run.has_results else "")
    begin_next_run()


def _end_stage(run: Run) -> None:
    if run.stage_started_at:
        run.timings[run.stage] = (timezone.now() - run.stage_started_at).total_seconds()
    run.shards.all().delete()


def send_waiting_shards(run: Run) -> None:
    """Saves the run. A shard may be sent any number of times, since only one claim succeeds."""
    run.sent_at = timezone.now()
    run.save()
    waiting = run.shards.filter(state=Shard.State.WAITING).order_by("number")
    calls = [[pk] for pk in waiting.values_list("pk", flat=True)]
    transaction.on_commit(partial(send_tasks, "runs.shard", calls, queue="runs"))
