from django.apps import AppConfig


class WebhooksConfig(AppConfig):
    name = "recipes_site.webhooks"

    def ready(self) -> None:
        from django.db.models.signals import post_save

        from recipes_site.moderation.models import Decision
        from recipes_site.webhooks.delivery import announce_decision

        post_save.connect(announce_decision, Decision)
