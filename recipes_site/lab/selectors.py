"""What the lab reads of the site's recipes."""

from collections.abc import Iterator

from food_db.dictionary import Dictionary
from food_db.text.lexicon import NO_TERM
from recipes_site.db import batched
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.selectors import analysis_load


def titles_by_dish(dictionary: Dictionary) -> Iterator[tuple[str, str]]:
    """Each visible recipe of a known dish: a path such as "soup/miso soup", and its title."""
    titles = dict(Recipe.objects.visible().order_by("pk").values_list("pk", "title"))
    for batch in batched(titles):
        pks, analysis = analysis_load(batch, dictionary)
        for pk, dish in zip(pks, analysis.dishes(dictionary).tolist(), strict=True):
            if dish != NO_TERM:
                path = (dictionary[term].en for term in reversed(dictionary.lineage(dish)))
                yield "/".join(path), titles[pk]
