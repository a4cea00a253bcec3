"""What finding candidates takes of an analysis. None of it depends on the other recipes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged
from recipes_site.detection.candidates.keys import candidate_keys
from recipes_site.detection.candidates.sketches import minhash_wordings, sketch


class Outlines(NamedTuple):
    portions: Ragged  # PORTION, weighed or not
    sketches: NDArray[np.int64]
    keys: NDArray[np.int64]


def outlines_of(portions: Ragged, wordings: Ragged) -> Outlines:
    minhashes = minhash_wordings(wordings)
    sketches = sketch(portions, wordings, minhashes)
    return Outlines(portions, sketches, candidate_keys(portions, wordings, minhashes))
