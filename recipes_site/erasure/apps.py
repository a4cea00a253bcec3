from django.apps import AppConfig


class ErasureConfig(AppConfig):
    name = "recipes_site.erasure"
