"""A comparison as the numbers that the verifier weighs. More of each means more alike.

What a pair lacks is no evidence: with no amounts, or no directions, those features are zero.
"""

import numpy as np
from numpy.typing import NDArray

from recipes_site.detection.verifying.sequences import MAX_LENGTH

Features = dict[str, NDArray[np.float64]]

# A longer list is no excuse for a change in it.
_ENOUGH_FOODS = 6


def features_of(comparisons: NDArray[np.void]) -> Features:
    found = {name: comparisons[name].astype(np.float64) for name in comparisons.dtype.names or ()}
    return (
        _list_features(found)
        | _direction_features(found)
        | {
            "title": found["title"],
            "no other dish": -found["other_dish"],
            "title foods": np.log1p(found["shared_in_title"]),
            "same author": found["same_author"],
        }
    )


def _list_features(found: Features) -> Features:
    shared, measured = found["shared_foods"], found["measured"]
    most = np.maximum(found["first_foods"], found["second_foods"])
    fewest = np.minimum(found["first_foods"], found["second_foods"])
    agreeing = found["agreeing"] - (found["scale"] != 1)
    altered = measured - found["agreeing"]
    # Denominators carry an extra 1 or 2, so that three foods out of three count for less than ten.
    return {
        "list kept": (agreeing + (shared - measured + found["swapped"]) / 2) / (most + 1),
        "amounts kept": agreeing / (most + 1),
        "list nearly kept": (found["near"] + (shared - measured) / 2) / (most + 1),
        "few main changes": -np.log1p(found["unshared_main"]),
        "foods kept": shared / np.maximum(most, 1),
        "swaps": np.log1p(found["swapped"]),
        "few changes": -np.log1p(most - shared + altered),
        "few replaced": -np.log1p(fewest - shared),
        "few missing": -np.log1p(found["missing"]),
        "few rivals": -np.log1p(found["rival_varieties"]),
        "few measured changes": -np.log1p(found["unshared_measured"] + found["rival_varieties"]),
        "no rare changes": -np.log1p(found["unshared_rarity"]),
        "size": np.log1p(np.minimum(shared, _ENOUGH_FOODS)),
        "unscaled": (found["scale"] == 1).astype(np.float64),
        "scaled": (found["scale"] != 1) * found["agreeing"] / (measured + 1),
        "few amounts far": -np.log1p(found["far"]),
        "amounts close": -found["amount_distance"] / (measured + 1),
        "rare amounts": np.log1p(found["amount_rarity"]),
        "rare amounts equal": np.log1p(found["equal_rarity"]),
        "rare amounts near": np.log1p(found["near_rarity"]),
        "rare combination": np.log1p(found["surprise"]),
        "rare foods": np.log1p(found["food_rarity"]),
        "same varieties": (found["same_varieties"] + 1) / (shared + 2),
        "list words": found["list_words"],
        "same order": found["in_order"] / (shared + 1),
        "list order": np.maximum(found["in_order"] - 1, 0) / (shared + 1),
    }


def _direction_features(found: Features) -> Features:
    def jaccard(name: str) -> NDArray[np.float64]:
        shared = found[f"shared_{name}"]
        return shared / (found[f"both_{name}"] - shared + 2)

    phrases, own = np.sqrt(jaccard("phrases")), np.sqrt(jaccard("own_phrases"))
    shortest = np.minimum(found["fewest_words"], MAX_LENGTH)
    unmatched_settings = found["fewest_settings"] - found["shared_settings"]
    return {
        "words": found["words"],
        "same length": -np.log((found["both_sequences"] - shortest + 5) / (shortest + 5)),
        "words kept": found["words_in_order"] / (shortest + 5),
        "many own phrases": np.log1p(found["shared_own_phrases"]),
        "not stock phrases": own - phrases,
        "flow": 2 * found["steps_in_order"] / (found["both_steps"] + 2),
        "settings": 2 * found["shared_settings"] / (found["both_settings"] + 1),
        "no other settings": -unmatched_settings / (found["fewest_settings"] + 1),
    }
