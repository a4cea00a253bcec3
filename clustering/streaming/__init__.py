"""Streaming clustering in one or two passes, as described by Sarmento and others (2009).

The scikit-learn estimator is in `estimator`, which nothing here imports.
"""

from clustering.streaming.fragmentation import fragment_probabilities
from clustering.streaming.stream import Stream, Streamed, stream_clusters

__all__ = ["Stream", "Streamed", "fragment_probabilities", "stream_clusters"]
