"""Two to four recipes side by side."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from recipes_site.search.browsing.cards import load_cards
from recipes_site.search.browsing.comparison import FEWEST, MOST, compare_recipes
from recipes_site.search.views.access import cooks_page
from recipes_site.search.vocabulary import site_vocabulary

_MOST_DIGITS = 18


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
