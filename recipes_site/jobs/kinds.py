"""What a kind of job tells the runner.

The work itself is in its own package's tables, written in the transaction that called for it. So
no message has to arrive, and what an upgrade or a restore finds there is carried on.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum

from django.utils.functional import Promise
from django.utils.module_loading import import_string

from recipes_site.jobs.models import Job

# By name, since their packages stand on this one.
KINDS = {
    "check": "recipes_site.checks.backlog.CHECK",
    "webhook": "recipes_site.webhooks.delivery.WEBHOOK",
    "publishing": "recipes_site.runs.publishing.PUBLISHING",
    "shard": "recipes_site.runs.execution.SHARD",
    "upload": "recipes_site.uploads.work.UPLOAD",
    "lab": "recipes_site.lab.steps.LAB_TASK",
    "reanalysis": "recipes_site.dictionary.reanalysis.REANALYSIS",
    "erasure": "recipes_site.erasure.erasing.ERASURE",
}


class Lane(StrEnum):
    """A queue with workers of its own, so that long jobs never hold up quick ones."""

    QUICK = "quick"
    LONG = "long"


# More than the quick kinds' `at_once` allow any one of them, so none can block the others.
QUICK_WORKERS = 3


@dataclass(frozen=True, kw_only=True)
class JobKind:
    label: Promise
    lane: Lane
    # The numbers of the things that have work left, the most pressing first.
    waiting: Callable[[], Iterable[int]]
    # It may be repeated, even while an attempt that was taken for dead goes on.
    work: Callable[[Job], object]
    # Gets the subject and the cause, and must end its wait. With None, it is tried for ever.
    give_up: Callable[[int, str], object] | None = None
    retry_seconds: float = 0
    at_once: int | None = None  # on the whole site
    # Called at every tick, for what only the clock brings about.
    tick: Callable[[], object] = lambda: None


class NotYetError(Exception):
    """Raised by work that waits for something outside. That is no failed attempt."""

    def __init__(self, cause: str, *, seconds: float) -> None:
        super().__init__(cause)
        self.seconds = seconds


def job_kind(name: str) -> JobKind:
    return import_string(KINDS[name])
