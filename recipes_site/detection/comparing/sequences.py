"""How much of their order two sequences share."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel

# One bit for each item, in words that leave room for a carry.
_WORD_BITS, _WORDS = 62, 4
MAX_LENGTH = _WORD_BITS * _WORDS
_ONES = (1 << _WORD_BITS) - 1


@kernel
def new_workspace() -> NDArray[np.int64]:
    """For `common_subsequence`: a row of bits for each 16-bit value, and one to work in."""
    return np.zeros(((1 << 16) + 1, _WORDS), np.int64)


@inlined
def common_subsequence(
    first: NDArray[np.uint16], second: NDArray[np.uint16], workspace: NDArray[np.int64]
) -> int:
    """The length of the longest common subsequence, by Hyyrö's bit-parallel method.

    Only the first MAX_LENGTH items of each count.
    """
    length, work = min(len(first), MAX_LENGTH), len(workspace) - 1
    words = (length + _WORD_BITS - 1) // _WORD_BITS
    for at in range(length):
        workspace[first[at], at // _WORD_BITS] |= 1 << at % _WORD_BITS
    for word in range(words):
        workspace[work, word] = _ONES
    for at in range(min(len(second), MAX_LENGTH)):
        carry = 0
        for word in range(words):
            unmatched = workspace[work, word]
            matches = unmatched & workspace[second[at], word]
            total = unmatched + matches + carry
            workspace[work, word], carry = (
                (total | unmatched - matches) & _ONES,
                total >> _WORD_BITS,
            )
    common = 0
    for at in range(length):
        common += ~workspace[work, at // _WORD_BITS] >> at % _WORD_BITS & 1
        workspace[first[at], at // _WORD_BITS] = 0
    return common
