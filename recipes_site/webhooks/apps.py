from django.apps import AppConfig


class WebhooksConfig(AppConfig):
    name = "recipes_site.webhooks"

    def ready(self) -> None:
        from recipes_site.moderation.events.recording import events_recorded
        from recipes_site.webhooks.delivery import announce_events

        events_recorded.connect(announce_events)
