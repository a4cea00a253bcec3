from django.urls import path

from recipes_site.dictionary.views import concepts, lists, words

app_name = "dictionary"
urlpatterns = [
    path("", concepts.concepts, name="concepts"),
    path("concept/", concepts.concept, name="concept"),
    path("revert/", concepts.revert, name="revert"),
    path("unknown/", words.unknown, name="unknown"),
    path("lists/", lists.lists, name="lists"),
    path("csv/", words.transfer, name="transfer"),
    path("edits.csv", words.export, name="export"),
]
