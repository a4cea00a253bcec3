"""The recipes most like a given one, and how each differs from it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from clustering.rows import unit_rows
from food_db.concepts import Category, Concept
from food_db.text.lexicon import NO_TERM
from food_db.text.mentions import FIRST_WORD
from recipes_site.detection.cases.alignment import Change
from recipes_site.moderation.folding import folds_among
from recipes_site.recipes.selectors import analysis_load
from recipes_site.search.browsing.differences import Foods, listed_foods, match_foods
from recipes_site.search.caching import remembered
from recipes_site.search.grouping.inference import features
from recipes_site.search.hits.matching import Hits, find_hits, hits_for
from recipes_site.search.index.expressions import Expression, all_of, any_of, token
from recipes_site.search.vocabulary import FOODS, IN_TITLE, Vocabulary

_SHOWN = 6
_ENOUGH_CANDIDATES, _MOST_CANDIDATES = 40, 3000
_LEAST_COSINE = 0.15


class Similar(NamedTuple):
    pk: int
    # The most telling first. A food that the dictionary lacks is the number of its line.
    added: list[Concept | int]
    omitted: list[Concept | int]
    has_same_foods: bool
    has_akin_foods: bool  # the same, or narrower or broader ones: unsalted butter for butter
    has_other_amounts: bool


class Neighbourhood(NamedTuple):
    dish: Concept | None
    similar: list[Similar]  # the closest first; of a set of copies, one


@remembered
def find_similar(pk: int, vocabulary: Vocabulary) -> Neighbourhood:
    dictionary = vocabulary.dictionary
    own = hits_for([pk], dictionary)
    dishes = vocabulary.among(own.digests.title.values[:1].tolist(), Category.DISH)
    dish = next((dictionary[t] for t in own.facts["dish"].tolist() if t != NO_TERM), None)
    candidates = _candidates(own, dishes, vocabulary)
    if not len(candidates.pks):
        return Neighbourhood(dish, [])

    theirs, ours = features(candidates.digests, dictionary), features(own.digests, dictionary)
    # The floor keeps what all candidates share from counting for nothing.
    weights = _rarity(theirs, ours) + 1
    cosines = _weighted(theirs, weights) @ _weighted(ours, weights).toarray()[0]
    is_foreign = candidates.is_japanese != own.is_japanese[0]
    order = np.lexsort((-cosines, ~candidates.facts["has_steps"], is_foreign))
    order = order[cosines[order] >= _LEAST_COSINE]

    folds = folds_among([pk, *candidates.pks.tolist()])
    closest = {folds.get(pk, -pk): pk}
    for other in candidates.pks[order].tolist():
        closest.setdefault(folds.get(other, -other), other)
        if len(closest) > _SHOWN:
            break
    pks, analysis = analysis_load(closest.values(), dictionary)
    lists = [listed_foods(analysis.foods.row(row), vocabulary) for row in range(len(pks))]
    similar = [
        _compared(other, lists[0], foods, weights, vocabulary)
        for other, foods in zip(pks[1:], lists[1:], strict=True)
    ]
    return Neighbourhood(dish, similar)


def _compared(
    pk: int, ours: Foods, theirs: Foods, weights: NDArray[np.float32], vocabulary: Vocabulary
) -> Similar:
    matches = match_foods(ours, theirs, vocabulary.dictionary)
    changed = [match for match in matches if match.change not in (Change.SAME, Change.AMOUNT)]

    def dullness(term: int) -> tuple[bool, bool, float]:
        is_seasoning = vocabulary.categories[term] == Category.SEASONING
        return term in vocabulary.staples, is_seasoning, -weights[term]

    def foods(terms: list[int | None], own: Foods) -> list[Concept | int]:
        known = sorted((t for t in terms if t is not None and t < FIRST_WORD), key=dullness)
        lines = [int(own[t]["line"][0]) for t in terms if t is not None and t >= FIRST_WORD]
        return [*map(vocabulary.dictionary.__getitem__, known), *lines]

    return Similar(
        pk,
        added=foods([match.second for match in changed], theirs),
        omitted=foods([match.first for match in changed], ours),
        has_same_foods=bool(ours) and ours.keys() == theirs.keys(),
        has_akin_foods=bool(ours) and not changed,
        has_other_amounts=any(match.change == Change.AMOUNT for match in matches),
    )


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


def _rarity(*matrices: sparse.csr_array) -> NDArray[np.float32]:
    """Each column's inverse document frequency."""
    counts = sum(np.bincount(part.indices, minlength=part.shape[1]) for part in matrices)
    n_rows = sum(part.shape[0] for part in matrices)
    return np.log((n_rows + 2) / (counts + 1)).astype(np.float32)


def _weighted(matrix: sparse.csr_array, weights: NDArray[np.float32]) -> sparse.csr_array:
    """The rows with their columns weighted, at unit length."""
    scaled = (matrix.data * weights.take(matrix.indices), matrix.indices, matrix.indptr)
    return unit_rows(sparse.csr_array(scaled, shape=matrix.shape)).to_csr()
