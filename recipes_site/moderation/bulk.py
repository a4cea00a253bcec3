"""One decision over every case that matches a filter, counted first and confirmed after."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from django.db.models import Count, Max, QuerySet
from django.utils.translation import gettext as _

from recipes_site.accounts.models import User
from recipes_site.moderation.cases.queue import CaseFilter, cases_matching
from recipes_site.moderation.choices import Action, CaseKind, CaseStatus, State
from recipes_site.moderation.decisions import RefusedError, members_decide
from recipes_site.moderation.models import Case, Change, Decision, Member
from recipes_site.recipes.services import recipes_lock


class Counted(NamedTuple):
    """What a moderator confirms. Cases opened or changed after the count are left alone."""

    recipes: int
    last_case: int
    last_change: int


@dataclass(frozen=True)
class BulkPreview:
    counted: Counted
    cases: int
    left_out: int  # recipes that need a look
    members: QuerySet[Member]


def bulk_preview(*, wanted: CaseFilter, action: Action) -> BulkPreview:
    marks = (model._default_manager.aggregate(last=Max("pk"))["last"] for model in (Case, Change))
    last_case, last_change = (mark or 0 for mark in marks)
    members = _chosen(wanted, action, last_case, last_change)
    found = members.aggregate(
        recipes=Count("recipe", distinct=True), cases=Count("case", distinct=True)
    )
    others = _pending(wanted).exclude(recipe__in=members.values("recipe"))
    counted = Counted(found["recipes"], last_case, last_change)
    return BulkPreview(counted, found["cases"], others.values("recipe").distinct().count(), members)


def bulk_decide(
    *,
    wanted: CaseFilter,
    action: Action,
    counted: Counted,
    user: User,
    ground: str = "",
    note: str = "",
) -> Decision:
    """Hide or dismiss what `bulk_preview` counted. With an author or an id, only such recipes."""
    with recipes_lock():
        members = _chosen(wanted, action, counted.last_case, counted.last_change)
        if members.values("recipe").distinct().count() > counted.recipes:
            raise RefusedError(_("More recipes match than were counted, so nothing was done."))
        return members_decide(members, action, ground=ground, user=user, bulk=True, note=note)


def _pending(wanted: CaseFilter) -> QuerySet[Member]:
    cases = cases_matching(replace(wanted, status=CaseStatus.OPEN))
    return Member.objects.filter(wanted.of_members(), case__in=cases, state=State.PENDING)


def _chosen(
    wanted: CaseFilter, action: Action, last_case: int, last_change: int
) -> QuerySet[Member]:
    changed = Change.objects.filter(pk__gt=last_change).values("case")
    # A hidden recipe is never shown again, or kept hidden, unseen. Nor is a report answered.
    members = _pending(wanted).filter(case__lte=last_case, recipe__hidden=False)
    members = members.exclude(referral=CaseKind.REPORT) if action == Action.DISMISS else members
    members = members.exclude(case__in=changed)
    return members.filter(clear_cut=True) if action == Action.HIDE else members
