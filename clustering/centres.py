"""What stands for a cluster: the sum of its rows, its direction and its heaviest columns."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import kernel
from clustering.rows import Floats, Ints, Rows, add_to_dense, as_rows, entries, fetch_ahead
from clustering.threads import map_ranges


@kernel
def members_by_label(labels: Ints, n_labels: int) -> tuple[Ints, Ints]:
    """`(members, offsets)`: label i has the rows `members[offsets[i]:offsets[i + 1]]`, in order."""
    offsets = np.zeros(n_labels + 2, np.int32)
    for label in labels:
        offsets[label + 2] += 1
    for label in range(n_labels):
        offsets[label + 2] += offsets[label + 1]
    members = np.empty(len(labels), np.int32)
    for row in range(len(labels)):
        members[offsets[labels[row] + 1]] = row
        offsets[labels[row] + 1] += 1
    return members, offsets[:-1]


def cluster_sums(rows: Rows, labels: Ints) -> Rows:
    """One row per cluster: the sum of its rows. Normalised, these are the centres."""
    return as_rows(_unsorted_sums(rows, labels).to_csr().tocsc())


def i2(rows: Rows, labels: Ints) -> float:
    """The I2 criterion: the lengths of the clusters' sums, added up.

    For unit rows it equals the total of each row's cosine to its own centre.
    """
    sums = _unsorted_sums(rows, labels).to_csr().astype(np.float64)
    return float(np.sqrt(sums.power(2).sum(axis=1)).sum())


def top_columns(rows: Rows, labels: Ints, count: int) -> Ints:
    """Shape (n_clusters, count): the heaviest columns of each cluster's sum, padded with -1."""
    sums = _unsorted_sums(rows, labels)
    columns = np.full((sums.n_rows, count), -1, np.int32)
    if count:
        _fill_top_columns(sums, columns)
    return columns


def nearest_centres(rows: Rows, centres: Rows, threads: int | None = None) -> Ints:
    """The centre with the greatest dot product for each row; the first of them on a tie."""
    by_column = as_rows(centres.to_csr().T)
    nearest = np.empty(rows.n_rows, np.int32)
    map_ranges(
        lambda start, stop: _fill_nearest(rows, start, stop, by_column, nearest),
        rows.n_rows,
        threads,
    )
    return nearest


def _unsorted_sums(rows: Rows, labels: Ints) -> Rows:
    members, offsets = members_by_label(labels, int(labels.max(initial=-1)) + 1)
    # One spare entry, because the kernel writes a column down before it knows that it is new.
    room = len(rows.data) + 1
    sums = Rows(
        np.zeros_like(offsets), np.empty(room, np.int32), np.empty(room, np.float32), rows.n_columns
    )
    used = _fill_sums(rows, members, offsets, sums, np.zeros(rows.n_columns))
    return sums._replace(indices=sums.indices[:used], data=sums.data[:used])


@kernel
def _fill_sums(rows: Rows, members: Ints, offsets: Ints, sums: Rows, total: Floats) -> int:
    last_seen_in = np.full(rows.n_columns, -1, np.int32)
    used = 0
    for cluster in range(len(offsets) - 1):
        for member in range(offsets[cluster], offsets[cluster + 1]):
            fetch_ahead(rows, members, member)
            for entry in entries(rows, members[member]):
                column = np.uint32(rows.indices[entry])
                sums.indices[np.uint64(used)] = column
                used += last_seen_in[column] != cluster
                last_seen_in[column] = cluster
                total[column] += rows.data[entry]
        sums.indptr[cluster + 1] = used
        for entry in entries(sums, cluster):
            sums.data[entry] = total[sums.indices[entry]]
            total[sums.indices[entry]] = 0.0
    return used


@kernel
def _fill_top_columns(sums: Rows, columns: Ints) -> None:
    last = columns.shape[1] - 1
    weights: NDArray[np.float32] = np.empty(last + 1, np.float32)
    for cluster in range(len(columns)):
        weights[:] = 0.0
        for entry in entries(sums, cluster):
            weight = sums.data[entry]
            if weight <= weights[last]:
                continue
            place = last
            while place > 0 and weights[place - 1] < weight:
                weights[place] = weights[place - 1]
                columns[cluster, place] = columns[cluster, place - 1]
                place -= 1
            weights[place] = weight
            columns[cluster, place] = sums.indices[entry]


@kernel
def _fill_nearest(rows: Rows, start: int, stop: int, by_column: Rows, nearest: Ints) -> None:
    dots = np.empty(by_column.n_columns)
    for row in range(start, stop):
        dots[:] = 0.0
        for entry in entries(rows, row):
            add_to_dense(by_column, rows.indices[entry], np.float64(rows.data[entry]), dots)
        nearest[row] = np.argmax(dots)
