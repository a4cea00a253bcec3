"""The words and phrases that two texts share. A phrase is three words in a row, in one sentence.

A text's overlap with itself is its size. The kernels read a pair's first text once for all the
pairs in a row that start with it.
"""

import numpy as np
from numpy.typing import NDArray

from clustering.hashing import mix
from clustering.jit import inlined, kernel, unsigned
from clustering.ragged import Ragged, prefetch_row, row
from food_db.fields.directions import SENTENCE_END

# Directions are compared on their first words only, which bounds the cost of a pair.
MAX_WORDS = 2000
NO_PHRASE = 0

OVERLAP = np.dtype(
    [
        ("words", "f4"),  # of the directions, each weighed by its rarity
        ("list_words", "f4"),
        ("phrases", "f4"),
        ("own_phrases", "f4"),  # the same, with a site's or an author's stock phrases discounted
    ]
)

_SET_SLOTS = 1 << 12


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


def overlaps(
    wordings: Ragged,
    list_wordings: Ragged,
    word_rarities: NDArray[np.float32],
    phrase_uses: NDArray[np.uint8],
    pairs: NDArray[np.int32],
) -> NDArray[np.void]:
    """One OVERLAP for each pair. A word or a phrase counts once, however often it is repeated."""
    found = np.empty(len(pairs), OVERLAP)
    found["words"] = _shared_words(wordings, word_rarities, pairs)
    found["list_words"] = _shared_words(list_wordings, np.ones_like(word_rarities), pairs)
    found["phrases"], found["own_phrases"] = _shared_phrases(wordings, phrase_uses, pairs)
    return found


@kernel
def _shared_words(
    wordings: Ragged, weights: NDArray[np.float32], pairs: NDArray[np.int32]
) -> NDArray[np.float32]:
    found = np.empty(len(pairs), np.float32)
    # Each pair stamps the words that it has met, so the tables need no clearing.
    in_first, in_second = np.full((2, len(weights)), -1, np.int32)
    for pair in range(len(pairs)):
        first = pairs[pair, 0]
        prefetch_row(wordings, pairs[min(pair + 2, len(pairs) - 1), 1])
        if pair == 0 or first != pairs[pair - 1, 0]:
            for word in row(wordings, first)[:MAX_WORDS]:
                in_first[word] = first
        shared = 0.0
        for word in row(wordings, pairs[pair, 1])[:MAX_WORDS]:
            is_new = (in_first[word] == first) & (in_second[word] != pair)
            shared += weights[word] * is_new
            in_second[word] = pair
        found[pair] = shared
    return found


@kernel
def _shared_phrases(
    wordings: Ragged, uses: NDArray[np.uint8], pairs: NDArray[np.int32]
) -> NDArray[np.float32]:
    found = np.zeros((2, len(pairs)), np.float32)
    phrases, filled, n_filled = phrase_buffer(), phrase_buffer(), 0
    in_first, in_second = np.zeros(_SET_SLOTS, np.int64), np.full(_SET_SLOTS, -1, np.int32)
    for pair in range(len(pairs)):
        if pair == 0 or pairs[pair, 0] != pairs[pair - 1, 0]:
            for at in range(n_filled):
                in_first[unsigned(filled[at])] = NO_PHRASE
            n_filled = hash_phrases(row(wordings, pairs[pair, 0]), phrases)
            for at in range(n_filled):
                slot = _find(in_first, phrases[at])
                filled[at], in_first[unsigned(slot)] = slot, phrases[at]
        prefetch_row(wordings, pairs[min(pair + 2, len(pairs) - 1), 1])
        count = 0
        for at in range(hash_phrases(row(wordings, pairs[pair, 1]), phrases)):
            slot = unsigned(_find(in_first, phrases[at]))
            phrases[unsigned(count)] = phrases[at]
            count += (in_first[slot] != NO_PHRASE) & (in_second[slot] != pair)
            in_second[slot] = pair
        own = 0.0
        for at in range(count):
            # 1 for a phrase that two different recipes share, and ever less the more of them do.
            own += 2 / max(uses[phrase_slot(uses, phrases[at])], 2)
        found[0, pair], found[1, pair] = count, own
    return found


@inlined
def _find(phrases: NDArray[np.int64], phrase: int) -> int:
    """The slot of a hashed set that holds `phrase`, or the empty one where it would go."""
    slot = (phrase >> 32) & (_SET_SLOTS - 1)
    while min(phrases[slot], phrases[slot] ^ phrase):
        slot = (slot + 1) & (_SET_SLOTS - 1)
    return slot
