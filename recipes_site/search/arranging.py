"""Folding copies, and putting groups, versions and hits in order."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged, offsets_of
from food_db.dictionary import Dictionary
from food_db.text.lexicon import NO_TERM
from recipes_site.moderation.folding import folds_among
from recipes_site.search.groups import Group, Versions


def fold_copies(pks: NDArray[np.int64]) -> dict[int, list[int]]:
    """The copies among the hits, under their original or else the one imported first."""
    folds: dict[int, list[int]] = defaultdict(list)
    for pk, original in sorted(folds_among(pks.tolist()).items()):
        folds[original].insert(0 if pk == original else len(folds[original]), pk)
    return {first: rest for first, *rest in folds.values() if rest}


def arrange(
    pks: NDArray[np.int64],
    *,
    dishes: NDArray[np.int32],
    versions: NDArray[np.int64],
    names: NDArray[np.int32],
    totals: NDArray[np.int64],
    is_readable: NDArray[np.bool_],
    asked: Collection[int],
    dictionary: Dictionary,
    language: str,
) -> tuple[list[Group], Versions]:
    """Order by the hits in the reader's language, then by all hits.

    A dish that the query names comes first, followed by its kinds. Leftovers come last.

    The arrays but `names` have an entry for each hit, the best first; `totals` counts its copies.
    """

    def sizes(labels: NDArray[np.int64], counts: NDArray[Any]) -> NDArray[np.int64]:
        return np.bincount(labels, counts).astype(np.int64)

    terms, groups = np.unique(dishes, return_inverse=True)
    group_totals, readable = sizes(groups, totals), sizes(groups, totals * is_readable)
    is_asked = np.isin(terms, list(asked))
    is_unrelated = np.array([set(asked).isdisjoint(dictionary.lineage(term)) for term in terms])
    group_order = np.lexsort((-group_totals, -readable, is_unrelated, ~is_asked, terms == NO_TERM))

    place_of_group = np.empty(len(names), np.int64)
    place_of_group[versions] = np.argsort(group_order)[groups]
    version_totals, readable = sizes(versions, totals), sizes(versions, totals * is_readable)
    order = np.lexsort((-version_totals, -readable, names[:, 0] == NO_TERM, place_of_group))
    places = np.argsort(order)[versions]
    members = Ragged(offsets_of(np.bincount(places)), pks[np.argsort(places, kind="stable")])

    bounds = offsets_of(np.bincount(place_of_group)).tolist()
    arranged = []
    for place, group in enumerate(group_order):
        dish = None if terms[group] == NO_TERM else dictionary[terms[group]]
        label = dish.name(language) if dish else None
        arranged.append(
            Group(dish, label, int(group_totals[group]), range(*bounds[place : place + 2]))
        )
    n_readable = sizes(versions, is_readable)
    return arranged, Versions(members, names[order], version_totals[order], n_readable[order])
