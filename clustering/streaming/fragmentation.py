"""The paper's Markov model of how false negatives split one class into many clusters."""

import numpy as np

from clustering.rows import Floats


def fragment_probabilities(n_items: int, p_false_negative: float, max_clusters: int = 16) -> Floats:
    """Entry s - 1 is the chance that a class of `n_items` has been split into s clusters.

    An item opens a cluster when it fails to match all s that its class has so far, each time
    with `p_false_negative`. The last entry stands for `max_clusters` or more.
    """
    if min(n_items, max_clusters) < 1 or not 0 <= p_false_negative <= 1:
        raise ValueError("expected at least one item and one cluster, and a chance from 0 to 1")
    opens = float(p_false_negative) ** np.arange(1, max_clusters)
    transitions = np.diag(np.append(1 - opens, 1.0)) + np.diag(opens, 1)
    return np.linalg.matrix_power(transitions, n_items - 1)[0]
