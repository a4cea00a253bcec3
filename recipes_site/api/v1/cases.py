from collections.abc import Iterator
from http import HTTPStatus
from typing import Annotated, Any, Literal

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_noop as _
from ninja import Query
from ninja.errors import HttpError
from pydantic import Field, StringConstraints

from recipes_site.accounts.models import User
from recipes_site.api.models import Scope
from recipes_site.api.saving import FieldError
from recipes_site.api.v1.checks import Evidence
from recipes_site.api.v1.feeds import Decision, describe_decisions
from recipes_site.api.v1.operations import (
    Input,
    Name,
    Number,
    Output,
    Section,
    Source,
    Text,
    TokenRequest,
)
from recipes_site.api.v1.paging import Page, Paging, page_by_key
from recipes_site.api.v1.recipes import MAX_BATCH, RecipeBrief
from recipes_site.detection.cases.output import evidence_fields
from recipes_site.detection.findings import Relation
from recipes_site.moderation import decisions, models
from recipes_site.moderation.cases.queue import CaseFilter, cases_matching
from recipes_site.moderation.choices import CaseKind, CaseStatus, State
from recipes_site.moderation.comparing.evidence import case_reason, evidence_for
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import DEFAULT_SOURCE
from recipes_site.recipes.selectors import recipes_by_identity

router = Section(_("Cases"))


class CaseQuery(Paging):
    status: CaseStatus = CaseStatus.OPEN
    kind: CaseKind | None = None
    language: Literal["en", "ja"] | None = None
    author: Name | None = None
    recipe: Name | None = Field(None, description=_("The id of a recipe in the case."))
    source: Name | None = Field(None, description=_("Of that author or recipe."))


class Case(Output):
    id: int
    page: str = Field(description=_("The address where moderators see it."))
    version: int = Field(description=_("A decision names the version that it was taken on."))
    kind: CaseKind
    status: CaseStatus
    priority: float = Field(description=_("The queue shows the highest first."))
    score: float | None
    size: int
    pending: int = Field(description=_("How many members await a decision."))
    original_known: bool
    reason: str | None
    keeper: RecipeBrief | None


class CasePage(Page):
    items: list[Case]


class Member(Output):
    recipe: RecipeBrief
    state: State
    relation: Relation | None
    score: float | None
    clear_cut: bool = Field(description=_("Whether it is plain enough to be hidden in bulk."))
    evidence: Evidence | None = Field(description=_("Against the keeper."))


class MemberPage(Page):
    items: list[Member]


class RecipeId(Input):
    source: Source = DEFAULT_SOURCE
    id: Name


class Note(Input):
    note: Annotated[Text, StringConstraints(max_length=2000)] = ""


class NewDecision(Note):
    action: Literal["hide", "dismiss", "keep"]
    version: Number
    recipes: list[RecipeId] | None = Field(
        None,
        min_length=1,
        max_length=MAX_BATCH,
        description=_(
            "By default, all that await a decision, but a tweak by another or an unknown author "
            "is hidden only if named. For keep, the new keeper."
        ),
    )


@router.operation("GET /cases", Scope.READ, CasePage, _("List cases, the oldest first."))
def list_cases(request: HttpRequest, query: Query[CaseQuery]) -> dict[str, Any]:
    given = query.model_dump(exclude={"cursor", "limit"}, exclude_none=True)
    wanted = CaseFilter(site_id=given.pop("recipe", ""), **given)
    cases = cases_matching(wanted).select_related("keeper")
    return page_by_key(cases, query, lambda shown: _described(request, shown))


@router.operation("GET /cases/{id}", Scope.READ, Case, _("Get a case."))
def get_case(request: HttpRequest, id: Number) -> dict[str, Any]:
    return next(_described(request, [get_object_or_404(models.Case, pk=id)]))


def _described(request: HttpRequest, cases: list[models.Case]) -> Iterator[dict[str, Any]]:
    dictionary = site_dictionary()
    for case in cases:
        yield vars(case) | {
            "page": request.build_absolute_uri(case.get_absolute_url()),
            "score": case.score and round(case.score, 3),
            "reason": case_reason(case, dictionary, request.LANGUAGE_CODE) or None,
            "keeper": case.keeper,
        }


@router.operation(
    "GET /cases/{id}/members", Scope.READ, MemberPage, _("List a case's members, with evidence.")
)
def list_members(request: HttpRequest, id: Number, paging: Query[Paging]) -> dict[str, Any]:
    case = get_object_or_404(models.Case.objects.select_related("keeper"), pk=id)

    def describe(members: list[models.Member]) -> Iterator[dict[str, Any]]:
        keeper = None if case.is_single else case.keeper
        pairs = [
            (each.original or keeper, each.recipe) for each in members if keeper and each.relation
        ]
        evidence = iter(evidence_for(pairs))
        for member in members:
            yield {
                "recipe": member.recipe,
                "state": member.state,
                "relation": member.relation or None,
                "score": member.score and round(member.score, 3),
                "clear_cut": member.clear_cut,
                "evidence": evidence_fields(next(evidence), request.LANGUAGE_CODE)
                if keeper and member.relation
                else None,
            }

    members = case.members.exclude(state=State.KEEPER).select_related("recipe", "original")
    return page_by_key(members, paging, describe, key="recipe_id")


@router.operation(
    "POST /cases/{id}/decisions",
    Scope.DECIDE,
    Decision,
    _("Hide members, mark them as not spam, or choose another keeper."),
    HTTPStatus.CREATED,
)
def decide_case(request: TokenRequest, id: Number, body: NewDecision) -> dict[str, Any]:
    common: dict[str, Any] = {"user": _moderator(request), "version": body.version}
    common |= {"case": get_object_or_404(models.Case, pk=id), "note": body.note}
    pks = None if body.recipes is None else _pks(body.recipes)
    if body.action != "keep":
        decide = decisions.case_hide if body.action == "hide" else decisions.case_dismiss
        decision = decide(recipes=pks, **common)
    elif pks and len(pks) == 1:
        decision = decisions.case_choose_keeper(recipe=pks[0], **common)
    else:
        raise FieldError("recipes", "name the one recipe to keep")
    return describe_decisions([decision])[0]


@router.operation(
    "POST /decisions/{id}/undo", Scope.DECIDE, Decision, _("Undo a decision."), HTTPStatus.CREATED
)
def undo_decision(request: TokenRequest, id: Number, body: Note | None = None) -> dict[str, Any]:
    user, decision = _moderator(request), get_object_or_404(models.Decision, pk=id)
    undo = decisions.decision_undo(decision=decision, user=user, note=body.note if body else "")
    return describe_decisions([undo])[0]


def _moderator(request: TokenRequest) -> User:
    user = request.auth.user
    if not (user and user.is_moderator):
        raise HttpError(HTTPStatus.FORBIDDEN, "The token's user is no longer a moderator.")
    return user


def _pks(named: list[RecipeId]) -> list[int]:
    identities = [(each.source, each.id) for each in named]
    stored = recipes_by_identity(identities)
    for number, identity in enumerate(identities):
        if identity not in stored:
            raise FieldError(f"recipes.{number}.id", "there is no such recipe")
    return [stored[identity].pk for identity in identities]
