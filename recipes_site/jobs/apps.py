from django.apps import AppConfig


class JobsConfig(AppConfig):
    name = "recipes_site.jobs"
