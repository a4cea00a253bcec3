"""Starting, following, publishing and restoring runs, and the site's settings for them."""

from collections.abc import Callable
from dataclasses import asdict, replace

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from recipes_site.accounts.decorators import UserRequest, admin_required
from recipes_site.accounts.pages import page_of, refusal_shown
from recipes_site.detection.verifying.verifier import shipped_verifier
from recipes_site.errors import UserError
from recipes_site.recipes.models import Recipe
from recipes_site.runs import publishing, services
from recipes_site.runs.forms import (
    SECOND_STAGES,
    SENSITIVITIES,
    DefaultsForm,
    ScheduleForm,
    StartForm,
    equipment_names,
)
from recipes_site.runs.lifecycle import runs_supervise
from recipes_site.runs.models import Run, State
from recipes_site.runs.schedule import schedule_set
from recipes_site.runs.selectors import published_run, run_progress, site_options, site_settings


@admin_required
def history(request: HttpRequest) -> HttpResponse:
    runs_supervise()
    page = page_of(request, Run.objects.order_by("-pk"), 25)
    context = {
        "page": page,
        "published": published_run(),
        "settings": site_settings(),
        "has_recipes": Recipe.objects.exists,
        "live": " ".join(f"{run.pk}:{run.state}" for run in page if run.is_active),
    }
    return render(request, "runs/history.html", context)


@admin_required
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    runs_supervise()
    run = get_object_or_404(Run, pk=pk)
    options, names = run.options, equipment_names()
    context = {
        "run": run,
        "options": options,
        "sensitivity": SENSITIVITIES[options.sensitivity],
        "second_stage": SECOND_STAGES[options.second_stage],
        "shipped_verifier": options.verifier == shipped_verifier(),
        "equipment": [names.get(name, name) for name in options.equipment],
        "stages": run_progress(run),
        "error": run.error and _(run.error),
        "can_publish": publishing.can_publish(run),
        "can_restore": publishing.can_restore(run),
        "can_retry": run.state in (State.FAILED, State.CANCELLED),
    }
    return render(request, "runs/detail.html", context)


@admin_required
def start(request: UserRequest, match: services.Matcher) -> HttpResponse:
    defaults = site_options()
    form = StartForm(request.POST or None, initial=asdict(defaults))
    if form.is_valid():
        chosen = dict(form.cleaned_data)
        try:
            run = services.run_start(
                query=chosen.pop("query"),
                match=match,
                options=replace(defaults, **chosen),
                trial="publish" not in request.POST,
                started_by=request.user.username,
            )
        except UserError as error:
            form.add_error("query", str(error))
        else:
            return redirect(run)
    return render(request, "runs/start.html", {"form": form})


@admin_required
@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    if not services.run_cancel(run=run) and run.state != State.CANCELLED:
        messages.warning(request, _("The run had already ended."))
    return redirect(run)


@admin_required
@require_POST
def retry(request: UserRequest, pk: int, match: services.Matcher) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    with refusal_shown(request):
        run = services.run_retry(run=run, match=match, started_by=request.user.username)
    return redirect(run)


@admin_required
@require_POST
def publish(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    with refusal_shown(request):
        _unless_published(publishing.run_publish, run)
        if run.trial and run.is_whole:
            messages.success(request, _("The run is published. Its settings are now the site's."))
        else:
            messages.success(request, _("The run is published."))
    return redirect(run)


@admin_required
@require_POST
def restore(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    with refusal_shown(request):
        _unless_published(publishing.run_restore, run)
        messages.success(request, _("The run is restored. All decisions are kept."))
    return redirect(run)


def _unless_published(publish: Callable[..., Run], run: Run) -> None:
    """A second click finds its wish granted, which is no error."""
    try:
        publish(run=run)
    except UserError:
        if not Run.objects.filter(pk=run.pk, state=State.PUBLISHED).exists():
            raise


@admin_required
def configure(request: HttpRequest) -> HttpResponse:
    defaults = DefaultsForm(request.POST or None, initial=asdict(site_options()))
    schedule = ScheduleForm(request.POST or None, instance=site_settings())
    if defaults.is_valid() and schedule.is_valid():
        services.options_update(**defaults.cleaned_data)
        schedule_set(**schedule.cleaned_data)
        messages.success(request, _("The settings are saved. They apply from the next run."))
        return redirect("runs:settings")
    context = {"defaults": defaults, "schedule": schedule, "broker": settings.HAS_BROKER}
    return render(request, "runs/settings.html", context)
