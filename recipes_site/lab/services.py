"""Starting experiments, adding to them and forgetting them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from recipes_site.accounts.models import User
from recipes_site.errors import UserError
from recipes_site.jobs.runner import jobs_wake
from recipes_site.lab.engine.parameters import Values
from recipes_site.lab.models import Experiment, Source, Task, Trial

MAX_TRIALS = 10
KEPT = timedelta(days=7)


def experiment_start(
    *,
    user: User,
    modes: Mapping[str, Values],
    language: str,
    query: str = "",
    with_site: bool = True,
    sources: Sequence[Source] = (),
    file: UploadedFile | None = None,
    file_format: str = "",
) -> Experiment:
    """The documents are those of `file`, or else those that `query` finds."""
    with transaction.atomic():
        experiment = Experiment.objects.create(
            user=user,
            query=query,
            language=language,
            with_site=with_site and not file,
            file_name=(file and file.name) or "",
            file_format=file_format,
        )
        experiment.sources.set([] if file else sources)
        _create_trials(experiment, modes)
        data = file.read() if file else b""
        tasks_queue([Task(experiment=experiment, step=Task.Step.READ, data=data)])
    return experiment


def trials_add(*, experiment: Experiment, modes: Mapping[str, Values]) -> None:
    """Run more modes on the documents that are already read."""
    with experiment_lock(experiment.pk) as current:
        if not (current and current.n_documents):
            raise UserError(_("This experiment has no documents to cluster."))
        if current.trials.count() + len(modes) > MAX_TRIALS:
            message = _("An experiment holds up to %(count)d results. Start a new one.")
            raise UserError(message % {"count": MAX_TRIALS})
        trials_queue(_create_trials(current, modes))


def _create_trials(experiment: Experiment, modes: Mapping[str, Values]) -> list[Trial]:
    return [experiment.trials.create(mode=mode, parameters=modes[mode]) for mode in modes]


def trials_queue(trials: Iterable[Trial]) -> None:
    step = Task.Step.CLUSTER
    tasks_queue([Task(experiment_id=each.experiment_id, trial=each, step=step) for each in trials])


def tasks_queue(tasks: Sequence[Task]) -> None:
    for task in tasks:
        task.save()
    jobs_wake("lab")


@contextmanager
def experiment_lock(pk: int) -> Iterator[Experiment | None]:
    """A transaction in which nobody else changes the experiment. None if it is deleted."""
    with transaction.atomic():
        yield Experiment.objects.select_for_update().defer("corpus").filter(pk=pk).first()


def experiment_delete(*, pk: int) -> None:
    with experiment_lock(pk) as experiment:
        if experiment:
            experiment.trials.only("pk").delete()
            experiment.delete()


def experiments_purge(*, age: timedelta = timedelta()) -> None:
    """Delete those of at least this age. They hold copies of recipes' text."""
    old = Experiment.objects.filter(created_at__lte=timezone.now() - age)
    for pk in old.values_list("pk", flat=True):
        experiment_delete(pk=pk)
