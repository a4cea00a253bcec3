from django.apps import AppConfig


class ModerationConfig(AppConfig):
    name = "recipes_site.moderation"

    def ready(self) -> None:
        from recipes_site.moderation import receivers  # noqa: F401
