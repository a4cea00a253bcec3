"""A job's life: claimed, worked on, and then done, given back or given up.

A message only says which kind has work, so a lost or repeated one does no harm.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial

from django.db import Error, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from recipes_site.celery import send_task
from recipes_site.db import AdvisoryLock, exclusive_transaction
from recipes_site.errors import UserError, printable
from recipes_site.jobs.kinds import KINDS, NotYetError, job_kind
from recipes_site.jobs.models import Job

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
HEARTBEAT = timedelta(seconds=5)
# The silence after which a worker counts as dead.
PATIENCE = timedelta(seconds=30)
WORKER_DIED = gettext_noop(
    "The worker stopped answering each time it tried this task. It may have run out of memory."
)


def jobs_wake(name: str) -> None:
    """Call this where work of a kind is recorded, so that it need not wait for the next tick."""
    transaction.on_commit(partial(_call_worker, name))


def jobs_tick() -> None:
    """Picks up lost messages, retries and dead workers' jobs. It only reads while all is idle."""
    for name in KINDS:
        try:
            job_kind(name).tick()
            _forget_cancelled(name)
            # The next tick sends another, so these must not pile up behind a long job.
            _call_worker(name, expires=2 * HEARTBEAT.total_seconds())
        except Exception:
            logger.exception("The tick of the %s jobs failed", name)


def job_work(name: str) -> None:
    """Do one job. Its kind then queues again behind the others, so that kinds take turns."""
    if job := job_claim(name):
        has_successor = _call_worker(name)
        with _heartbeat(job):
            job_run(job)
        if not has_successor:
            _call_worker(name)


def job_claim(name: str) -> Job | None:
    if not _next_job(name):
        return None
    with exclusive_transaction(AdvisoryLock.JOBS):
        if job := _next_job(name):
            job.attempts, job.started_at = job.attempts + 1, timezone.now()
            job.due_at = job.started_at + PATIENCE
            job.save()
    return job


def job_run(job: Job) -> None:
    kind = job_kind(job.kind)
    try:
        if kind.give_up and job.attempts > MAX_ATTEMPTS:
            raise UserError(WORKER_DIED)
        kind.work(job)
    except NotYetError as reason:
        _give_back(job, str(reason), reason.seconds)
    except Exception as error:
        _fail(job, error)
    else:
        _claim_of(job).delete()


def job_hurry(name: str, subject: int) -> None:
    """Cut short the wait for its next attempt."""
    Job.objects.filter(kind=name, subject=subject, started_at=None).delete()
    jobs_wake(name)


def jobs_running() -> QuerySet[Job]:
    return Job.objects.filter(due_at__gt=timezone.now()).exclude(started_at=None)


def _next_job(name: str) -> Job | None:
    kind, tried = job_kind(name), {job.subject: job for job in Job.objects.filter(kind=name)}
    if kind.at_once and sum(job.is_running for job in tried.values()) >= kind.at_once:
        return None
    for subject in kind.waiting():
        if subject not in tried:
            return Job(kind=name, subject=subject)
        if tried[subject].is_due:
            return tried[subject]
    return None


def _call_worker(name: str, expires: float | None = None) -> bool:
    """Whether there was anything to call one for."""
    if job := _next_job(name):
        send_task("jobs.work", [name], queue=job_kind(name).lane, expires=expires)
    return job is not None


def _fail(job: Job, error: Exception) -> None:
    kind, is_lasting = job_kind(job.kind), isinstance(error, UserError)
    # Work that was cancelled or taken over fails as its rows vanish, and that is no fault.
    if job.subject in kind.waiting() and _claim_of(job).exists():
        cause = str(error) if is_lasting else f"{type(error).__name__}: {error}"
        if not is_lasting:
            logger.error("Job %s failed (attempt %d)", job, job.attempts, exc_info=error)
        if not (kind.give_up and (is_lasting or job.attempts >= MAX_ATTEMPTS)):
            return _give_back(job, cause, kind.retry_seconds, counts=True)
        kind.give_up(job.subject, printable(cause))
    _claim_of(job).delete()
    return None


def _give_back(job: Job, cause: str, seconds: float, *, counts: bool = False) -> None:
    _claim_of(job).update(
        attempts=job.attempts - (not counts),
        started_at=None,
        due_at=timezone.now() + timedelta(seconds=seconds),
        error=printable(cause),
    )


def _claim_of(job: Job) -> QuerySet[Job]:
    """Empty once another worker has taken the job over."""
    return Job.objects.filter(pk=job.pk, started_at=job.started_at)


def _forget_cancelled(name: str) -> None:
    if idle := [job for job in Job.objects.filter(kind=name) if not job.is_running]:
        waiting = set(job_kind(name).waiting())
        for job in idle:
            if job.subject not in waiting:
                _claim_of(job).delete()


@contextmanager
def _heartbeat(job: Job) -> Iterator[None]:
    """Show signs of life from another thread, so that a slow worker is not taken for a dead one."""
    over = threading.Event()

    def beat() -> None:
        while not over.wait(HEARTBEAT.total_seconds()):
            # The database may be restarting. The next beat connects again.
            with suppress(Error):
                _claim_of(job).update(due_at=timezone.now() + PATIENCE)
            connection.close()

    beating = threading.Thread(target=beat, name="heartbeat", daemon=True)
    beating.start()
    try:
        yield
    finally:
        over.set()
        beating.join()
