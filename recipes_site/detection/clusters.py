"""The two clustering stages, on an analysis: dish groups, then close clusters."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from clustering.bisection.repeated import repeated_bisection
from clustering.ccc import LinkRule, ccc
from clustering.centres import members_by_label
from clustering.partition import partition
from clustering.ragged import Ragged, offsets_of
from clustering.rows import Ints, Rows, as_rows, unit_rows
from clustering.srfiif import srfiif
from clustering.streaming import stream_clusters
from clustering.two_stage import CloseClusters, find_close_clusters, find_groups
from food_db.analysis import Analysis, main_dishes
from food_db.concepts import Category
from food_db.dictionary import Dictionary
from food_db.text.lexicon import NO_TERM
from food_db.text.mentions import FIRST_WORD
from recipes_site.detection.options import Options, SecondStage

# A dish group with more recipes is cut into pieces, which a run's workers can share.
LARGE_GROUP = 25_000

_METHOD_WEIGHT = 0.5
# Unknown words share this many columns, after the dictionary's own.
_WORD_COLUMNS = 1 << 14


class Clustering(NamedTuple):
    dishes: NDArray[np.int32]  # each recipe's dish, or NO_TERM
    # Its columns below len(dictionary) are terms; the rest stand for unknown words.
    close: CloseClusters


class Grouping(NamedTuple):
    """The first stage, and all that the second needs to divide any batch of its groups."""

    dishes: NDArray[np.int32]
    features: sparse.csr_array  # the dish and the methods in each title
    groups: NDArray[np.int32]
    weights: sparse.csr_array  # S-RF-IIF


def cluster_recipes(
    analysis: Analysis, dictionary: Dictionary, options: Options, exclude: Collection[int] = ()
) -> Clustering:
    dishes, _, groups, weights = group_recipes(
        analysis.titles, analysis.foods, dictionary, options, exclude
    )
    close = divide_groups(weights, cut_large_groups(weights, groups), options)
    return Clustering(dishes, replace(close, groups=groups))


def group_recipes(
    titles: Ragged,
    foods: Ragged,
    dictionary: Dictionary,
    options: Options,
    exclude: Collection[int] = (),
) -> Grouping:
    """From these two fields of an analysis."""
    dishes, terms = main_dishes(titles, dictionary), Ragged(foods.offsets, foods.values["term"])
    return group_by_dish(dishes, titles, terms, dictionary, options, exclude)


def group_by_dish(
    dishes: NDArray[np.int32],
    titles: Ragged,
    foods: Ragged,
    dictionary: Dictionary,
    options: Options,
    exclude: Collection[int],
) -> Grouping:
    """From terms. `exclude` holds a query's, which say nothing about how its hits differ."""
    categories = dictionary.categories(titles.values)
    named = Ragged(np.arange(len(dishes) + 1), dishes).where(dishes != NO_TERM)
    methods = titles.where(categories == Category.METHOD)
    title_foods = titles.where(np.isin(categories, (Category.INGREDIENT, Category.SEASONING)))
    features = term_matrix(named, dictionary) + _METHOD_WEIGHT * term_matrix(methods, dictionary)
    weights = srfiif(
        term_matrix(title_foods, dictionary),
        term_matrix(foods, dictionary),
        dishes,
        alpha=options.alpha,
        beta=options.beta,
        exclude=_columns(np.array(list(exclude), np.int32), dictionary),
    )
    groups = find_groups(features, dishes, n_groups=options.n_groups)
    return Grouping(dishes, features, groups, weights)


def cut_large_groups(weights: sparse.csr_array, groups: NDArray[np.int32]) -> NDArray[np.int32]:
    """Each recipe's piece, numbered in the order of the groups. Most groups are one piece.

    A large one is bisected on its weights, as the second stage would begin: like stays with like.
    """
    sizes = np.bincount(groups)
    counts, pieces = np.ones_like(sizes), np.zeros_like(groups)
    for group in np.flatnonzero(sizes > LARGE_GROUP):
        rows = np.flatnonzero(groups == group)
        pieces[rows] = repeated_bisection(weights[rows], 2 * len(rows) // LARGE_GROUP).labels
        counts[group] = pieces[rows].max() + 1
    return pieces + offsets_of(counts).astype(np.int32)[groups]


def divide_groups(
    weights: sparse.csr_array, groups: NDArray[np.int32], options: Options
) -> CloseClusters:
    """A group is divided in the same way alone, in any batch and in the whole collection."""
    if options.second_stage == SecondStage.BISECTION:
        return find_close_clusters(weights, groups, min_gain=options.min_gain)
    rows = unit_rows(weights)
    members, offsets = members_by_label(groups, int(groups.max(initial=-1)) + 1)
    matrix, clusters, n_clusters = rows.to_csr(), np.empty(len(groups), np.int32), 0
    for group in filter(len, np.split(members, offsets[1:-1])):
        labels = _divide(as_rows(matrix[group]), options)
        clusters[group] = n_clusters + labels
        n_clusters += int(labels.max()) + 1
    return CloseClusters(groups, clusters, rows)


def _divide(rows: Rows, options: Options) -> Ints:
    match options.second_stage:
        case SecondStage.CCC:
            return ccc(rows, LinkRule(options.min_similarity)).labels
        case SecondStage.STREAMING:
            return stream_clusters([rows], options.min_similarity).labels
        case _:
            return partition(rows, max_size=options.max_size).labels


def term_matrix(terms: Ragged, dictionary: Dictionary) -> sparse.csr_array:
    """A row for each recipe, with 1 in the column of each of its terms."""
    matrix = sparse.csr_array(
        (np.ones(len(terms.values), np.float32), _columns(terms.values, dictionary), terms.offsets),
        shape=(terms.n_rows, len(dictionary) + _WORD_COLUMNS),
        copy=True,
    )
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return matrix


def _columns(terms: NDArray[np.int32], dictionary: Dictionary) -> NDArray[np.int32]:
    return np.where(terms < FIRST_WORD, terms, len(dictionary) + terms % _WORD_COLUMNS)
