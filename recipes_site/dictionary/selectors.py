"""The commonest unknown words of the stored recipes."""

from typing import NamedTuple

import numpy as np

from food_db.text.lexicon import Field
from food_db.unknown import UnknownWord, unknown_words
from recipes_site.db import any_of
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe, Status

SAMPLE_SIZE = 20_000
SHOWN = 50


class Survey(NamedTuple):
    words: list[UnknownWord]
    n_recipes: int


def unknown_survey(field: Field) -> Survey:
    """Counted afresh, so that a word leaves once it is added. A large site is sampled."""
    recipes = Recipe.objects.filter(status=Status.PUBLISHED)
    if Recipe.objects.all()[SAMPLE_SIZE:].exists():
        pks = Recipe.objects.order_by("pk").values_list("pk", flat=True)
        spread = np.linspace(pks[0], pks.reverse()[0], SAMPLE_SIZE, dtype=np.int64).tolist()
        recipes = recipes.filter(pk__in=any_of(spread))
    if field == Field.TITLE:
        lists = [[title] for title in recipes.values_list("title", flat=True)]
    else:
        lists = list(recipes.values_list("ingredients", flat=True))
    texts = [text for each in lists for text in each]
    return Survey(unknown_words(texts, field, site_dictionary(), SHOWN), len(lists))
