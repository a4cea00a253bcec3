"""Streaming clustering as a scikit-learn estimator."""

from typing import Any, Self

from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from clustering.estimator import SparseClusterer
from clustering.rows import Ints, Matrix, as_rows
from clustering.streaming.stream import DEFAULT_THRESHOLD, Stream


class StreamingClustering(SparseClusterer):
    """Lets each row join its most similar centroid, or open a cluster; then merges the clusters.

    Args:
        threshold, merge_threshold, metric: see `Stream`.
        random_state: seeds the order of the rows inside each call.
        threads: for `predict`; by default, one for each CPU. Fitting is sequential by nature.

    Attributes:
        first_labels_: shape (n_samples,); the first-pass cluster of each row of the latest call.
        n_comparisons_: the comparisons of rows with centroids in the first pass, over all calls.

    The properties run the second pass when they are read, so `partial_fit` does not pay for it.
    """

    def __init__(
        self,
        threshold: float = DEFAULT_THRESHOLD,
        merge_threshold: float | None = None,
        *,
        metric: str = "dice",
        random_state: Any = None,
        threads: int | None = None,
    ) -> None:
        self.threshold = threshold
        self.merge_threshold = merge_threshold
        self.metric = metric
        self.random_state = random_state
        self.threads = threads

    def fit(self, X: Matrix, y: None = None) -> Self:
        """Cluster `X`, sparse or dense, of shape (n_samples, n_features), from scratch."""
        self._add(X, reset=True)
        self._stream.merged()
        return self

    def partial_fit(self, X: Matrix, y: None = None) -> Self:
        """Add a chunk of rows to the clusters so far."""
        self._add(X, reset=not hasattr(self, "_stream"))
        return self

    def predict(self, X: Matrix) -> Ints:
        """The cluster of each row's most similar first-pass centroid; -1 if none is similar."""
        check_is_fitted(self)
        return self._stream.nearest(as_rows(self._validated(X, reset=False)), self.threads)

    @property
    def final_clusters_(self) -> Ints:
        """For each first-pass cluster, the cluster that holds it now."""
        return self._stream.merged()[1]

    @property
    def labels_(self) -> Ints:
        """Shape (n_samples,); the cluster of each row of the latest call."""
        return self.final_clusters_[self.first_labels_]

    @property
    def n_clusters_(self) -> int:
        """The number of clusters so far."""
        return self._stream.merged()[0].n_clusters

    @property
    def cluster_centers_(self) -> sparse.csr_array:
        """Shape (n_clusters_, n_features); the mean of each cluster's rows."""
        return self._stream.merged()[0].means().to_csr()

    def _add(self, X: Matrix, *, reset: bool) -> None:
        rows = as_rows(self._validated(X, reset=reset))
        if reset:
            self._stream = Stream(
                self.threshold, self.merge_threshold, metric=self.metric, seed=self._seed()
            )
        self.first_labels_ = self._stream.add(rows)
        self.n_comparisons_ = self._stream.first.comparisons
