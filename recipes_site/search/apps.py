from django.apps import AppConfig


class SearchConfig(AppConfig):
    name = "recipes_site.search"
