from django.urls import path

from food_db.edits import views as concept_views
from recipes_site.dictionary import views

app_name = "dictionary"
urlpatterns = [
    path("", concept_views.concepts, name="concepts"),
    path("concept/", concept_views.concept, name="concept"),
    path("revert/", concept_views.revert, name="revert"),
    path("unknown/", views.unknown, name="unknown"),
    path("csv/", views.transfer, name="transfer"),
    path("edits.csv", views.export, name="export"),
]
