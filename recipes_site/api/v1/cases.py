from collections.abc import Iterator
from typing import Any, Literal

from django.db.models import Prefetch, prefetch_related_objects
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_noop as _
from ninja import Query
from pydantic import Field

from recipes_site.api.models import Scope
from recipes_site.api.v1.checks import Evidence
from recipes_site.api.v1.operations import (
    Name,
    Number,
    Output,
    Section,
)
from recipes_site.api.v1.paging import Page, Paging, page_by_key
from recipes_site.api.v1.recipes import RecipeBrief
from recipes_site.detection.cases.output import evidence_fields
from recipes_site.detection.findings import Relation
from recipes_site.moderation import models
from recipes_site.moderation.cases.queue import CaseFilter, cases_matching
from recipes_site.moderation.choices import CaseKind, CaseStatus, State
from recipes_site.moderation.comparing.evidence import case_reason, evidence_for
from recipes_site.recipes.dictionary import site_dictionary

MOST_PROPOSED = 50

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
    proposed: list[RecipeBrief] = Field(
        description=_("The first 50 that it asks to hide, which may include the keeper.")
    )


class CasePage(Page):
    items: list[Case]


class Member(Output):
    recipe: RecipeBrief
    state: State
    relation: Relation | None
    score: float | None
    clear_cut: bool = Field(description=_("Whether it is plain enough to be hidden in bulk."))
    original: RecipeBrief | None = Field(description=_("What it follows: as a rule, the keeper."))
    evidence: Evidence | None = Field(description=_("Against the original."))


class MemberPage(Page):
    items: list[Member]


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
    waiting = models.Member.objects.filter(state=State.PENDING).select_related("recipe")
    first = waiting.order_by("recipe")[:MOST_PROPOSED]
    prefetch_related_objects(cases, Prefetch("members", first, to_attr="proposed"))
    for case in cases:
        yield vars(case) | {
            "page": request.build_absolute_uri(case.get_absolute_url()),
            "score": case.score and round(case.score, 3),
            "reason": case_reason(case, dictionary, request.LANGUAGE_CODE) or None,
            "keeper": case.keeper,
            "proposed": [member.recipe for member in vars(case)["proposed"]],
        }


@router.operation(
    "GET /cases/{id}/members", Scope.READ, MemberPage, _("List a case's members, with evidence.")
)
def list_members(request: HttpRequest, id: Number, paging: Query[Paging]) -> dict[str, Any]:
    case = get_object_or_404(models.Case.objects.select_related("keeper"), pk=id)

    def describe(members: list[models.Member]) -> Iterator[dict[str, Any]]:
        originals = [member.original or case.keeper for member in members]
        pairs = {
            member.pk: (original, member.recipe)
            for member, original in zip(members, originals, strict=True)
            if original and original != member.recipe
        }
        found = dict(zip(pairs, evidence_for(list(pairs.values())), strict=True))
        for member in members:
            evidence = found.get(member.pk)
            yield {
                "recipe": member.recipe,
                "state": member.state,
                "relation": member.relation or None,
                "score": member.score and round(member.score, 3),
                "clear_cut": member.clear_cut,
                "original": evidence and pairs[member.pk][0],
                "evidence": evidence and evidence_fields(evidence, request.LANGUAGE_CODE),
            }

    members = case.members.exclude(state=State.KEEPER).select_related("recipe", "original")
    return page_by_key(members, paging, describe, key="recipe_id")
