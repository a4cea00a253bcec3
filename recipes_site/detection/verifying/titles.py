"""How alike two titles are."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel
from clustering.ragged import Ragged, row

_MAX_TERMS = 32


@kernel
def compare_titles(titles: Ragged, pairs: NDArray[np.int32]) -> NDArray[np.float32]:
    """The Jaccard similarity of their terms, with rare ones counting more."""
    found = np.empty(len(pairs), np.float32)
    for pair in range(len(pairs)):
        ours = row(titles, pairs[pair, 0])[:_MAX_TERMS]
        theirs = row(titles, pairs[pair, 1])[:_MAX_TERMS]
        our_shared, our_total = _weigh(ours, theirs)
        their_shared, their_total = _weigh(theirs, ours)
        shared = (our_shared + their_shared) / 2
        found[pair] = shared / (1 + our_total + their_total - shared)
    return found


@inlined
def _weigh(terms: NDArray[np.void], others: NDArray[np.void]) -> tuple[float, float]:
    """The rarity of the `terms` that are among the `others`, and of all of them."""
    shared = total = 0.0
    for term in terms:
        in_both = False
        for other in others:
            in_both |= other["term"] == term["term"]
        shared, total = shared + term["rarity"] * in_both, total + term["rarity"]
    return shared, total
