from datetime import datetime
from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext_noop as _
from ninja import Query
from pydantic import Field

from recipes_site.api.models import Scope
from recipes_site.api.v1.operations import Output, Section
from recipes_site.api.v1.paging import Page, Paging, page_of_feed
from recipes_site.moderation.choices import CaseKind, Ground
from recipes_site.moderation.events.feed import describe_events, events_of
from recipes_site.moderation.events.models import VISIBILITY_TYPES, EventType

router = Section(_("Events"))


class RecipeData(Output):
    source: str
    id: str
    decision: int


class StatementData(RecipeData):
    ground: Ground
    language: str
    statement: str = Field(description=_("Plain text for the author, in the recipe's language."))


class AppealData(RecipeData):
    appeal: int


class RefusalData(StatementData, AppealData):
    pass


class CaseData(Output):
    case: int
    kind: CaseKind
    page: str = Field(description=_("The address where moderators see it."))


class Event(Output):
    id: int
    type: EventType
    timestamp: datetime
    data: RefusalData | StatementData | AppealData | RecipeData | CaseData = Field(
        union_mode="left_to_right"
    )


class EventQuery(Paging):
    types: list[EventType] = Field(
        list(VISIBILITY_TYPES), description=_("Give the parameter once for each type.")
    )


class EventPage(Page):
    items: list[Event]


@router.operation(
    "GET /events",
    Scope.READ,
    EventPage,
    _("Follow the recipes that are hidden or shown again, and if asked, cases and appeals."),
)
def list_events(request: HttpRequest, query: Query[EventQuery]) -> dict[str, Any]:
    return page_of_feed(events_of(query.types).filter(restated=False), query, describe_events)
