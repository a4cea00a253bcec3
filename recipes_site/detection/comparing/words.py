"""How many words two texts share."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import kernel
from clustering.ragged import Ragged, row

MAX_WORDS = 2000
_PRIOR_WORDS = 2


@kernel
def compare_words(
    wordings: Ragged, weights: NDArray[np.float32], pairs: NDArray[np.int32]
) -> NDArray[np.float32]:
    """The Jaccard similarity of each pair's words. `weights` has one entry for every word."""
    found = np.empty(len(pairs), np.float32)
    # Each text marks its words with its own stamp, so the table needs no clearing.
    seen = np.zeros(len(weights), np.int32)
    for pair in range(len(pairs)):
        both = shared = 0.0
        for side in range(2):
            stamp, other = 2 * pair + 1 + side, 2 * pair + 2 - side
            for word in row(wordings, pairs[pair, side])[:MAX_WORDS]:
                both += weights[word] * (seen[word] != stamp)
                shared += weights[word] * (seen[word] == other)
                seen[word] = stamp
        found[pair] = shared / (both - shared + _PRIOR_WORDS)
    return found
