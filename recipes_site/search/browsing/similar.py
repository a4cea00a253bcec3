"""The recipes most like a given one, and how each differs from it."""

from typing import NamedTuple

import numpy as np

from food_db.concepts import Category, Concept
from food_db.text.mentions import FIRST_WORD
from recipes_site.moderation.folding import folds_among
from recipes_site.search.caching import remembered
from recipes_site.search.grouping.inference import features, rarity, weighted
from recipes_site.search.hits.matching import Hits, find_hits, hits_for
from recipes_site.search.index.expressions import Expression, all_of, any_of, token
from recipes_site.search.vocabulary import FOODS, IN_TITLE, Vocabulary

_SHOWN = 6
_ENOUGH_CANDIDATES, _MOST_CANDIDATES = 40, 3000
_LEAST_COSINE = 0.15
_DIFFERENCES_SHOWN = 4


class Similar(NamedTuple):
    pk: int
    added: list[Concept]
    omitted: list[Concept]


class Neighbourhood(NamedTuple):
    dish: Concept | None
    similar: list[Similar]  # the closest first; of a set of copies, one


@remembered
def find_similar(pk: int, vocabulary: Vocabulary) -> Neighbourhood:
    dictionary = vocabulary.dictionary
    own = hits_for([pk], dictionary)
    dishes = vocabulary.among(own.digests.title.values[:1].tolist(), Category.DISH)
    dish = dictionary[dishes[0]] if dishes else None
    candidates = _candidates(own, dishes, vocabulary)
    if not len(candidates.pks):
        return Neighbourhood(dish, [])

    theirs, ours = features(candidates.digests, dictionary), features(own.digests, dictionary)
    # The floor keeps what all candidates share from counting for nothing.
    weights = rarity(theirs, ours) + 1
    cosines = weighted(theirs, weights).to_csr() @ weighted(ours, weights).to_csr().toarray()[0]
    is_foreign = candidates.is_japanese != own.is_japanese[0]
    order = np.lexsort((-cosines, ~candidates.facts["has_steps"], is_foreign))
    order = order[cosines[order] >= _LEAST_COSINE]

    def difference(first: np.ndarray, second: np.ndarray) -> list[Concept]:
        families = dictionary.traits["family"]
        first, second = first[first < FIRST_WORD], second[second < FIRST_WORD]
        only = np.unique(first[~np.isin(families[first], families[second])])
        is_seasoning = vocabulary.categories[only] == Category.SEASONING
        telling = np.lexsort((-weights[only], is_seasoning, np.isin(only, [*vocabulary.staples])))
        return [dictionary[term] for term in only[telling[:_DIFFERENCES_SHOWN]]]

    folds = folds_among([pk, *candidates.pks.tolist()])
    seen, similar = {folds.get(pk, -pk)}, []
    for row, other in zip(order, candidates.pks[order].tolist(), strict=True):
        if (fold := folds.get(other, -other)) not in seen:
            seen.add(fold)
            foods = candidates.digests.foods.row(row), own.digests.foods.values
            similar.append(Similar(other, difference(*foods), difference(*foods[::-1])))
        if len(similar) == _SHOWN:
            break
    return Neighbourhood(dish, similar)


def _candidates(own: Hits, dishes: list[int], vocabulary: Vocabulary) -> Hits:
    """The hits of the narrowest search for the recipe that has enough of them."""
    dictionary, digests = vocabulary.dictionary, own.digests
    titled = vocabulary.among(digests.title.values.tolist(), *FOODS)
    listed = vocabulary.among(digests.foods.values.tolist(), Category.INGREDIENT)
    families = list(
        map(token, vocabulary.tokens[dictionary.traits["family"][titled or listed[:3]]])
    )
    lineage = dictionary.lineage(dishes[0]) if dishes else []
    kinds = [token(IN_TITLE + vocabulary.tokens[dish]) for dish in lineage[:1] + lineage[-1:]]
    searches: list[Expression] = (
        [all_of([kinds[0], *families]), *kinds] if kinds else [all_of(families), any_of(families)]
    )
    for expression in dict.fromkeys(searches):
        hits = find_hits(expression, dictionary, _MOST_CANDIDATES)
        if len(hits.pks) >= _ENOUGH_CANDIDATES:
            break
    return hits
