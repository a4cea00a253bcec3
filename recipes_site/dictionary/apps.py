from django.apps import AppConfig


class DictionaryConfig(AppConfig):
    name = "recipes_site.dictionary"
