"""From a number for each row to a tree of labelled clusters."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec
import numpy as np
from scipy import sparse

from clustering.bisection import SplitTree
from clustering.centres import members_by_label, top_columns
from clustering.rows import Ints, as_rows, normalized
from recipes_site.lab.engine.corpus import Corpus

_LABEL_TERMS = 3
# A tree of halves is too deep to read, so each level shows up to this many parts.
_BRANCHES = 10


class Cluster(msgspec.Struct):
    """Its ids include its children's, the most typical first. The leftover's label is None."""

    label: str | None
    ids: list[str]
    children: list["Cluster"] = []


class Result(msgspec.Struct, omit_defaults=True):
    clusters: list[Cluster]  # the largest first, the leftover last
    cohesion: float | None = None  # the mean cosine of a row to its cluster's centre
    comparisons: int | None = None
    route: Cluster | None = None  # the partition that the query goes to

    def leaves(self) -> Iterator[Cluster]:
        waiting = self.clusters[::-1]
        while waiting:
            cluster = waiting.pop()
            waiting += cluster.children[::-1]
            if not cluster.children:
                yield cluster


class _Node(NamedTuple):
    numbers: range
    children: list["_Node"]


def describe(
    corpus: Corpus,
    labels: Ints,
    tree: SplitTree | None = None,
    *,
    least_size: int = 1,
    routed: int = -1,
) -> Result:
    """Smaller clusters than `least_size`, and that of the rows without terms, are left over."""
    sums = _sums(corpus, labels)
    members, offsets = members_by_label(labels, sums.shape[0])
    lengths = np.sqrt(sums.power(2).sum(axis=1))
    is_kept = (np.diff(offsets) >= least_size) & (lengths > 0)
    fits = _fits(corpus, labels, sums)
    is_telling = np.zeros(len(corpus.names), bool)
    is_telling[corpus.named_columns()] = True
    is_telling[corpus.query_columns] = False
    telling = as_rows(sums.multiply(is_telling))
    own_terms = top_columns(telling, np.arange(telling.n_rows, dtype=np.int32), 2 * _LABEL_TERMS)
    result = Result([], round(float(lengths.sum()) / len(labels), 4))

    def cluster(node: _Node, above: list[int]) -> Cluster:
        first, stop = node.numbers.start, node.numbers.stop
        rows = members[offsets[first] : offsets[stop]]
        rows = rows[is_kept[labels[rows]]]
        ids = [corpus.ids[row] for row in rows[np.lexsort((rows, -fits[rows]))].tolist()]
        best = own_terms[first]
        if node.children:
            under = as_rows(telling.to_csr()[first:stop])
            best = top_columns(under, np.zeros(stop - first, np.int32), 2 * _LABEL_TERMS)[0]
        terms = sorted(best[best >= 0].tolist(), key=above.__contains__)[:_LABEL_TERMS]
        label = ", ".join(dict.fromkeys(corpus.names[term] for term in terms))
        made = Cluster(label or "…", ids, clusters(node.children, terms))
        if not node.children and first == routed:
            result.route = made
        return made

    def clusters(nodes: list[_Node], above: list[int]) -> list[Cluster]:
        kept = (node for node in nodes if is_kept[node.numbers.start : node.numbers.stop].any())
        return sorted((cluster(node, above) for node in kept), key=lambda each: -len(each.ids))

    flat = (_Node(range(number, number + 1), []) for number in np.flatnonzero(is_kept).tolist())
    result.clusters = clusters((tree and _branches(tree, 0)) or list(flat), [])
    if leftover := [corpus.ids[row] for row in np.flatnonzero(~is_kept[labels]).tolist()]:
        result.clusters.append(Cluster(None, leftover))
    return result


def _sums(corpus: Corpus, labels: Ints) -> sparse.csr_array:
    """The sum of each cluster's unit rows, added up a chunk at a time."""
    n_clusters, start = int(labels.max()) + 1, 0
    sums = sparse.csr_array((n_clusters, len(corpus.names)), dtype=np.float32)
    for rows in corpus.chunks():
        cells = (labels[start : start + rows.n_rows], np.arange(rows.n_rows))
        holds = sparse.csr_array((np.ones(rows.n_rows, bool), cells), (n_clusters, rows.n_rows))
        sums += holds @ normalized(rows).to_csr()
        start += rows.n_rows
    return sums


def _fits(corpus: Corpus, labels: Ints, sums: sparse.csr_array) -> np.ndarray:
    """Each row's dot product with its cluster's sum, rounded so that near ties keep their order."""
    sums.sort_indices()
    parts, start = [], 0
    for rows in map(normalized, corpus.chunks()):
        owners = np.repeat(np.arange(rows.n_rows), np.diff(rows.indptr))
        shared = sums[labels[start + owners], rows.indices] if len(owners) else 0
        parts.append(np.bincount(owners, rows.data * shared, rows.n_rows))
        start += rows.n_rows
    return np.concatenate(parts).round(4)


def _branches(tree: SplitTree, node: int) -> list[_Node]:
    """The parts of a node, found by opening the one with the most clusters again and again."""
    parts = {node: tree.clusters_under(node)}
    while (
        len(parts) < _BRANCHES and len(parts[widest := max(parts, key=lambda n: len(parts[n]))]) > 1
    ):
        del parts[widest]
        parts |= {child: tree.clusters_under(child) for child in tree.children[widest].tolist()}
    return [_Node(under, _branches(tree, part)) for part, under in parts.items() if part != node]
