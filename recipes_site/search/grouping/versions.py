"""The versions of a dish: its close clusters, each named by foods that all of its recipes list."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from django.utils import translation
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from clustering.ragged import Ragged
from clustering.two_stage import CloseClusters, find_close_clusters
from food_db.concepts import Concept
from food_db.dictionary import Dictionary
from food_db.text.lexicon import NO_TERM
from food_db.text.mentions import FIRST_WORD
from recipes_site.detection.clusters import group_by_dish
from recipes_site.detection.options import Options
from recipes_site.search.rows import count_per_row
from recipes_site.search.vocabulary import FOODS, Vocabulary

OTHER = "other"

_FEWEST_DIVIDED, _FEWEST_NAMED, _CANDIDATES = 6, 2, 5
# The share of a cluster that must list a food for it to name them, and of those, a second food.
_FIRST_NAME_SHARE, _NEXT_NAME_SHARE = 0.4, 0.8
# A food that this share of the whole dish lists sets no version apart.
_USUAL_SHARE = 0.75
# A recipe that lacks its own cluster's foods may join one of this many of the largest versions.
_HOSTS = 64


class Listed(NamedTuple):
    """The hits that are not folded, the last imported first, with all that dividing them reads."""

    pks: NDArray[np.int64]
    dishes: NDArray[np.int32]  # the narrowest that is known
    titles: Ragged
    foods: Ragged
    totals: NDArray[np.int64]  # each with its copies
    is_readable: NDArray[np.bool_]  # in the language that comes first
    asked: list[int]  # the terms of the query and its filters
    vocabulary: Vocabulary

    @property
    def dictionary(self) -> Dictionary:
        return self.vocabulary.dictionary


class Version(NamedTuple):
    foods: list[Concept]  # what sets it apart; none for the rest of a group
    pks: list[int]  # the best first, without folded copies
    total: int  # with them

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


def find_versions(listed: Listed, best_first: NDArray[np.int64]) -> list[Version]:
    """Of these rows: by hits in the language that comes first, then by all; the rest last."""
    names, versions = np.full((1, 2), NO_TERM), np.zeros(len(best_first), np.int64)
    if len(best_first) >= _FEWEST_DIVIDED:
        # In the order of import, so that no ranking changes what is grouped with what.
        places = np.argsort(best_first)
        names, versions[places] = _divide(listed, best_first[places])

    counts, is_readable = listed.totals[best_first], listed.is_readable[best_first]
    sizes, totals, n_readable = (
        np.bincount(versions, each, len(names)).astype(np.int64)
        for each in (None, counts, is_readable)
    )
    pks, ends = listed.pks[best_first[np.argsort(versions, kind="stable")]].tolist(), sizes.cumsum()
    order = np.lexsort((-totals, -n_readable, names[:, 0] == NO_TERM))
    table = np.column_stack([ends - sizes, ends, totals, names])[order]
    return [
        Version([listed.dictionary[t] for t in name if t != NO_TERM], pks[start:end], total)
        for start, end, total, *name in table.tolist()
        if total
    ]


def _divide(listed: Listed, rows: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The versions' names, each two terms padded with NO_TERM, and the version of each row."""
    dictionary, foods = listed.dictionary, listed.foods.take(rows)
    foods = foods.where(foods.values < FIRST_WORD)
    is_telling = _is_telling(listed.vocabulary).copy()
    is_telling[[t for term in listed.asked for t in dictionary.lineage(term) if t < FIRST_WORD]] = 0
    is_telling &= np.bincount(foods.values, minlength=len(dictionary)) < _USUAL_SHARE * len(rows)

    dish, titles = np.zeros(len(rows), np.int32), listed.titles.take(rows)
    titles = titles.where(titles.values < FIRST_WORD)
    silent = np.flatnonzero(~is_telling).tolist()
    grouping = group_by_dish(dish, titles, foods, dictionary, Options(), silent)
    close = find_close_clusters(grouping.weights, grouping.groups, threads=1)

    # Clusters of the same name, or of none, are one version.
    names = np.vstack([[NO_TERM, NO_TERM], _names(close, foods, dictionary)])
    identities = (np.sort(names) + 1) @ [len(dictionary) + 1, 1]
    firsts, version_of = np.unique(identities, return_index=True, return_inverse=True)[1:]
    names, versions = names[firsts], version_of[1 + close.clusters]
    versions[~(_lists(foods, names[versions, 0]) & _lists(foods, names[versions, 1]))] = 0
    [rest] = np.nonzero(versions == 0)
    versions[rest] = _hosts(foods.take(rest), names, np.bincount(versions), len(dictionary))
    return names, versions


@lru_cache(maxsize=1)
def _is_telling(vocabulary: Vocabulary) -> NDArray[np.bool_]:
    """The foods that can name a version, unlike "salt" and "vegetable"."""
    is_telling = np.isin(vocabulary.categories, FOODS)
    is_telling[[*vocabulary.shelves, *vocabulary.staples]] = False
    return is_telling


def _names(close: CloseClusters, foods: Ragged, dictionary: Dictionary) -> NDArray[np.int64]:
    """Shape (n_clusters, 2): the heaviest food that enough of each list, and a companion."""
    clusters = close.clusters
    sizes = np.bincount(clusters)
    names, needs = np.full((len(sizes), 2), NO_TERM), _FIRST_NAME_SHARE * sizes
    has_first = np.ones(len(clusters), np.bool_)
    for terms in close.top_columns(_CANDIDATES).T:
        has_both = has_first & _lists(foods, terms[clusters])
        having = np.bincount(clusters, has_both, len(sizes))
        fits = (terms != NO_TERM) & (having >= np.maximum(needs, _FEWEST_NAMED))
        is_first = fits & (names[:, 0] == NO_TERM)
        for cluster in np.flatnonzero(fits & ~is_first & (names[:, 1] == NO_TERM)).tolist():
            if not _are_alike(names[cluster, 0], terms[cluster], dictionary):
                names[cluster, 1] = terms[cluster]
        names[is_first, 0], needs[is_first] = terms[is_first], _NEXT_NAME_SHARE * having[is_first]
        has_first = np.where(is_first[clusters], has_both, has_first)
    return names


def _are_alike(first: int, second: int, dictionary: Dictionary) -> bool:
    """Whether one name says the other, as in "ginger and ground ginger", or "cheese and feta"."""
    ours, theirs = (set(dictionary[term].en.split()) for term in (first, second))
    is_kind = first in dictionary.lineage(second) or second in dictionary.lineage(first)
    return is_kind or ours <= theirs or theirs <= ours


def _lists(foods: Ragged, terms: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Whether each row has its term, or has none to have."""
    return (terms == NO_TERM) | (
        count_per_row(foods, foods.values == np.repeat(terms, foods.lengths())) > 0
    )


def _hosts(
    foods: Ragged, names: NDArray[np.int64], sizes: NDArray[np.int64], n_concepts: int
) -> NDArray[np.int64]:
    """For each row, the largest version whose foods it lists, or else 0."""
    hosts = np.append(1 + np.argsort(-sizes[1:], kind="stable")[:_HOSTS], 0)
    terms, columns = np.unique(np.append(NO_TERM, names[hosts]), return_inverse=True)
    column_of = np.zeros(n_concepts, np.int64)
    column_of[terms[1:]] = np.arange(1, len(terms))
    having = np.zeros((foods.n_rows, len(terms)), np.bool_)
    having[foods.row_of_values(), column_of[foods.values]] = having[:, 0] = True
    return hosts[(having[:, columns[1::2]] & having[:, columns[2::2]]).argmax(axis=1)]
