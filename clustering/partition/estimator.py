"""Similarity partitioning as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from clustering.centres import cluster_sums
from clustering.estimator import SparseClusterer
from clustering.partition import cooccurrence, partition, route, term_matrix
from clustering.rows import Ints, Matrix, Rows, as_rows, normalized, unit_rows

DIRECTIONS = ("horizontal", "vertical")


class SimilarityPartitioning(SparseClusterer):
    """Divides rows, or columns, into a tree of partitions, and routes queries to them.

    Args:
        n_clusters, max_size, similarity, refine: see `partition`.
        term_similarity: for "soft" and "combined", a sparse matrix of how alike the columns are
            (the rows, if vertical); see `term_matrix`. By default it comes from `cooccurrence`.
        direction: "horizontal" divides the rows, and "vertical" the columns.
        random_state: the same seed gives the same result on any number of threads.
        threads: by default, one for each CPU.

    Attributes:
        labels_: the partition of each row, or of each column if vertical.
        n_clusters_: the number of partitions made.
        cluster_centers_: CSR array with a unit row for each partition: the direction of its sum.
        tree_: the `SplitTree`.
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        max_size: int | None = None,
        similarity: str = "cosine",
        term_similarity: Matrix = None,
        direction: str = "horizontal",
        refine: bool = True,
        random_state: Any = None,
        threads: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.max_size = max_size
        self.similarity = similarity
        self.term_similarity = term_similarity
        self.direction = direction
        self.refine = refine
        self.random_state = random_state
        self.threads = threads

    def fit(self, X: Matrix, y: None = None) -> Self:
        """Partition `X`, sparse or dense, of shape (n_samples, n_features)."""
        if self.direction not in DIRECTIONS:
            raise ValueError(f"direction must be {' or '.join(DIRECTIONS)}, not {self.direction!r}")
        matrix = self._validated(X, reset=True)
        rows = unit_rows(matrix.T if self.direction == "vertical" else matrix)
        self._terms = self._terms_for(rows)
        result = partition(
            rows,
            self.n_clusters,
            max_size=self.max_size,
            similarity=self.similarity,
            terms=self._terms,
            refine=self.refine,
            seed=self._seed(),
            threads=self.threads,
        )
        self.labels_, self.tree_ = result.labels, result.tree
        self.cluster_centers_ = normalized(cluster_sums(rows, self.labels_)).to_csr()
        self.n_clusters_ = self.cluster_centers_.shape[0]
        return self

    def predict(self, X: Matrix) -> Ints:
        """Route each query, a row of `X`, to a partition; -1 if it is related to none.

        That is the partition with the most related centre or, if vertical, the one whose
        columns hold most of the query's weight.
        """
        check_is_fitted(self)
        queries = as_rows(self._validated(X, reset=False))
        if self.direction == "horizontal":
            centres = as_rows(self.cluster_centers_)
            return route(queries, centres, self.similarity, self._terms, self.threads)
        cells = (np.abs(queries.data), self.labels_[queries.indices], queries.indptr)
        held = as_rows(sparse.csr_array(cells, (queries.n_rows, self.n_clusters_))).to_csr()
        return np.where(np.diff(held.indptr), held.argmax(axis=1), -1).astype(np.int32)

    def _terms_for(self, rows: Rows) -> Rows | None:
        if self.similarity == "cosine":
            return None
        if self.term_similarity is None:
            return cooccurrence(rows, threads=self.threads)
        return term_matrix(self.term_similarity)
