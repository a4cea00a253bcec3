"""One-pass and two-pass streaming clustering, of rows in memory or of chunks of them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from clustering.rows import Ints, Rows
from clustering.shuffling import shuffled
from clustering.similarity import lowest_match, metric_code
from clustering.streaming.centroids import Centroids
from clustering.threads import map_ranges

DEFAULT_THRESHOLD = 0.5


class Streamed(NamedTuple):
    """The cluster of each row, numbered from 0, after the last pass and after the first.

    Attributes:
        comparisons: for each pass, the centroids that stood when a row arrived, added up.
    """

    labels: Ints
    first_labels: Ints
    comparisons: tuple[int, ...]


class Stream:
    """Rows arrive in chunks, and each joins its most similar centroid or opens a cluster.

    Args:
        threshold: the lowest similarity at which a row joins, above 0 and at most 1.
        merge_threshold: the same for a second pass, which streams the first pass's centroids.
            Without it there is one pass.
        metric: "dice", "jaccard" or "cosine".
        seed: seeds the order of the rows inside each chunk.
    """

    def __init__(
        self,
        threshold: float = DEFAULT_THRESHOLD,
        merge_threshold: float | None = None,
        *,
        metric: str = "dice",
        seed: int = 0,
    ) -> None:
        self.first = Centroids(metric_code(metric), lowest_match(threshold))
        self._merge_lowest = (
            None if merge_threshold is None else lowest_match(merge_threshold, "merge_threshold")
        )
        self._seed = seed
        self._merged: tuple[Centroids, Ints] | None = None

    def add(self, rows: Rows) -> Ints:
        """The first-pass cluster of each row, for good. A later chunk may have more columns."""
        self._merged = None
        return self.first.add(rows, shuffled(rows.n_rows, self._seed), np.ones(rows.n_rows))

    def merged(self) -> tuple[Centroids, Ints]:
        """The final clusters of all rows so far, and the one that holds each first-pass cluster."""
        if self._merged is None:
            first, each = self.first, np.arange(self.first.n_clusters, dtype=np.int32)
            if self._merge_lowest is None:
                self._merged = first, each
            else:
                second = Centroids(first.metric, self._merge_lowest)
                self._merged = second, second.add(first.means(), each, first.sizes())
        return self._merged

    def result(self, first_labels: Ints) -> Streamed:
        """What has become of the rows to which `add` gave these labels."""
        last, final_of = self.merged()
        passes = (self.first,) if last is self.first else (self.first, last)
        return Streamed(final_of[first_labels], first_labels, tuple(p.comparisons for p in passes))

    def nearest(self, rows: Rows, threads: int | None = None) -> Ints:
        """The final cluster of each row's most similar first-pass centroid; -1 if it has none."""
        parts = map_ranges(lambda *span: self.first.nearest(rows, *span), rows.n_rows, threads)
        return np.append(self.merged()[1], np.int32(-1))[_joined(parts)]


def stream_clusters(
    chunks: Iterable[Rows],
    threshold: float = DEFAULT_THRESHOLD,
    merge_threshold: float | None = None,
    *,
    metric: str = "dice",
    seed: int = 0,
) -> Streamed:
    """Cluster the rows of all chunks, holding one chunk at a time. See `Stream` for the rest."""
    stream = Stream(threshold, merge_threshold, metric=metric, seed=seed)
    return stream.result(_joined(map(stream.add, chunks)))


def _joined(parts: Iterable[Ints]) -> Ints:
    return np.concatenate([np.empty(0, np.int32), *parts])
