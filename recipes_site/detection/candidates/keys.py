"""A few candidate keys for each recipe. Similar recipes get keys that sort next to each other.

A key is a list of MinHash values packed into one integer, so the more two recipes have in common,
the longer the prefix that their keys share (an LSH forest). Keys depend on nothing but the recipe:
they can be stored with it, and its candidates are then its neighbours in an ordinary index.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from clustering.hashing import HIGHEST, mix
from clustering.jit import borrowed, inlined, kernel
from clustering.ragged import Ragged, row
from clustering.threads import map_ranges
from recipes_site.detection.candidates.sketches import BINS
from recipes_site.detection.profiles.portions import Basis

# The columns: foods alone; foods with their proportions, which scaling keeps; foods with their
# amounts, which tell apart the many cakes made of the same foods; the first and the last words,
# one of which is kept when recipes are split or merged; and the wording as a whole.
# A recipe without steps has only its list to be found by, so it fills those columns with amounts.
FOOD_KEYS, PROPORTION_KEYS, AMOUNT_KEYS, END_KEYS, WORDING_KEYS = 4, 4, 2, 2, 4
_FIRST_AMOUNT_KEY = FOOD_KEYS + PROPORTION_KEYS
_LIST_KEYS = _FIRST_AMOUNT_KEY + AMOUNT_KEYS
_FIRST_WORDING_KEY = _LIST_KEYS + END_KEYS
N_KEYS = _FIRST_WORDING_KEY + WORDING_KEYS
NO_KEY = -1

# The top bits of a key hold its column, so that one index can hold every column.
COLUMN_SHIFT = 54
_FOOD_BITS, _END_BITS, _WORDING_BITS = 9, 13, 16
_WORDS_A_PART = 8
_MAIN_FOOD_FAVOUR = 3  # bits
_FOODS_A_KEY = COLUMN_SHIFT // _FOOD_BITS
# Proportions within about 15% of each other mostly round to the same value.
_STEPS_PER_NAT = 4.0


def candidate_keys(
    portions: Ragged, wordings: Ragged, minhashes: NDArray[np.uint16]
) -> NDArray[np.int64]:
    """Shape (recipes, N_KEYS), with NO_KEY where a recipe lacks what the column is made of."""
    keys = np.empty((len(minhashes), N_KEYS), np.int64)
    map_ranges(partial(_fill_keys, keys, portions, wordings, minhashes), len(keys))
    return keys


@kernel
def _fill_keys(
    keys: NDArray[np.int64],
    portions: Ragged,
    wordings: Ragged,
    minhashes: NDArray[np.uint16],
    start: int,
    stop: int,
) -> None:
    lowest, ranks = np.empty((_FOODS_A_KEY, N_KEYS), np.int64), np.empty(N_KEYS, np.int64)
    for recipe in range(start, stop):
        foods, words = row(portions, recipe), row(wordings, recipe)
        _rank_foods(foods, lowest, ranks)
        for column in range(N_KEYS):
            if column < _LIST_KEYS or len(words) == 0:
                key = _food_key(foods, lowest, column)
            elif column < _FIRST_WORDING_KEY:
                key = _end_key(words, column > _LIST_KEYS)
            else:
                key = _wording_key(borrowed(minhashes)[recipe], column - _FIRST_WORDING_KEY)
            keys[recipe, column] = key if key == NO_KEY else column << COLUMN_SHIFT | key


@inlined
def _rank_foods(
    foods: NDArray[np.void], lowest: NDArray[np.int64], ranks: NDArray[np.int64]
) -> None:
    """Fill each column of `lowest` with the first foods in a random order of its own.

    A rank's low byte is the food's index. The columns are the inner loop, which is vectorised.
    """
    for element in range(_FOODS_A_KEY):
        for column in range(N_KEYS):
            lowest[element, column] = HIGHEST
    for index, food in enumerate(foods):
        family, level, unmeasured = food["family"], food["level"], food["basis"] == Basis.NONE
        for column in range(N_KEYS):
            step = _rounded(level, column) * (column >= _FIRST_AMOUNT_KEY)
            # Seasonings narrow a search down little, so in every other column they tend to be last.
            favour = _MAIN_FOOD_FAVOUR * (food["is_main"] & column)
            rank = mix(step << 40 ^ column << 32, family) >> favour & ~0xFF | index
            ranks[column] = HIGHEST if unmeasured & (column >= FOOD_KEYS) else rank
        for element in range(_FOODS_A_KEY):
            for column in range(N_KEYS):
                held, rank = lowest[element, column], ranks[column]
                lowest[element, column], ranks[column] = min(held, rank), max(held, rank)


@inlined
def _food_key(foods: NDArray[np.void], lowest: NDArray[np.int64], column: int) -> int:
    if lowest[0, column] == HIGHEST:
        return NO_KEY
    key = 0
    anchor = foods[lowest[0, column] & 0xFF]["level"] * (column < _FIRST_AMOUNT_KEY)
    for element in range(_FOODS_A_KEY):
        key <<= _FOOD_BITS
        if lowest[element, column] != HIGHEST:
            food = foods[lowest[element, column] & 0xFF]
            step = _rounded(food["level"] - anchor, column) * (column >= FOOD_KEYS)
            key |= mix(step << 40, food["family"]) & (1 << _FOOD_BITS) - 1
    return key


@inlined
def _rounded(level: float, column: int) -> int:
    # Each column rounds at other points, so that no amount is always on an edge.
    return int(np.floor(level * _STEPS_PER_NAT + (column * 79 & 127) / 128))


@inlined
def _end_key(words: NDArray[np.uint16], from_last: bool) -> int:
    """Texts sort by how far they begin, or end, alike."""
    key = 0
    for start in range(0, COLUMN_SHIFT // _END_BITS * _WORDS_A_PART, _WORDS_A_PART):
        part = 0
        for at in range(start, min(start + _WORDS_A_PART, len(words))):
            part = mix(part, words[-1 - at if from_last else at])
        key = key << _END_BITS | part & (1 << _END_BITS) - 1
    return key


@inlined
def _wording_key(minhash: NDArray[np.uint16], number: int) -> int:
    key, missing = 0, COLUMN_SHIFT // _WORDING_BITS
    for step in range(BINS):
        value = minhash[(number * BINS // WORDING_KEYS + step) % BINS]
        if value and missing:
            key, missing = key << _WORDING_BITS | value, missing - 1
    return key << missing * _WORDING_BITS if key else NO_KEY
