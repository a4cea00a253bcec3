from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from recipes_site.accounts.decorators import UserRequest, moderator_required
from recipes_site.accounts.models import User
from recipes_site.detection.cases.evidence import Evidence
from recipes_site.detection.cases.explaining import describe
from recipes_site.moderation import decisions
from recipes_site.moderation.cases.queue import case_claim, claims_in_force
from recipes_site.moderation.choices import Action, State
from recipes_site.moderation.comparing.diffs import (
    IngredientRow,
    diff_steps,
    diff_words,
    ingredient_rows,
)
from recipes_site.moderation.comparing.evidence import case_reason, evidence_for
from recipes_site.moderation.forms import DecisionForm, FilterForm
from recipes_site.moderation.models import Case, Member
from recipes_site.moderation.planning.plan import is_newer_only_by_edit
from recipes_site.moderation.views import cleaned, page_of
from recipes_site.moderation.views.queue import take_next
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe
from recipes_site.runs.selectors import Placement, published_run, recipe_placement

MEMBERS_A_PAGE = 10
_CHANGES_SHOWN = 30


@dataclass(frozen=True)
class Comparison:
    """A member beside the keeper. Pairs of texts hold the keeper's first."""

    member: Member
    clauses: list[str]
    titles: tuple[str, str]
    ingredients: list[IngredientRow]
    steps: tuple[Any, Any]
    placement: Placement | None
    is_newer_only_by_edit: bool


@moderator_required
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def case(request: UserRequest, pk: int) -> HttpResponse:
    case = get_object_or_404(Case, pk=pk)
    if request.method != "POST":
        return _show(request, case)

    posted, was_open = cleaned(DecisionForm(request.POST)), case.is_open
    try:
        action = _decide(case, request.user, **posted)
    except decisions.RefusedError as refusal:
        case.refresh_from_db()
        response = _show(request, case, refusal=refusal, note=posted["note"])
        response.status_code = HTTPStatus.CONFLICT
        return response
    case.refresh_from_db(fields=["status"])
    if action == Action.SKIP or (was_open and not case.is_open):
        return take_next(request)
    return redirect(request.get_full_path())


@moderator_required
@require_POST
def claim(request: UserRequest, pk: int) -> HttpResponse:
    case_claim(user=request.user, case=get_object_or_404(Case, pk=pk))
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


def _decide(case: Case, user: User, action: str, version: int, note: str) -> str:
    action, _, recipe = action.partition(":")
    if action == Action.KEEP:
        decisions.case_choose_keeper(
            case=case, version=version, user=user, recipe=int(recipe), note=note
        )
    elif action in (Action.HIDE, Action.DISMISS):
        decide = decisions.case_hide if action == Action.HIDE else decisions.case_dismiss
        recipes = [int(recipe)] if recipe else None
        doubtful = decisions.doubtful_members(case).values_list("recipe", flat=True)
        # Once only they are left, the page's button is about them.
        if action == Action.HIDE and not recipe and doubtful.count() == case.pending:
            recipes = list(doubtful)
        decide(case=case, version=version, user=user, recipes=recipes, note=note)
    else:
        remark = decisions.case_skip if action == Action.SKIP else decisions.case_add_note
        remark(case=case, user=user, note=note)
    return action


def _show(request: UserRequest, case: Case, **extra: Any) -> HttpResponse:
    language, run = get_language() or "en", published_run()
    page = page_of(request, range(case.size), MEMBERS_A_PAGE)
    start = (page.number - 1) * MEMBERS_A_PAGE
    others = case.members.exclude(state=State.KEEPER).in_order().values("pk")
    keeping = case.members.filter(state=State.KEEPER).values("pk")
    shown = Q(pk__in=keeping) | Q(pk__in=others[start : start + MEMBERS_A_PAGE])
    listed = list(Member.objects.filter(shown).select_related("recipe").in_order())
    keeper = listed[0].recipe if listed and listed[0].state == State.KEEPER else None
    members = listed[bool(keeper) :]

    def placement(recipe: Recipe) -> Placement | None:
        return recipe_placement(recipe.pk, run) if run else None

    def compare(keeper: Recipe, member: Member, evidence: Evidence) -> Comparison:
        recipe = member.recipe
        return Comparison(
            member,
            describe(evidence, language),
            diff_words(keeper.title, recipe.title),
            ingredient_rows(keeper.ingredients, recipe.ingredients, evidence.lines),
            diff_steps(keeper.directions, recipe.directions),
            placement(recipe),
            is_newer_only_by_edit(recipe, keeper),
        )

    comparisons = []
    if keeper:
        evidence = evidence_for([(keeper, member.recipe) for member in members])
        comparisons = [compare(keeper, *pair) for pair in zip(members, evidence, strict=True)]
    changes = case.changes.select_related("decision__user", "decision__undoes").order_by("-pk")
    present = Member.objects.filter(state__in=(State.KEEPER, State.PENDING, State.HIDDEN))
    elsewhere = present.filter(recipe__in=[each.recipe_id for each in listed]).exclude(case=case)
    doubtful = decisions.doubtful_members(case).count()
    spared = doubtful if doubtful < case.pending else 0
    context = {
        "case": case,
        "subject": listed[0].recipe if listed else None,
        "keeper": keeper,
        "comparisons": comparisons,
        "alone": [] if keeper else members,
        "page": page,
        "doubtful": doubtful,
        "spared": spared,
        "hiding": {"all": case.pending - spared, "tweaks": case.tweaks - spared},
        "reason": case_reason(case, site_dictionary(), language),
        "placement": placement(listed[0].recipe) if listed else None,
        "related": Case.objects.filter(pk__in=elsewhere.values("case")).order_by("pk"),
        "changes": changes[:_CHANGES_SHOWN],
        "claim": claims_in_force().filter(case=case).select_related("user").first(),
        "form": FilterForm(request.GET),
    }
    return render(request, "moderation/case.html", context | extra)
