from django.apps import AppConfig


class SearchConfig(AppConfig):
    name = "recipes_site.search"

    def ready(self) -> None:
        from recipes_site.recipes.signals import recipes_analysed, recipes_deleting, recipes_saved
        from recipes_site.search.index.updating import index_prepare, index_remove, index_update

        recipes_analysed.connect(index_prepare)
        recipes_saved.connect(index_update)
        recipes_deleting.connect(index_remove)
