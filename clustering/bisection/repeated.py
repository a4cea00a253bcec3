"""Repeated bisection from end to end: fold identical rows, grow the tree, refine."""

from dataclasses import dataclass

import numpy as np

from clustering.bisection import moves
from clustering.bisection.folding import fold
from clustering.bisection.packing import pack_rows
from clustering.bisection.tree import SplitTree, grow_trees
from clustering.centres import members_by_label
from clustering.rows import Ints, Matrix, Rows, unit_rows
from clustering.threads import map_threads, thread_count

DEFAULT_MIN_GAIN = 1.5
# Sets are divided a batch at a time, so that every level of splits finds its rows in the cache.
BATCH_ROWS = 30_000


@dataclass(frozen=True)
class Bisection:
    """The cluster of each row, numbered from 0, and the splits that led there."""

    labels: Ints
    tree: SplitTree


def repeated_bisection(
    matrix: Matrix,
    n_clusters: int | None = None,
    *,
    min_gain: float | None = None,
    refine: bool = False,
    seed: int = 0,
    threads: int | None = None,
) -> Bisection:
    """Cluster the rows of a matrix by their cosines.

    Args:
        matrix: shape (n_rows, n_columns), sparse or dense. The length of a row does not matter.
        n_clusters: stop at this many clusters. There are fewer if fewer rows differ.
        min_gain: make no split that raises I2 by less. By default there is no such limit when
            `n_clusters` is given, and it is `DEFAULT_MIN_GAIN` otherwise.
        refine: afterwards, let rows move between any two clusters.
        seed: the same seed gives the same result on any number of threads.
        threads: by default, one for each CPU.
    """
    rows = unit_rows(matrix, any_order=True)
    return bisect_rows(
        rows, n_clusters, min_gain=min_gain, refine=refine, seed=seed, threads=threads
    )


def bisect_rows(
    rows: Rows,
    n_clusters: int | None,
    *,
    min_gain: float | None,
    refine: bool,
    seed: int,
    threads: int | None,
) -> Bisection:
    """`repeated_bisection` on rows that already have unit length."""
    if min_gain is None:
        min_gain = DEFAULT_MIN_GAIN if n_clusters is None else 0.0
    one_root = np.zeros(rows.n_rows, np.int32)
    rows, firsts, copies = fold(rows, one_root)
    labels, tree = grow_trees(
        rows, copies, one_root, n_clusters=n_clusters, min_gain=min_gain, seed=seed, threads=threads
    )
    moves.settle(rows, copies, labels, tree, threads)
    if refine:
        moves.refine(rows, copies, labels, tree, threads)
    return Bisection(labels[firsts], tree)


def bisect_each(
    rows: Rows,
    roots: Ints,
    min_gain: float,
    *,
    damp_copies: bool = False,
    seed: int,
    threads: int | None,
) -> Ints:
    """Divide many sets of unit rows at once, by splits alone, and label the rows across all sets.

    Args:
        roots: the number of each row's set, which also seeds that set's splits.
        damp_copies: let n identical rows weigh 1 + ln(n) instead of n.
    """
    batches = _batches(roots)
    threads_each = max(1, thread_count(threads) // len(batches))

    def divide(members: Ints) -> Ints:
        own = roots[members]
        batch, firsts, weights = fold(pack_rows(rows, members), own)
        if damp_copies:
            weights[weights > 0] = 1 + np.log(weights[weights > 0])
        found, _ = grow_trees(
            batch, weights, own, n_clusters=None, min_gain=min_gain, seed=seed, threads=threads_each
        )
        return found[firsts]

    labels, n_labels = np.empty(rows.n_rows, np.int32), 0
    for members, found in zip(batches, map_threads(divide, batches, threads), strict=True):
        labels[members] = found + n_labels
        n_labels += found.max(initial=-1) + 1
    return labels


def _batches(roots: Ints) -> list[Ints]:
    """The rows of whole sets, in the sets' order, about `BATCH_ROWS` at a time."""
    numbers, set_of = np.unique(roots, return_inverse=True)
    members, offsets = members_by_label(set_of.astype(np.int32), len(numbers))
    cuts = offsets[np.searchsorted(offsets, np.arange(BATCH_ROWS, len(roots), BATCH_ROWS))]
    return np.split(members, np.unique(cuts[cuts < len(roots)]))
