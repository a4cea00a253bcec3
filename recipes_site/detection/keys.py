"""A few candidate keys for each recipe. Similar recipes get keys that sort next to each other.

A key is a list of MinHash values packed into one integer, so the more two recipes have in common,
the longer the prefix that their keys share (an LSH forest). Keys depend on nothing but the recipe:
they can be stored with it, and its candidates are then its neighbours in an ordinary index.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from clustering.hashing import mix
from clustering.jit import borrowed, inlined, kernel
from clustering.ragged import Ragged, row
from clustering.threads import map_ranges
from recipes_site.detection.portions import MAX_PORTIONS, Basis
from recipes_site.detection.sketches import BINS

# The columns: foods alone; foods with their proportions, which scaling keeps; foods with their
# amounts, which tell apart the many cakes made of the same foods; and the wording.
FOOD_KEYS, PROPORTION_KEYS, AMOUNT_KEYS, WORDING_KEYS = 3, 5, 4, 4
_LIST_KEYS = FOOD_KEYS + PROPORTION_KEYS + AMOUNT_KEYS
N_KEYS = _LIST_KEYS + WORDING_KEYS
NO_KEY = -1

# The top bits of a key hold its column, so that one index can hold every column.
COLUMN_SHIFT = 54
_FOOD_BITS, _WORDING_BITS = 9, 16
# Proportions within about 15% of each other mostly round to the same value.
_STEPS_PER_NAT = 4.0
_HIGHEST = np.iinfo(np.int64).max


def candidate_keys(portions: Ragged, minhashes: NDArray[np.uint16]) -> NDArray[np.int64]:
    """Shape (recipes, N_KEYS), with NO_KEY where a recipe lacks what the column is made of."""
    keys = np.empty((len(minhashes), N_KEYS), np.int64)
    map_ranges(partial(_fill_keys, keys, portions, minhashes), len(keys))
    return keys


@kernel
def _fill_keys(
    keys: NDArray[np.int64], portions: Ragged, minhashes: NDArray[np.uint16], start: int, stop: int
) -> None:
    ranks = np.empty(MAX_PORTIONS, np.int64)
    for recipe in range(start, stop):
        foods = row(portions, recipe)
        for column in range(N_KEYS):
            if column < _LIST_KEYS:
                key = _food_key(foods, column, ranks)
            else:
                key = _wording_key(borrowed(minhashes)[recipe], column - _LIST_KEYS)
            keys[recipe, column] = key if key == NO_KEY else column << COLUMN_SHIFT | key


@inlined
def _food_key(foods: NDArray[np.void], column: int, ranks: NDArray[np.int64]) -> int:
    measured, absolute, count = column >= FOOD_KEYS, column >= FOOD_KEYS + PROPORTION_KEYS, 0
    for index in range(len(foods)):
        food = foods[index]
        if not measured or food["basis"] != Basis.NONE:
            step = _rounded(food["level"], column) if absolute else 0
            ranks[count] = mix(mix(column << 32, food["family"]), step) & ~0xFF | index
            count += 1
    if count == 0:
        return NO_KEY

    key, previous, anchor = 0, -1, 0.0
    for element in range(COLUMN_SHIFT // _FOOD_BITS):
        key <<= _FOOD_BITS
        if element < count:
            rank = _HIGHEST
            for other in ranks[:count]:
                rank = min(rank, other if other > previous else _HIGHEST)
            food, previous = foods[rank & 0xFF], rank
            anchor = anchor if element or absolute else food["level"]
            step = _rounded(food["level"] - anchor, column) if measured else 0
            key |= mix(food["family"] << 8, step) % (1 << _FOOD_BITS)
    return key


@inlined
def _rounded(level: float, column: int) -> int:
    # Each column rounds at other points, so that no amount is always on an edge.
    return int(np.floor(level * _STEPS_PER_NAT + (column * 0.618) % 1))


@inlined
def _wording_key(minhash: NDArray[np.uint16], number: int) -> int:
    key, missing = 0, COLUMN_SHIFT // _WORDING_BITS
    for step in range(BINS):
        value = minhash[(number * BINS // WORDING_KEYS + step) % BINS]
        if value and missing:
            key, missing = key << _WORDING_BITS | value, missing - 1
    return key << missing * _WORDING_BITS if key else NO_KEY
