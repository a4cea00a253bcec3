from http import HTTPStatus
from operator import methodcaller
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language
from django.views.decorators.http import require_POST

from recipes_site.accounts.decorators import UserRequest, moderator_form, moderator_required
from recipes_site.accounts.models import User
from recipes_site.accounts.pages import cleaned, page_of
from recipes_site.moderation import decisions
from recipes_site.moderation.cases.queue import case_claim, claims_in_force
from recipes_site.moderation.choices import (
    DUPLICATE_KINDS,
    GROUNDS,
    UNDECIDED,
    Action,
    CaseKind,
    State,
)
from recipes_site.moderation.comparing.evidence import case_reason
from recipes_site.moderation.comparing.members import members_compared
from recipes_site.moderation.forms import DecisionForm, FilterForm
from recipes_site.moderation.models import Case, Member
from recipes_site.moderation.views.queue import take_next
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.runs.selectors import published_run, recipe_placement

MEMBERS_A_PAGE, ROWS_A_PAGE = 10, 50
_CHANGES_SHOWN = 30


@moderator_form
def case(request: UserRequest, pk: int) -> HttpResponse:
    case = get_object_or_404(Case, pk=pk)
    if request.method != "POST":
        return _show(request, case)

    posted, was_open = cleaned(DecisionForm(request.POST)), case.is_open
    try:
        action = _decide(case, request.user, **posted)
    except decisions.RefusedError as refusal:
        case.refresh_from_db()
        typed = {"note": posted["note"], "ground": posted["ground"]}
        return _show(request, case, HTTPStatus.CONFLICT, refusal=refusal, **typed)
    case.refresh_from_db(fields=["status"])
    if action == Action.SKIP or (was_open and not case.is_open):
        return take_next(request)
    return redirect(request.get_full_path())


@moderator_required
@require_POST
def claim(request: UserRequest, pk: int) -> HttpResponse:
    case_claim(user=request.user, case=get_object_or_404(Case, pk=pk))
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


def _decide(case: Case, user: User, action: str, version: int, note: str, ground: str) -> str:
    action, _, recipe = action.partition(":")
    common: dict[str, Any] = {"case": case, "version": version, "user": user, "note": note}
    if action == Action.KEEP:
        decisions.case_choose_keeper(recipe=int(recipe), **common)
    elif action == Action.DISMISS:
        decisions.case_dismiss(recipes=[int(recipe)] if recipe else None, **common)
    elif action == Action.HIDE:
        decisions.case_hide(recipes=_to_hide(case, recipe), ground=ground, **common)
    else:
        remark = decisions.case_skip if action == Action.SKIP else decisions.case_add_note
        remark(case=case, user=user, note=note)
    return action


def _to_hide(case: Case, named: str) -> list[int] | None:
    """None for all that the case proposes."""
    if named.isdigit():
        return [int(named)]
    if named:
        return list(_whole(case).values_list("recipe", flat=True))
    # Once only doubtful members are left, the page's button is about them.
    doubtful = list(decisions.doubtful_members(case).values_list("recipe", flat=True))
    return doubtful if doubtful and len(doubtful) == case.pending else None


def _whole(case: Case) -> QuerySet[Member]:
    """The visible recipes, keeper included. A serial copier's keeper is someone else's."""
    members = case.members.filter(state__in=(State.KEEPER, *UNDECIDED), is_past=False)
    return members.none() if case.kind == CaseKind.SERIAL else members


def _show(request: UserRequest, case: Case, status: int = 200, **extra: Any) -> HttpResponse:
    keeper, run = case.keeper, published_run()
    is_table = case.kind in (CaseKind.FARM, CaseKind.RING) and keeper is not None
    page = page_of(request, range(case.size), ROWS_A_PAGE if is_table else MEMBERS_A_PAGE)
    others = case.members.exclude(state=State.KEEPER)
    order = methodcaller("by_time" if is_table else "in_order")
    shown = order(others).values("pk")[max(page.start_index() - 1, 0) : page.end_index()]
    members = list(order(Member.objects.filter(pk__in=shown).select_related("recipe", "original")))
    subject = members[0].recipe if members and case.kind == CaseKind.SERIAL else keeper

    changes = case.changes.select_related("decision__user", "decision__undoes").order_by("-pk")
    present = Member.objects.filter(state__in=(State.KEEPER, State.PENDING, State.HIDDEN))
    recipes = [case.keeper_id, *(member.recipe_id for member in members)]
    elsewhere = present.filter(recipe__in=recipes).exclude(case=case)
    doubtful = decisions.doubtful_members(case).count()
    spared = doubtful if doubtful < case.pending else 0
    whole = _whole(case).count()
    context = {
        "case": case,
        "subject": subject,
        "keeper": None if case.is_single else keeper,
        "is_table": is_table,
        "is_duplicate": case.kind in DUPLICATE_KINDS,
        "members": members_compared(members, keeper),
        "page": page,
        "doubtful": doubtful,
        "spared": spared,
        "hiding": {"all": case.pending - spared, "tweaks": case.tweaks - spared},
        "whole": whole if whole > case.pending else 0,
        "preset": GROUNDS.get(case.kind),
        "reason": case_reason(case, site_dictionary(), get_language() or "en"),
        "placement": recipe_placement(subject.pk, run) if run and subject else None,
        "related": Case.objects.filter(pk__in=elsewhere.values("case")).order_by("pk"),
        "changes": changes[:_CHANGES_SHOWN],
        "claim": claims_in_force().filter(case=case).select_related("user").first(),
        "form": FilterForm(request.GET),
    }
    return render(request, "moderation/case.html", context | extra, status=status)
