from django.apps import AppConfig


class SearchConfig(AppConfig):
    name = "recipes_site.search"

    def ready(self) -> None:
        from recipes_site.recipes.signals import recipes_deleting, recipes_saved
        from recipes_site.search.indexing import index_remove, index_update

        recipes_saved.connect(index_update)
        recipes_deleting.connect(index_remove)
