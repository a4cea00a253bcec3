"""The home page, and the suggestions under every search box."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from food_db.concepts import Category
from recipes_site.search.browsing.suggestions import completions, popular
from recipes_site.search.index.expressions import EVERYTHING
from recipes_site.search.index.fulltext import has_visible
from recipes_site.search.views.access import cooks_page

_IDEAS = 12


@cooks_page
def home(request: HttpRequest) -> HttpResponse:
    language = request.LANGUAGE_CODE
    ingredients, dishes = (
        [concept.name(language) for concept in popular(category, _IDEAS, language)]
        for category in (Category.INGREDIENT, Category.DISH)
    )
    context = {"has_recipes": has_visible(EVERYTHING), "ingredients": ingredients, "dishes": dishes}
    return render(request, "search/home.html", context)


@cooks_page
def suggestions(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"suggestions": completions(request.GET.get("q", ""))})
