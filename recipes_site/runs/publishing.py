"""Making a run the one that everyone sees, going back, and dropping old results."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from recipes_site.errors import UserError
from recipes_site.jobs.kinds import JobKind, Lane
from recipes_site.jobs.models import Job
from recipes_site.jobs.runner import jobs_wake
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.services import recipes_lock
from recipes_site.runs import blobs
from recipes_site.runs.lifecycle import runs_lock
from recipes_site.runs.models import Run, State
from recipes_site.runs.services import options_update
from recipes_site.runs.signals import run_published

# How many trials, and how many published runs over a query, keep their results.
KEPT = 3
# Up to this many recipes, the cases are updated in the transaction that publishes a run.
SMALL_SITE = 5000


@contextmanager
def publishing_lock() -> Iterator[None]:
    """No recipe is written while a small site's cases are reconciled with a run.

    A large site's saves go on, since deleting the run's work alone takes seconds.
    """
    with nullcontext() if _is_large() else recipes_lock(), runs_lock():
        yield


def _is_large() -> bool:
    return Recipe.objects.all()[SMALL_SITE:].exists()


def can_publish(run: Run) -> bool:
    """A trial must not overwrite what a later run has found."""
    later = Run.objects.filter(state=State.PUBLISHED, pk__gt=run.pk)
    return run.state == State.READY and not later.exists()


def can_restore(run: Run) -> bool:
    """The previous run, or the published one in order to undo the runs over a query since."""
    if not (run.is_whole and run.has_results):
        return False
    on_top = Run.objects.filter(state=State.PUBLISHED).exclude(query="")
    return run.state == State.REPLACED or (run.state == State.PUBLISHED and on_top.exists())


def run_publish(*, run: Run) -> Run:
    with publishing_lock():
        run = Run.objects.get(pk=run.pk)
        if run.state != State.READY:
            raise UserError(_("This run is not waiting to be published."))
        if not can_publish(run):
            raise UserError(_("A later run has been published since. Start a new trial."))
        return _publish(run)


def run_restore(*, run: Run) -> Run:
    with publishing_lock():
        run = Run.objects.get(pk=run.pk)
        if not can_restore(run):
            raise UserError(_("Only the previous run over all recipes can be restored."))
        return _publish(run)


def _publish(run: Run) -> Run:
    if run.is_whole:
        # Or else the next scheduled run would quietly undo a trial, or the going back from one.
        if run.trial or Run.objects.filter(state=State.PUBLISHED, query="", trial=True).exists():
            chosen = vars(run.options).items()
            options_update(**{name: value for name, value in chosen if name != "verifier"})
        Run.objects.filter(state=State.PUBLISHED).update(state=State.REPLACED)
    run.state, run.published_at = State.PUBLISHED, timezone.now()
    run.cases_due = _due().exists() or _is_large()
    run.save()
    if run.cases_due:
        jobs_wake("publishing")
    else:
        run_published.send(sender=Run, run=run)
    runs_prune()
    return run


def _due() -> QuerySet[Run]:
    due = Run.objects.filter(state=State.PUBLISHED, cases_due=True, has_results=True)
    return due.order_by("published_at")


def _update_cases(job: Job) -> None:
    for run in _due().filter(pk=job.subject):
        run_published.send(sender=Run, run=run)
        Run.objects.filter(pk=run.pk, published_at=run.published_at).update(cases_due=False)


def runs_prune() -> None:
    """Drop the results that nobody can return to. The history keeps every run."""
    stored = Run.objects.filter(has_results=True).order_by("-published_at", "-pk")
    whole, partial = stored.filter(query=""), stored.exclude(query="")
    with runs_lock():
        for run in [
            *whole.filter(state=State.REPLACED)[1:],
            *partial.filter(state=State.REPLACED),
            *partial.filter(state=State.PUBLISHED)[KEPT:],
            *stored.filter(state=State.READY)[KEPT:],
        ]:
            blobs.delete(run, blobs.RESULT)
            run.has_results = False
            run.state = State.EXPIRED if run.state == State.READY else run.state
            run.save()


PUBLISHING = JobKind(
    label=gettext_lazy("Updating the cases"),
    lane=Lane.LONG,
    waiting=lambda: _due().values_list("pk", flat=True)[:1],
    work=_update_cases,
    retry_seconds=60,
    at_once=1,
)
