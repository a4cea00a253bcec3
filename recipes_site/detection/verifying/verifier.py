"""The model that judges a pair: a few weighted sums, kept as plain data in verifier.json."""

import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from recipes_site.detection.verifying.features import Features, features_of, has_directions

SHIPPED = Path(__file__).parents[1] / "verifier.json"
BIAS = "bias"
# Copies chain into groups and fold in search, so a doubtful pair is a tweak at most.
_LOWEST_COPY_SCORE, _COPY_MARGIN = 0.8, 0.5
# Without directions, the least that a pair must share.
_FEWEST_AMOUNTS, _FEWEST_OWN_NAMES, _FEWEST_NAMES, _SAME_TITLE = 3, 4, 8, 0.7
# A list of one line, often a placeholder, tells nothing: the words must.
_SAME_TEXT = 0.4

# A feature's weight by its name, and BIAS.
Weights = dict[str, float]


@dataclass(frozen=True)
class Verifier:
    """Two recipes are related when either route says so: their odds add up."""

    by_wording: Weights  # the text was taken, and the list is close enough
    by_cooking: Weights  # the text is new, but the proportions and the flow are not
    by_list: Weights  # the only route when either recipe has no directions
    copy: Weights  # the log odds that a related pair is a copy rather than a tweak

    def judge(self, comparisons: NDArray[np.void]) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Each pair's score from 0 to 1, and whether it is a copy."""
        features = features_of(comparisons)
        routes = weigh(self.by_wording, features), weigh(self.by_cooking, features)
        odds = np.where(
            has_directions(comparisons), np.logaddexp(*routes), weigh(self.by_list, features)
        )
        scores = np.exp(-np.logaddexp(0, -odds)) * _says_enough(comparisons)
        return scores, (weigh(self.copy, features) > _COPY_MARGIN) & (scores >= _LOWEST_COPY_SCORE)

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"

    @staticmethod
    def from_json(text: str) -> "Verifier":
        return Verifier(**json.loads(text))


def _says_enough(comparisons: NDArray[np.void]) -> NDArray[np.bool_]:
    """Honest versions of a dish name the same foods, so names alone prove very little."""
    shared = comparisons["shared_foods"]
    most = np.maximum(comparisons["first_foods"], comparisons["second_foods"])
    identical = (comparisons["in_order"] == most) & (comparisons["title"] >= _SAME_TITLE)
    by_names = np.where(
        comparisons["same_author"],
        shared >= _FEWEST_OWN_NAMES,
        identical & (shared >= _FEWEST_NAMES),
    )
    by_list = (comparisons["agreeing"] > _FEWEST_AMOUNTS - 0.5) | by_names
    by_text = (shared > 1) | (comparisons["words"] >= _SAME_TEXT)
    return np.where(has_directions(comparisons), by_text, by_list)


def weigh(weights: Weights, features: Features) -> NDArray[np.float64]:
    terms = [weight * features[name] for name, weight in weights.items() if name != BIAS]
    return np.sum(terms, axis=0) + weights[BIAS]


@cache
def shipped_verifier() -> Verifier:
    return Verifier.from_json(SHIPPED.read_text("utf-8"))
