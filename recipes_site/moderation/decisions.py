"""What a moderator can do. Each action is one transaction, and can be undone.

An action on a case names the version that the moderator saw, and is refused if that is outdated.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import Max, Q, QuerySet
from django.utils.translation import gettext as _

from recipes_site.accounts.models import User
from recipes_site.db import insert_rows
from recipes_site.detection.findings import Relation
from recipes_site.moderation.appeals.services import appeals_follow
from recipes_site.moderation.cases.loading import exemptions
from recipes_site.moderation.cases.parts import Touched
from recipes_site.moderation.cases.updating import cases_update
from recipes_site.moderation.choices import (
    DUPLICATE_KINDS,
    VERDICTS,
    Action,
    CaseKind,
    CaseStatus,
    Cause,
    Ground,
    Role,
    State,
)
from recipes_site.moderation.history.advertisements import descriptions_record
from recipes_site.moderation.history.recording import (
    grounds_record,
    members_record,
    recipes_record,
    visibility_impose,
    visibility_update,
    witnesses_record,
)
from recipes_site.moderation.lookups import among
from recipes_site.moderation.models import Case, Change, Decision, Member, RefusedError
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.services import recipes_lock

_ROLES = {Action.HIDE: Role.HIDDEN, Action.DISMISS: Role.CLEARED, Action.KEEP: Role.KEEPER}
_VISIBLE = [State.PENDING, State.LOOKALIKE, State.EXEMPT]
_DOUBTFUL = Q(relation=Relation.TWEAK, kind__in=(CaseKind.COPY, CaseKind.UNATTRIBUTED), referral="")


class OutdatedError(RefusedError):
    """The case changed after the moderator saw it. `changes` says how."""

    def __init__(self, changes: list[Change]) -> None:
        super().__init__(_("This case changed after you opened it, so nothing was done."))
        self.changes = changes


def case_hide(
    *,
    case: Case,
    version: int,
    user: User,
    recipes: Collection[int] | None = None,
    ground: str = "",
    note: str = "",
) -> Decision:
    """Hide these recipes of the case; by default, all that it proposes but the doubtful.

    Name the keeper too to hide the case whole. `ground` is preset from the kind of each member.
    """
    with _unchanged(case, version):
        members = _members(case, recipes, [*_VISIBLE, State.KEEPER])
        if recipes is None:
            members = members.exclude(_DOUBTFUL)
            if case.status == CaseStatus.LOOKALIKE:
                raise RefusedError(_("This case proposes nothing. Name the recipes to hide."))
            if case.is_open and not members.exists():
                raise RefusedError(_("Only tweaks by other authors are left. Name those to hide."))
        return members_decide(members, Action.HIDE, ground=ground, user=user, case=case, note=note)


def case_dismiss(
    *, case: Case, version: int, user: User, recipes: Collection[int] | None = None, note: str = ""
) -> Decision:
    """Mark these members as not spam, showing any that is hidden; by default, all that await."""
    with _unchanged(case, version):
        members = _members(case, recipes, [*_VISIBLE, State.HIDDEN, State.LEFT])
        if recipes is None and case.status == CaseStatus.LOOKALIKE:
            members = case.members.filter(state=State.LOOKALIKE)
        return members_decide(members, Action.DISMISS, user=user, case=case, note=note)


def case_choose_keeper(
    *, case: Case, version: int, user: User, recipe: int, note: str = ""
) -> Decision:
    """The choice takes effect and loses no member, or is refused."""
    with _unchanged(case, version):
        members = _members(case, [recipe], _VISIBLE)
        if case.kind not in DUPLICATE_KINDS or members.filter(recipe__hidden=True).exists():
            raise RefusedError(_("That recipe cannot be the keeper."))
        present = case.members.filter(is_past=False).values_list("recipe", flat=True)
        before = set(present.exclude(state=State.CLEARED))
        decision = members_decide(members, Action.KEEP, user=user, case=case, note=note)
        if before - set(present) or not Case.objects.filter(pk=case.pk, keeper=recipe).exists():
            raise RefusedError(
                _(
                    "That recipe cannot be the keeper, since some others in this case are like "
                    "the keeper but not like it. To leave it alone, mark it as not spam."
                )
            )
    return decision


def recipes_decide(
    *,
    recipes: Collection[int],
    action: Action,
    user: User,
    ground: str = "",
    original: int | None = None,
    **fields: Any,
) -> Decision:
    """Hide or clear any recipes as one decision, which also answers for them in their cases.

    `original` is the recipe that they copy. `fields` are the Decision's, such as its `note`.
    """
    with recipes_lock():
        named = Recipe.objects.filter(pk__in=among(recipes))
        if named.count() < len(set(recipes)):
            raise RefusedError(_("That recipe is not open to this decision."))
        if original and (original in recipes or not Recipe.objects.filter(pk=original).exists()):
            raise RefusedError(_("That recipe cannot be the original."))
        states = [State.PENDING, State.EXEMPT]
        if action == Action.DISMISS:
            states += State.LOOKALIKE, State.HIDDEN
        members = Member.objects.filter(recipe__in=among(recipes), state__in=states)
        others = named.exclude(pk__in=members.values("recipe"))
        others = others.filter(hidden=False) if action == Action.HIDE else others
        return members_decide(members, action, others, ground, original, user=user, **fields)


def case_skip(*, case: Case, user: User, note: str = "") -> Decision:
    """Leave the case to others for now."""
    return _remark(Action.SKIP, case, user, note)


def case_add_note(*, case: Case, user: User, note: str) -> Decision:
    if not note.strip():
        raise RefusedError(_("The note is empty."))
    return _remark(Action.NOTE, case, user, note)


def doubtful_members(case: Case) -> QuerySet[Member]:
    """Tweaks by other or unknown authors. Often honest, they are hidden only by name."""
    return case.members.filter(_DOUBTFUL, state=State.PENDING)


def members_decide(
    members: QuerySet[Member],
    action: Action,
    others: QuerySet[Recipe] | None = None,
    ground: str = "",
    original: int | None = None,
    **fields: Any,
) -> Decision:
    """One decision, with these `fields`, on members of any cases and on `others` that are in none.

    Hold the recipes lock.
    """
    if ground and ground not in Ground.values:
        raise RefusedError(_("There is no such ground."))
    pairs = list(members.values_list("recipe", "case"))
    outside = [] if others is None else list(others.values_list("pk", flat=True))
    if not (recipes := {*outside, *(recipe for recipe, _case in pairs)}):
        raise RefusedError(_("There is nothing here to decide."))
    last = Recipe.objects.aggregate(last=Max("pk"))["last"]
    decision = Decision.objects.create(
        action=action, recipes=len(recipes), last_recipe=last, **fields
    )
    cases = {case for _recipe, case in pairs}

    members_record(decision, _ROLES[action], members)
    recipes_record(decision, _ROLES[action], outside)
    if action == Action.HIDE:
        grounds_record(decision, ground, original)
    elif action == Action.DISMISS:
        descriptions_record(decision)
    if _ROLES[action] in VERDICTS:
        witnesses_record(decision, members, cases)
        visibility_impose(decision=decision)
    _follow(decision, recipes, cases)
    return decision


def recipes_unfold(*, recipes: Collection[int], user: User, note: str = "") -> Decision:
    """Have search show each of these recipes on its own. Their cases stay as they are."""
    with recipes_lock():
        folded = Recipe.objects.filter(pk__in=among(recipes), fold__apart=False).count()
        if not folded or folded < len(set(recipes)):
            raise RefusedError(_("That is no longer folded."))
        decision = Decision.objects.create(
            action=Action.UNFOLD, user=user, note=note, recipes=folded
        )
        recipes_record(decision, Role.UNFOLDED, recipes)
        _follow(decision, recipes)
    return decision


def author_exempt(*, source: str, author: str, user: User, note: str = "") -> Decision:
    """Keep the author's recipes out of the queue until this is undone. Hidden ones stay hidden."""
    if not author:
        raise RefusedError(_("Name the author."))
    with recipes_lock():
        if exemptions().filter(source=source, author=author).exists():
            raise RefusedError(_("This author is exempt already."))
        decision = Decision.objects.create(
            action=Action.EXEMPT, user=user, note=note, source=source, author=author
        )
        _follow(decision, _recipes_by(decision))
    return decision


