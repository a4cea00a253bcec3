"""The figures of the overview."""

from collections import Counter
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Max, QuerySet
from django.db.models.functions import TruncDate
from django.utils import timezone

from recipes_site.moderation.choices import VERDICTS, Action, CaseKind, CaseStatus, Role, State
from recipes_site.moderation.models import Case, Member, Ruling

_SCORE_BANDS = (0.99, 0.95, 0.9, 0.8, 0.65, 0.0)


class Tally(NamedTuple):
    label: Any
    confirmed: int
    dismissed: int

    @property
    def total(self) -> int:
        return self.confirmed + self.dismissed

    @property
    def share(self) -> float | None:
        return self.confirmed / self.total if self.total else None


class Precision(NamedTuple):
    """Of the decisions made one by one: those made in bulk say nothing of a case's merit."""

    overall: Tally
    by_kind: list[Tally]
    by_score: list[Tally]


def open_by_kind() -> list[tuple[CaseKind, int]]:
    counts = Case.objects.filter(status=CaseStatus.OPEN).values_list("kind").annotate(n=Count("*"))
    return [(CaseKind(kind), count) for kind, count in counts.order_by("-n", "kind")]


def decided_by_day(days: int) -> list[Tally]:
    """Cases hidden and dismissed on each of the last days, today last."""
    first = timezone.localdate() - timedelta(days=days - 1)
    verdicts = Ruling.objects.filter(
        role__in=VERDICTS,
        decision__at__gte=timezone.make_aware(datetime.combine(first, time.min)),
        decision__undone=False,
    )
    rows = verdicts.values_list(TruncDate("decision__at"), "decision__action")
    counts: dict[tuple[date, str], int] = {
        (day, action): count for day, action, count in rows.annotate(Count("case", distinct=True))
    }
    return [
        Tally(day, counts.get((day, Action.HIDE), 0), counts.get((day, Action.DISMISS), 0))
        for day in (first + timedelta(days=offset) for offset in range(days))
    ]


def measured_precision() -> Precision:
    """A decision counts once however many recipes it is about; in the charts, once a kind."""
    verdicts = Ruling.objects.filter(
        role__in=VERDICTS, decision__undone=False, decision__bulk=False
    )
    groups = verdicts.exclude(kind=CaseKind.EDITED).values_list("decision", "role", "kind")
    rows = list(groups.annotate(Max("score")))
    roles = Counter({decision: role for decision, role, *_ in rows}.values())

    def tallies(labels: Iterable[Any], label_of: Callable[[str, float | None], Any]) -> list[Tally]:
        counts = {label: [0, 0] for label in labels}
        for _decision, role, kind, score in rows:
            if (label := label_of(kind, score)) in counts:
                counts[label][role == Role.CLEARED] += 1
        return [Tally(label, *found) for label, found in counts.items()]

    bands = list(zip(_SCORE_BANDS, (1.0, *_SCORE_BANDS), strict=False))
    by_score = tallies(bands, lambda _, score: score and next(b for b in bands if score >= b[0]))
    return Precision(
        Tally("", roles[Role.HIDDEN], roles[Role.CLEARED]),
        [tally for tally in tallies(CaseKind, lambda kind, _: kind) if tally.total],
        [tally for tally in by_score if tally.total],
    )


def top_reposters(count: int) -> QuerySet[Member, Any]:
    """(source, author, reposts), whether those are hidden or still to be decided."""
    reposts = Member.objects.filter(
        kind__in=(CaseKind.REPOST, CaseKind.SERIES), state__in=(State.PENDING, State.HIDDEN)
    )
    authors = reposts.values_list("recipe__source", "recipe__author").annotate(n=Count("*"))
    return authors.order_by("-n", "recipe__author")[:count]
