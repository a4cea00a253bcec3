"""Events as a site gets them."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from django.conf import settings
from django.db.models import QuerySet

from recipes_site.moderation.events.models import Event
from recipes_site.moderation.events.statements import statements_for


def events_of(types: Collection[str]) -> QuerySet[Event]:
    return Event.objects.filter(type__in=types).select_related("case").order_by("pk")


def describe_events(events: Sequence[Event]) -> Iterator[dict[str, Any]]:
    statements = statements_for(events)
    for event in events:
        data = _data(event)
        if event.pk in statements:
            data |= statements[event.pk]._asdict()
        yield {"id": event.pk, "type": event.type, "timestamp": event.at, "data": data}


def _data(event: Event) -> dict[str, Any]:
    if case := event.case:
        page = settings.SITE_URL + case.get_absolute_url()
        return {"case": case.pk, "kind": case.kind, "page": page}
    data = {"source": event.source, "id": event.site_id, "decision": event.decision_id or 0}
    if event.appeal:
        data["appeal"] = event.appeal
    if event.restated:
        data["restated"] = True
    return data
