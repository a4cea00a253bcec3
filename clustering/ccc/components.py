"""CCC from end to end, on threads or as independent blocks for other machines."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.ccc.links import LinkRule, Links, find_links
from clustering.rows import Ints, Rows, as_rows
from clustering.shuffling import shuffled
from clustering.threads import map_ranges
from clustering.union_find import component_labels

_ROWS_PER_THREAD_TASK = 4096


class Components(NamedTuple):
    """The cluster of each row, numbered from 0, and the partial link graph behind them."""

    labels: Ints
    links: Links


class Block(NamedTuple):
    """A stretch of the shuffled rows as CSR arrays: all that a worker needs to link them.

    Attributes:
        ids: the number of each row in the whole matrix.
        n_seekers: this many rows seek links here. The rest are only there to be found.
    """

    indptr: Ints
    indices: Ints
    data: NDArray[np.float32]
    n_columns: int
    ids: Ints
    n_seekers: int


def ccc(rows: Rows, rule: LinkRule, *, seed: int = 0, threads: int | None = None) -> Components:
    """Shuffle the rows, link each to similar ones that follow it, and label the components."""
    order = shuffled(rows.n_rows, seed)
    parts = map_ranges(
        lambda start, stop: find_links(rows, order[start:], stop - start, rule),
        rows.n_rows,
        threads,
        step=_ROWS_PER_THREAD_TASK,
    )
    return merge_links(rows.n_rows, parts)


def split_blocks(
    rows: Rows, rule: LinkRule, *, seed: int = 0, size: int = 50_000
) -> Iterator[Block]:
    """Blocks of `size` seekers and the `k_max` rows after them. Any size gives `ccc`'s result."""
    if size < 1:
        raise ValueError(f"size must be at least 1, not {size}")
    order, matrix = shuffled(rows.n_rows, seed), rows.to_csr()
    for start in range(0, rows.n_rows, size):
        ids = order[start : start + size + rule.k_max]
        yield Block(*as_rows(matrix[ids]), ids, min(size, len(ids)))


def block_links(block: Block, rule: LinkRule) -> Links:
    """The links that one block's seekers find, between rows of the whole matrix."""
    rows = Rows(block.indptr, block.indices, block.data, int(block.n_columns))
    links = find_links(rows, np.arange(rows.n_rows, dtype=np.int32), int(block.n_seekers), rule)
    return Links(block.ids[links.first], block.ids[links.second], links.comparisons)


def merge_links(n_rows: int, parts: Iterable[Links]) -> Components:
    """Join the blocks' links by union-find. Their order and any repeats leave the labels alone."""
    no_ends = np.empty(0, np.int32)
    firsts, seconds, comparisons = zip(Links(no_ends, no_ends, 0), *parts, strict=True)
    links = Links(np.concatenate(firsts), np.concatenate(seconds), int(sum(comparisons)))
    return Components(component_labels(n_rows, links.first, links.second), links)
