"""The clustering engine: matrices in, clusters out.

Names are imported on first use, so that only those who ask for an estimator load scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clustering.bisection import repeated_bisection as repeated_bisection
    from clustering.bisection.estimator import RepeatedBisection as RepeatedBisection
    from clustering.ccc.estimator import (
        ConnectedComponentsClustering as ConnectedComponentsClustering,
    )
    from clustering.partition.estimator import SimilarityPartitioning as SimilarityPartitioning
    from clustering.snippet import Snippet as Snippet
    from clustering.snippet import cluster_snippets as cluster_snippets
    from clustering.streaming.estimator import StreamingClustering as StreamingClustering
    from clustering.two_stage import cluster_twice as cluster_twice

_MODULE_OF = {
    "ConnectedComponentsClustering": "clustering.ccc.estimator",
    "RepeatedBisection": "clustering.bisection.estimator",
    "SimilarityPartitioning": "clustering.partition.estimator",
    "Snippet": "clustering.snippet",
    "StreamingClustering": "clustering.streaming.estimator",
    "cluster_snippets": "clustering.snippet",
    "cluster_twice": "clustering.two_stage",
    "repeated_bisection": "clustering.bisection",
}

__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
