"""The versions of each dish: its close clusters, named by what sets them apart."""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

import numpy as np
from django.utils import translation
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from clustering.ragged import Ragged, offsets_of
from clustering.two_stage import CloseClusters, find_close_clusters
from food_db.concepts import Concept
from food_db.dictionary import Dictionary
from food_db.text.lexicon import NO_TERM
from recipes_site.detection.clusters import group_by_dish
from recipes_site.detection.options import Options
from recipes_site.search.rows import count_per_row

OTHER = "other"

_NAME_LENGTH, _CANDIDATES = 2, 4
# A food names a version when this share of its recipes have it, and at least two.
_FIRST_NAME_SHARE, _NEXT_NAME_SHARE = 0.5, 0.7


class Listed(NamedTuple):
    """The hits that are not folded, the last imported first, with all that dividing them reads."""

    pks: NDArray[np.int64]
    dishes: NDArray[np.int32]
    titles: Ragged
    foods: Ragged
    ranks: NDArray[np.int64]
    totals: NDArray[np.int64]  # each with its copies
    is_readable: NDArray[np.bool_]
    has_steps: NDArray[np.bool_]
    common_terms: Collection[int]  # the terms that set no version apart
    dictionary: Dictionary


class Version(NamedTuple):
    foods: list[Concept]  # what sets it apart; none for the rest of a group
    pks: list[int]  # the best first, without folded copies
    total: int  # with them
    n_readable: int  # how many of `pks`, the first, are in the reader's language

    @property
    def key(self) -> str:
        return ",".join(food.en for food in self.foods) or OTHER

    def label(self, language: str) -> str | None:
        names = [food.name(language) for food in self.foods]
        if not names:
            return None
        return _phrases(language)[len(names) - 1] % {"food": names[0], "other": names[-1]}


@cache
def _phrases(language: str) -> tuple[str, str]:
    with translation.override(language):
        return _("with %(food)s"), _("with %(food)s and %(other)s")


class Versions(NamedTuple):
    """The versions of some dishes. There may be hundreds, of which a page reads a few."""

    dishes: NDArray[np.int32]
    names: NDArray[np.int32]  # terms, padded with NO_TERM
    pks: Ragged
    totals: NDArray[np.int64]
    n_readable: NDArray[np.int64]
    order: NDArray[np.int64]
    dictionary: Dictionary

    def of_dish(self, dish: int, limit: int | None) -> list[Version]:
        return [
            Version(
                [self.dictionary[term] for term in self.names[row].tolist() if term != NO_TERM],
                self.pks.row(row).tolist(),
                int(self.totals[row]),
                int(self.n_readable[row]),
            )
            for row in self.order[self.dishes[self.order] == dish][:limit].tolist()
        ]


def find_versions(listed: Listed, wanted: list[int]) -> Versions:
    """Those of the dishes `wanted`: by hits in the reader's language, then by all; the rest last.

    Close clusters of one dish that would get the same name, or none, are one version.
    """
    rows, size = np.flatnonzero(np.isin(listed.dishes, wanted)), len(listed.dictionary)
    close = _close_clusters(listed, rows)
    names = _names(close, size)
    dishes = np.empty(len(names), np.int32)
    dishes[close.clusters] = listed.dishes[rows]
    identities = np.ravel_multi_index(
        (dishes + 1, *np.sort(names + 1).T), [size + 1] * (1 + _NAME_LENGTH)
    )
    firsts, version_of = np.unique(identities, return_index=True, return_inverse=True)[1:]
    versions, names = version_of[close.clusters], names[firsts]

    # Not all of a version's recipes have the foods that name it. Those that do lead it.
    is_readable, n_named = listed.is_readable[rows], _count_in_rows(close, names[versions])
    keys = listed.ranks[rows], -n_named, ~listed.has_steps[rows], ~is_readable, versions
    best_first = rows[np.lexsort(keys)]
    pks = Ragged(offsets_of(np.bincount(versions)), listed.pks[best_first])
    counts = listed.totals[rows]
    totals, readable, n_readable = (
        np.bincount(versions, each).astype(np.int64)
        for each in (counts, counts * is_readable, is_readable)
    )
    order = np.lexsort((-totals, -readable, names[:, 0] == NO_TERM))
    return Versions(dishes[firsts], names, pks, totals, n_readable, order, listed.dictionary)


def _close_clusters(listed: Listed, rows: NDArray[np.int64]) -> CloseClusters:
    """Both clustering stages. A dish is divided in the same way whichever others come with it."""
    dictionary = listed.dictionary
    dishes, titles, foods = listed.dishes[rows], listed.titles.take(rows), listed.foods.take(rows)
    grouping = group_by_dish(dishes, titles, foods, dictionary, Options(), listed.common_terms)
    groups = grouping.groups
    # A group's number seeds its splits, so it is counted from the first group of its own dish.
    firsts = np.full(len(dictionary) + 1, len(groups), np.int32)
    np.minimum.at(firsts, dishes, groups)
    numbers = (groups - firsts[dishes]) * len(firsts) + dishes + 1
    return find_close_clusters(grouping.weights, numbers, threads=1)


def _count_in_rows(close: CloseClusters, terms: NDArray[np.int32]) -> NDArray[np.int64]:
    """For each clustered row, how many it has of the terms in the same row of `terms`."""
    own = Ragged(close.rows.indptr.astype(np.int64), close.rows.indices)
    found = [own.values == np.repeat(column, own.lengths()) for column in terms.T]
    return count_per_row(own, np.any(found, axis=0))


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
