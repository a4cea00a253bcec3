"""How much of their order two sequences share."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined

# One bit of a machine word for each item, with room for a carry.
MAX_LENGTH = 62


@inlined
def common_subsequence(first: NDArray[np.int16], second: NDArray[np.int16]) -> int:
    """The length of the longest common subsequence (Hyyrö's bit-parallel method).

    Only the first MAX_LENGTH items of each count.
    """
    length = min(len(first), MAX_LENGTH)
    everything = unmatched = (1 << length) - 1
    for at in range(min(len(second), MAX_LENGTH)):
        equal = 0
        for index in range(length):
            equal |= np.int64(first[index] == second[at]) << index
        matches = unmatched & equal
        unmatched = ((unmatched + matches) | (unmatched - matches)) & everything
    for index in range(length):
        length -= unmatched >> index & 1
    return length
