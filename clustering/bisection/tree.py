"""Growing trees of splits: which clusters to bisect next, and when to stop."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from clustering.bisection.packing import pack_rows
from clustering.bisection.split import split_nodes
from clustering.centres import members_by_label
from clustering.hashing import mix
from clustering.jit import kernel
from clustering.rows import Floats, Ints, Rows
from clustering.threads import map_threads, thread_count

ROWS_WORTH_A_THREAD = 1000
# Towards a fixed number of clusters, a round takes the splits within this share of the best one.
ROUND_SHARE = 0.6

# A node owns order[start:stop]. Its split is worked out beforehand, since the gain decides on it.
NODE = np.dtype(
    [
        ("id", np.int32),
        ("start", np.int32),
        ("middle", np.int32),
        ("stop", np.int32),
        ("seed", np.int64),
        ("gain", np.float64),
    ]
)
Nodes = NDArray[np.void]


@dataclass(frozen=True)
class SplitTree:
    """The splits that were made. Roots come first, and every child after its parent.

    Attributes:
        children: shape (n_nodes, 2); both are -1 for a leaf.
        gains: shape (n_nodes,); what the node's split added to I2, or 0 for a leaf.
        clusters: shape (n_nodes,); a leaf's cluster, or -1. Leaves are numbered left to right.
    """

    children: Ints
    gains: Floats
    clusters: Ints

    @classmethod
    def blank(cls, n_nodes: int) -> Self:
        children = np.full((n_nodes, 2), -1, np.int32)
        return cls(children, np.zeros(n_nodes), np.full(n_nodes, -1, np.int32))

    def clusters_under(self, node: int) -> range:
        """The clusters that `node` was divided into."""
        first = last = node
        while self.clusters[first] < 0:
            first = self.children[first, 0]
        while self.clusters[last] < 0:
            last = self.children[last, 1]
        return range(self.clusters[first], self.clusters[last] + 1)


def grow_trees(
    rows: Rows,
    weights: Floats,
    roots: Ints,
    *,
    n_clusters: int | None,
    min_gain: float,
    seed: int,
    threads: int | None,
) -> tuple[Ints, SplitTree]:
    """Bisect the rows of each root until there are `n_clusters`, or no split gains `min_gain`.

    Rows of weight 0 take no part and get the label -1. A node's seed comes from its root's number
    and its path, so neither the threads nor the other roots affect how it is split.
    """
    if n_clusters is not None and n_clusters < 1:
        raise ValueError(f"n_clusters must be at least 1, not {n_clusters}")
    if not min_gain >= 0:
        raise ValueError(f"min_gain must be at least 0, not {min_gain}")
    taking_part = np.flatnonzero(weights).astype(np.int32)
    root_numbers, root_of = np.unique(roots[taking_part], return_inverse=True)
    members, offsets = members_by_label(root_of.astype(np.int32), len(root_numbers))
    labels = np.full(rows.n_rows, -1, np.int32)
    originals = taking_part[members]
    rows, weights = pack_rows(rows, originals), weights[originals]
    order = np.arange(len(originals), dtype=np.int32)

    seeds = _derive_seeds(np.full(len(root_numbers), seed, np.int64), root_numbers.astype(np.int64))
    fresh = _new_nodes(0, offsets[:-1], offsets[1:], seeds)
    n_nodes = n_leaves = len(fresh)
    waiting, finished, parents = fresh[:0], [], [fresh[:0]]
    room = (n_clusters or len(order)) - n_leaves
    while room > 0:
        _work_out_splits(rows, weights, order, fresh, threads)
        worthwhile = (fresh["gain"] > 0) & (fresh["gain"] >= min_gain)
        finished.append(fresh[~worthwhile])
        waiting, fresh = np.concatenate([waiting, fresh[worthwhile]]), fresh[:0]
        if not len(waiting):
            break
        chosen = len(waiting)
        if n_clusters is not None:
            waiting = waiting[np.argsort(-waiting["gain"], kind="stable")]
            near_best = np.count_nonzero(waiting["gain"] >= ROUND_SHARE * waiting["gain"][0])
            chosen = min(int(near_best), (room + 1) // 2)
        parents.append(waiting[:chosen])
        waiting, fresh = waiting[chosen:], _children(waiting[:chosen], n_nodes)
        n_nodes += 2 * chosen
        room -= chosen

    leaves = np.concatenate([*finished, waiting, fresh])
    leaves = leaves[np.argsort(leaves["start"])]
    labels[originals[order]] = np.repeat(np.arange(len(leaves)), leaves["stop"] - leaves["start"])
    return labels, _tree_of(np.concatenate(parents), leaves)


def _work_out_splits(
    rows: Rows, weights: Floats, order: Ints, nodes: Nodes, threads: int | None
) -> None:
    """Fill in each node's middle and gain, giving every thread about as many rows."""
    starts, stops, seeds = (nodes[field].copy() for field in ("start", "stop", "seed"))
    middles, gains = np.empty(len(nodes), np.int32), np.empty(len(nodes))
    sizes = stops - starts
    total = int(sizes.sum())
    shares = max(1, min(thread_count(threads), total // ROWS_WORTH_A_THREAD))
    cuts = np.searchsorted(np.cumsum(sizes) - sizes / 2, np.arange(shares + 1) * total / shares)

    def split(part: slice) -> None:
        split_nodes(
            rows, weights, order, starts[part], stops[part], seeds[part], middles[part], gains[part]
        )

    map_threads(split, [slice(a, b) for a, b in pairwise(cuts) if a < b], threads)
    nodes["middle"], nodes["gain"] = middles, gains


def _new_nodes(first_id: int, starts: Ints, stops: Ints, seeds: NDArray[np.int64]) -> Nodes:
    nodes = np.zeros(len(starts), NODE)
    nodes["id"] = np.arange(first_id, first_id + len(nodes))
    nodes["start"], nodes["stop"], nodes["seed"] = starts, stops, seeds
    return nodes


def _children(parents: Nodes, first_id: int) -> Nodes:
    bounds = np.column_stack([parents["start"], parents["middle"], parents["stop"]])
    seeds = _derive_seeds(np.repeat(parents["seed"], 2), np.arange(2 * len(parents)) % 2)
    return _new_nodes(first_id, bounds[:, :2].ravel(), bounds[:, 1:].ravel(), seeds)


def _tree_of(parents: Nodes, leaves: Nodes) -> SplitTree:
    n_nodes = len(parents) + len(leaves)
    tree = SplitTree.blank(n_nodes)
    tree.children[parents["id"]] = np.arange(n_nodes - 2 * len(parents), n_nodes).reshape(-1, 2)
    tree.gains[parents["id"]] = parents["gain"]
    tree.clusters[leaves["id"]] = np.arange(len(leaves))
    return tree


@kernel
def _derive_seeds(seeds: NDArray[np.int64], values: NDArray[np.int64]) -> NDArray[np.int64]:
    derived = np.empty(len(seeds), np.int64)
    for at in range(len(seeds)):
        derived[at] = mix(seeds[at], values[at])
    return derived
