"""The Celery app. Each Django app declares its tasks in a `tasks` module, with `@app.task`."""

import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import cast

from celery import Celery
from celery.beat import EmbeddedService
from celery.signals import setup_logging
from django.conf import settings
from kombu import Connection
from kombu.exceptions import OperationalError

logger = logging.getLogger(__name__)

_BROKER_SECONDS = 2

app = Celery("niban")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@setup_logging.connect
def _keep_logging(**_: object) -> None:
    """With a receiver here, Celery leaves logging as the settings have it."""


@contextmanager
def broker_connection() -> Iterator[Connection]:
    """A new connection. It raises OperationalError soon if the broker is down or hangs."""
    timeouts = {"socket_connect_timeout": _BROKER_SECONDS, "socket_timeout": _BROKER_SECONDS}
    with app.connection_for_write(transport_options=timeouts) as broker:
        broker.ensure_connection(max_retries=0)
        yield broker


def send_tasks(name: str, calls: Iterable[list[int]], queue: str = "celery") -> None:
    """Send a task for each list of arguments, without waiting for a broker that is down.

    The work must be recorded in the database, where a periodic task finds what was not sent.
    """
    try:
        with broker_connection() as broker:
            for arguments in calls:
                app.send_task(name, arguments, queue=queue, connection=broker, retry=False)
    except OperationalError as error:
        logger.warning("The broker cannot be reached, so the tasks will be sent later: %s", error)


def ensure_worker() -> None:
    """Make sure that queued tasks get run.

    With a broker that is the job of `niban worker`. Without one, tasks queue in this process's
    memory, so a worker starts here, on a thread that ends with the process.
    """
    if not settings.HAS_BROKER:
        _start_inner_worker()


def ensure_beat() -> None:
    """Likewise for scheduled tasks, which with a broker are the job of `niban beat`."""
    if not settings.HAS_BROKER:
        # This scheduler keeps no file: what is due is in the database.
        beat = EmbeddedService(app, thread=True, scheduler_cls="celery.beat:Scheduler")
        cast(threading.Thread, beat).start()


@cache
def _start_inner_worker() -> None:
    worker = app.WorkController(
        hostname="inner@localhost",
        pool="solo",
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
