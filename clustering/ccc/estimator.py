"""CCC as a scikit-learn estimator."""

from typing import Any, Self

from clustering.ccc import LinkRule, ccc
from clustering.estimator import SparseClusterer
from clustering.rows import Matrix, as_rows


class ConnectedComponentsClustering(SparseClusterer):
    """Links each row to a few similar ones, and takes the connected components as clusters.

    Args:
        threshold, metric, k_pos, k_max, min_shared: see `LinkRule`.
        random_state: seeds the shuffle. A seed gives the same result on any number of threads.
        threads: by default, one for each CPU.

    Attributes:
        labels_: shape (n_samples,); the cluster of each row.
        n_clusters_: the number of clusters found.
        links_: the `Links` that were found.
        n_comparisons_: the number of similarities that were computed.
    """

    def __init__(
        self,
        threshold: float = LinkRule.threshold,
        *,
        metric: str = LinkRule.metric,
        k_pos: int = LinkRule.k_pos,
        k_max: int = LinkRule.k_max,
        min_shared: int = LinkRule.min_shared,
        random_state: Any = None,
        threads: int | None = None,
    ) -> None:
        self.threshold = threshold
        self.metric = metric
        self.k_pos = k_pos
        self.k_max = k_max
        self.min_shared = min_shared
        self.random_state = random_state
        self.threads = threads

    def fit(self, X: Matrix, y: None = None) -> Self:
        """Cluster `X`, sparse or dense, of shape (n_samples, n_features)."""
        rule = LinkRule(self.threshold, self.metric, self.k_pos, self.k_max, self.min_shared)
        rows = as_rows(self._validated(X, reset=True))
        self.labels_, self.links_ = ccc(rows, rule, seed=self._seed(), threads=self.threads)
        self.n_clusters_ = int(self.labels_.max()) + 1
        self.n_comparisons_ = self.links_.comparisons
        return self
