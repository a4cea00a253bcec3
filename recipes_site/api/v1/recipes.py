from collections import Counter
from datetime import datetime
from http import HTTPStatus
from typing import Annotated, Any, Literal

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import register_converter
from django.urls.converters import PathConverter
from django.utils.translation import gettext_noop as _
from ninja import Query
from pydantic import AliasChoices, Field, SkipValidation, ValidationError, field_validator

from recipes_site.api.models import Scope
from recipes_site.api.saving import FieldError, record_of, records_save
from recipes_site.api.v1.errors import Problem, problem, validation_problems
from recipes_site.api.v1.operations import Input, Name, Number, Output, Section, Source
from recipes_site.api.v1.paging import Page, Paging, page_by_key
from recipes_site.db import any_text
from recipes_site.erasure.erasing import erasure_start
from recipes_site.erasure.models import Erasure
from recipes_site.recipes.models import DEFAULT_SOURCE, Recipe
from recipes_site.recipes.readers.values import scalar
from recipes_site.recipes.record import Precision, Record, Status
from recipes_site.recipes.revisions import Outcome
from recipes_site.recipes.services import recipes_delete, recipes_save

MAX_BATCH = 500

router = Section(_("Recipes"))

# Reporting every bad item of a long list would take seconds.
Lines = Annotated[list[str], Field(fail_fast=True)]


class RecipeIdConverter(PathConverter):
    regex = r"[\s\S]+"  # a file's id may hold a line break


register_converter(RecipeIdConverter, "recipe_id")


class RecipeFields(Input):
    id: str | None = Field(None, description=_("The recipe's id on its own site."))
    title: str = Field(examples=["麻婆茄子"])
    ingredients: Lines | None = Field(None, examples=[["なす 2本", "豚ひき肉 150g"]])
    directions: Lines | None = Field(None, examples=[["なすを切る。", "肉と炒めて煮る。"]])
    comments: Lines | None = None
    description: str | None = None
    url: str | None = None
    author: str | None = Field(None, examples=["u7"])
    posted_at: str | None = Field(
        None,
        description=_("ISO 8601, or another spelling that an import reads."),
        examples=["2024-05-01T09:00:00+09:00"],
    )
    status: str | None = Field(None, description=_("published (the default), draft or private."))

    @field_validator("id", "author", mode="before")
    @classmethod
    def _as_in_a_file(cls, given: Any) -> Any:
        return scalar(given) if isinstance(given, float) else given

    def record(self, **overrides: str) -> Record:
        return record_of({name: getattr(self, name) for name in self.model_fields_set} | overrides)


class BatchRecipe(RecipeFields):
    id: str = Field(description=_("The recipe's id on its own site."), examples=["r1"])


class RecipeBatch(Input):
    # Each is validated on its own, so that a bad one does not stop the rest.
    recipes: list[SkipValidation[BatchRecipe]] = Field(max_length=MAX_BATCH)
    replace: bool = Field(
        False, description=_("Go on even if recipes would be replaced by unrelated ones.")
    )


class RecipeBrief(Output):
    source: str
    id: str = Field(validation_alias=AliasChoices("site_id", "id"))
    title: str
    url: str = Field(validation_alias=AliasChoices("link", "url"))
    author: str


class StoredRecipe(RecipeBrief):
    url: str
    ingredients: list[str]
    directions: list[str]
    comments: list[str]
    description: str
    links: list[str]
    posted_at: datetime | None
    posted_precision: Precision = Field(description=_("How exact `posted_at` is, if it is set."))
    edited_at: datetime | None
    status: Status
    hidden: bool = Field(description=_("Whether a moderator has hidden it."))


class RecipePage(Page):
    items: list[StoredRecipe]


class RecipeFilter(Paging):
    source: Name | None = None
    author: Name | None = None
    hidden: bool | None = None


class SaveResult(Output):
    id: str | None
    outcome: Literal["added", "updated", "unchanged", "rejected"]
    errors: list[Problem] = []


class BatchResult(Output):
    added: int
    updated: int
    unchanged: int
    rejected: int
    results: list[SaveResult] = Field(description=_("In the order of the request."))


class Deletion(Input):
    ids: list[Name] = Field(max_length=MAX_BATCH, fail_fast=True, examples=[["r1", "r2"]])


class DeletionResult(Output):
    deleted: int
    unknown: list[str] = Field(description=_("The ids that no recipe had."))


class Author(Input):
    author: Name
    source: Source = DEFAULT_SOURCE


class ErasureReceipt(Output):
    id: int
    recipes: int
    requested_at: datetime
    finished_at: datetime | None = Field(description=_("When no run held a trace any more."))


