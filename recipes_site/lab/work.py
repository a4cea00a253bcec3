"""One task's life: claimed, worked on, and then stored, given back or failed."""

import logging
from datetime import timedelta
from functools import partial

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext_noop

from recipes_site.errors import UserError
from recipes_site.lab import steps
from recipes_site.lab.models import Experiment, Task, Trial
from recipes_site.lab.services import experiment_lock
from recipes_site.uploads.notes import printable

logger = logging.getLogger(__name__)

LEASE = timedelta(minutes=5)
MAX_ATTEMPTS = 3

GAVE_UP = gettext_noop(
    "The worker failed at this three times. Its log may say why, or it may be short of memory."
)


def task_work(*, task_id: int) -> None:
    """Does nothing when the task is already claimed, done or gone."""
    now, unfinished = timezone.now(), Task.objects.filter(pk=task_id, is_done=False)
    claimed = unfinished.filter(due_at__lte=now).update(
        due_at=now + LEASE, attempts=F("attempts") + 1
    )
    if not claimed or not (task := unfinished.first()):
        return
    try:
        store = _outcome(task)
        # A worker that was taken for dead may still be the first to finish. Its work is as good.
        with experiment_lock(task.experiment_id):
            if unfinished.exists():
                store()
    except Exception:
        if unfinished.update(due_at=timezone.now()):  # or else it was deleted meanwhile
            logger.exception("Lab task %d failed (attempt %d)", task_id, task.attempts)


def _outcome(task: Task) -> steps.Store:
    if task.attempts > MAX_ATTEMPTS:
        return partial(_fail, task, GAVE_UP)
    try:
        return steps.carry_out(task)
    except UserError as error:
        return partial(_fail, task, printable(str(error)))


def _fail(task: Task, cause: str) -> None:
    if task.trial_id:
        Trial.objects.filter(pk=task.trial_id).update(error=cause)
    else:
        Experiment.objects.filter(pk=task.experiment_id).update(error=cause)
    Task.objects.filter(experiment=task.experiment_id, trial=task.trial_id).delete()
