"""Folding copies, and putting groups in order."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from food_db.concepts import Category
from food_db.text.lexicon import NO_TERM
from recipes_site.search.grouping.courses import menu_of
from recipes_site.search.grouping.groups import Group, split_hits
from recipes_site.search.grouping.versions import Listed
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


def arrange_groups(listed: Listed, best_first: NDArray[np.int64], asked: list[int]) -> list[Group]:
    """A dish that the query names comes first, followed by its kinds. Leftovers come last."""
    dishes, lineage = menu_of(listed.vocabulary).dishes, listed.dictionary.lineage
    named = set(dishes[listed.vocabulary.among(asked, Category.DISH)].tolist())

    def place(group: Group) -> tuple[bool, bool, bool]:
        term = group.term
        return term == NO_TERM, term not in named, named.isdisjoint(lineage(term))

    return sorted(split_hits(listed, best_first, dishes[listed.dishes[best_first]]), key=place)