@router.operation(
    "PUT /recipes/{recipe_id:id}",
    Scope.WRITE,
    SaveResult,
    _("Add or update a recipe. A field that is left out keeps its stored value."),
)
def save_recipe(
    request: HttpRequest, id: Name, body: RecipeFields, source: Source = DEFAULT_SOURCE
) -> SaveResult:
    if body.id is not None and body.id.strip() != id:
        raise FieldError("id", "it is not the id in the address")
    record = body.record(id=id)
    (saved,) = recipes_save(records=[record], source=source)
    return SaveResult(id=record.id, outcome=saved.outcome.value)


@router.operation(
    "POST /recipes",
    Scope.WRITE,
    BatchResult,
    _("Add or update up to 500 recipes. A rejected one does not stop the rest."),
)
def save_recipes(
    request: HttpRequest, body: RecipeBatch, source: Source = DEFAULT_SOURCE
) -> dict[str, Any]:
    given = {f"recipes.{number}": each for number, each in enumerate(body.recipes)}
    records: dict[str, Record] = {}
    results: dict[str, SaveResult] = {}
    for place, fields in given.items():
        try:
            records[place] = BatchRecipe.model_validate(fields).record()
        except ValidationError as error:
            results[place] = _rejected(fields, validation_problems(error.errors(), place))
        except FieldError as error:
            results[place] = _rejected(fields, [problem([place, error.field], str(error))])
    for place, result in records_save(records=records, source=source, replace=body.replace):
        results[place] = (
            SaveResult(id=records[place].id, outcome=result.value)
            if isinstance(result, Outcome)
            else _rejected(given[place], [problem([place, result.field], str(result))])
        )
    counts = Counter[str](result.outcome for result in results.values())
    totals = {name: counts[name] for name in (*Outcome, "rejected")}
    return {**totals, "results": [results[place] for place in given]}


def _rejected(fields: object, problems: list[Problem]) -> SaveResult:
    given = fields.get("id") if isinstance(fields, dict) else None
    site_id = scalar(given) if isinstance(given, str | int | float) else None
    return SaveResult(id=site_id, outcome="rejected", errors=problems[:10])


@router.operation("GET /recipes", Scope.READ, RecipePage, _("List recipes, in import order."))
def list_recipes(request: HttpRequest, wanted: Query[RecipeFilter]) -> dict[str, Any]:
    conditions = wanted.model_dump(exclude={"cursor", "limit"}, exclude_none=True)
    return page_by_key(Recipe.objects.filter(**conditions), wanted)


@router.operation("GET /recipes/{recipe_id:id}", Scope.READ, StoredRecipe, _("Get a recipe."))
def get_recipe(request: HttpRequest, id: Name, source: Source = DEFAULT_SOURCE) -> Recipe:
    return get_object_or_404(Recipe, source=source, site_id=id)


@router.operation(
    "DELETE /recipes/{recipe_id:id}",
    Scope.WRITE,
    None,
    _("Delete a recipe. Decisions on it apply again if its id comes back."),
    HTTPStatus.NO_CONTENT,
)
def delete_recipe(request: HttpRequest, id: Name, source: Source = DEFAULT_SOURCE) -> None:
    recipes_delete(pks=[get_object_or_404(Recipe, source=source, site_id=id).pk])


@router.operation(
    "POST /deletions",
    Scope.WRITE,
    DeletionResult,
    _("Delete up to 500 recipes at once. An unknown id does not stop the rest."),
)
def delete_recipes(
    request: HttpRequest, body: Deletion, source: Source = DEFAULT_SOURCE
) -> DeletionResult:
    named = Recipe.objects.filter(source=source, site_id__in=any_text(body.ids))
    pks = dict(named.values_list("site_id", "pk"))
    unknown = [id for id in dict.fromkeys(body.ids) if id not in pks]
    return DeletionResult(deleted=recipes_delete(pks=pks.values()), unknown=unknown)


@router.operation(
    "POST /erasures",
    Scope.ERASE,
    ErasureReceipt,
    _("Erase an author, with everything derived from their recipes."),
    HTTPStatus.ACCEPTED,
)
def erase_author(request: HttpRequest, body: Author) -> Erasure:
    # The name as a recipe would store it, unless it is stored as given.
    is_stored = Recipe.objects.filter(source=body.source, author=body.author).exists()
    cleaned = record_of({"title": "-", "author": body.author}).author
    if not (author := body.author if is_stored else cleaned):
        raise FieldError("author", "it is blank")
    return erasure_start(author=author, source=body.source)


@router.operation(
    "GET /erasures/{id}", Scope.ERASE, ErasureReceipt, _("See whether an erasure is finished.")
)
def get_erasure(request: HttpRequest, id: Number) -> Erasure:
    return get_object_or_404(Erasure, pk=id)
