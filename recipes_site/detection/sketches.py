"""A few words of bits for each recipe, which tell in nanoseconds whether a pair is worth a look."""

from typing import Any

import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from clustering.hashing import mix
from clustering.jit import inlined, kernel
from clustering.ragged import Ragged, row
from recipes_site.detection.portions import Basis
from recipes_site.detection.statistics import PHRASE_LENGTH, phrase_at

BINS = 32
# Where each part of a sketch starts, in 64-bit words. A food or an amount sets one bit of its
# part; each bin of the wording's MinHash sets one of 16.
_FOODS, _AMOUNTS, _WORDING, SKETCH_WORDS = 0, 2, 4, 12
_BITS_A_BIN = (SKETCH_WORDS - _WORDING) * 64 // BINS
_STEPS_PER_NAT = 3
_HIGHEST = np.iinfo(np.int64).max


@kernel
def minhash_wordings(wordings: Ragged) -> NDArray[np.uint16]:
    """Shape (recipes, BINS): a one-permutation MinHash of the phrases; 0 where a bin got none."""
    minhashes = np.zeros((len(wordings.offsets) - 1, BINS), np.uint16)
    lowest = np.empty(BINS, np.int64)
    for recipe in range(len(minhashes)):
        lowest[:] = _HIGHEST
        words = row(wordings, recipe)
        for at in range(len(words) - PHRASE_LENGTH + 1):
            phrase = phrase_at(words, at) or _HIGHEST
            lowest[phrase & BINS - 1] = min(lowest[phrase & BINS - 1], phrase)
        for index in range(BINS):
            if lowest[index] != _HIGHEST:
                minhashes[recipe, index] = lowest[index] >> 8 | 1
    return minhashes


@kernel
def sketch(portions: Ragged, minhashes: NDArray[np.uint16]) -> NDArray[np.int64]:
    sketches = np.zeros((len(minhashes), SKETCH_WORDS), np.int64)
    for recipe, bits in enumerate(sketches):
        for portion in row(portions, recipe):
            food = mix(2, portion["family"])
            _set(bits, _FOODS, food % 128)
            if portion["basis"] != Basis.NONE:
                _set(bits, _AMOUNTS, mix(food, round(portion["level"] * _STEPS_PER_NAT)) % 128)
        for index, value in enumerate(minhashes[recipe]):
            if value:
                _set(bits, _WORDING, index * _BITS_A_BIN + (value >> 1) % _BITS_A_BIN)
    return sketches


@inlined
def likeness(ours: NDArray[np.int64], others: NDArray[np.int64], column: int) -> float:
    """From 0 to 4: the resemblances in foods, in amounts and, counted twice, in wording.

    `others` holds a sketch in each column, so that a loop over them runs in vector instructions.
    """
    foods = _jaccard(ours, others, column, _FOODS, _AMOUNTS)
    amounts = _jaccard(ours, others, column, _AMOUNTS, _WORDING)
    return foods + amounts + 2 * _wording_resemblance(ours, others, column)


@kernel
def resemblances(sketches: NDArray[np.int64], pairs: NDArray[np.int32]) -> NDArray[np.float32]:
    """Shape (2, pairs): each pair's `likeness`, and its resemblance in wording alone."""
    found, columns = np.empty((2, len(pairs)), np.float32), sketches.T
    for pair in range(len(pairs)):
        ours = sketches[pairs[pair, 0]]
        found[0, pair] = likeness(ours, columns, pairs[pair, 1])
        found[1, pair] = _wording_resemblance(ours, columns, pairs[pair, 1])
    return found


@inlined
def _wording_resemblance(ours: NDArray[np.int64], others: NDArray[np.int64], column: int) -> float:
    """An estimate of the Jaccard similarity of the phrases, less what chance would give."""
    bits = _jaccard(ours, others, column, _WORDING, SKETCH_WORDS)
    return max(2 * bits / (1 + bits) - 1 / _BITS_A_BIN, 0)


@inlined
def _jaccard(
    ours: NDArray[np.int64], others: NDArray[np.int64], column: int, start: int, stop: int
) -> float:
    both = either = 0
    for word in range(start, stop):
        both += _count_bits(ours[word] & others[word, column])
        either += _count_bits(ours[word] | others[word, column])
    return both / max(either, 1)


@inlined
def _set(bits: NDArray[np.int64], start: int, bit: int) -> None:
    bits[start + bit // 64] |= 1 << bit % 64


def _popcount(context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, values: builder.ctpop(values[0])


# The processor's own instruction, which Numba does not expose.
_count_bits: Any = intrinsic(_popcount)
