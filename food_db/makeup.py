"""What foods are made from, followed from a food to all that may have it in them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from food_db.dictionary import Dictionary

# "1 cup nuts" may hold peanuts, whereas "1 cup oil" is no olive oil.
_MIXTURES = {"nut", "seafood", "shellfish", "fish", "meat"}


def foods_containing(foods: Iterable[int], dictionary: Dictionary) -> set[int]:
    """The foods, their kinds, and whatever is made from any of those, however indirectly."""
    concepts = [dictionary[term] for term in foods]
    found = set(np.flatnonzero(dictionary.kinds_of(food.key for food in concepts)).tolist())
    found.update(
        dictionary.terms[f"food:{food.broader}"]
        for food in concepts
        if food.broader in _MIXTURES and not food.made_from
    )
    products, waiting = _products(dictionary), list(found)
    while waiting:
        new = products.get(waiting.pop(), set()) - found
        found |= new
        waiting += new
    return found


def made_from(term: int, dictionary: Dictionary) -> tuple[str, ...]:
    """A food that names no sources has those of its broader concept."""
    named = (dictionary[broader].made_from for broader in dictionary.lineage(term))
    return next(filter(None, named), ())


@lru_cache(maxsize=1)
def _products(dictionary: Dictionary) -> dict[int, set[int]]:
    products = defaultdict(set)
    for term in range(len(dictionary)):
        for name in made_from(term, dictionary):
            products[f"food:{name}"].add(term)
    return {term: products[key] for key, term in dictionary.terms.items() if key in products}
