"""One recipe, and those like it."""

import json

from django.core.serializers.json import DjangoJSONEncoder
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString, mark_safe

from recipes_site.recipes.exporting import schema_org
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.record import Record
from recipes_site.recipes.selectors import recipes_as_records
from recipes_site.search.browsing.cards import load_cards
from recipes_site.search.browsing.similar import find_similar
from recipes_site.search.views.access import cooks_page
from recipes_site.search.vocabulary import site_vocabulary

_PUBLIC_PROPERTIES = (
    *("@type", "name", "description", "author", "datePublished"),
    *("recipeIngredient", "recipeInstructions"),
)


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
            {
                "card": cards[other.pk],
                "added": [food.name(language) for food in other.added],
                "omitted": [food.name(language) for food in other.omitted],
            }
            for other in similar
            if other.pk in cards
        ],
    }
    return render(request, "search/recipe.html", context)


def _json_ld(record: Record) -> SafeString:
    properties = schema_org(record)
    public = {name: properties[name] for name in _PUBLIC_PROPERTIES if properties[name]}
    text = json.dumps({"@context": "https://schema.org"} | public, cls=DjangoJSONEncoder)
    # Only "<" can end a script element.
    return mark_safe(text.replace("<", r"\u003c"))
