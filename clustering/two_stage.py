"""Clustering twice: into groups by dish and method, then each group by surprising ingredients."""

from dataclasses import dataclass

from numpy.typing import ArrayLike
from scipy import sparse

from clustering.bisection import bisect_each, repeated_bisection
from clustering.centres import cluster_sums, top_columns
from clustering.rows import Ints, Matrix, Rows, normalized, one_per_row, unit_rows
from clustering.srfiif import srfiif

# With a method at half the weight of a dish, this parts "fried X" from "baked X" once there are
# about five of each, and from plain "X" at about forty.
GROUP_MIN_GAIN = 0.25
# Halving n unrelated rows gains 0.41 * sqrt(n), so about a dozen of them stay together.
CLUSTER_MIN_GAIN = 1.5


@dataclass(frozen=True)
class CloseClusters:
    """Rows in groups, and in close clusters inside those.

    Attributes:
        groups: shape (n_rows,); the group of each row.
        clusters: shape (n_rows,); its close cluster, numbered from 0 in the order of the groups.
        rows: the weighted terms that were clustered, at unit length.
    """

    groups: Ints
    clusters: Ints
    rows: Rows

    def top_columns(self, count: int = 3) -> Ints:
        """Shape (n_clusters, count): the terms that set each cluster apart, padded with -1."""
        return top_columns(self.rows, self.clusters, count)

    def centres(self) -> sparse.csr_array:
        """Shape (n_clusters, n_terms), with unit rows; that of all-zero rows is empty."""
        return normalized(cluster_sums(self.rows, self.clusters)).to_csr()


def cluster_twice(
    group_features: Matrix,
    title_terms: Matrix,
    other_terms: Matrix,
    kinds: ArrayLike,
    *,
    alpha: float = 1.0,
    beta: float = 0.5,
    exclude: ArrayLike = (),
    n_groups: int | None = None,
    group_min_gain: float = GROUP_MIN_GAIN,
    cluster_min_gain: float = CLUSTER_MIN_GAIN,
    seed: int = 0,
    threads: int | None = None,
) -> CloseClusters:
    """`find_groups`, `srfiif` and `find_close_clusters` in turn; see each for its arguments."""
    groups = find_groups(
        group_features,
        kinds,
        n_groups=n_groups,
        min_gain=group_min_gain,
        seed=seed,
        threads=threads,
    )
    weights = srfiif(title_terms, other_terms, kinds, alpha=alpha, beta=beta, exclude=exclude)
    return find_close_clusters(
        weights, groups, min_gain=cluster_min_gain, seed=seed, threads=threads
    )


def find_groups(
    features: Matrix,
    kinds: ArrayLike,
    *,
    n_groups: int | None = None,
    min_gain: float = GROUP_MIN_GAIN,
    seed: int = 0,
    threads: int | None = None,
) -> Ints:
    """The first stage: the group of each row, numbered from 0.

    Args:
        features: shape (n_rows, n_features); the weights of the dish and methods in each title.
        kinds: shape (n_rows,); each row's dish, or -1. Each dish starts as a group, because
            bisecting everything would first divide by method and so scatter every dish.
        n_groups: instead, bisect everything into this many groups (fewer if fewer rows differ).
        min_gain: otherwise, make every split that gains this much. Here n identical rows weigh
            1 + ln(n), so that a large site does not get a group for every variant of a title.
    """
    if n_groups is not None:
        return repeated_bisection(features, n_groups, seed=seed, threads=threads).labels
    rows = unit_rows(features)
    roots = one_per_row(kinds, rows, "kinds")
    return bisect_each(rows, roots, min_gain, damp_copies=True, seed=seed, threads=threads)


def find_close_clusters(
    weights: Matrix,
    groups: ArrayLike,
    *,
    min_gain: float = CLUSTER_MIN_GAIN,
    seed: int = 0,
    threads: int | None = None,
) -> CloseClusters:
    """The second stage, on all groups or on any batch of whole groups.

    A group is divided in the same way in every batch, given the same number, the same weights
    and the same order of its rows.

    Args:
        weights: shape (n_rows, n_terms); these rows of the `srfiif` of the whole collection.
        groups: shape (n_rows,); the group of each row.
        min_gain: make every split that gains this much. More gives larger clusters.
    """
    rows = unit_rows(weights)
    roots = one_per_row(groups, rows, "groups")
    clusters = bisect_each(rows, roots, min_gain, seed=seed, threads=threads)
    return CloseClusters(roots, clusters, rows)
