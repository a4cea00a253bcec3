from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from django.utils.translation import gettext_noop as _
from ninja import Query
from pydantic import AliasChoices, Field

from recipes_site.api.models import Scope
from recipes_site.api.v1.operations import Output, Section
from recipes_site.api.v1.paging import Page, Paging, page_by_key
from recipes_site.db import any_of
from recipes_site.moderation import models
from recipes_site.moderation.choices import Action
from recipes_site.moderation.events import event_fields, events
from recipes_site.moderation.history.exporting import decision_lines

router = Section(_("Feeds"))


class DecidedRecipe(Output):
    source: str
    id: str
    case: int | None


class Decision(Output):
    id: int = Field(validation_alias=AliasChoices("decision", "id"))
    at: datetime
    user: str
    action: Action
    bulk: bool
    note: str
    undoes: int | None
    undone: bool
    case: int | None
    source: str | None
    author: str | None = Field(description=_("Whom it exempts."))
    recipes: list[DecidedRecipe]


class DecisionPage(Page):
    items: list[Decision]


class EventData(Output):
    source: str
    id: str
    decision: int


class Event(Output):
    id: int
    type: Literal["recipe.hidden", "recipe.shown"]
    timestamp: datetime = Field(description=_("Of the decision."))
    data: EventData


class EventPage(Page):
    items: list[Event]


def describe_decisions(decisions: list[models.Decision]) -> list[dict[str, Any]]:
    chosen = models.Decision.objects.filter(pk__in=any_of([each.pk for each in decisions]))
    return list(decision_lines(chosen.select_related("user", "undoes")))


@router.operation(
    "GET /events",
    Scope.READ,
    EventPage,
    _("Follow the recipes that are hidden or shown again. Webhooks carry the same events."),
)
def list_events(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    return page_by_key(events(), paging, lambda shown: map(event_fields, shown))


@router.operation(
    "GET /decisions", Scope.READ, DecisionPage, _("Follow every decision, the oldest first.")
)
def list_decisions(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    return page_by_key(models.Decision.objects.only("pk"), paging, describe_decisions)
