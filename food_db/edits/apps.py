from django.apps import AppConfig


class EditsConfig(AppConfig):
    name = "food_db.edits"
