from django.urls import path

from food_db.edits import views as concept_views
from recipes_site.accounts.decorators import admin_required
from recipes_site.dictionary import views

app_name = "dictionary"
urlpatterns = [
    path("", admin_required(concept_views.concepts), name="concepts"),
    path("concept/", admin_required(concept_views.concept), name="concept"),
    path("revert/", admin_required(concept_views.revert), name="revert"),
    path("unknown/", views.unknown, name="unknown"),
    path("csv/", views.transfer, name="transfer"),
    path("edits.csv", views.export, name="export"),
]
