"""The amortised comparison strategy: each item looks ahead until it has enough links."""

from dataclasses import dataclass
from numbers import Integral
from typing import NamedTuple

import numpy as np

from clustering.jit import inlined, kernel
from clustering.rows import (
    Floats,
    Ints,
    Rows,
    add_to_dense,
    clear_dense,
    dot_dense,
    entries,
    fetch_ahead,
    squared_length,
)
from clustering.similarity import lowest_match, metric_code, similarity


@dataclass(frozen=True)
class LinkRule:
    """When two items are linked, and how long an item looks for links.

    Attributes:
        threshold: the lowest similarity of a link, above 0 and at most 1.
        metric: "dice", "jaccard" or "cosine".
        k_pos: an item stops looking when it has found this many links,
        k_max: or when it has been compared with this many of the items that follow it.
        min_shared: linked items also share this many features, or all of the shorter one's.
            The paper has no such rule, which is what 1 gives.
    """

    threshold: float = 0.5
    metric: str = "dice"
    k_pos: int = 1
    k_max: int = 2000
    min_shared: int = 1

    def __post_init__(self) -> None:
        lowest_match(self.threshold)
        metric_code(self.metric)
        for name in ("k_pos", "k_max", "min_shared"):
            count = getattr(self, name)
            if not isinstance(count, Integral) or count < 1:
                raise ValueError(f"{name} must be a whole number of at least 1, not {count!r}")


class Links(NamedTuple):
    """Edges from `first[i]` to `second[i]`, and the number of comparisons that found them."""

    first: Ints
    second: Ints
    comparisons: int


def find_links(rows: Rows, order: Ints, n_seekers: int, rule: LinkRule) -> Links:
    """The links of the rows `order[:n_seekers]` to the rows that follow them in `order`."""
    k_max = int(min(rule.k_max, len(order)))
    k_pos = int(min(rule.k_pos, k_max))
    ends = np.empty((2, n_seekers * k_pos), np.int32)
    metric, lowest = metric_code(rule.metric), lowest_match(rule.threshold)
    counts = (k_pos, k_max, int(min(rule.min_shared, rows.n_columns)))
    n_links, comparisons = _seek(
        rows, order, n_seekers, metric, lowest, counts, np.zeros(rows.n_columns), ends
    )
    return Links(ends[0, :n_links], ends[1, :n_links], comparisons)


@kernel
def _seek(
    rows: Rows,
    order: Ints,
    n_seekers: int,
    metric: int,
    lowest: float,
    counts: tuple[int, int, int],
    arrival: Floats,
    ends: Ints,
) -> tuple[int, int]:
    """Make the paper's comparisons in another order: each arrival meets all who still wait.

    A comparison then costs the length of the waiting row, and rows that wait long are short.
    """
    k_pos, k_max, min_shared = counts
    waiting = np.empty(n_seekers, np.uint32)
    squares = np.empty(n_seekers)
    found = np.zeros(n_seekers, np.int32)
    n_waiting = n_links = comparisons = 0
    for place in range(len(order)):
        fetch_ahead(rows, order, place)
        row = order[place]
        square = squared_length(rows, row)
        add_to_dense(rows, row, 1.0, arrival)
        comparisons += n_waiting
        still_waiting = 0
        for slot in range(n_waiting):
            seeker = waiting[slot]
            dot = dot_dense(rows, order[seeker], arrival)
            is_similar = similarity(metric, dot, squares[seeker], square) >= lowest
            if is_similar and _shares(rows, order[seeker], row, arrival, min_shared):
                ends[0, n_links], ends[1, n_links] = order[seeker], row
                n_links += 1
                found[seeker] += 1
            if found[seeker] < k_pos and place - seeker < k_max:
                waiting[still_waiting] = seeker
                still_waiting += 1
        n_waiting = still_waiting
        clear_dense(rows, row, arrival)
        if place < n_seekers:
            waiting[n_waiting], squares[place] = place, square
            n_waiting += 1
        elif n_waiting == 0:
            break
    return n_links, comparisons


@inlined
def _shares(rows: Rows, seeker: int, row: int, arrival: Floats, min_shared: int) -> bool:
    shared = 0
    for entry in entries(rows, seeker):
        shared += arrival[rows.indices[entry]] != 0
    ends = rows.indptr
    return shared >= min(min_shared, ends[seeker + 1] - ends[seeker], ends[row + 1] - ends[row])
