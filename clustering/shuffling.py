"""The order in which the order-dependent modes meet their rows."""

import numpy as np

from clustering.rows import Ints


def shuffled(n_rows: int, seed: int) -> Ints:
    """The numbers below `n_rows`, in an order that depends only on the seed."""
    return np.random.default_rng(seed).permutation(np.arange(n_rows, dtype=np.int32))
