"""What a moderator can do. Each action is one transaction, and can be undone.

An action on a case names the version that the moderator saw, and is refused if that is outdated.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import Q, QuerySet, Value
from django.utils.translation import gettext as _

from recipes_site.accounts.models import User
from recipes_site.db import insert_rows
from recipes_site.detection.findings import Relation
from recipes_site.errors import UserError
from recipes_site.moderation.cases.loading import exemptions
from recipes_site.moderation.cases.shortcuts import shortcut_dismiss, shortcut_hide
from recipes_site.moderation.cases.updating import cases_update
from recipes_site.moderation.choices import VERDICTS, Action, Cause, Role, State
from recipes_site.moderation.history.visibility import visibility_impose, visibility_update
from recipes_site.moderation.lookups import among, insert_selected
from recipes_site.moderation.models import Case, Change, Decision, Fold, Member, Ruling
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.services import recipes_lock

_ROLES = {Action.HIDE: Role.HIDDEN, Action.DISMISS: Role.CLEARED, Action.KEEP: Role.KEEPER}
# The members that each action is taken against.
_WITNESSES = {
    Action.HIDE: {State.KEEPER},
    Action.DISMISS: {State.KEEPER, State.PENDING, State.HIDDEN, State.EXEMPT},
    Action.KEEP: set(),
}
_SHORTCUTS = {Action.HIDE: shortcut_hide, Action.DISMISS: shortcut_dismiss}
_DOUBTFUL = Q(relation=Relation.TWEAK, clear_cut=False)
_RECIPE_FIELDS = ("source", "site_id", "content_hash")


class RefusedError(UserError):
    """The action does not suit things as they now are. Nothing was changed."""


class OutdatedError(RefusedError):
    """The case changed after the moderator saw it. `changes` says how."""

    def __init__(self, changes: list[Change]) -> None:
        super().__init__(_("This case changed after you opened it, so nothing was done."))
        self.changes = changes


def case_hide(
    *, case: Case, version: int, user: User, recipes: Collection[int] | None = None, note: str = ""
) -> Decision:
    """Hide these members of the case; by default, all that await a decision but the doubtful."""
    with _unchanged(case, version):
        members = _members(case, recipes, [State.PENDING, State.EXEMPT])
        if recipes is None:
            members = members.exclude(_DOUBTFUL)
            if case.is_open and not members.exists():
                raise RefusedError(_("Only tweaks by other authors are left. Name those to hide."))
        return members_decide(members, Action.HIDE, user=user, case=case, note=note)


def case_dismiss(
    *, case: Case, version: int, user: User, recipes: Collection[int] | None = None, note: str = ""
) -> Decision:
    """Mark these members as not spam, showing any that is hidden; by default, all that await."""
    with _unchanged(case, version):
        states = [State.PENDING, State.HIDDEN, State.EXEMPT, State.LEFT]
        members = _members(case, recipes, states)
        return members_decide(members, Action.DISMISS, user=user, case=case, note=note)


def case_choose_keeper(
    *, case: Case, version: int, user: User, recipe: int, note: str = ""
) -> Decision:
    with _unchanged(case, version):
        members = _members(case, [recipe], [State.PENDING, State.EXEMPT])
        if case.is_single or members.filter(recipe__hidden=True).exists():
            raise RefusedError(_("That recipe cannot be the keeper."))
        return members_decide(members, Action.KEEP, user=user, case=case, note=note)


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


def members_decide(members: QuerySet[Member], action: Action, **fields: Any) -> Decision:
    """One decision, with these `fields`, on members of any cases. Hold the recipes lock."""
    count = members.values("recipe").distinct().count()
    if not count:
        raise RefusedError(_("There is nothing here to decide."))
    decision = Decision.objects.create(action=action, recipes=count, **fields)
    _rule(decision, _ROLES[action], members)
    subjects = decision.rulings.filter(role=_ROLES[action])
    cases = {decision.case_id} if decision.case_id else set(members.values_list("case", flat=True))
    if _WITNESSES[action]:
        witnesses = Member.objects.filter(case__in=among(cases), state__in=_WITNESSES[action])
        _rule(decision, Role.WITNESS, witnesses.exclude(pk__in=members.values("pk")))
    if _ROLES[action] in VERDICTS:
        visibility_impose(decision=decision)

    shortcut = _SHORTCUTS.get(action)
    if not (shortcut and decision.case and shortcut(case=decision.case, decision=decision)):
        cases_update(subjects.values_list("recipe", flat=True), decision=decision)
        _log(decision, cases)
    return decision


def recipes_unfold(*, recipes: Collection[int], user: User, note: str = "") -> Decision:
    """Have search show each of these recipes on its own. Their cases stay as they are."""
    with recipes_lock():
        folded = Fold.objects.filter(recipe__in=among(recipes))
        rows = list(folded.values_list("recipe", *(f"recipe__{name}" for name in _RECIPE_FIELDS)))
        if not rows or len(rows) < len(set(recipes)):
            raise RefusedError(_("That is no longer folded."))
        decision = Decision.objects.create(
            action=Action.UNFOLD, user=user, note=note, recipes=len(rows)
        )
        names = ("decision", "role", "kind", "relation", "recipe", *_RECIPE_FIELDS)
        insert_rows(Ruling, names, ((decision.pk, Role.UNFOLDED, "", "", *row) for row in rows))
        cases_update(recipes, decision=decision)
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
        cases_update(_recipes_by(decision), decision=decision)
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
        named = list(decision.rulings.exclude(recipe=None).values_list("recipe", "role"))
        visibility_update((pk for pk, role in named if role in VERDICTS), decision=undo)
        cases_update([*(pk for pk, _role in named), *_recipes_by(decision)], decision=undo)
        _log(undo, decision.changes.values_list("case", flat=True))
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


def _rule(decision: Decision, role: Role, members: QuerySet[Member]) -> None:
    insert_selected(
        Ruling,
        members.order_by("case", "relation", "-score", "recipe"),
        decision=Value(decision.pk),
        role=Value(role),
        **{name: name for name in ("recipe", "case", "kind", "relation", "score")},
        **{name: f"recipe__{name}" for name in _RECIPE_FIELDS},
    )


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
    if not exemption.author:
        return []
    recipes = Recipe.objects.filter(source=exemption.source, author=exemption.author)
    return list(recipes.values_list("pk", flat=True))
