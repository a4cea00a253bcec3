"""How much of their order two sequences share, by Hyyrö's bit-parallel method."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import count_bits, inlined, kernel
from clustering.ragged import Ragged, prefetch_row, row

# One bit for each item, in words that leave room for a carry.
WORD_BITS, _WORDS = 62, 4
MAX_LENGTH = WORD_BITS * _WORDS
UNMATCHED = (1 << WORD_BITS) - 1


@kernel
def common_subsequences(sequences: Ragged, pairs: NDArray[np.int32]) -> NDArray[np.int64]:
    """The length of each pair's longest one. Only the first MAX_LENGTH items of a row count."""
    found = np.empty(len(pairs), np.int64)
    # The places of each item in the first sequence. Row 0 is for the items that it lacks.
    row_of, places = np.zeros(1 << 16, np.uint8), np.zeros((MAX_LENGTH + 1, _WORDS), np.int64)
    first = sequences.values[:0]
    for pair in range(len(pairs)):
        prefetch_row(sequences, pairs[min(pair + 2, len(pairs) - 1), 1])
        if pair == 0 or pairs[pair, 0] != pairs[pair - 1, 0]:
            _forget(first, row_of)
            first = row(sequences, pairs[pair, 0])[:MAX_LENGTH]
            _learn(first, row_of, places)
        a = b = c = d = UNMATCHED
        for item in row(sequences, pairs[pair, 1])[:MAX_LENGTH]:
            a, carry = advance(a, places[row_of[item], 0], 0)
            b, carry = advance(b, places[row_of[item], 1], carry)
            c, carry = advance(c, places[row_of[item], 2], carry)
            d, carry = advance(d, places[row_of[item], 3], carry)
        found[pair] = matched(a) + matched(b) + matched(c) + matched(d)
    return found


@inlined
def advance(state: int, places: int, carry: int) -> tuple[int, int]:
    """Take one more item of the second sequence, which the first has at the bits of `places`."""
    matches = state & places
    total = state + matches + carry
    return (total | state - matches) & UNMATCHED, total >> WORD_BITS


@inlined
def matched(state: int) -> int:
    return WORD_BITS - count_bits(state)


@inlined
def _learn(items: NDArray[np.uint16], row_of: NDArray[np.uint8], places: NDArray[np.int64]) -> None:
    for at in range(len(items)):
        row_of[items[at]] = at + 1
        for word in range(_WORDS):
            places[at + 1, word] = 0
    for at in range(len(items)):
        places[row_of[items[at]], at // WORD_BITS] |= 1 << at % WORD_BITS


@inlined
def _forget(items: NDArray[np.uint16], row_of: NDArray[np.uint8]) -> None:
    for item in items:
        row_of[item] = 0
