"""How well clusters match known classes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse


class Entropies(NamedTuple):
    """Both are in bits, and 0 for a perfect clustering.

    Attributes:
        impurity: E_t, the entropy of the classes inside a cluster, averaged over the items.
        dispersion: E_c, the entropy of the clusters inside a class, averaged over the items.
    """

    impurity: float
    dispersion: float


def entropies(classes: ArrayLike, labels: ArrayLike) -> Entropies:
    """E_t and E_c of Sarmento and others (2009), given each item's class and cluster."""
    counts = _contingency(_numbered(labels), _numbered(classes)).tocoo()
    shares = counts.data / counts.sum()
    return Entropies(
        float(shares @ np.log2(counts.sum(axis=1)[counts.row] / counts.data)),
        float(shares @ np.log2(counts.sum(axis=0)[counts.col] / counts.data)),
    )


def routing_scores(
    classes: ArrayLike, labels: ArrayLike, query_classes: ArrayLike, query_labels: ArrayLike
) -> tuple[float, float]:
    """Mean precision and recall when each query retrieves the whole cluster it is routed to.

    The relevant items are those of the query's class. Retrieving none of them scores 0.
    """
    n_items = np.size(classes)
    all_labels = _numbered(np.append(labels, query_labels))
    all_classes = _numbered(np.append(classes, query_classes))
    counts = _contingency(all_labels, all_classes, np.arange(len(all_labels)) < n_items)
    routed, wanted = all_labels[n_items:], all_classes[n_items:]
    hits = counts[routed, wanted]
    precision = hits / np.maximum(counts.sum(axis=1)[routed], 1)
    recall = hits / np.maximum(counts.sum(axis=0)[wanted], 1)
    return float(precision.mean()), float(recall.mean())


def _numbered(names: ArrayLike) -> np.ndarray:
    return np.unique(names, return_inverse=True)[1]


def _contingency(
    labels: np.ndarray, classes: np.ndarray, counted: np.ndarray | bool = True
) -> sparse.csr_array:
    if len(labels) != len(classes) or not len(labels):
        raise ValueError(f"expected a class for each label, got {len(classes)} for {len(labels)}")
    return sparse.csr_array((np.ones(len(labels)) * counted, (labels, classes)))
