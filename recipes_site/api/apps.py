from django.apps import AppConfig


class ApiConfig(AppConfig):
    name = "recipes_site.api"

    def ready(self) -> None:
        from django.db.models.signals import post_save

        from recipes_site.api.erasing import remember_deleted
        from recipes_site.api.webhooks import announce_decision
        from recipes_site.moderation.models import Decision
        from recipes_site.recipes.signals import recipes_deleting

        recipes_deleting.connect(remember_deleted)
        post_save.connect(announce_decision, Decision)
