"""Writing events. Callers hold the recipes lock."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Case, Exists, F, OuterRef, QuerySet, Value, When
from django.utils import timezone

from recipes_site.db import insert_rows
from recipes_site.jobs.runner import jobs_wake
from recipes_site.moderation.choices import CaseKind
from recipes_site.moderation.events.models import Event, EventType
from recipes_site.moderation.lookups import insert_selected, last_verdict
from recipes_site.moderation.models import Decision, Referral
from recipes_site.recipes.models import Recipe

_VISIBILITY = Case(When(hidden=True, then=Value(EventType.HIDDEN)), default=Value(EventType.SHOWN))


def events_record_visibility(recipes: QuerySet[Recipe], decision: Decision | None) -> None:
    """These were just hidden or shown, by `decision`, or else by the verdict in force on each."""
    if decision:
        _record(recipes, type=_VISIBILITY, decision=Value(decision.pk), at=Value(decision.at))
    else:
        by, at = last_verdict("decision"), last_verdict("decision__at")
        _record(recipes, type=_VISIBILITY, decision=by, at=at)


def events_restate(recipes: QuerySet[Recipe]) -> None:
    by, now = last_verdict("decision"), Value(timezone.now())
    _record(recipes, type=_VISIBILITY, decision=by, at=now, restated=Value(True))


def event_record_appeal(type: EventType, *, appeal: int, recipe: int, decision: Decision) -> None:
    given = {"type": type, "appeal": appeal, "decision": decision.pk, "at": decision.at}
    _record(Recipe.objects.filter(pk=recipe), **{name: Value(given[name]) for name in given})


def events_record_cases(cases: Iterable[int]) -> None:
    now = timezone.now()
    insert_rows(Event, ("type", "at", "case"), ((EventType.CASE_OPENED, now, pk) for pk in cases))
    jobs_wake("webhook")


def events_forget(recipes: QuerySet[Recipe]) -> None:
    """These took the ids of other recipes, whose events a reader would now apply to them."""
    for source in recipes.values_list("source", flat=True).distinct():
        ids = recipes.filter(source=source).values("site_id")
        Event.objects.filter(source=source, site_id__in=ids).delete()


def _record(recipes: QuerySet[Recipe], **values: Any) -> None:
    reports = Referral.objects.filter(
        kind=CaseKind.REPORT, recipe=OuterRef("pk"), content_hash=OuterRef("content_hash")
    )
    insert_selected(
        Event,
        recipes.order_by("pk"),
        **{name: F(name) for name in ("source", "site_id", "hidden")},
        ruling=last_verdict("pk"),
        reported=Exists(reports),
        **values,
    )
    jobs_wake("webhook")
