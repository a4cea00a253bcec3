"""How alike two titles are."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import kernel
from clustering.ragged import Ragged, row

_MAX_TERMS = 32


@kernel
def compare_titles(titles: Ragged, pairs: NDArray[np.int32]) -> NDArray[np.float32]:
    """The Jaccard similarity of their terms, with rare ones counting more."""
    found = np.empty(len(pairs), np.float32)
    for pair in range(len(pairs)):
        ours, theirs = row(titles, pairs[pair, 0]), row(titles, pairs[pair, 1])
        shared, total = 0.0, 1.0
        for side, other in ((ours, theirs), (theirs, ours)):
            for term in side[:_MAX_TERMS]:
                in_both = False
                for candidate in other[:_MAX_TERMS]:
                    in_both |= candidate["term"] == term["term"]
                shared += term["rarity"] / 2 * in_both
                total += term["rarity"]
        found[pair] = shared / (total - shared)
    return found
