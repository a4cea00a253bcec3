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
# The containment at which wording was taken. Where it may be boilerplate, nearly all of the text
# must be there, with many phrases of its own.
_MOST_OF_IT, _ALL_OF_IT, _MANY_OWN_PHRASES = 0.65, 0.9, 7
_WORD_FOR_WORD, _BULK = 0.98, 0.7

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
        taken = wording_taken(comparisons)
        scores = np.maximum(scores, comparisons["containment"] * taken)
        is_copy = (weigh(self.copy, features) > _COPY_MARGIN) | taken & _same_text(comparisons)
        return scores, is_copy & (scores >= _LOWEST_COPY_SCORE)

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"

    @staticmethod
    def from_json(text: str) -> "Verifier":
        return Verifier(**json.loads(text))


def wording_taken(comparisons: NDArray[np.void]) -> NDArray[np.bool_]:
    """Whether one recipe has the other's own wording, whatever was added or done to the list.

    What one author repeats, or what stands under two different lists, may be boilerplate.
    """
    fewest = np.minimum(comparisons["first_foods"], comparisons["second_foods"])
    other_list = fewest - comparisons["shared_foods"] > 1 + fewest / 4
    containment = comparisons["containment"]
    return np.where(
        other_list | comparisons["same_author"],
        (containment >= _ALL_OF_IT) & (comparisons["shared_own_phrases"] >= _MANY_OWN_PHRASES),
        containment >= _MOST_OF_IT,
    )


def _same_text(comparisons: NDArray[np.void]) -> NDArray[np.bool_]:
    """Whether somebody else's text is here word for word, and no second recipe beside it.

    Copies chain, so a post that merges two recipes must be a copy of neither.
    """
    shared, fewest = comparisons["shared_phrases"], comparisons["fewest_phrases"]
    foods = np.maximum(comparisons["first_foods"], comparisons["second_foods"])
    one_recipe = (shared > _BULK * (comparisons["both_phrases"] - fewest)) | (
        comparisons["shared_foods"] > _BULK * foods
    )
    return (shared >= _WORD_FOR_WORD * fewest) & one_recipe & ~comparisons["same_author"]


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
