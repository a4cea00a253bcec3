"""Foods that count as another food although they are no kind of it.

Pork sausage is a sausage, and garlic powder a spice, but a search for pork or garlic expects them.
Chicken broth and peanut butter are too far from their source.
"""

import re
from functools import lru_cache

import numpy as np

from clustering.ragged import Ragged, offsets_of
from food_db.concepts import Concept
from food_db.text.lexicon import Field
from food_db.text.mentions import find_mentions
from recipes_site.search.vocabulary import FOODS, Vocabulary

_ANIMALS = ("pork", "beef", "chicken", "turkey", "lamb", "duck")
_FORM = re.compile(r"(.+) (?:powder|salt|paste|pur[eé]e|juice|zest|peel|flakes)")


def source_foods(mentions: Ragged, vocabulary: Vocabulary) -> Ragged:
    """For each row of mentions, the foods that its foods are made of."""
    words, sources = _sources(vocabulary)
    found = Ragged(mentions.offsets, mentions.values["word"])
    found = found.where(np.isin(found.values, words))
    foods = sources.take(np.searchsorted(words, found.values))
    return Ragged(foods.offsets[found.offsets], foods.values)


@lru_cache(maxsize=1)
def _sources(vocabulary: Vocabulary) -> tuple[np.ndarray, Ragged]:
    """The words of the spellings that have a source, ascending, and a row of sources for each."""
    dictionary = vocabulary.dictionary
    animals = {term: _naming(dictionary[term]) for term in vocabulary.terms("food", *_ANIMALS)}
    is_meat = vocabulary.kinds_of("food", "meat")
    by_spelling = {}
    for term, food in enumerate(dictionary.concepts):
        form = _FORM.fullmatch(food.en) if food.category in FOODS else None
        for spelling in (food.en, food.ja, *food.spellings) if form or is_meat[term] else ():
            names = f"{food.en}, {spelling}".lower()
            by_spelling[spelling] = (
                vocabulary.terms("food", form[1])
                if form
                else [animal for animal, name in animals.items() if name.search(names)]
            )
    mentions = find_mentions(by_spelling, Field.INGREDIENT, dictionary.lexicon)
    by_word = {
        int(mentions.row(row)["word"][0]): sources
        for row, sources in enumerate(by_spelling.values())
        if sources and len(mentions.row(row)) == 1
    }
    words = sorted(by_word)
    terms = np.array([term for word in words for term in by_word[word]], np.int32)
    return np.array(words), Ragged(offsets_of([len(by_word[word]) for word in words]), terms)


def _naming(animal: Concept) -> re.Pattern[str]:
    return re.compile(rf"\b{re.escape(animal.en)}\b|{re.escape(animal.ja.removesuffix('肉'))}")
