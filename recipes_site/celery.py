"""The Celery app. Its two tasks are in `jobs`."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from celery import Celery
from celery.signals import setup_logging
from kombu import Connection
from kombu.exceptions import OperationalError

logger = logging.getLogger(__name__)

_BROKER_SECONDS = 2


def new_app() -> Celery:
    made = Celery("niban", include=["recipes_site.jobs.tasks"])
    made.config_from_object("django.conf:settings", namespace="CELERY")
    return made


app = new_app()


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


def send_task(name: str, arguments: list[str], *, queue: str, expires: float | None) -> None:
    """It does not wait for a broker that is down: a later tick finds the work."""
    try:
        with broker_connection() as broker:
            app.send_task(
                name, arguments, queue=queue, expires=expires, connection=broker, retry=False
            )
    except OperationalError as error:
        logger.warning("The broker cannot be reached, so the tasks will be sent later: %s", error)
