"""The versions of each dish: its close clusters, named by what sets them apart."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged
from clustering.two_stage import CloseClusters
from food_db.analysis import Analysis
from food_db.concepts import Category
from food_db.dictionary import Dictionary
from food_db.fields.ingredients import FOOD
from food_db.text.lexicon import NO_TERM
from recipes_site.detection.clusters import cluster_recipes
from recipes_site.detection.options import Options
from recipes_site.search.digests import Digests
from recipes_site.search.rows import joined

_NAME_LENGTH, _CANDIDATES = 2, 4
# A food names a version when this share of its recipes have it, and at least two.
_FIRST_NAME_SHARE, _NEXT_NAME_SHARE = 0.5, 0.7


def find_versions(
    digests: Digests, dishes: NDArray[np.int32], exclude: Collection[int], dictionary: Dictionary
) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """Each recipe's version, and each version's name as terms padded with NO_TERM.

    Close clusters of one dish that would get the same name, or none, are one version.
    """
    close = cluster_recipes(
        _analysis(digests, dishes, dictionary), dictionary, Options(), exclude
    ).close
    names = _names(close, len(dictionary))
    dish_of = np.empty(len(names), np.int32)
    dish_of[close.clusters] = dishes
    identities = np.ravel_multi_index(
        (dish_of + 1, *np.sort(names + 1).T), [len(dictionary) + 1] * (1 + _NAME_LENGTH)
    )
    _, firsts, version_of = np.unique(identities, return_index=True, return_inverse=True)
    return version_of[close.clusters], names[firsts]


def _analysis(digests: Digests, dishes: NDArray[np.int32], dictionary: Dictionary) -> Analysis:
    """As much of an analysis as clustering reads, with these dishes in place of the titles' own."""
    main = Ragged(np.arange(len(dishes) + 1), dishes).where(dishes != NO_TERM)
    others = digests.title.where(dictionary.categories(digests.title.values) != Category.DISH)
    foods = np.zeros(len(digests.foods.values), FOOD)
    foods["term"] = digests.foods.values
    nothing = Ragged(np.zeros_like(main.offsets), np.empty(0))
    return Analysis(joined(main, others), Ragged(digests.foods.offsets, foods), *[nothing] * 3)


def _names(close: CloseClusters, n_concepts: int) -> NDArray[np.int32]:
    heaviest = close.top_columns(_CANDIDATES)
    sizes = np.bincount(close.clusters)
    cluster_of = np.repeat(close.clusters, np.diff(close.rows.indptr))
    names = np.full((len(sizes), _NAME_LENGTH), NO_TERM, np.int32)
    lengths = np.zeros(len(sizes), np.int64)
    for terms in heaviest.T:
        having = np.bincount(cluster_of[close.rows.indices == terms[cluster_of]], None, len(sizes))
        share = np.where(lengths == 0, _FIRST_NAME_SHARE, _NEXT_NAME_SHARE)
        fits = (having >= np.maximum(share * sizes, 2)) & (terms < n_concepts)
        [named] = np.nonzero(fits & (lengths < _NAME_LENGTH))
        names[named, lengths[named]] = terms[named]
        lengths[named] += 1
    return names
