from dataclasses import replace
from datetime import datetime
from http import HTTPStatus
from typing import Annotated, Any, Literal

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_noop as _
from ninja import Query
from pydantic import Field, StringConstraints

from recipes_site.api.models import Scope
from recipes_site.api.saving import FieldError
from recipes_site.api.v1.operations import Input, Number, Output, Section, Text, TokenRequest
from recipes_site.api.v1.paging import Page, Paging, page_by_key
from recipes_site.detection.options import Sensitivity
from recipes_site.errors import UserError
from recipes_site.runs import models, publishing, services
from recipes_site.runs.selectors import run_progress, site_options
from recipes_site.search.hits.matching import query_matches

MOST_WAITING = 10

router = Section(_("Runs"))


class NewRun(Input):
    trial: bool = Field(False, description=_("A trial changes nothing until it is published."))
    query: Annotated[Text, StringConstraints(max_length=1000)] = Field(
        "", description=_("Only the recipes that match this search.")
    )
    sensitivity: Sensitivity | None = Field(None, description=_("By default, the site's."))


class StageProgress(Output):
    stage: models.Stage
    status: Literal["done", "current", "stopped", "ahead"]
    seconds: float | None
    done: int
    total: int


class Run(Output):
    id: int
    state: Literal[tuple(models.State.values)]  # type: ignore[valid-type]
    trial: bool
    query: str
    started_by: str
    created_at: datetime
    finished_at: datetime | None
    counts: dict[str, int]
    error: str
    stages: list[StageProgress]


class RunPage(Page):
    items: list[Run]


def _described(run: models.Run) -> dict[str, Any]:
    return vars(run) | {"stages": run_progress(run)}


@router.operation("POST /runs", Scope.RUN, Run, _("Start a run."), HTTPStatus.ACCEPTED)
def start_run(request: TokenRequest, body: NewRun | None = None) -> dict[str, Any]:
    body, options = body or NewRun.model_validate({}), site_options()
    if models.Run.objects.filter(state=models.State.QUEUED).count() >= MOST_WAITING:
        raise UserError(f"{MOST_WAITING} runs are waiting already.")
    try:
        run = services.run_start(
            options=replace(options, sensitivity=body.sensitivity or options.sensitivity),
            query=body.query,
            match=query_matches,
            trial=body.trial,
            started_by=f"{request.auth.name} (API)",
        )
    except UserError as error:
        raise FieldError("query", str(error)) from error
    return _described(run)


@router.operation("GET /runs", Scope.READ, RunPage, _("List runs, the oldest first."))
def list_runs(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    return page_by_key(models.Run.objects.all(), paging, lambda runs: map(_described, runs))


@router.operation("GET /runs/{id}", Scope.READ, Run, _("Watch a run."))
def get_run(request: HttpRequest, id: Number) -> dict[str, Any]:
    return _described(get_object_or_404(models.Run, pk=id))


@router.operation("POST /runs/{id}/cancel", Scope.RUN, Run, _("Cancel a run."))
def cancel_run(request: HttpRequest, id: Number) -> dict[str, Any]:
    run = get_object_or_404(models.Run, pk=id)
    if not services.run_cancel(run=run):
        raise UserError("The run has already ended.")
    return _described(run)


@router.operation("POST /runs/{id}/publish", Scope.RUN, Run, _("Publish a finished trial."))
def publish_run(request: HttpRequest, id: Number) -> dict[str, Any]:
    return _described(publishing.run_publish(run=get_object_or_404(models.Run, pk=id)))
