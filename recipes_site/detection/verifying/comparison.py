"""Pairs of recipes, measured field by field."""

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged
from recipes_site.detection.posts import NO_AUTHOR, Posts
from recipes_site.detection.profiles.overlaps import overlaps
from recipes_site.detection.profiles.phrases import MAX_WORDS
from recipes_site.detection.profiles.weighing import Profiles
from recipes_site.detection.verifying.lists import LISTS, compare_lists
from recipes_site.detection.verifying.sequences import MAX_LENGTH, common_subsequences
from recipes_site.detection.verifying.settings import MAX_SETTINGS, shared_settings
from recipes_site.detection.verifying.titles import compare_titles

# "both" sums the two recipes, so the size of the union is both - shared.
_TEXTS = (
    "fewest_words",
    "both_sequences",  # words, as far as their order is compared
    "words_in_order",
    "both_phrases",
    "fewest_phrases",
    "shared_phrases",
    "both_own_phrases",
    "shared_own_phrases",
    "containment",  # the share of one recipe's own phrases that the other has, whichever is more
    "both_steps",  # actions and foods in the flow
    "steps_in_order",
    "both_settings",  # times and temperatures
    "fewest_settings",
    "shared_settings",
    "other_dish",
    "title",  # this and the next two are Jaccard similarities
    "words",
    "list_words",
)
COMPARISON = np.dtype([*LISTS.descr, *((name, "f4") for name in _TEXTS), ("same_author", "?")])

_PRIOR_WORDS = 2
# A text with fewer phrases of its own is mostly stock, so nothing contains all of it.
_FEWEST_OWN_PHRASES = 5


def compare(profiles: Profiles, posts: Posts, pairs: NDArray[np.int32]) -> NDArray[np.void]:
    """One COMPARISON for each of `pairs`, which has shape (pairs, 2). Sorted pairs are quickest."""
    pairs = np.ascontiguousarray(pairs, np.int32).reshape(-1, 2)
    found = np.empty(len(pairs), COMPARISON)
    found[list(LISTS.names or ())] = compare_lists(profiles.portions, pairs)
    found["title"], found["other_dish"] = compare_titles(profiles.titles, pairs)
    first, second = posts.authors[pairs.T]
    found["same_author"] = (first == second) & (first != NO_AUTHOR)

    def lengths(rows: Ragged, most: int) -> NDArray[np.int64]:
        return np.minimum(rows.offsets[1:][pairs.T] - rows.offsets[pairs.T], most)

    wordings, uses = profiles.wordings, profiles.statistics.phrases
    shared = overlaps(wordings, profiles.list_wordings, profiles.word_rarities, uses, pairs)
    ours, theirs = profiles.sizes[pairs.T]
    for name in ("words", "list_words"):
        found[name] = shared[name] / (ours[name] + theirs[name] - shared[name] + _PRIOR_WORDS)
    for name in ("phrases", "own_phrases"):
        found[f"both_{name}"], found[f"shared_{name}"] = ours[name] + theirs[name], shared[name]
    found["fewest_phrases"] = np.minimum(ours["phrases"], theirs["phrases"])
    fewest = np.minimum(ours["own_phrases"], theirs["own_phrases"])
    found["containment"] = shared["own_phrases"] / np.maximum(fewest, _FEWEST_OWN_PHRASES)
    found["fewest_words"] = np.minimum(*lengths(wordings, MAX_WORDS))
    found["both_sequences"] = np.add(*lengths(wordings, MAX_LENGTH))
    found["words_in_order"] = common_subsequences(wordings, pairs)

    found["both_steps"] = np.add(*lengths(profiles.steps, MAX_LENGTH))
    found["steps_in_order"] = common_subsequences(profiles.steps, pairs)
    settings = lengths(profiles.settings, MAX_SETTINGS)
    found["both_settings"], found["fewest_settings"] = np.add(*settings), np.minimum(*settings)
    found["shared_settings"] = shared_settings(profiles.settings, pairs)
    return found
