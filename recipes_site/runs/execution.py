"""One shard's life: claimed, worked on, and then finished or given back."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import Error, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from recipes_site.errors import UserError
from recipes_site.runs import blobs, lifecycle, stages
from recipes_site.runs.models import Run, Shard, Stage, State
from recipes_site.runs.publishing import publishing_lock, run_publish, runs_prune
from recipes_site.runs.stages.outcome import Outcome

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
HEARTBEAT = timedelta(seconds=5)


def shard_execute(*, shard_id: int) -> None:
    """Does nothing when the shard is already claimed, done or gone."""
    mine = Shard.objects.filter(pk=shard_id)
    claimed = mine.filter(state=Shard.State.WAITING).update(
        state=Shard.State.CLAIMED, attempts=F("attempts") + 1, alive_at=timezone.now()
    )
    if not claimed or not (shard := mine.select_related("run").first()):
        return
    start = time.monotonic()
    try:
        _finish(shard, stages.work(shard.run, shard.number))
    except Exception as error:
        _give_back(shard, error)
    else:
        fields = {"run": shard.run_id, "stage": shard.run.stage, "shard": shard.number}
        seconds = round(time.monotonic() - start, 3)
        logger.info("shard done", extra={"fields": fields | {"seconds": seconds}})


def _finish(shard: Shard, outcome: Outcome) -> None:
    """A shard's results, its being done and what follows from that are one transaction."""
    is_last = shard.run.stage == Stage.RESULTS
    with transaction.atomic():
        # Outside the locks, so that workers store side by side.
        blobs.write(shard.run, outcome.blobs)
        with publishing_lock() if is_last else lifecycle.runs_lock():
            # A worker that was taken for dead may still finish first. Its work is as good.
            is_first = _unfinished(shard.run).filter(pk=shard.pk).update(state=Shard.State.DONE)
            if is_first:
                _advance(Run.objects.get(pk=shard.run_id), outcome)
        transaction.set_rollback(not is_first)


def _unfinished(run: Run) -> QuerySet[Shard]:
    return run.shards.exclude(state=Shard.State.DONE)


def _advance(run: Run, outcome: Outcome) -> None:
    run.counts |= outcome.counts
    run.dictionary_version = run.dictionary_version or outcome.dictionary_version
    run.unanswered = 0
    if _unfinished(run).exists():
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


def _give_back(shard: Shard, error: Exception) -> None:
    with lifecycle.runs_lock():
        claim = {"pk": shard.pk, "state": Shard.State.CLAIMED, "attempts": shard.attempts}
        if not Shard.objects.filter(**claim).exists():
            return  # the run was cancelled under it, or another worker took over
        if isinstance(error, UserError):
            lifecycle.end_run(Run.objects.get(pk=shard.run_id), State.FAILED, str(error))
        else:
            logger.error("%s failed (attempt %d)", shard, shard.attempts, exc_info=error)
            shard_release(shard=shard, cause=f"{type(error).__name__}: {error}")


def shard_release(*, shard: Shard, cause: str) -> None:
    """Let a claimed shard be tried again, or fail its run. Call it under `runs_lock`."""
    run = Run.objects.get(pk=shard.run_id)
    if shard.attempts >= MAX_ATTEMPTS:
        lifecycle.end_run(run, State.FAILED, cause)
    else:
        Shard.objects.filter(pk=shard.pk).update(state=Shard.State.WAITING)
        lifecycle.send_waiting_shards(run)


@contextmanager
def heartbeat(*, shard_id: int) -> Iterator[None]:
    """Show signs of life from another thread, so that a slow worker is not taken for a dead one."""
    over = threading.Event()

    def beat() -> None:
        while not over.wait(HEARTBEAT.total_seconds()):
            # The database may be restarting. The next beat connects again.
            with suppress(Error):
                Shard.objects.filter(pk=shard_id).update(alive_at=timezone.now())
            connection.close()

    beating = threading.Thread(target=beat, name="heartbeat", daemon=True)
    beating.start()
    try:
        yield
    finally:
        over.set()
        beating.join()
