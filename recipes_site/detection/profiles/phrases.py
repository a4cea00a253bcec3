"""Phrases: three words in a row, within one sentence."""

import numpy as np
from numpy.typing import NDArray

from clustering.hashing import mix
from clustering.jit import inlined, kernel
from food_db.fields.directions import SENTENCE_END

# Directions are compared on their first words only, which bounds the cost of a pair.
MAX_WORDS = 2000
NO_PHRASE = 0


@kernel
def phrase_buffer() -> NDArray[np.int64]:
    return np.empty(MAX_WORDS, np.int64)


@inlined
def hash_phrases(words: NDArray[np.uint16], phrases: NDArray[np.int64]) -> int:
    """Fill `phrases` with the hash of the one at each word, or NO_PHRASE. Returns their number."""
    count = max(min(len(words), MAX_WORDS) - 2, 0)
    for at in range(count):
        first, second, third = words[at], words[at + 1], words[at + 2]
        whole = min(first, second, third) != SENTENCE_END
        phrases[at] = mix(first << 32, second << 16 | third) * whole
    return count


@inlined
def phrase_slot(table: NDArray[np.generic], phrase: int) -> int:
    return phrase & (len(table) - 1)
