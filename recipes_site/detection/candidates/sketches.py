"""A few words of bits for each recipe, which tell in nanoseconds whether a pair is worth a look."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from clustering.hashing import HIGHEST, mix
from clustering.jit import borrowed, count_bits, inlined, kernel
from clustering.prefetch import prefetch
from clustering.ragged import Ragged, row
from recipes_site.detection.profiles.overlaps import MAX_WORDS, hash_phrases, phrase_buffer
from recipes_site.detection.profiles.portions import Basis

BINS = 32
# Where each part of a sketch starts, in 64-bit words. A food sets one bit of its part. An amount
# sets two: one as it is, and one in proportion to the food before it, which scaling keeps. Each
# bin of the wording's MinHash sets one of 16. The last word counts each part's bits.
_FOODS, _AMOUNTS, _WORDING, _COUNTS, SKETCH_WORDS = 0, 2, 4, 12, 13
_COUNT_SPACING = 8
# Its top bits hold the wording's length, in this many steps for each doubling.
_LENGTH_SHIFT, _STEPS_PER_DOUBLING = 48, 8
# A text that is wholly in one twice as long has half of its phrases, so a resemblance counts for
# more with each doubling, up to a limit. A faint one does not: that is noise and stock phrases.
_GAIN_PER_DOUBLING, _MOST_GAIN, _FAINT = 1.2, 3.0, 0.14
_BITS_A_BIN = (_COUNTS - _WORDING) * 64 // BINS
# Cooks halve and double, and no such proportion is then near the edge of a step.
_STEPS_PER_NAT = 2.9


def sketches_of(portions: Ragged, wordings: Ragged) -> NDArray[np.int64]:
    return sketch(portions, wordings, minhash_wordings(wordings))


@kernel
def minhash_wordings(wordings: Ragged) -> NDArray[np.uint16]:
    """Shape (recipes, BINS): a one-permutation MinHash of the phrases; 0 where a bin got none."""
    minhashes = np.zeros((len(wordings.offsets) - 1, BINS), np.uint16)
    lowest, phrases = np.empty(BINS, np.int64), phrase_buffer()
    for recipe in range(len(minhashes)):
        lowest[:] = HIGHEST
        for at in range(hash_phrases(row(wordings, recipe), phrases)):
            phrase = phrases[at] or HIGHEST
            lowest[phrase & BINS - 1] = min(lowest[phrase & BINS - 1], phrase)
        for index in range(BINS):
            if lowest[index] != HIGHEST:
                minhashes[recipe, index] = lowest[index] >> 8 | 1
    return minhashes


@kernel
def sketch(portions: Ragged, wordings: Ragged, minhashes: NDArray[np.uint16]) -> NDArray[np.int64]:
    sketches = np.zeros((len(minhashes), SKETCH_WORDS), np.int64)
    for recipe, bits in enumerate(sketches):
        previous, level = 0, 0.0
        for portion in row(portions, recipe):
            food = mix(2, portion["family"])
            _set(bits, _FOODS, food % 128)
            if portion["basis"] != Basis.NONE:
                _set(bits, _AMOUNTS, mix(food, _step(portion["level"])) % 128)
                if previous:
                    proportion = _step(portion["level"] - level)
                    _set(bits, _AMOUNTS, mix(food ^ previous >> 1, proportion) % 128)
                previous, level = food, portion["level"]
        for index, value in enumerate(minhashes[recipe]):
            if value:
                _set(bits, _WORDING, index * _BITS_A_BIN + (value >> 1) % _BITS_A_BIN)
        length = min(len(row(wordings, recipe)), MAX_WORDS)
        bits[_COUNTS] += int(np.log2(length + 1) * _STEPS_PER_DOUBLING) << _LENGTH_SHIFT
    return sketches


@inlined
def likeness(ours: NDArray[np.int64], others: NDArray[np.int64], column: int) -> float:
    """From 0 to 4: the resemblances in foods, in amounts and, counted twice, in wording.

    `others` holds a sketch in each column, so that a loop over them runs in vector instructions.
    """
    foods = _share(*_bits(ours, others, column, _FOODS, _AMOUNTS))
    amounts = _share(*_bits(ours, others, column, _AMOUNTS, _WORDING))
    return foods + amounts + np.float32(2) * _beyond_stock(ours, others, column)


@kernel
def resemblances(sketches: NDArray[np.int64], pairs: NDArray[np.int32]) -> NDArray[np.float32]:
    """Shape (2, pairs): each pair's `likeness`, and its resemblance in wording alone."""
    found, columns = np.empty((2, len(pairs)), np.float32), borrowed(sketches).T
    for pair in range(len(pairs)):
        prefetch_sketch(sketches, pairs[min(pair + 8, len(pairs) - 1), 1])
        ours = borrowed(sketches)[pairs[pair, 0]]
        found[0, pair] = likeness(ours, columns, pairs[pair, 1])
        found[1, pair] = _beyond_stock(ours, columns, pairs[pair, 1])
    return found


@inlined
def prefetch_sketch(sketches: NDArray[np.int64], recipe: int) -> None:
    prefetch(sketches, recipe * SKETCH_WORDS)
    prefetch(sketches, (recipe + 1) * SKETCH_WORDS - 1)


@inlined
def wording_resemblance(ours: NDArray[np.int64], others: NDArray[np.int64], column: int) -> Any:
    """An estimate of how much of the shorter text is in the other, less what chance would give."""
    both, either = _bits(ours, others, column, _WORDING, _COUNTS)
    jaccard = max(_share(2 * both, both + either) - np.float32(1 / _BITS_A_BIN), np.float32(0))
    steps = np.int32((ours[_COUNTS] >> _LENGTH_SHIFT) - (others[_COUNTS, column] >> _LENGTH_SHIFT))
    gain = np.float32(abs(steps)) * np.float32(_GAIN_PER_DOUBLING / _STEPS_PER_DOUBLING)
    gained = max(jaccard - np.float32(_FAINT), np.float32(0)) * min(gain, np.float32(_MOST_GAIN))
    return min(jaccard + gained, np.float32(1))


@inlined
def _beyond_stock(ours: NDArray[np.int64], others: NDArray[np.int64], column: int) -> Any:
    """A site's recipes all share some phrases, and would otherwise crowd out a retold copy."""
    beyond = wording_resemblance(ours, others, column) - np.float32(_FAINT)
    return max(beyond, np.float32(0)) * np.float32(1 / (1 - _FAINT))


@inlined
def _bits(
    ours: NDArray[np.int64], others: NDArray[np.int64], column: int, start: int, stop: int
) -> tuple[int, int]:
    """How many bits of a part are set in both sketches, and in either."""
    both = 0
    for word in range(start, stop):
        both += count_bits(ours[word] & others[word, column])
    counts = ours[_COUNTS] + others[_COUNTS, column]
    return both, (counts >> start * _COUNT_SPACING & 0xFF) - both


@inlined
def _share(part: int, whole: int) -> Any:
    # Single precision fits twice as many into a vector instruction.
    return np.float32(np.int32(part)) / np.float32(max(np.int32(whole), np.int32(1)))


@inlined
def _step(level: float) -> int:
    return round(level * _STEPS_PER_NAT)


@inlined
def _set(bits: NDArray[np.int64], start: int, bit: int) -> None:
    word, mask = start + bit // 64, 1 << bit % 64
    bits[_COUNTS] += (bits[word] & mask == 0) << start * _COUNT_SPACING
    bits[word] |= mask
