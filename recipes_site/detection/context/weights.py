"""The log odds that a recipe follows another's formula: a weighted sum, kept in weights.json."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from recipes_site.detection.verifying.verifier import Weights

SHIPPED = Path(__file__).with_name("weights.json")


@dataclass(frozen=True)
class ContextWeights:
    closeness: Weights  # of the pair's own features
    rarity: float  # of what they agree on, beyond the recipes most like them
    # These two are set by hand.
    disguise: float  # if the later one disguises its letters
    unordered: float  # if the times do not show which came first


@cache
def context_weights() -> ContextWeights:
    return ContextWeights(**json.loads(SHIPPED.read_text("utf-8")))
