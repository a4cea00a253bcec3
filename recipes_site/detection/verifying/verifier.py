"""The model that judges a pair: a few weighted sums, kept as plain data in verifier.json."""

import json
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from recipes_site.detection.verifying.features import Features, features_of

SHIPPED = Path(__file__).parents[1] / "verifier.json"
BIAS = "bias"
# Copies chain into groups and fold in search, so a doubtful pair is a tweak at most.
_LOWEST_COPY_SCORE, _COPY_MARGIN = 0.8, 0.5
# Without directions, the least that a pair must share.
_FEWEST_AMOUNTS, _FEWEST_OWN_AMOUNTS, _FEWEST_NAMES, _FEWEST_OWN_NAMES = 3, 2, 8, 4
_SAME_TITLE, _OTHER_TITLE = 0.7, 0.25
# A list of one line, often a placeholder, tells nothing: the words must.
_SAME_TEXT = 0.4
# Recipes in two languages still share a unit, or three foods named in a row.
_FEW_LIST_WORDS, _FEW_PHRASES = 0.1, 0.06
# The containment at which wording was taken. Where it may be boilerplate, nearly all of the text
# must be there, with many phrases of its own.
_MOST_OF_IT, _ALL_OF_IT, _MANY_OWN_PHRASES = 0.65, 0.9, 7
_WORD_FOR_WORD, _BULK = 0.98, 0.7

# A feature's weight by its name, and BIAS.
Weights = dict[str, float]


@dataclass(frozen=True, kw_only=True)
class Verifier:
    """Two recipes are related when any route says so: the routes' odds add up.

    A route without weights says nothing. The defaults are for a verifier that a site fitted
    before those routes existed: its own routes already weigh the author.
    """

    by_wording: Weights  # the text was taken, and the list is close enough
    by_cooking: Weights  # the text is new, but the proportions and the flow are not
    # The foods and amounts are too unusual to meet by chance, whatever was added to them.
    by_rarity: Weights = field(default_factory=lambda: _shipped("by_rarity"))
    # The list is the same, but hardly a word of it is.
    by_translation: Weights = field(default_factory=lambda: _shipped("by_translation"))
    by_list: Weights  # the lists match, and either recipe has no directions
    by_template: Weights = field(default_factory=dict)  # one author's list, changed a little
    copy: Weights  # the log odds that a related pair is a copy rather than a tweak

    def routes(self, comparisons: NDArray[np.void]) -> dict[str, NDArray[np.bool_]]:
        """The pairs that each route has a say on, by its name."""
        read = comparisons["fewest_words"] > 0
        routes = dict.fromkeys(("by_wording", "by_cooking", "by_rarity"), read)
        routes["by_translation"] = read & _in_two_languages(comparisons)
        routes |= {"by_list": ~read, "by_template": comparisons["same_author"]}
        return {name: pairs for name, pairs in routes.items() if getattr(self, name)}

    def judge(self, comparisons: NDArray[np.void]) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Each pair's score from 0 to 1, and whether it is a copy."""
        features, routes = features_of(comparisons), self.routes(comparisons)
        odds = sum(np.exp(weigh(getattr(self, name), features)) * routes[name] for name in routes)
        scores = odds / (1 + odds) * (_says_enough(comparisons) & ~_only_a_base(comparisons))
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


def _in_two_languages(comparisons: NDArray[np.void]) -> NDArray[np.bool_]:
    few_phrases = comparisons["shared_phrases"] < _FEW_PHRASES * comparisons["fewest_phrases"]
    return few_phrases & (comparisons["list_words"] < _FEW_LIST_WORDS)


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
    amounts = np.where(comparisons["same_author"], _FEWEST_OWN_AMOUNTS, _FEWEST_AMOUNTS)
    by_list = (comparisons["agreeing"] > amounts - 0.5) | by_names
    by_text = (shared > 1) | (comparisons["words"] >= _SAME_TEXT)
    return np.where(comparisons["fewest_words"] > 0, by_text, by_list)


def _only_a_base(comparisons: NDArray[np.void]) -> NDArray[np.bool_]:
    """Whether two different dishes share their seasonings, and one other food at most."""
    other_dish = (comparisons["other_dish"] > 0) & (comparisons["title"] < _OTHER_TITLE)
    return other_dish & (comparisons["shared_main"] <= 1) & (comparisons["unshared_main"] > 2)


def weigh(weights: Weights, features: Features) -> NDArray[np.float64]:
    terms = [weight * features[name] for name, weight in weights.items() if name != BIAS]
    return np.sum(terms, axis=0) + weights[BIAS]


def _shipped(route: str) -> Weights:
    """For a route that a site's stored verifier does not have."""
    weights: Weights = getattr(shipped_verifier(), route)
    return weights


@cache
def shipped_verifier() -> Verifier:
    return Verifier.from_json(SHIPPED.read_text("utf-8"))
