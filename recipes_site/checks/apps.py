from importlib import import_module

from django.apps import AppConfig


class ChecksConfig(AppConfig):
    name = "recipes_site.checks"

    def ready(self) -> None:
        import_module(f"{self.name}.receivers")
