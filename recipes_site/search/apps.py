from django.apps import AppConfig


class SearchConfig(AppConfig):
    name = "recipes_site.search"

    def ready(self) -> None:
        from recipes_site.search import receivers  # noqa: F401
