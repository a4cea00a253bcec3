"""Folding copies, and putting groups in order."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from food_db.dictionary import Dictionary
from food_db.text.lexicon import NO_TERM
from recipes_site.search.groups import Group


def fold_copies(fold_of: dict[int, int]) -> dict[int, list[int]]:
    """The copies among the hits, under their original or else the one imported first."""
    folds: dict[int, list[int]] = defaultdict(list)
    for pk, original in sorted(fold_of.items()):
        folds[original].insert(0 if pk == original else len(folds[original]), pk)
    return {first: rest for first, *rest in folds.values() if rest}


def arrange_groups(
    dishes: NDArray[np.int32],
    *,
    totals: NDArray[np.int64],
    is_readable: NDArray[np.bool_],
    asked: Collection[int],
    dictionary: Dictionary,
    language: str,
) -> list[Group]:
    """Order by the hits in the reader's language, then by all hits.

    A dish that the query names comes first, followed by its kinds. Leftovers come last.

    The arrays have an entry for each hit; `totals` counts its copies.
    """
    sizes, readable = (np.bincount(dishes + 1, counts) for counts in (totals, totals * is_readable))

    def place(term: int) -> tuple[object, ...]:
        is_unrelated = set(asked).isdisjoint(dictionary.lineage(term))
        most = -readable[term + 1], -sizes[term + 1]
        return term == NO_TERM, term not in asked, is_unrelated, *most

    groups = []
    for term in sorted((np.flatnonzero(sizes) - 1).tolist(), key=place):
        dish = None if term == NO_TERM else dictionary[term]
        groups.append(Group(term, dish, dish and dish.name(language), int(sizes[term + 1])))
    return groups
