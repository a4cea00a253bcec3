"""Guessing the dish of a recipe whose title names none: naive Bayes on its foods and steps."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from clustering.jit import kernel
from clustering.ragged import Ragged, row
from food_db.dictionary import Dictionary
from food_db.text.lexicon import NO_TERM
from recipes_site.search.index.digests import Digests
from recipes_site.search.rows import count_per_row

FEWEST_EXAMPLES = 10
# Each dish is taken to have this many more mentions, spread as they are over all dishes.
_SMOOTHING = 100
# Foods go together, so they are about this many times less evidence than they seem.
_REDUNDANCY = 3
_LEAST_PROBABILITY = 0.7
# What this share of a dish's examples have, a recipe must have: no pork chop without pork.
_ESSENTIAL_SHARE = 0.9


class Counts(NamedTuple):
    """What the examples of some dishes have. The matrices' shape is (n_dishes, n_concepts)."""

    dishes: NDArray[np.int32]
    n_examples: NDArray[np.int64]
    having: sparse.csr_array  # how many examples have each concept
    emphasis: sparse.csr_array  # the sum of their `features`


def count_examples(digests: Digests, dishes: NDArray[np.int32], dictionary: Dictionary) -> Counts:
    """Of the dishes that have enough."""
    sizes = np.bincount(dishes + 1)[dishes + 1]
    [rows] = np.nonzero((dishes != NO_TERM) & (sizes >= FEWEST_EXAMPLES))
    known, places, n_examples = np.unique(dishes[rows], return_inverse=True, return_counts=True)
    members = sparse.csr_array(
        (np.ones(len(rows), np.float32), (places, rows)), shape=(len(known), len(dishes))
    )
    matrix = features(digests, dictionary)
    return Counts(known, n_examples, members @ matrix.sign(), members @ matrix)


class Guesser:
    def __init__(self, counts: Counts, dictionary: Dictionary) -> None:
        self._dishes, self._dictionary = counts.dishes, dictionary
        mentions = counts.emphasis.toarray()
        overall = mentions.sum(axis=0) + 1
        mentions += _SMOOTHING * overall / overall.sum()
        likelihoods = np.log(mentions / mentions.sum(axis=1, keepdims=True))
        self._weights = np.ascontiguousarray(likelihoods.T / _REDUNDANCY, np.float32)
        self._priors = np.log(counts.n_examples).astype(np.float32) / _REDUNDANCY
        self._essential = counts.having.toarray() >= _ESSENTIAL_SHARE * counts.n_examples[:, None]
        self._n_essential = self._essential.sum(axis=1)

    def guess(self, digests: Digests) -> NDArray[np.int32]:
        """Each recipe's likely dish, or NO_TERM. No recipe affects another's."""
        concepts = digests.concepts
        scores = features(digests, self._dictionary) @ self._weights + self._priors
        best = scores.argmax(axis=1)
        is_likely = (
            np.exp(scores - scores.max(axis=1, keepdims=True)).sum(axis=1) <= 1 / _LEAST_PROBABILITY
        )
        is_essential = self._essential[best[concepts.row_of_values()], concepts.values]
        is_whole = count_per_row(concepts, is_essential) == self._n_essential[best]
        return np.where(is_likely & is_whole, self._dishes[best], NO_TERM)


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
