"""The order of hits. It is computed here, not by the database, so that every database agrees."""

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged
from food_db.concepts import Category
from food_db.text.mentions import FIRST_WORD
from recipes_site.search.hits.matching import Hits
from recipes_site.search.hits.query import Query
from recipes_site.search.rows import count_per_row, first_per_row
from recipes_site.search.vocabulary import Vocabulary

_FULL_LIST = 6


def relevance(hits: Hits, query: Query, vocabulary: Vocabulary) -> NDArray[np.float64]:
    """Two for each of the query's words in the title; then how much the recipe is about them."""
    title, foods = hits.digests.title, hits.digests.foods
    # Or a post of three lines, which are all in the query, would beat every real recipe.
    scores = np.minimum(foods.lengths() / _FULL_LIST, 1)
    for word in query.words:
        scores += 2 * (count_per_row(title, _is_any_of(title, word.terms, vocabulary)) > 0)
    asked = count_per_row(title, _is_any_of(title, query.terms, vocabulary))
    scores += asked / (title.lengths() + 1)

    # The earlier a food is listed the more it matters, but leftover curry makes no better curry.
    words = [word for word in query.words if not vocabulary.among(word.terms, Category.DISH)]
    [places] = np.nonzero(_is_any_of(foods, [t for word in words for t in word.terms], vocabulary))
    first = first_per_row(Ragged(np.searchsorted(places, foods.offsets), places), missing=-1)
    return scores + np.divide(
        1, 1 + first - foods.offsets[:-1], np.zeros(len(first)), where=first >= 0
    )


def _is_any_of(terms: Ragged, wanted: list[int], vocabulary: Vocabulary) -> NDArray[np.bool_]:
    dictionary = vocabulary.dictionary
    kinds = dictionary.kinds_of(dictionary[term].key for term in wanted if term < FIRST_WORD)
    is_kind = np.append(kinds, False).take(terms.values, mode="clip")
    return is_kind | np.isin(terms.values, [term for term in wanted if term >= FIRST_WORD])
