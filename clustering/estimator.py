"""What the scikit-learn estimators of all flat modes have in common."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import validate_data

from clustering.rows import Matrix


class SparseClusterer(ClusterMixin, BaseEstimator):
    """A clusterer of sparse or dense rows, whose `random_state` seeds its kernels."""

    random_state: Any

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _validated(self, X: Matrix, *, reset: bool) -> Matrix:
        """Check `X` as scikit-learn does, and note (`reset`) or compare its number of columns."""
        return validate_data(self, X, accept_sparse="csr", reset=reset)

    def _seed(self) -> int:
        """An integer `random_state` is itself the seed, as in the modes' plain functions."""
        generator = check_random_state(self.random_state)
        if isinstance(self.random_state, int | np.integer):
            return int(self.random_state)
        return int(generator.randint(np.iinfo(np.int32).max))
