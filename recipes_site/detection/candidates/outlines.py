"""What finding candidates takes of an analysis. None of it depends on the other recipes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged
from food_db.analysis import Analysis
from food_db.dictionary import Dictionary
from recipes_site.detection.candidates.keys import candidate_keys
from recipes_site.detection.candidates.sketches import minhash_wordings, sketch
from recipes_site.detection.profiles.portions import portions_of


class Outlines(NamedTuple):
    portions: Ragged  # PORTION, not weighed
    sketches: NDArray[np.int64]
    keys: NDArray[np.int64]


def outlines_of(analysis: Analysis, dictionary: Dictionary) -> Outlines:
    portions = portions_of(analysis.foods, dictionary.traits)
    minhashes = minhash_wordings(analysis.wordings)
    return Outlines(
        portions,
        sketch(portions, analysis.wordings, minhashes),
        candidate_keys(portions, analysis.wordings, minhashes),
    )
