"""Foods that count as another food although they are no kind of it.

Pork sausage is a sausage, garlic powder a spice and ground pork is pork, but a search for pork,
garlic or ground meat expects them. Chicken broth and peanut butter are too far from their source.
"""

import re
from functools import lru_cache

import numpy as np

from clustering.ragged import Ragged, offsets_of
from food_db.concepts import Concept
from food_db.text.lexicon import Field
from food_db.text.mentions import match, tokens_of
from recipes_site.search.vocabulary import FOODS, Vocabulary

_ANIMALS = ("pork", "beef", "chicken", "turkey", "lamb", "duck")
_FORM = re.compile(
    r"(.+) (?:powder|salt|paste|pur[eé]e|juice|zest|peel|flakes)|(tomato) sauce|(coconut) milk"
)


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
    animals = {
        name: _naming(dictionary[t]) for name in _ANIMALS for t in vocabulary.terms("food", name)
    }
    is_meat = vocabulary.kinds_of("food", "meat")
    by_spelling = {}
    for term in np.flatnonzero(np.isin(vocabulary.categories, FOODS)).tolist():
        food = dictionary[term]
        names = [form[form.lastindex or 0]] if (form := _FORM.fullmatch(food.en)) else []
        if is_meat[term] and food.en.startswith("ground "):
            names.append("ground meat")
        for spelling in (food.en, food.ja, *food.spellings) if names or is_meat[term] else ():
            text = f"{food.en}, {spelling}".lower() if is_meat[term] else ""
            named = (name for name, pattern in animals.items() if pattern.search(text))
            sources = vocabulary.terms("food", *names, *named)
            by_spelling[spelling] = [s for s in sources if s not in dictionary.lineage(term)]
    # Read as directions are, since a whole spelling needs no MeCab.
    mentions = match(tokens_of(by_spelling, Field.DIRECTION), Field.INGREDIENT, dictionary.lexicon)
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
