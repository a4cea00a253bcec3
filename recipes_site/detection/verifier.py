"""The model that judges a pair: a few weighted sums, kept as plain data in verifier.json."""

import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from recipes_site.detection.features import Features, features_of, has_directions

SHIPPED = Path(__file__).with_name("verifier.json")
BIAS = "bias"
# Copies chain into groups and fold in search, so a doubtful pair is a tweak at most.
_LOWEST_COPY_SCORE = 0.8
# Without directions, this many shared foods and matching amounts are the least that can tell.
_FEWEST_FACTS = 5

# A feature's weight by its name, and BIAS.
Weights = dict[str, float]


@dataclass(frozen=True)
class Verifier:
    """Two recipes are related when either route says so: their odds add up."""

    by_wording: Weights  # the text was taken, and the list is close enough
    by_cooking: Weights  # the text is new, but the proportions and the flow are not
    by_list: Weights  # the only route when either recipe has no directions
    copy: Weights  # above zero, a related pair is a copy rather than a tweak

    def judge(self, comparisons: NDArray[np.void]) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Each pair's score from 0 to 1, and whether it is a copy."""
        features = features_of(comparisons)
        routes = weigh(self.by_wording, features), weigh(self.by_cooking, features)
        odds = np.where(
            has_directions(comparisons), np.logaddexp(*routes), weigh(self.by_list, features)
        )
        scores = np.exp(-np.logaddexp(0, -odds)) * _says_enough(comparisons)
        return scores, (weigh(self.copy, features) > 0) & (scores >= _LOWEST_COPY_SCORE)

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"

    @staticmethod
    def from_json(text: str) -> "Verifier":
        return Verifier(**json.loads(text))


def _says_enough(comparisons: NDArray[np.void]) -> NDArray[np.bool_]:
    facts = comparisons["shared_foods"] + comparisons["agreeing"]
    return has_directions(comparisons) | (facts >= _FEWEST_FACTS)


def weigh(weights: Weights, features: Features) -> NDArray[np.float64]:
    terms = [weight * features[name] for name, weight in weights.items() if name != BIAS]
    return np.sum(terms, axis=0) + weights[BIAS]


@cache
def shipped_verifier() -> Verifier:
    return Verifier.from_json(SHIPPED.read_text("utf-8"))
