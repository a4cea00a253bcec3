"""The feed of recipes hidden and shown again, which webhooks deliver too.

An event is a row that moderation writes in the decision's own transaction and under one lock. So
none is lost in a crash, and ids commit in order: a reader that follows them skips none.
"""

from typing import Any

from django.db.models import QuerySet

from recipes_site.moderation.models import VisibilityChange


def events() -> QuerySet[VisibilityChange]:
    return VisibilityChange.objects.select_related("decision").order_by("pk")


def event_fields(event: VisibilityChange) -> dict[str, Any]:
    return {
        "id": event.pk,
        "type": "recipe.hidden" if event.hidden else "recipe.shown",
        "timestamp": event.decision.at,
        "data": {"source": event.source, "id": event.site_id, "decision": event.decision_id},
    }
