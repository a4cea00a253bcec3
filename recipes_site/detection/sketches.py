"""Fixed-size MinHash sketches of each recipe's foods and phrases, for a first look at a pair."""

import numpy as np
from numpy.typing import NDArray

from clustering.hashing import mix
from clustering.jit import inlined, kernel
from clustering.ragged import Ragged, row
from recipes_site.detection.statistics import PHRASE_LENGTH, phrase_at

BINS = 32
FOODS, WORDING = 0, 1

_HIGHEST = np.iinfo(np.int64).max


@kernel
def sketch(portions: Ragged, wordings: Ragged) -> NDArray[np.uint16]:
    """Shape (recipes, 2, BINS): the lowest hash in each bin, or 0 where none fell."""
    sketches = np.zeros((len(portions.offsets) - 1, 2, BINS), np.uint16)
    lowest = np.empty((2, BINS), np.int64)
    for recipe in range(len(sketches)):
        lowest[:] = _HIGHEST
        for portion in row(portions, recipe):
            _offer(lowest, FOODS, mix(2, portion["family"]))
        words = row(wordings, recipe)
        for at in range(len(words) - PHRASE_LENGTH + 1):
            _offer(lowest, WORDING, phrase_at(words, at) or _HIGHEST)
        for part in range(2):
            for index in range(BINS):
                if lowest[part, index] != _HIGHEST:
                    sketches[recipe, part, index] = lowest[part, index] >> 8 | 1
    return sketches


@inlined
def _offer(lowest: NDArray[np.int64], part: int, value: int) -> None:
    lowest[part, value & BINS - 1] = min(lowest[part, value & BINS - 1], value)


@inlined
def resemblance(sketches: NDArray[np.uint16], first: int, second: int, part: int) -> float:
    """An estimate of the Jaccard similarity of two recipes' foods or phrases."""
    same = filled = np.int16(0)
    for index in range(BINS):
        ours, theirs = sketches[first, part, index], sketches[second, part, index]
        same = np.int16(same + np.int16((ours == theirs) & (ours != 0)))
        filled = np.int16(filled + np.int16((ours | theirs) != 0))
    return float(same / max(filled, 1))
