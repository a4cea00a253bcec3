from django.apps import AppConfig


class RunsConfig(AppConfig):
    name = "recipes_site.runs"
