from django.apps import AppConfig


class UploadsConfig(AppConfig):
    name = "recipes_site.uploads"
