"""The times and temperatures that two sets of directions share."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import kernel
from clustering.ragged import Ragged, row

MAX_SETTINGS = 62
# 350 °F is 177 °C, which cooks write as 175 or 180.
_TOLERANCE = 0.04


@kernel
def shared_settings(settings: Ragged, pairs: NDArray[np.int32]) -> NDArray[np.int64]:
    found = np.zeros(len(pairs), np.int64)
    for pair in range(len(pairs)):
        theirs, taken = row(settings, pairs[pair, 1])[:MAX_SETTINGS], 0
        for our in row(settings, pairs[pair, 0])[:MAX_SETTINGS]:
            alike = 0
            for at, their in enumerate(theirs):
                low, high = min(our["value"], their["value"]), max(our["value"], their["value"])
                alike |= ((our["term"] == their["term"]) & (low >= high * (1 - _TOLERANCE))) << at
            free = alike & ~taken
            taken |= free & -free
            found[pair] += free != 0
    return found
