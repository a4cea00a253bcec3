from django.urls import path

from recipes_site.moderation.views import (
    authors,
    cases,
    folds,
    history,
    overview,
    queue,
    recipes,
    tuning,
)

app_name = "moderation"
urlpatterns = [
    path("", queue.queue, name="queue"),
    path("next/", queue.take_next, name="next"),
    path("overview/", overview.overview, name="overview"),
    path("overview.csv", overview.download, name="overview_csv"),
    path("cases/<int:pk>/", cases.case, name="case"),
    path("cases/<int:pk>/claim/", cases.claim, name="claim"),
    path("bulk/hide/", queue.bulk, {"action": "hide"}, name="bulk_hide"),
    path("bulk/dismiss/", queue.bulk, {"action": "dismiss"}, name="bulk_dismiss"),
    path("authors/", authors.authors, name="authors"),
    path("author/", authors.author, name="author"),
    path("author/hide/", authors.hide_author, name="hide_author"),
    path("recipes/", recipes.find, name="find_recipe"),
    path("recipes/<int:pk>/", recipes.recipe, name="recipe"),
    path("folds/", folds.folds, name="folds"),
    path("folds/<int:group>/", folds.fold, name="fold"),
    path("history/", history.history, name="history"),
    path("history.csv", history.download, name="history_csv"),
    path("history/<int:pk>/", history.decision, name="decision"),
    path("history/<int:pk>/undo/", history.undo, name="undo"),
    path("verifier/", tuning.verifier, name="verifier"),
    path("trials/<int:pk>/", tuning.trial, name="trial"),
]
