from http import HTTPStatus
from typing import Annotated, Any, Literal

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_noop as _
from pydantic import Field, StringConstraints

from recipes_site.api.models import Scope
from recipes_site.api.saving import FieldError
from recipes_site.api.v1.operations import Input, Name, Number, Output, Section, Source, Text
from recipes_site.moderation.appeals import models
from recipes_site.moderation.appeals.services import appeal_file
from recipes_site.moderation.choices import Role
from recipes_site.moderation.models import Referral
from recipes_site.moderation.referrals import referral_answer, referral_case
from recipes_site.moderation.reports.services import report_file
from recipes_site.recipes.models import DEFAULT_SOURCE, Recipe
from recipes_site.recipes.services import recipes_lock

router = Section(_("Reports and appeals"))

Reason = Annotated[Text, StringConstraints(max_length=2000)]


class AboutRecipe(Input):
    id: Name = Field(description=_("The recipe's id on its own site."))
    source: Source | None = None

    def recipe(self, source: str) -> Recipe:
        return get_object_or_404(Recipe, source=self.source or source, site_id=self.id)


class NewReport(AboutRecipe):
    reason: Reason
    reporter: Name | None = Field(None, description=_("Only moderators see it."))
    original: Name | None = Field(
        None, description=_("The id of the recipe that it is said to copy.")
    )
    original_source: Name | None = Field(None, description=_("By default, the recipe's."))


class NewAppeal(AboutRecipe):
    reason: Reason = Field("", description=_("The author's words, for the moderator."))


class Referred(Output):
    source: str
    id: str
    case: int | None = Field(description=_("Null while the recipe is not published."))


class Report(Referred):
    status: Literal["open", "hidden", "dismissed"]
    reports: int = Field(description=_("On this content of the recipe, less repeats."))


class Appeal(Referred):
    appeal: int
    status: models.AppealStatus
    decision: int | None = Field(description=_("The one that granted or refused it."))


@router.operation(
    "POST /reports",
    Scope.WRITE,
    Report,
    _("Report a recipe, so that a case proposes it."),
    HTTPStatus.CREATED,
)
def report_recipe(
    request: HttpRequest, body: NewReport, source: Source = DEFAULT_SOURCE
) -> dict[str, Any]:
    with recipes_lock():
        recipe = body.recipe(source)
        referral = report_file(
            recipe=recipe,
            reason=body.reason,
            reporter=body.reporter or "",
            original=_original(body, recipe),
        ).referral
        answer = referral_answer(referral)
        status = "dismissed" if answer and answer.role == Role.CLEARED else "open"
        return _referred(referral) | {
            "status": "hidden" if recipe.hidden else status,
            "reports": referral.reports.count(),
        }


def _original(body: NewReport, recipe: Recipe) -> Recipe | None:
    if body.original is None:
        return None
    others = Recipe.objects.exclude(pk=recipe.pk).filter(site_id=body.original)
    if not (original := others.filter(source=body.original_source or recipe.source).first()):
        raise FieldError("original", "no other recipe has this id")
    return original


@router.operation(
    "POST /appeals",
    Scope.WRITE,
    Appeal,
    _("Appeal for the author of a hidden recipe. Its case reopens."),
    HTTPStatus.CREATED,
)
def appeal_recipe(
    request: HttpRequest, body: NewAppeal, source: Source = DEFAULT_SOURCE
) -> dict[str, Any]:
    with recipes_lock():
        return _appeal(appeal_file(recipe=body.recipe(source), reason=body.reason))


@router.operation("GET /appeals/{id}", Scope.READ, Appeal, _("See how an appeal stands."))
def get_appeal(request: HttpRequest, id: Number) -> dict[str, Any]:
    return _appeal(get_object_or_404(models.Appeal, pk=id))


def _appeal(appeal: models.Appeal) -> dict[str, Any]:
    own = {"appeal": appeal.pk, "status": appeal.status, "decision": appeal.decision_id}
    return _referred(appeal.referral) | own


def _referred(referral: Referral) -> dict[str, Any]:
    recipe, case = referral.recipe, referral_case(referral)
    return {"source": recipe.source, "id": recipe.site_id, "case": case and case.pk}
