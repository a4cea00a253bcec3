from collections.abc import Sequence
from typing import Any, Literal

from django.http import Http404, HttpRequest
from django.utils.translation import gettext_noop as _
from ninja import Query
from pydantic import Field

from food_db.text.characters import language_of
from recipes_site.api.models import Scope
from recipes_site.api.saving import FieldError
from recipes_site.api.v1.operations import Name, Output, Section, Text
from recipes_site.api.v1.paging import Page, Paging, page_by_rank
from recipes_site.api.v1.recipes import RecipeBrief
from recipes_site.db import any_of
from recipes_site.errors import UserError
from recipes_site.recipes.models import Recipe
from recipes_site.search.browsing.reading import query_reading
from recipes_site.search.grouping.groups import Group, Results
from recipes_site.search.hits.filters import NAMESPACES, Filters
from recipes_site.search.results import recipes_search
from recipes_site.search.vocabulary import site_vocabulary

FIRST_HITS = 3
MOST_COPIES = 10

router = Section(_("Search"))

# A hit's primary key, and the label of its version.
Ranked = tuple[int, str | None]


class Search(Paging):
    q: Text = Field(description=_("All words must match; -WORD excludes."), examples=["なす"])
    language: Literal["en", "ja"] | None = Field(
        None, description=_("Of the labels. By default, the query's.")
    )
    ingredient: list[Name] = Field([], description=_("Filters take English names."))
    without: list[Name] = []
    method: list[Name] = []
    equipment: list[Name] = []

    @property
    def label_language(self) -> str:
        return self.language or language_of(self.q)

    def results(self) -> Results:
        chosen = {kind: tuple(getattr(self, kind)) for kind in NAMESPACES}
        vocabulary, field = site_vocabulary(), "q"
        try:
            for field in NAMESPACES:
                Filters(**{field: chosen[field]}).terms(vocabulary)
            field = "q"
            return recipes_search(self.q, language=self.label_language, filters=Filters(**chosen))
        except UserError as error:
            raise FieldError(field, str(error)) from error


class GroupSearch(Search):
    group: Name = Field(description=_("The `key` of a group."))


class Hit(Output):
    recipe: RecipeBrief
    version: str | None = Field(description=_("What sets its cluster apart within the dish."))
    folded: int = Field(description=_("How many copies are folded under it."))
    copies: list[RecipeBrief] = Field(description=_("The first ten of those."))


class DishGroup(Output):
    key: str
    label: str | None = Field(description=_("Null for the last group, of what is left."))
    total: int
    hits: list[Hit] = Field(description=_("The best hit of each of its first three clusters."))


class Reading(Output):
    words: list[str] = Field(description=_("What every hit has."))
    without: list[str] = Field(description=_("What is left out, with all that is made from it."))
    unknown: list[str] = Field(
        description=_("Those in `without` that are no known food, and count only as words.")
    )
    correction: str | None = Field(description=_("The query that was probably meant."))


class GroupPage(Page):
    query: Reading = Field(description=_("How the query was read."))
    total: int = Field(description=_("Every hit, folded copies included."))
    is_partial: bool = Field(description=_("Whether only the newest matches were grouped."))
    items: list[DishGroup]


class HitPage(Page):
    items: list[Hit]


@router.operation("GET /search", Scope.SEARCH, GroupPage, _("Search, with hits grouped by dish."))
def search_groups(request: HttpRequest, search: Query[Search]) -> dict[str, Any]:
    results, language = search.results(), search.label_language

    def describe(groups: Sequence[Group]) -> list[DishGroup]:
        best = [
            [(each.pks[0], each.label(language)) for each in group.versions[:FIRST_HITS]]
            for group in groups
        ]
        hits = _hits(results, [hit for ranked in best for hit in ranked])
        return [
            DishGroup(
                key=group.key,
                label=group.label(language),
                total=group.total,
                hits=[hits[pk] for pk, _label in ranked if pk in hits],
            )
            for group, ranked in zip(groups, best, strict=True)
        ]

    totals = {"total": results.total, "is_partial": results.is_partial}
    reading = query_reading(search.q, language).summary()
    return page_by_rank(results.groups, search, describe) | totals | {"query": reading}


@router.operation("GET /search/hits", Scope.SEARCH, HitPage, _("List every hit of one group."))
def search_hits(request: HttpRequest, search: Query[GroupSearch]) -> dict[str, Any]:
    results = search.results()
    group = results.group(search.group)
    if not group:
        raise Http404("The search has no such group.")
    labelled = ((each.pks, each.label(search.label_language)) for each in group.versions)
    ranked = [(pk, label) for pks, label in labelled for pk in pks]
    return page_by_rank(ranked, search, lambda shown: _hits(results, shown).values())


def _hits(results: Results, ranked: Sequence[Ranked]) -> dict[int, Hit]:
    copies = {pk: results.copies.get(pk, []) for pk, _label in ranked}
    pks = [each for pk, folded in copies.items() for each in (pk, *folded[:MOST_COPIES])]
    visible = Recipe.objects.visible().filter(pk__in=any_of(pks))
    briefs = {
        recipe.pk: RecipeBrief.model_validate(recipe)
        for recipe in visible.only("source", "site_id", "title", "url", "author")
    }
    return {
        pk: Hit(
            recipe=briefs[pk],
            version=label,
            folded=len(copies[pk]),
            copies=[briefs[each] for each in copies[pk][:MOST_COPIES] if each in briefs],
        )
        for pk, label in ranked
        if pk in briefs
    }
