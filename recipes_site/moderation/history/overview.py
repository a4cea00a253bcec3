"""The figures of the overview. They count recipes, as the history does for each decision."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from math import ceil
from typing import Any, NamedTuple

from django.db.models import Count, Max, QuerySet, Sum
from django.db.models.functions import TruncDate

from recipes_site.moderation.choices import VERDICTS, Action, CaseKind, CaseStatus, State
from recipes_site.moderation.models import Case, Decision, Member, Ruling

_SCORE_BANDS = ((0.99, 1.0), (0.95, 0.99), (0.9, 0.95), (0.8, 0.9), (0.65, 0.8), (0.0, 0.65))
_MOST_COLUMNS = 31

# Recipes, by a label and the action taken on them.
Counts = Mapping[tuple[Any, str], int]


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
    """Of the decisions made one by one: those made in bulk say nothing of a case's merit.

    Each list adds up to `overall`. The label None is for recipes without a kind, or a score.
    """

    overall: Tally
    by_kind: list[Tally]
    by_score: list[Tally]


def open_by_kind() -> list[tuple[CaseKind, int]]:
    counts = Case.objects.filter(status=CaseStatus.OPEN).values_list("kind").annotate(n=Count("*"))
    return [(CaseKind(kind), count) for kind, count in counts.order_by("-n", "kind")]


def decided(decisions: QuerySet[Decision]) -> Tally:
    """The recipes that these decisions hid and marked as not spam, unless they were undone."""
    sums = dict(_verdicts(decisions).values_list("action").annotate(Sum("recipes")))
    return Tally(None, sums.get(Action.HIDE, 0), sums.get(Action.DISMISS, 0))


def decided_by_day(decisions: QuerySet[Decision]) -> list[Tally]:
    """Of the days that have any, in order."""
    sums = _verdicts(decisions).values_list(TruncDate("at"), "action").annotate(Sum("recipes"))
    counts = {(day, action): recipes for day, action, recipes in sums}
    return _tallies(sorted({day for day, _ in counts}), counts)


def chart_columns(days: list[Tally], since: date, until: date) -> tuple[list[Tally], int]:
    """Columns that are labelled with their first day, and how many days each covers."""
    length = (until - since).days + 1
    step = ceil(length / _MOST_COLUMNS)
    columns = [Tally(since + timedelta(days=start), 0, 0) for start in range(0, length, step)]
    for day, confirmed, dismissed in days:
        at = (day - since).days // step
        first, *before = columns[at]
        columns[at] = Tally(first, before[0] + confirmed, before[1] + dismissed)
    return columns, step


def measured_precision(decisions: QuerySet[Decision]) -> Precision:
    one_by_one = _verdicts(decisions).filter(bulk=False)
    overall = decided(one_by_one)
    # A recipe has a ruling for each case that it was in, and none once it is erased.
    rulings = Ruling.objects.filter(decision__in=one_by_one, role__in=VERDICTS)
    recipes = rulings.values_list("decision__action", "decision", "source", "site_id")
    kinds, bands = Counter[tuple[Any, str]](), Counter[tuple[Any, str]]()
    for action, *_, kind, score in recipes.annotate(Max("kind"), Max("score")):
        kinds[kind, action] += 1
        bands[score and next(band for band in _SCORE_BANDS if score >= band[0]), action] += 1
    by_kind, by_score = _tallies(CaseKind, kinds), _tallies(_SCORE_BANDS, bands)
    return Precision(overall, _with_rest(by_kind, overall), _with_rest(by_score, overall))


def _verdicts(decisions: QuerySet[Decision]) -> QuerySet[Decision]:
    return decisions.filter(action__in=(Action.HIDE, Action.DISMISS), undone=False).order_by()


def _tallies(labels: Iterable[Any], counts: Counts) -> list[Tally]:
    return [
        Tally(label, counts.get((label, Action.HIDE), 0), counts.get((label, Action.DISMISS), 0))
        for label in labels
    ]


def _with_rest(parts: list[Tally], whole: Tally) -> list[Tally]:
    confirmed = whole.confirmed - sum(part.confirmed for part in parts)
    dismissed = whole.dismissed - sum(part.dismissed for part in parts)
    return [part for part in (*parts, Tally(None, confirmed, dismissed)) if part.total]


def top_reposters(count: int) -> QuerySet[Member, Any]:
    """(source, author, reposts), whether those are hidden or still to be decided."""
    reposts = Member.objects.filter(
        kind__in=(CaseKind.REPOST, CaseKind.SERIES), state__in=(State.PENDING, State.HIDDEN)
    )
    authors = reposts.values_list("recipe__source", "recipe__author").annotate(n=Count("*"))
    return authors.order_by("-n", "recipe__author")[:count]
