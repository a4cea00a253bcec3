"""How a run moves from the queue through its stages to its end.

Every function here but `runs_supervise` must be called under `runs_lock`.
"""

from contextlib import AbstractContextManager, suppress

from django.db import OperationalError
from django.utils import timezone
from django.utils.translation import gettext_noop

from recipes_site.db import AdvisoryLock, exclusive_transaction
from recipes_site.jobs.kinds import KINDS, Lane, job_kind
from recipes_site.jobs.runner import PATIENCE, jobs_running, jobs_wake
from recipes_site.runs import blobs
from recipes_site.runs.models import Run, Shard, Stage, State
from recipes_site.runs.stages import shard_count

MAX_UNANSWERED = 40
NO_WORKER = gettext_noop(
    "No worker took the run's tasks. Check that the broker and `niban worker` are running."
)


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
    _call_workers(run)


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


def _call_workers(run: Run) -> None:
    run.sent_at = timezone.now()
    run.save()
    jobs_wake("shard")


def runs_supervise() -> None:
    """Fail a run that no worker ever takes. It only reads while all is well."""
    silent = Run.objects.filter(state=State.RUNNING, sent_at__lt=timezone.now() - PATIENCE)
    long_jobs = (name for name in KINDS if job_kind(name).lane == Lane.LONG)
    if not silent.exists() or jobs_running().filter(kind__in=long_jobs).exists():
        return
    # On SQLite a long publication holds up its own heartbeat, and this too until it times out.
    with suppress(OperationalError), runs_lock():
        for run in silent:
            run.unanswered += 1
            if run.unanswered > MAX_UNANSWERED:
                end_run(run, State.FAILED, NO_WORKER)
            else:
                _call_workers(run)
