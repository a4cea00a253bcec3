from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext_noop as _
from pydantic import Field

from recipes_site.api.models import Scope
from recipes_site.api.v1.operations import Output, Section, Source
from recipes_site.api.v1.recipes import RecipeBrief, RecipeFields
from recipes_site.checks.drafts import drafts_check
from recipes_site.checks.output import check_fields
from recipes_site.detection.cases.alignment import Change
from recipes_site.detection.checking.verdicts import Verdict
from recipes_site.detection.findings import Relation
from recipes_site.recipes.models import DEFAULT_SOURCE

router = Section(_("Checks"))


class Evidence(Output):
    summary: str
    ingredients: int
    shared_ingredients: int
    comparable_amounts: int
    matching_amounts: int
    scale: float
    wording: float | None = Field(description=_("The share of phrases in common."))
    actions_in_order: int
    actions: int
    shared_settings: int = Field(description=_("Times and temperatures in common."))
    same_author: bool | None
    days_later: int | None
    lines: list[tuple[int | None, int | None, Change]] = Field(
        description=_("The positions of an ingredient in the two recipes, and how it changed.")
    )


class Match(RecipeBrief):
    hidden: bool
    score: float
    relation: Relation | None = Field(description=_("Null if it is close, but makes no case."))
    later: bool = Field(description=_("It came after the draft, so it does not count against it."))
    evidence: Evidence


class AuthorRecord(Output):
    author: str
    recipes: int
    hidden: int
    proposed: int = Field(description=_("Recipes that await a decision."))
    cleared: int = Field(description=_("Recipes that were marked as not spam."))
    reported: int
    watched: bool
    exempt: bool


class Check(Output):
    id: str | None
    verdict: Verdict
    proposed: bool = Field(description=_("Whether a case would propose hiding it."))
    reasons: list[str] = Field(description=_("Why it would be proposed."))
    matches: list[Match]
    thin: str | None = Field(description=_("Why it has no real preparation."))
    equipment: list[str]
    author: AuthorRecord | None = Field(description=_("Their record in the draft's source."))
    run: int | None = Field(description=_("The run whose statistics were used."))


@router.operation(
    "POST /checks",
    Scope.CHECK,
    Check,
    _("Check a draft before publishing it, storing nothing. With a stored id, it is an edit."),
)
def check_draft(
    request: HttpRequest, body: RecipeFields, source: Source = DEFAULT_SOURCE
) -> dict[str, Any]:
    (check,) = drafts_check([body.record()], source=source)
    return check_fields(check, request.LANGUAGE_CODE)
