from typing import NamedTuple

import msgspec
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from recipes_site.accounts.decorators import UserRequest, moderator_required
from recipes_site.accounts.pages import page_of, refusal_shown
from recipes_site.lab import services
from recipes_site.lab.engine.parameters import MODES, PARAMETERS
from recipes_site.lab.forms import MAX_MIB, MODE_NAMES, DocumentsForm, ModeForms
from recipes_site.lab.models import Experiment, Trial
from recipes_site.lab.plot import plot_sizes
from recipes_site.lab.summaries import Summary
from recipes_site.recipes.notes import Note


class Column(NamedTuple):
    number: int
    trial: Trial
    name: object
    changes: list[tuple[str, object]]  # the parameters that are not the defaults
    summary: Summary | None
    error: str


@moderator_required
def start(request: UserRequest) -> HttpResponse:
    data = request.POST or None
    form = DocumentsForm(data, request.FILES or None, initial={"query": request.GET.get("q")})
    modes = ModeForms(data, at_first=True)
    if form.is_valid() and (chosen := modes.chosen()):
        return redirect(
            services.experiment_start(
                user=request.user, modes=chosen, language=request.LANGUAGE_CODE, **form.cleaned_data
            )
        )
    earlier = Experiment.objects.select_related("user").defer("corpus").order_by("-pk")
    context = {
        "form": form,
        "modes": modes,
        "page": page_of(request, earlier, 20),
        "limit": MAX_MIB,
        "days": services.KEPT.days,
    }
    return render(request, "lab/start.html", context)


@moderator_required
@never_cache
def detail(request: UserRequest, pk: int) -> HttpResponse:
    # Read before the results, so that a page without the last of them still waits for it.
    n_tasks = Experiment.objects.filter(pk=pk, tasks__is_done=False).count()
    experiment = get_object_or_404(Experiment.objects.defer("corpus"), pk=pk)
    modes = ModeForms(request.POST or None, at_first=False)
    if chosen := modes.chosen():
        with refusal_shown(request):
            services.trials_add(experiment=experiment, modes=chosen)
        return redirect(f"{experiment.get_absolute_url()}#main")
    blocks_done = Count("tasks", filter=Q(tasks__is_done=True))
    trials = experiment.trials.defer("result").annotate(blocks_done=blocks_done).order_by("pk")
    columns = [_column(number, trial) for number, trial in enumerate(trials, 1)]
    context = {
        "experiment": experiment,
        "error": experiment.error and gettext(experiment.error),
        "problems": msgspec.convert(experiment.problems, list[Note]),
        "is_working": bool(n_tasks),
        "columns": columns,
        "plot": plot_sizes({each.number: each.summary.curve for each in columns if each.summary}),
        "modes": modes,
        "can_delete": _can_delete(request, experiment),
    }
    return render(request, "lab/detail.html", context)


def _column(number: int, trial: Trial) -> Column:
    changes = [
        (gettext(PARAMETERS[name].label), trial.parameters[name])
        for name, default in MODES[trial.mode].items()
        if trial.parameters[name] != default
    ]
    summary = trial.summary and msgspec.convert(trial.summary, Summary)
    error = trial.error and gettext(trial.error)
    return Column(number, trial, MODE_NAMES[trial.mode], changes, summary, error)


@moderator_required
def download(request: HttpRequest, pk: int) -> HttpResponse:
    trial = get_object_or_404(Trial, pk=pk, summary__isnull=False)
    disposition = content_disposition_header(True, f"{trial.mode}-{trial.pk}.json")
    headers = {"Content-Type": "application/json", "Content-Disposition": disposition}
    return HttpResponse(bytes(trial.result), headers=headers)


@moderator_required
@require_POST
def delete(request: UserRequest, pk: int) -> HttpResponse:
    if not _can_delete(request, get_object_or_404(Experiment.objects.defer("corpus"), pk=pk)):
        raise PermissionDenied
    services.experiment_delete(pk=pk)
    return redirect("lab:start")


def _can_delete(request: UserRequest, experiment: Experiment) -> bool:
    return request.user.is_admin or experiment.user_id == request.user.pk
