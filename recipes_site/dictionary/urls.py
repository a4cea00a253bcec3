from django.urls import path

from recipes_site.dictionary import views

app_name = "dictionary"
urlpatterns = [
    path("", views.concepts, name="concepts"),
    path("concept/", views.concept, name="concept"),
    path("revert/", views.revert, name="revert"),
    path("unknown/", views.unknown, name="unknown"),
    path("lists/", views.lists, name="lists"),
    path("csv/", views.transfer, name="transfer"),
    path("edits.csv", views.export, name="export"),
]
