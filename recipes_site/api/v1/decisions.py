from datetime import datetime
from http import HTTPStatus
from typing import Annotated, Any, Literal

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_noop as _
from ninja import Query
from ninja.errors import HttpError
from pydantic import AliasChoices, Field, StringConstraints

from recipes_site.accounts.models import User
from recipes_site.api.models import Scope
from recipes_site.api.saving import FieldError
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
from recipes_site.api.v1.paging import Page, Paging, page_of_feed
from recipes_site.api.v1.recipes import MAX_BATCH
from recipes_site.db import any_of
from recipes_site.moderation import decisions, models
from recipes_site.moderation.choices import Action, Ground
from recipes_site.moderation.history.exporting import decision_lines
from recipes_site.recipes.models import DEFAULT_SOURCE
from recipes_site.recipes.selectors import recipes_by_identity
from recipes_site.recipes.services import recipes_lock

router = Section(_("Decisions"))


class RecipeId(Input):
    source: Source = DEFAULT_SOURCE
    id: Name

    @property
    def identity(self) -> tuple[str, str]:
        return self.source, self.id


class Note(Input):
    note: Annotated[Text, StringConstraints(max_length=2000)] = ""


class Grounds(Note):
    ground: Ground | None = Field(
        None, description=_("For hide. By default, the one that suits the kind of case.")
    )


class RecipeDecision(Grounds):
    action: Literal["hide", "dismiss"]
    recipes: list[RecipeId] = Field(min_length=1, max_length=MAX_BATCH)
    original: RecipeId | None = Field(None, description=_("For hide: the recipe that they copy."))


class NewDecision(Grounds):
    action: Literal["hide", "dismiss", "keep"]
    version: Number
    recipes: list[RecipeId] | None = Field(
        None,
        min_length=1,
        max_length=MAX_BATCH,
        description=_(
            "By default, all that await a decision, but a tweak by another or an unknown author "
            "is hidden only if named, as is the keeper. For keep, the new keeper."
        ),
    )


class DecidedRecipe(Output):
    source: str
    id: str
    case: int | None


class Decision(Output):
    id: int = Field(validation_alias=AliasChoices("decision", "id"))
    at: datetime
    user: str
    action: Action
    bulk: bool
    note: str
    undoes: int | None
    undone: bool
    case: int | None
    source: str | None
    author: str | None = Field(description=_("Whom it exempts, watches or hides."))
    recipes: list[DecidedRecipe]


class DecisionPage(Page):
    items: list[Decision]


@router.operation(
    "POST /cases/{id}/decisions",
    Scope.DECIDE,
    Decision,
    _("Hide members, mark them as not spam, or choose another keeper."),
    HTTPStatus.CREATED,
)
def decide_case(request: TokenRequest, id: Number, body: NewDecision) -> dict[str, Any]:
    common: dict[str, Any] = {"user": moderator_of(request), "version": body.version}
    common |= {"case": get_object_or_404(models.Case, pk=id), "note": body.note}
    pks = None if body.recipes is None else _pks(body.recipes)
    if body.action == "hide":
        decision = decisions.case_hide(recipes=pks, ground=body.ground or "", **common)
    elif body.action == "dismiss":
        decision = decisions.case_dismiss(recipes=pks, **common)
    elif pks and len(pks) == 1:
        decision = decisions.case_choose_keeper(recipe=pks[0], **common)
    else:
        raise FieldError("recipes", "name the one recipe to keep")
    return describe_decisions([decision])[0]


@router.operation(
    "POST /decisions",
    Scope.DECIDE,
    Decision,
    _("Hide any recipes, or mark them as not spam, whether or not they are in a case."),
    HTTPStatus.CREATED,
)
def decide_recipes(request: TokenRequest, body: RecipeDecision) -> dict[str, Any]:
    with recipes_lock():
        pks, original = _pks(body.recipes), None
        if body.original:
            original = _recipes([body.original]).get(body.original.identity)
            if original is None or original in pks:
                raise FieldError("original.id", "no other recipe has this id")
        decision = decisions.recipes_decide(
            recipes=pks,
            action=Action(body.action),
            user=moderator_of(request),
            ground=body.ground or "",
            original=original,
            note=body.note,
        )
    return describe_decisions([decision])[0]


@router.operation(
    "POST /decisions/{id}/undo", Scope.DECIDE, Decision, _("Undo a decision."), HTTPStatus.CREATED
)
def undo_decision(request: TokenRequest, id: Number, body: Note | None = None) -> dict[str, Any]:
    user, decision = moderator_of(request), get_object_or_404(models.Decision, pk=id)
    undo = decisions.decision_undo(decision=decision, user=user, note=body.note if body else "")
    return describe_decisions([undo])[0]


@router.operation(
    "GET /decisions", Scope.READ, DecisionPage, _("Follow every decision, the oldest first.")
)
def list_decisions(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    return page_of_feed(models.Decision.objects.only("pk"), paging, describe_decisions)


def describe_decisions(decisions: list[models.Decision]) -> list[dict[str, Any]]:
    chosen = models.Decision.objects.filter(pk__in=any_of([each.pk for each in decisions]))
    return list(decision_lines(chosen.select_related("user", "undoes")))


def moderator_of(request: TokenRequest) -> User:
    user = request.auth.user
    if not (user and user.is_moderator):
        raise HttpError(HTTPStatus.FORBIDDEN, "The token's user is no longer a moderator.")
    return user


def _recipes(named: list[RecipeId]) -> dict[tuple[str, str], int]:
    stored = recipes_by_identity(each.identity for each in named)
    return {identity: recipe.pk for identity, recipe in stored.items()}


def _pks(named: list[RecipeId]) -> list[int]:
    stored = _recipes(named)
    for number, each in enumerate(named):
        if each.identity not in stored:
            raise FieldError(f"recipes.{number}.id", "there is no such recipe")
    return [stored[each.identity] for each in named]
