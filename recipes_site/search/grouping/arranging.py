"""Folding copies, and putting groups in order."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from food_db.dictionary import Dictionary
from food_db.text.lexicon import NO_TERM
from recipes_site.search.grouping.groups import Group
from recipes_site.search.hits.matching import Hits


def fold_copies(fold_of: dict[int, int]) -> dict[int, list[int]]:
    """The copies among the hits, under their original or else the one imported first."""
    folds: dict[int, list[int]] = defaultdict(list)
    for pk, original in sorted(fold_of.items()):
        folds[original].insert(0 if pk == original else len(folds[original]), pk)
    return {first: rest for first, *rest in folds.values() if rest}


def without_copies(hits: Hits, copies: dict[int, list[int]]) -> tuple[Hits, NDArray[np.int64]]:
    """The hits that are not folded, and how many recipes each stands for."""
    ascending, totals = -hits.pks, np.ones(len(hits.pks), np.int64)
    totals[ascending.searchsorted([-pk for pk in copies])] = [1 + len(c) for c in copies.values()]
    totals[ascending.searchsorted([-pk for folded in copies.values() for pk in folded])] = 0
    [rows] = np.nonzero(totals)
    return hits.take(rows), totals[rows]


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
        label = dish.name(language) if dish else None
        groups.append(Group(term, dish, label, int(sizes[term + 1])))
    return groups
