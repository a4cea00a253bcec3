"""K-way passes: moving rows between clusters, to mend what an early split cut through.

Rows move within a neighbourhood, a subtree with a bounded number of clusters, so time and memory
stay linear in the rows. Each batch of rows is scored on threads against frozen sums. Then the
proposed moves are checked and made one by one, so I2 never falls and threads change nothing.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.bisection.packing import pack_rows
from clustering.bisection.tree import SplitTree
from clustering.centres import members_by_label
from clustering.jit import inlined, kernel
from clustering.rows import Floats, Ints, Rows, entries
from clustering.threads import map_ranges, map_threads

NEARBY = 32  # clusters in a neighbourhood of the one pass that is always made
MAX_REACH = 2048  # clusters in a neighbourhood of refinement; a power of two
MAX_SUMS = 2**27  # cells in its table of sums, which lowers the reach for very many columns
MAX_PASSES = 8
SETTLED_SHARE = 0.01  # of I2: a pass that adds less than this is the last
BATCH = 8192
LANES = 16  # the table's width is a multiple of this, for whole SIMD registers


class Neighbourhood(NamedTuple):
    """Some clusters and their rows, with rows, columns and clusters all renumbered from 0."""

    rows: Rows
    weights: Floats
    labels: Ints
    sizes: Ints
    sums: NDArray[np.float32]  # shape (n_columns, at least n_clusters)
    squares: Floats  # each sum's squared length


def settle(rows: Rows, weights: Floats, labels: Ints, tree: SplitTree, threads: int | None) -> None:
    """Update `labels` by one pass among nearby clusters, which costs about one level of splits."""
    map_threads(
        lambda part: _improve(rows, weights, labels, *part, passes=1, threads=1),
        _neighbourhoods(labels, tree, NEARBY),
        threads,
    )


def refine(rows: Rows, weights: Floats, labels: Ints, tree: SplitTree, threads: int | None) -> None:
    """Update `labels` by passes among all clusters, or as many as `MAX_REACH`."""
    in_use = np.zeros(rows.n_columns, bool)
    in_use[rows.indices] = True
    reach = int(np.clip(MAX_SUMS // max(1, in_use.sum()), NEARBY, MAX_REACH))
    for part in _neighbourhoods(labels, tree, reach):
        _improve(rows, weights, labels, *part, passes=MAX_PASSES, threads=threads)


def _neighbourhoods(labels: Ints, tree: SplitTree, reach: int) -> list[tuple[Ints, range]]:
    """The rows and clusters of each largest subtree with 2 to `reach` clusters."""
    # Folded copies have the label -1, which the shift sets aside.
    members, offsets = members_by_label(labels + 1, int(labels.max(initial=0)) + 2)
    found, nodes = [], [0] if len(tree.clusters) else []
    while nodes:
        node = nodes.pop()
        clusters = tree.clusters_under(node)
        if len(clusters) > reach:
            nodes.extend(tree.children[node])
        elif len(clusters) > 1:
            inside = members[offsets[clusters.start + 1] : offsets[clusters.stop + 1]]
            found.append((np.sort(inside), clusters))
    return found


def _improve(
    rows: Rows,
    weights: Floats,
    labels: Ints,
    members: Ints,
    clusters: range,
    *,
    passes: int,
    threads: int | None,
) -> None:
    own_rows, own_labels = pack_rows(rows, members), labels[members] - np.int32(clusters.start)
    width = -(-len(clusters) // LANES) * LANES
    area = Neighbourhood(
        own_rows,
        weights[members],
        own_labels,
        np.bincount(own_labels).astype(np.int32),
        np.zeros((own_rows.n_columns, width), np.float32),
        np.zeros(len(clusters)),
    )
    _add_up(area)
    for _ in range(passes):
        before = np.sqrt(area.squares).sum()
        for start in range(0, len(members), BATCH):
            _move_batch(area, start, min(start + BATCH, len(members)), threads)
        if np.sqrt(area.squares).sum() - before <= SETTLED_SHARE * before:
            break
    labels[members] = own_labels + clusters.start


def _move_batch(area: Neighbourhood, first: int, last: int, threads: int | None) -> None:
    targets = map_ranges(
        lambda start, stop: _propose(area, first + start, first + stop),
        last - first,
        threads,
        step=BATCH // 8,
    )
    _move(area, first, np.concatenate(targets))


@kernel
def _add_up(area: Neighbourhood) -> None:
    for row, cluster in enumerate(area.labels):
        _add(area.rows, row, area.weights[row], area.sums, cluster)
    sums, squares = area.sums, area.squares
    for column in range(len(sums)):
        for cluster in range(len(squares)):
            squares[cluster] += np.float64(sums[column, cluster]) ** 2


@kernel
def _propose(area: Neighbourhood, start: int, stop: int) -> Ints:
    """The cluster that each row would do best to be in."""
    rows, sums = area.rows, area.sums
    squares = area.squares.astype(np.float32)
    lengths = np.sqrt(squares)
    dots, scores = np.empty(sums.shape[1], np.float32), np.empty(len(squares), np.float32)
    score_bits = scores.view(np.int32)
    targets = np.empty(stop - start, np.int32)
    for row in range(start, stop):
        _fill_dots(rows, row, sums, dots)
        own, weight = area.labels[row], np.float32(area.weights[row])
        # What the row adds to each cluster's length, per unit of weight, plus 1 to be positive.
        for cluster in range(len(scores)):
            growth = dots[cluster] + dots[cluster] + weight
            new_length = np.sqrt(abs(squares[cluster] + weight * growth))
            scores[cluster] = np.float32(1) + growth / (new_length + lengths[cluster])
        growth = dots[own] + dots[own] - weight
        scores[own] = 1 + growth / (np.sqrt(abs(squares[own] - weight * growth)) + lengths[own])
        # Positive floats sort as their bits do. With the cluster in the lowest bits, the argmax
        # is an integer maximum, which unlike a float one is vectorised.
        best = np.int32(0)
        for cluster in range(len(scores)):
            best = max(best, np.int32(score_bits[cluster] & -MAX_REACH | cluster))
        targets[row - start] = best & (MAX_REACH - 1)
    return targets


@inlined
def _fill_dots(rows: Rows, row: int, sums: NDArray[np.float32], dots: NDArray[np.float32]) -> None:
    """`dots = row @ sums`, four entries at a time to spare loads and stores of `dots`."""
    dots.fill(0)
    entry, stop = rows.indptr[row], rows.indptr[row + 1]
    while entry + 4 <= stop:
        a, b = np.uint32(rows.indices[entry]), np.uint32(rows.indices[entry + 1])
        c, d = np.uint32(rows.indices[entry + 2]), np.uint32(rows.indices[entry + 3])
        w, x = rows.data[entry], rows.data[entry + 1]
        y, z = rows.data[entry + 2], rows.data[entry + 3]
        for at in range(len(dots)):
            dots[at] += (w * sums[a, at] + x * sums[b, at]) + (y * sums[c, at] + z * sums[d, at])
        entry += 4
    for rest in range(entry, stop):
        a, w = np.uint32(rows.indices[rest]), rows.data[rest]
        for at in range(len(dots)):
            dots[at] += w * sums[a, at]


@kernel
def _move(area: Neighbourhood, first: int, targets: Ints) -> None:
    """Make those of the proposed moves that still raise I2 and leave no cluster empty."""
    rows, weights, labels, sizes, sums, squares = area
    for at, target in enumerate(targets):
        row = first + at
        own, weight = labels[row], weights[row]
        if target == own or sizes[own] == 1:
            continue
        to_own = to_target = 0.0
        for entry in entries(rows, row):
            column = np.uint32(rows.indices[entry])
            to_own += rows.data[entry] * sums[column, own]
            to_target += rows.data[entry] * sums[column, target]
        left = max(0.0, squares[own] + weight * (weight - 2 * to_own))
        joined = max(0.0, squares[target] + weight * (weight + 2 * to_target))
        if np.sqrt(left) + np.sqrt(joined) > np.sqrt(squares[own]) + np.sqrt(squares[target]):
            _add(rows, row, -weight, sums, own)
            _add(rows, row, weight, sums, target)
            squares[own], squares[target], labels[row] = left, joined, target
            sizes[own] -= 1
            sizes[target] += 1


@inlined
def _add(rows: Rows, row: int, weight: float, sums: NDArray[np.float32], cluster: int) -> None:
    for entry in entries(rows, row):
        sums[np.uint32(rows.indices[entry]), cluster] += weight * rows.data[entry]
