"""Verified pairs."""

from enum import StrEnum

import numpy as np

# `first` and `second` are rows, the smaller first. The score runs from 0 to 1.
LINK = np.dtype([("first", "i4"), ("second", "i4"), ("score", "f4"), ("is_copy", "?")])


class Relation(StrEnum):
    COPY = "copy"  # the same recipe, however it is worded or scaled
    TWEAK = "tweak"  # derived from it, with an ingredient or two changed
