"""Repeated bisection from end to end: fold identical rows, grow the tree, refine."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clustering.bisection.folding import fill_empty_rows, first_identical
from clustering.bisection.tree import SplitTree, grow_trees
from clustering.rows import Floats, Ints, Matrix, Rows, unit_rows

DEFAULT_MIN_GAIN = 1.5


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
    return bisect_rows(
        unit_rows(matrix), n_clusters, min_gain=min_gain, refine=refine, seed=seed, threads=threads
    )


def bisect_rows(
    rows: Rows,
    n_clusters: int | None = None,
    *,
    min_gain: float | None = None,
    refine: bool = False,
    roots: Ints | None = None,
    weigh_copies: Callable[[Floats], Floats] | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Bisection:
    """`repeated_bisection` on unit rows, with two more controls.

    Args:
        roots: a number for each row. Rows with different numbers start in different clusters.
        weigh_copies: the weight of a set of identical rows, given its size; by default the size.
    """
    if n_clusters is not None and n_clusters < 1:
        raise ValueError(f"n_clusters must be at least 1, not {n_clusters}")
    if min_gain is None:
        min_gain = DEFAULT_MIN_GAIN if n_clusters is None else 0.0
    if not min_gain >= 0:
        raise ValueError(f"min_gain must be at least 0, not {min_gain}")
    if roots is None:
        roots = np.zeros(rows.n_rows, np.int32)

    rows = fill_empty_rows(rows)
    firsts = first_identical(rows, roots)
    weights = np.bincount(firsts, minlength=rows.n_rows).astype(np.float64)
    if weigh_copies is not None:
        weights[weights > 0] = weigh_copies(weights[weights > 0])
    labels, tree = grow_trees(
        rows, weights, roots, n_clusters=n_clusters, min_gain=min_gain, seed=seed, threads=threads
    )
    return Bisection(labels[firsts], tree)
