"""The workers of the two lanes: processes on a broker, or else threads inside this process."""

import multiprocessing
import threading
from functools import cache
from typing import cast

from celery.beat import EmbeddedService
from django.conf import settings

from recipes_site.celery import app, new_app
from recipes_site.jobs.kinds import QUICK_WORKERS, Lane
from recipes_site.processes import stop_with_parent


def workers_run(*, long_jobs: int) -> None:
    """Work on the broker's jobs until stopped."""
    quick = multiprocessing.get_context("fork").Process(target=_work_quickly)
    quick.start()
    try:
        _work_in(Lane.LONG, f"--concurrency={long_jobs}")
    finally:
        quick.terminate()
        quick.join()


def _work_quickly() -> None:
    stop_with_parent()
    _work_in(Lane.QUICK, f"--concurrency={QUICK_WORKERS}", "--hostname=quick@%h")


def _work_in(lane: Lane, *options: str) -> None:
    options += (f"--queues={lane}", "--without-gossip", "--without-mingle")
    app.worker_main(["--quiet", "worker", *options])


def ensure_workers() -> None:
    """Without a broker, run every job and tick here, on threads that end with the process."""
    if not settings.HAS_BROKER:
        ensure_long_worker()
        for _ in range(QUICK_WORKERS):
            _start_thread(Lane.QUICK)
        # This scheduler keeps no file: what is due is in the database.
        beat = EmbeddedService(app, thread=True, scheduler_cls="celery.beat:Scheduler")
        cast(threading.Thread, beat).start()


@cache
def ensure_long_worker() -> None:
    """Without a broker, run the long jobs that this process calls for."""
    if not settings.HAS_BROKER:
        _start_thread(Lane.LONG)


def _start_thread(lane: Lane) -> None:
    # An app each, since a worker selects its queues on its app.
    worker = new_app().WorkController(
        hostname=f"{lane}@localhost",
        queues=[lane],
        pool="solo",
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    threading.Thread(target=worker.start, name=f"{lane} worker", daemon=True).start()
