"""Hierarchical partitioning by cosine, soft cosine or their ratio (Kaur and Laxmi).

The scikit-learn estimator is in `estimator`, which nothing here imports.
"""

from clustering.partition.relations import SIMILARITIES, relations, route
from clustering.partition.terms import cooccurrence, term_matrix
from clustering.partition.tree import Partition, partition

__all__ = [
    "SIMILARITIES",
    "Partition",
    "cooccurrence",
    "partition",
    "relations",
    "route",
    "term_matrix",
]
