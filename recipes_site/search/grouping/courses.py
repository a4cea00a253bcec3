"""How dishes nest in results: courses, the dishes that a cook calls one dish, and their kinds."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from food_db.concepts import read_table, split_spellings
from food_db.text.lexicon import NO_TERM
from recipes_site.search.vocabulary import Vocabulary


class Heading(NamedTuple):
    en: str
    ja: str

    @property
    def key(self) -> str:
        return "-".join(self.en.replace(",", "").split())

    def name(self, language: str) -> str:
        return self.ja if language == "ja" else self.en


class Menu(NamedTuple):
    """The arrays have an entry for each term, and a last one for NO_TERM."""

    dishes: NDArray[np.int32]  # what it is listed under: soup, for a clam bisque
    kinds: NDArray[np.int32]  # its kind of that dish, or NO_TERM: bisque
    headings: dict[int, Heading]  # of each dish; a site's own may have none


@lru_cache(maxsize=1)
def menu_of(vocabulary: Vocabulary) -> Menu:
    """It depends on no search, so a recipe stays in its dish when a filter is added."""
    headings = {
        term: Heading(row["en"], row["ja"])
        for row in read_table("courses")
        for term in vocabulary.terms("dish", *split_spellings(row["dishes"]))
    }
    levels = []
    for lineage in map(vocabulary.dictionary.lineage, range(len(vocabulary.dictionary))):
        at = next((at for at, term in enumerate(lineage) if term in headings), len(lineage) - 1)
        levels.append((lineage[at], lineage[at - 1] if at else NO_TERM))
    dishes, kinds = np.array([*levels, (NO_TERM, NO_TERM)], np.int32).T.copy()
    return Menu(dishes, kinds, headings)
