"""The sums of a growing set of clusters, indexed by column, and one pass of rows over them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from clustering.jit import inlined, kernel
from clustering.rows import Floats, Ints, Rows, as_rows, entries, squared_length
from clustering.similarity import similarity

_FIRST_ROOM = 4


class _Index(NamedTuple):
    """Column c has the `lengths[c]` slots from `starts[c]`, ascending by cluster.

    A column's room is a power of two. When that is full it moves to the end of the slots.
    """

    starts: NDArray[np.int64]
    lengths: NDArray[np.int64]
    clusters: NDArray[np.uint32]  # by slot
    sums: Floats  # by slot
    sizes: Floats  # by cluster
    squares: Floats  # by cluster: the squared length of its sum
    dots: Floats  # by cluster: scratch space, all zero between rows


class Centroids:
    """Clusters that rows join one at a time. Memory grows with the sums, not with the rows."""

    def __init__(self, metric: int, lowest: float) -> None:
        self.metric, self.lowest = metric, lowest
        self.n_clusters = self.comparisons = self._n_slots = self._n_columns = 0
        self._blank_cluster = -1
        kinds = (np.int64, np.int64, np.uint32, float, float, float, float)
        self._index = _Index(*(np.zeros(0, kind) for kind in kinds))

    def add(self, rows: Rows, order: Ints, weights: Floats) -> Ints:
        """Let the rows join in `order`, row i as `weights[i]` items. Returns each row's cluster."""
        labels = np.empty(rows.n_rows, np.int32)
        self._n_columns = max(self._n_columns, rows.n_columns)
        self._reserve(self._n_columns, "starts", "lengths")
        self._reserve(self.n_clusters + rows.n_rows, "sizes", "squares", "dots")
        wanted = self._n_slots + _FIRST_ROOM * min(len(rows.data), 1 << 16)
        while len(order):
            self._reserve(wanted, "clusters", "sums")
            state = (self.n_clusters, self._n_slots, self._blank_cluster)
            done, comparisons, wanted, state = _join(
                rows, order, weights, self.metric, self.lowest, self._index, state, labels
            )
            self.n_clusters, self._n_slots, self._blank_cluster = state
            self.comparisons += comparisons
            order = order[done:]
        return labels

    def nearest(self, rows: Rows, start: int, stop: int) -> Ints:
        """The most similar cluster to each of these rows, or -1 where none is similar at all."""
        index = self._index._replace(dots=np.zeros(self.n_clusters))
        asked = np.arange(start, stop, dtype=np.int32)
        return _nearest(rows, asked, self.metric, index, self._blank_cluster)

    def sizes(self) -> Floats:
        """The number of items in each cluster."""
        return self._index.sizes[: self.n_clusters]

    def means(self) -> Rows:
        """One row per cluster: its centroid."""
        index = self._index
        columns = np.repeat(np.arange(len(index.lengths)), index.lengths)
        shifts = index.starts - (np.cumsum(index.lengths) - index.lengths)
        slots = np.arange(len(columns)) + shifts[columns]
        clusters = index.clusters[slots]
        cells = (index.sums[slots] / index.sizes[clusters], (clusters, columns))
        return as_rows(sparse.coo_array(cells, shape=(self.n_clusters, self._n_columns)))

    def _reserve(self, length: int, *names: str) -> None:
        for name in names:
            old = getattr(self._index, name)
            if len(old) < length:
                new = np.zeros(max(length, 2 * len(old)), old.dtype)
                new[: len(old)] = old
                self._index = self._index._replace(**{name: new})


@inlined
def _slots(index: _Index, column: int) -> range:
    start = index.starts[column]
    return range(np.uint64(start), np.uint64(start + index.lengths[column]))


@inlined
def _room_to_move(length: int) -> int:
    """The new room that a column of this length needs for one more cluster, or 0."""
    if length == 0:
        return _FIRST_ROOM
    return 2 * length if length >= _FIRST_ROOM and length & (length - 1) == 0 else 0


