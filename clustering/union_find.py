"""Disjoint sets over an int32 array of parents, which starts as `np.arange(n, dtype=np.int32)`.

The root of a set is its lowest member, whatever the order of the unions.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from clustering.jit import kernel


@kernel
def find(parents: NDArray[np.int32], item: int) -> int:
    """The root of the set that holds `item`."""
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item


@kernel
def union(parents: NDArray[np.int32], first: int, second: int) -> bool:
    """Merge two items' sets, and say whether they were apart."""
    first, second = find(parents, first), find(parents, second)
    parents[max(first, second)] = min(first, second)
    return first != second


@kernel
def union_edges(
    parents: NDArray[np.int32], first: NDArray[np.int32], second: NDArray[np.int32]
) -> None:
    """Merge the two ends of every edge."""
    for edge in range(len(first)):
        union(parents, first[edge], second[edge])


@kernel
def set_labels(parents: NDArray[np.int32]) -> NDArray[np.int32]:
    """Each item's set, numbered from 0 in order of first appearance."""
    labels = np.empty(len(parents), np.int32)
    count = 0
    for item in range(len(parents)):
        if parents[item] == item:
            labels[item] = count
            count += 1
        else:
            labels[item] = labels[parents[item]]  # a parent always comes before its child
    return labels


def component_labels(n_items: int, first: ArrayLike, second: ArrayLike) -> NDArray[np.int32]:
    """The connected component of each item, given edges from `first[i]` to `second[i]`."""
    ends = np.array([first, second], np.int32)
    if ends.size and not 0 <= ends.min() <= ends.max() < n_items:
        raise ValueError(f"edges must join items from 0 to {n_items - 1}")
    parents = np.arange(n_items, dtype=np.int32)
    union_edges(parents, ends[0], ends[1])
    return set_labels(parents)
