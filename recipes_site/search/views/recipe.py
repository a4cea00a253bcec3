"""One recipe and those like it, or two to four side by side."""

import json
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from food_db.concepts import Concept
from recipes_site.recipes.exporting import schema_org
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.record import Record
from recipes_site.recipes.selectors import recipes_as_records
from recipes_site.search.browsing.cards import Card, load_cards
from recipes_site.search.browsing.comparison import FEWEST, MOST, compare_recipes
from recipes_site.search.browsing.similar import Similar, find_similar
from recipes_site.search.views.access import cooks_page
from recipes_site.search.vocabulary import site_vocabulary

_DIFFERENCES_SHOWN, _LINE_SHOWN = 4, 30
_PUBLIC_PROPERTIES = (
    *("@type", "name", "description", "author", "datePublished"),
    *("recipeIngredient", "recipeInstructions"),
)
_MOST_DIGITS = 18


@cooks_page
def recipe(request: HttpRequest, pk: int) -> HttpResponse:
    stored = recipes_as_records(Recipe.objects.visible().filter(pk=pk))
    if not stored:
        raise Http404
    [(_, record)], language = stored, request.LANGUAGE_CODE
    vocabulary = site_vocabulary()
    dish, similar = find_similar(pk, vocabulary)
    cards = load_cards([pk, *(other.pk for other in similar)], {}, language, vocabulary)
    if pk not in cards:
        raise Http404
    context = {
        "card": cards[pk],
        "record": record,
        "dish": dish and dish.name(language),
        "json_ld": _json_ld(record),
        "similar": [
            {"card": cards[other.pk], **_described(other, cards[pk], cards[other.pk], language)}
            for other in similar
            if other.pk in cards
        ],
    }
    return render(request, "search/recipe.html", context)


def _described(other: Similar, ours: Card, theirs: Card, language: str) -> dict[str, Any]:
    def names(foods: list[Concept | int], card: Card) -> list[str]:
        lines = card.recipe.ingredients
        named = [
            food.name(language) if isinstance(food, Concept) else shortened(lines[food])
            for food in foods
            if isinstance(food, Concept) or food < len(lines)
        ]
        shown, n_more = named[:_DIFFERENCES_SHOWN], len(named) - _DIFFERENCES_SHOWN
        return [*shown, _("%(count)s more") % {"count": n_more}] if n_more > 0 else shown

    def shortened(line: str) -> str:
        return Truncator(line).chars(_LINE_SHOWN)

    return other._asdict() | {
        "added": names(other.added, theirs),
        "omitted": names(other.omitted, ours),
    }


def _json_ld(record: Record) -> SafeString:
    properties = schema_org(record)
    public = {name: properties[name] for name in _PUBLIC_PROPERTIES if properties[name]}
    text = json.dumps({"@context": "https://schema.org"} | public, cls=DjangoJSONEncoder)
    # Only "<" can end a script element.
    return mark_safe(text.replace("<", r"\u003c"))


@cooks_page
def compare(request: HttpRequest) -> HttpResponse:
    chosen = request.GET.getlist("r")
    if not all(pk.isdecimal() and len(pk) <= _MOST_DIGITS for pk in chosen):
        raise Http404
    pks, language = list(dict.fromkeys(map(int, chosen))), request.LANGUAGE_CODE
    if not FEWEST <= len(pks) <= MOST:
        return render(request, "search/compare_how.html", status=400)
    found = load_cards(pks, {}, language, site_vocabulary())
    if len(found) < len(pks):
        raise Http404
    cards = [found[pk] for pk in pks]
    comparison = compare_recipes([card.recipe for card in cards], language)
    context = {
        "cards": cards,
        "comparison": comparison,
        "columns": [
            (card, [pk for pk in pks if pk != card.recipe.pk], scale and f"{scale:.2g}")
            for card, scale in zip(cards, comparison.scales, strict=True)
        ],
        "can_remove": len(pks) > FEWEST,
    }
    return render(request, "search/compare.html", context)
