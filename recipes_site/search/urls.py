from django.urls import path

from recipes_site.search.views import home, recipe, results

app_name = "search"

urlpatterns = [
    path("", home.home, name="home"),
    path("search/", results.results, name="results"),
    path("search/suggestions/", home.suggestions, name="suggestions"),
    path("recipes/<int:pk>/", recipe.recipe, name="recipe"),
    path("compare/", recipe.compare, name="compare"),
]