@kernel
def _best_match(
    rows: Rows, row: int, metric: int, index: _Index, n_clusters: int
) -> tuple[int, float]:
    """The cluster whose centroid is most similar to a row, the oldest on a tie; and how similar."""
    dots, touched = index.dots, 0
    for entry in entries(rows, row):
        weight = np.float64(rows.data[entry])
        touched += index.lengths[rows.indices[entry]]
        for slot in _slots(index, rows.indices[entry]):
            dots[index.clusters[slot]] += weight * index.sums[slot]
    square = squared_length(rows, row)
    best = (-1, 0.0)
    if touched >= n_clusters:
        for cluster in range(n_clusters):
            best = _better(index, metric, square, cluster, best)
    else:
        for entry in entries(rows, row):
            for slot in _slots(index, rows.indices[entry]):
                best = _better(index, metric, square, np.int64(index.clusters[slot]), best)  # type: ignore[arg-type]
    return best


@inlined
def _better(
    index: _Index, metric: int, square: float, cluster: int, best: tuple[int, float]
) -> tuple[int, float]:
    """The better match of `cluster` and `best`. The cluster's dot product is used up."""
    place = np.uint64(cluster)
    size = index.sizes[place]
    # Scaling the row up to the sum gives the similarity of scaling the sum down to the mean.
    score = similarity(metric, index.dots[place] * size, square * size * size, index.squares[place])
    index.dots[place] = 0.0
    if score >= best[1] and (score > best[1] or cluster < best[0]):
        return cluster, score
    return best


@inlined
def _slot_for(index: _Index, column: int, cluster: int, n_slots: int) -> tuple[int, int]:
    """A cluster's slot in a column, opened if need be; and the new count of slots in use."""
    start, length = index.starts[column], index.lengths[column]
    # Most rows join one of the oldest clusters, so the search starts at the front.
    low, high = 0, 0
    while high < length and index.clusters[start + high] < cluster:
        low, high = high + 1, min(2 * high + 1, length)
    while low < high:
        middle = (low + high) >> 1
        if index.clusters[start + middle] < cluster:
            low = middle + 1
        else:
            high = middle
    if low < length and index.clusters[start + low] == cluster:
        return start + low, n_slots
    room = _room_to_move(length)
    if room:
        for step in range(length):
            index.clusters[n_slots + step] = index.clusters[start + step]
            index.sums[n_slots + step] = index.sums[start + step]
        start = index.starts[column] = n_slots
        n_slots += room
    for slot in range(start + length, start + low, -1):
        here, before = np.uint64(slot), np.uint64(slot - 1)
        index.clusters[here], index.sums[here] = index.clusters[before], index.sums[before]
    index.clusters[start + low], index.sums[start + low] = cluster, 0.0
    index.lengths[column] += 1
    return start + low, n_slots


@kernel
def _join(
    rows: Rows,
    order: Ints,
    weights: Floats,
    metric: int,
    lowest: float,
    index: _Index,
    state: tuple[int, int, int],
    labels: Ints,
) -> tuple[int, int, int, tuple[int, int, int]]:
    """Add rows while the slots last. Returns rows done, comparisons, slots wanted and `state`."""
    n_clusters, n_slots, blank_cluster = state
    done = comparisons = wanted = 0
    for row in order:
        wanted = n_slots
        for entry in entries(rows, row):
            wanted += _room_to_move(index.lengths[rows.indices[entry]])
        if wanted > len(index.sums):
            break
        comparisons += n_clusters
        if rows.indptr[row] == rows.indptr[row + 1]:
            cluster = blank_cluster = n_clusters if blank_cluster < 0 else blank_cluster
        else:
            cluster, score = _best_match(rows, row, metric, index, n_clusters)
            if score < lowest:
                cluster = n_clusters
        n_clusters += cluster == n_clusters
        for entry in entries(rows, row):
            slot, n_slots = _slot_for(index, rows.indices[entry], cluster, n_slots)
            added = weights[row] * rows.data[entry]
            index.squares[cluster] += added * (2 * index.sums[slot] + added)
            index.sums[slot] += added
        index.sizes[cluster] += weights[row]
        labels[row] = cluster
        done += 1
    return done, comparisons, wanted, (n_clusters, n_slots, blank_cluster)


@kernel
def _nearest(rows: Rows, asked: Ints, metric: int, index: _Index, blank_cluster: int) -> Ints:
    nearest = np.empty_like(asked)
    for place, row in enumerate(asked):
        cluster, _ = _best_match(rows, row, metric, index, len(index.dots))
        nearest[place] = cluster if len(entries(rows, row)) else blank_cluster
    return nearest
