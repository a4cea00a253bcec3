from django.apps import AppConfig


class ApiConfig(AppConfig):
    name = "recipes_site.api"
