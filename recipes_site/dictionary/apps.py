from django.apps import AppConfig


class DictionaryConfig(AppConfig):
    name = "recipes_site.dictionary"

    def ready(self) -> None:
        from food_db.edits.signals import dictionary_changed
        from recipes_site.dictionary.tasks import start_reanalysis

        dictionary_changed.connect(start_reanalysis)