def decision_undo(*, decision: Decision, user: User, note: str = "") -> Decision:
    """Make things as they would be had it never been taken. Later decisions stand."""
    with recipes_lock():
        in_force = Decision.objects.filter(pk=decision.pk, undone=False).exclude(action=Action.UNDO)
        if not in_force.update(undone=True):
            raise RefusedError(_("That has been undone already."))
        undo = Decision.objects.create(
            action=Action.UNDO,
            user=user,
            note=note,
            undoes=decision,
            case_id=decision.case_id,
            bulk=decision.bulk,
            recipes=decision.recipes,
        )
        subjects = decision.rulings.exclude(recipe=None).exclude(role=Role.WITNESS)
        named = list(subjects.values_list("recipe", "role"))
        visibility_update((pk for pk, role in named if role in VERDICTS), decision=undo)
        referred = decision.referrals.values_list("recipe", flat=True)
        recipes = {*(pk for pk, _role in named), *referred, *_recipes_by(decision)}
        _follow(undo, recipes, decision.changes.values_list("case", flat=True))
    return undo


@contextmanager
def _unchanged(case: Case, version: int) -> Iterator[None]:
    with recipes_lock():
        case.refresh_from_db()
        if case.version != version:
            changes = case.changes.filter(version__gt=version).order_by("pk")
            raise OutdatedError(list(changes.select_related("decision__user", "decision__undoes")))
        yield


def _members(case: Case, recipes: Collection[int] | None, states: list[State]) -> QuerySet[Member]:
    if recipes is None:
        return case.members.filter(state=State.PENDING)
    members = case.members.filter(recipe__in=among(recipes), state__in=states)
    if members.count() < len(set(recipes)):
        raise RefusedError(_("That recipe is not open to this decision."))
    return members


def _follow(decision: Decision, recipes: Iterable[int], cases: Iterable[int] = ()) -> None:
    """Bring the cases and the appeals of these recipes into line with the decision."""
    cases_update(Touched(set(recipes), keeps_findings=True), decision=decision)
    _log(decision, cases)
    appeals_follow(decision)


def _remark(action: Action, case: Case, user: User, note: str) -> Decision:
    with recipes_lock():
        decision = Decision.objects.create(action=action, user=user, case=case, note=note)
        _log(decision, [case.pk])
    return decision


def _log(decision: Decision, cases: Iterable[int]) -> None:
    """Put the decision in the history of those of the cases that it did not alter, too."""
    unaltered = Case.objects.filter(pk__in=among(cases)).exclude(
        pk__in=decision.changes.values("case")
    )
    rows = (
        (*case, decision.at, Cause.DECISION, decision.pk)
        for case in unaltered.values_list("pk", "version")
    )
    insert_rows(Change, ("case", "version", "at", "cause", "decision"), list(rows))


def _recipes_by(exemption: Decision) -> list[int]:
    if exemption.action != Action.EXEMPT:
        return []
    recipes = Recipe.objects.filter(source=exemption.source, author=exemption.author)
    return list(recipes.values_list("pk", flat=True))
