"""Guessing the dish of a recipe whose title names none, from the hits whose titles do."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from clustering.jit import kernel
from clustering.ragged import Ragged, row
from clustering.rows import Rows, entries, unit_rows
from food_db.dictionary import Dictionary
from food_db.text.lexicon import NO_TERM
from recipes_site.search.index.digests import Digests

# The examples that make a dish's centre. More would cost time and hardly move it.
_FEWEST_EXAMPLES, _MOST_EXAMPLES = 3, 40
# How close the nearest centre must be, and by how much it must lead the next one.
_SURE, _LIKELY = (0.4, 0.12), (0.3, 0.06)


def nearest_dishes(
    digests: Digests, dishes: NDArray[np.int32], unnamed: NDArray[np.int64], dictionary: Dictionary
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """For each row in `unnamed`, the dish that it surely is and that it likely is, or NO_TERM."""
    examples = _examples(dishes)
    candidates, dish_of = np.unique(dishes[examples], return_inverse=True)
    if not len(candidates):
        unknown = np.full(len(unnamed), NO_TERM, np.int32)
        return unknown, unknown

    compared = features(digests.take(np.concatenate([examples, unnamed])), dictionary)
    cosines = _cosines(weighted(compared, rarity(compared)), dish_of, len(candidates))

    rows, nearest = np.arange(len(cosines)), cosines.argmax(axis=1)
    best = cosines[rows, nearest]
    cosines[rows, nearest] = 0
    lead = best - cosines.max(axis=1)
    sure, likely = (
        np.where((best >= closeness) & (lead >= margin), candidates[nearest], NO_TERM)
        for closeness, margin in (_SURE, _LIKELY)
    )
    return sure, likely


@kernel
def _cosines(rows: Rows, dish_of: NDArray[np.int64], n_dishes: int) -> NDArray[np.float32]:
    """The first rows are examples of `dish_of`. Each later row's cosine to each dish's centre."""
    sums = np.zeros((rows.n_columns, n_dishes), np.float32)
    squares = np.zeros(n_dishes)
    for example, dish in enumerate(dish_of):
        for entry in entries(rows, example):
            term, weight = rows.indices[entry], rows.data[entry]
            squares[dish] += weight * (2 * sums[term, dish] + weight)
            sums[term, dish] += weight
    scales = np.where(squares > 0, 1 / np.sqrt(squares), 0)

    cosines = np.zeros((len(rows.indptr) - 1 - len(dish_of), n_dishes), np.float32)
    for sought in range(len(cosines)):
        for entry in entries(rows, len(dish_of) + sought):
            term, weight = np.uint32(rows.indices[entry]), rows.data[entry]
            for dish in range(n_dishes):
                cosines[sought, dish] += weight * sums[term, dish]
        for dish in range(n_dishes):
            cosines[sought, dish] *= scales[dish]
    return cosines


def features(digests: Digests, dictionary: Dictionary) -> sparse.csr_array:
    """A row for each recipe with its foods, steps and tools. Those in its title count double."""
    concepts = digests.concepts
    return sparse.csr_array(
        (
            _emphasis(concepts, digests.title),
            concepts.values.astype(np.int32),
            concepts.offsets.astype(np.int32),
        ),
        shape=(concepts.n_rows, len(dictionary)),
    )


@kernel
def _emphasis(concepts: Ragged, titles: Ragged) -> NDArray[np.float32]:
    """For each of the concepts, which ascend in each row, one more than its count in the title."""
    counts = np.ones(len(concepts.values), np.float32)
    for recipe in range(len(concepts.offsets) - 1):
        own = row(concepts, recipe)
        for term in row(titles, recipe):
            at = np.searchsorted(own, term)
            if at < len(own) and own[at] == term:
                counts[concepts.offsets[recipe] + at] += 1
    return counts


def rarity(*matrices: sparse.csr_array) -> NDArray[np.float32]:
    """Each column's inverse document frequency."""
    counts = sum(np.bincount(part.indices, minlength=part.shape[1]) for part in matrices)
    n_rows = sum(part.shape[0] for part in matrices)
    return np.log((n_rows + 2) / (counts + 1)).astype(np.float32)


def weighted(matrix: sparse.csr_array, weights: NDArray[np.float32]) -> Rows:
    """The rows with their columns weighted, at unit length."""
    scaled = (matrix.data * weights.take(matrix.indices), matrix.indices, matrix.indptr)
    return unit_rows(sparse.csr_array(scaled, shape=matrix.shape))


def _examples(dishes: NDArray[np.int32]) -> NDArray[np.int64]:
    """Rows spread evenly over those of each dish that has enough."""
    order = np.argsort(dishes, kind="stable")
    order = order[dishes[order] != NO_TERM]
    _, starts, counts = np.unique(dishes[order], return_index=True, return_counts=True)
    places, sizes = np.arange(len(order)) - np.repeat(starts, counts), np.repeat(counts, counts)
    return order[(sizes >= _FEWEST_EXAMPLES) & (places * _MOST_EXAMPLES % sizes < _MOST_EXAMPLES)]
