"""Repeated bisection as a scikit-learn estimator."""

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted

from clustering.bisection.repeated import bisect_rows
from clustering.centres import cluster_sums, nearest_centres, top_columns
from clustering.estimator import SparseClusterer
from clustering.rows import Ints, Matrix, normalized, unit_rows


class RepeatedBisection(SparseClusterer):
    """Clusters rows by cosine, always splitting in two the clusters that gain most by it.

    Args:
        n_clusters: stop at this many clusters. There are fewer if fewer rows differ.
        min_gain: make no split that raises I2 by less. By default there is no such limit when
            `n_clusters` is given, and it is 1.5 otherwise.
        refine: afterwards, let rows move between any two clusters.
        random_state: the same seed gives the same result on any number of threads.
        threads: by default, one for each CPU.

    Attributes:
        labels_: shape (n_samples,); the cluster of each row.
        n_clusters_: the number of clusters found.
        cluster_centers_: CSR array of shape (n_clusters_, n_features), with unit rows.
        i2_: the total of each row's cosine to its own centre.
        tree_: the `SplitTree`, as it stood before refinement.
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        min_gain: float | None = None,
        refine: bool = False,
        random_state: Any = None,
        threads: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.min_gain = min_gain
        self.refine = refine
        self.random_state = random_state
        self.threads = threads

    def fit(self, X: Matrix, y: None = None) -> Self:
        """Cluster `X`, sparse or dense, of shape (n_samples, n_features)."""
        for name, kind in (("n_clusters", Integral), ("min_gain", Real), ("threads", Integral)):
            if getattr(self, name) is not None:
                check_scalar(getattr(self, name), name, kind)
        rows = unit_rows(self._validated(X, reset=True), any_order=True)
        result = bisect_rows(
            rows,
            self.n_clusters,
            min_gain=self.min_gain,
            refine=self.refine,
            seed=self._seed(),
            threads=self.threads,
        )
        self.labels_, self.tree_ = result.labels, result.tree
        sums = cluster_sums(rows, self.labels_)
        self.n_clusters_ = sums.n_rows
        self.cluster_centers_ = normalized(sums).to_csr()
        self.i2_ = float(np.sum(sums.data * self.cluster_centers_.data, dtype=np.float64))
        empty_rows = np.flatnonzero(np.diff(rows.indptr) == 0)
        self._cluster_of_empty_rows = self.labels_[empty_rows[0]] if len(empty_rows) else 0
        return self

    def predict(self, X: Matrix) -> Ints:
        """The cluster with the nearest centre for each row. Empty rows go where `fit` put them."""
        check_is_fitted(self)
        rows = unit_rows(self._validated(X, reset=False), any_order=True)
        labels = nearest_centres(rows, unit_rows(self.cluster_centers_), self.threads)
        labels[np.diff(rows.indptr) == 0] = self._cluster_of_empty_rows
        return labels

    def descriptive_features(self, count: int = 5) -> Ints:
        """Shape (n_clusters_, count): the heaviest columns of each centre, padded with -1."""
        check_is_fitted(self)
        each_alone = np.arange(self.n_clusters_, dtype=np.int32)
        return top_columns(unit_rows(self.cluster_centers_), each_alone, count)
