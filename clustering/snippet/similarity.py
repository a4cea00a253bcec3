"""Local statistics: how alike the documents of a group are, without an n-by-n matrix."""

from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

# A title counts as if it filled a text of this many terms, so a long excerpt cannot drown it.
TITLE_TERMS = 6


def incidence(groups: Sequence[Collection[int]], n_columns: int) -> csr_array:
    """A 0/1 matrix of shape (len(groups), n_columns)."""
    offsets = np.cumsum([0, *map(len, groups)])
    columns = np.fromiter(chain.from_iterable(groups), np.int64, offsets[-1])
    return csr_array((np.ones(len(columns)), columns, offsets), shape=(len(groups), n_columns))


class Similarity:
    """Cosine between documents, given as the terms of their titles and of their whole texts."""

    def __init__(self, titles: Sequence[set[str]], texts: Sequence[set[str]]) -> None:
        self.n_documents = n = len(texts)
        ordered = [sorted(text) for text in texts]
        columns = {term: i for i, term in enumerate(dict.fromkeys(chain.from_iterable(ordered)))}
        vectors = incidence([[columns[term] for term in text] for text in ordered], len(columns))
        rows = np.repeat(np.arange(n), np.diff(vectors.indptr))
        in_title = np.array([t in a for a, b in zip(titles, ordered, strict=True) for t in b], bool)
        # The root softens IDF: the terms that mark a large topic are common ones.
        weights = np.sqrt(np.log1p(n / np.bincount(vectors.indices)))[vectors.indices]
        lengths = np.diff(vectors.indptr)
        weights *= np.where(in_title, np.sqrt(lengths / TITLE_TERMS).clip(1)[rows], 1)
        vectors.data = weights / np.sqrt(np.bincount(rows, weights**2))[rows]
        self._vectors, self._transposed = vectors, vectors.T
        self._to_itself = (lengths > 0).astype(np.float64)
        total = np.bincount(vectors.indices, vectors.data)
        self._chance = float((total**2).sum() - self._to_itself.sum()) / n**2

    def cohesion(self, groups: csr_array) -> NDArray[np.float64]:
        """For each row of a 0/1 matrix: similarity between members beyond chance, per member."""
        sizes = np.diff(groups.indptr)
        sums = groups @ self._vectors
        sums.data **= 2
        within = sums @ np.ones(sums.shape[1]) - groups @ self._to_itself
        return np.asarray(within / sizes - self._chance * (sizes - 1))

    def pull(self, members: NDArray[np.bool_]) -> NDArray[np.float64]:
        """Each document's similarity beyond chance to the other members of each group.

        Both arrays have the shape (groups, documents). The sum is divided by the root of the
        group's size: a mean would favour tiny groups, and the plain sum huge ones.
        """
        summed = (self._vectors @ (self._transposed @ members.T)).T - members * self._to_itself
        others = np.maximum(members.sum(axis=1, keepdims=True) - members, 1)
        return np.asarray((summed - self._chance * others) / np.sqrt(others))
