from django.apps import AppConfig


class WebhooksConfig(AppConfig):
    name = "recipes_site.webhooks"
