"""Notices dead workers and lost messages, so that no run hangs."""

from contextlib import suppress
from datetime import timedelta

from django.db import OperationalError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from recipes_site.runs import lifecycle
from recipes_site.runs.execution import shard_release
from recipes_site.runs.models import Run, Shard, State

# The silence after which a worker counts as dead, and a message as lost.
PATIENCE = timedelta(seconds=30)
MAX_UNANSWERED = 40

WORKER_DIED = gettext_noop(
    "The worker stopped answering each time it tried this task. It may have run out of memory."
)
NO_WORKER = gettext_noop(
    "No worker took the run's tasks. Check that the broker and `niban worker` are running."
)


def runs_supervise() -> None:
    """Anyone may call this at any time. It only reads while all is well."""
    if not (_abandoned_shards().exists() or _idle_runs().exists()):
        return
    # On SQLite a long publication holds up its own heartbeat, and this too until it times out.
    with suppress(OperationalError), lifecycle.runs_lock():
        while shard := _abandoned_shards().first():
            shard_release(shard=shard, cause=WORKER_DIED)
        for run in _idle_runs():
            run.unanswered += 1
            if run.unanswered > MAX_UNANSWERED:
                lifecycle.end_run(run, State.FAILED, NO_WORKER)
            else:
                lifecycle.send_waiting_shards(run)


def _abandoned_shards() -> QuerySet[Shard]:
    return Shard.objects.filter(state=Shard.State.CLAIMED, alive_at__lt=timezone.now() - PATIENCE)


def _idle_runs() -> QuerySet[Run]:
    long_ago = timezone.now() - PATIENCE
    running = Run.objects.filter(state=State.RUNNING, sent_at__lt=long_ago)
    return running.exclude(shards__alive_at__gte=long_ago)
