"""The split applied recursively: which partition to divide next, and when to stop."""

import heapq
from dataclasses import dataclass
from numbers import Integral
from typing import NamedTuple

import numpy as np
from scipy import sparse

from clustering.bisection.folding import fold
from clustering.bisection.packing import pack_rows
from clustering.bisection.tree import ROWS_WORTH_A_THREAD, SplitTree
from clustering.partition.relations import check_similarity, soft_scales
from clustering.partition.split import VIEWS, Space, best_split
from clustering.rows import Ints, Rows, as_rows, normalized
from clustering.threads import map_threads

DEFAULT_MAX_SIZE = 50
_REFERENCES_TRIED = 4
_PASSES = 10
# The paper's rule can peel off a few rows at a time. Halving from here on bounds the work.
_DEEPEST = 100


@dataclass(frozen=True)
class Partition:
    """The partition of each row, numbered from 0, and the tree, whose gains are associations."""

    labels: Ints
    tree: SplitTree


class _Split(NamedTuple):
    """A split that has been worked out but not yet made. The best sorts first."""

    negated_association: float
    node: int
    depth: int
    far: np.ndarray


def partition(
    rows: Rows,
    n_clusters: int | None = None,
    *,
    max_size: int | None = None,
    similarity: str = "cosine",
    terms: Rows | None = None,
    refine: bool = True,
    seed: int = 0,
    threads: int | None = None,
) -> Partition:
    """Divide the rows, always making the split that cuts the smallest share of relations.

    Args:
        n_clusters: stop at this many partitions. Identical rows are never parted.
        max_size: divide only partitions of more rows than this. By default there is no such
            limit when `n_clusters` is given, and it is `DEFAULT_MAX_SIZE` otherwise.
        similarity, terms: see `relations`.
        refine: try several random reference rows, and let rows change sides afterwards.
            Without it the split is the paper's, around a partition's first row.
    """
    for name, count in (("n_clusters", n_clusters), ("max_size", max_size)):
        if count is not None and not (isinstance(count, Integral) and count >= 1):
            raise ValueError(f"{name} must be a whole number of at least 1, not {count!r}")
    check_similarity(similarity, terms, rows.n_columns)
    largest = max_size or (1 if n_clusters else DEFAULT_MAX_SIZE)
    folded = fold(normalized(rows), np.zeros(rows.n_rows, np.int32))
    space = _space(folded.rows, folded.copies, similarity, terms)

    nodes = [np.flatnonzero(folded.copies).astype(np.int32)]
    made: list[_Split] = []
    waiting: list[_Split] = []
    fresh, depth = [0], 0
    while len(made) + 1 < (n_clusters or rows.n_rows):
        fresh = [n for n in fresh if len(nodes[n]) > 1 and space.copies[nodes[n]].sum() > largest]
        is_large = all(len(nodes[node]) > ROWS_WORTH_A_THREAD for node in fresh)
        for split in map_threads(
            lambda node: _work_out(space, node, nodes[node], depth, refine, seed),  # noqa: B023
            fresh,
            threads if is_large else 1,
        ):
            heapq.heappush(waiting, split)
        if not waiting:
            break
        split = heapq.heappop(waiting)
        made.append(split)
        members, nodes[split.node] = nodes[split.node], np.empty(0, np.int32)
        fresh, depth = [len(nodes), len(nodes) + 1], split.depth + 1
        nodes += [members[~split.far], members[split.far]]

    tree = _tree_of(made)
    labels = np.empty(rows.n_rows, np.int32)
    labels[np.concatenate(nodes)] = np.repeat(tree.clusters, [len(node) for node in nodes])
    return Partition(labels[folded.firsts], tree)


def _space(rows: Rows, copies: np.ndarray, similarity: str, terms: Rows | None) -> Space:
    if similarity == "cosine" or terms is None:
        return Space(rows, copies, rows, copies, *VIEWS["cosine"])  # no soft part is ever read
    if terms.n_rows < rows.n_columns:  # folding has given the empty rows a column
        terms = as_rows(sparse.block_diag([terms.to_csr(), sparse.eye_array(1)]))
    return Space(rows, copies, terms, soft_scales(rows, terms), *VIEWS[similarity])


def _work_out(
    space: Space, node: int, members: Ints, depth: int, refine: bool, seed: int
) -> _Split:
    if depth < _DEEPEST:
        if space.last_view == VIEWS["cosine"][1]:
            # A split then needs only the columns that these rows use, of however many there are.
            space = _space(pack_rows(space.rows, members), space.copies[members], "cosine", None)
            members = np.arange(len(members), dtype=np.int32)
        references = members[:1]
        if refine:
            rng = np.random.default_rng([seed, node])
            references = members[rng.integers(len(members), size=_REFERENCES_TRIED)]
        far, association = best_split(space, members, references, _PASSES if refine else 0)
        if far.any():
            return _Split(-association, node, depth, far)
    return _Split(0.0, node, depth, np.arange(len(members)) >= len(members) // 2)


def _tree_of(made: list[_Split]) -> SplitTree:
    n_nodes = 2 * len(made) + 1
    tree = SplitTree.blank(n_nodes)
    for number, split in enumerate(made):
        tree.children[split.node] = 2 * number + 1, 2 * number + 2
        tree.gains[split.node] = -split.negated_association
    unvisited, n_leaves = [0], 0
    while unvisited:
        node = unvisited.pop()
        if tree.children[node, 0] < 0:
            tree.clusters[node] = n_leaves
            n_leaves += 1
        else:
            unvisited.extend(tree.children[node, ::-1])
    return tree
