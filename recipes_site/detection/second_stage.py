"""Dividing dish groups into close clusters, by bisection or by another mode in its place."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from clustering.ccc import LinkRule, ccc
from clustering.centres import members_by_label
from clustering.partition import partition
from clustering.rows import Ints, Rows, as_rows, unit_rows
from clustering.streaming import stream_clusters
from clustering.two_stage import CloseClusters, find_close_clusters
from recipes_site.detection.options import Options, SecondStage


def divide_groups(
    weights: sparse.csr_array, groups: NDArray[np.int32], options: Options
) -> CloseClusters:
    """A group is divided in the same way alone, in any batch and in the whole collection."""
    if options.second_stage == SecondStage.BISECTION:
        return find_close_clusters(weights, groups, min_gain=options.min_gain)
    rows = unit_rows(weights)
    members, offsets = members_by_label(groups, int(groups.max(initial=-1)) + 1)
    matrix, clusters, n_clusters = rows.to_csr(), np.empty(len(groups), np.int32), 0
    for group in filter(len, np.split(members, offsets[1:-1])):
        labels = _divide(as_rows(matrix[group]), options)
        clusters[group] = n_clusters + labels
        n_clusters += int(labels.max()) + 1
    return CloseClusters(groups, clusters, rows)


def _divide(rows: Rows, options: Options) -> Ints:
    match options.second_stage:
        case SecondStage.CCC:
            return ccc(rows, LinkRule(options.min_similarity)).labels
        case SecondStage.STREAMING:
            return stream_clusters([rows], options.min_similarity).labels
        case _:
            return partition(rows, max_size=options.max_size).labels
