"""Pairs of recipes, measured field by field."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel
from clustering.ragged import Ragged, row
from food_db.text.lexicon import NO_TERM
from recipes_site.detection.posts import NO_AUTHOR, Posts
from recipes_site.detection.profiles.overlaps import MAX_WORDS, overlaps
from recipes_site.detection.profiles.weighing import Profiles
from recipes_site.detection.verifying.lists import LISTS, compare_lists
from recipes_site.detection.verifying.sequences import MAX_LENGTH, common_subsequences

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

_MAX_TERMS, _MAX_SETTINGS = 32, 62
# 350 °F is 177 °C, which cooks write as 175 or 180.
_TOLERANCE = 0.04
_PRIOR_WORDS = 2
# A text with fewer phrases of its own is mostly stock, so nothing contains all of it.
_FEWEST_OWN_PHRASES = 5


def compare(profiles: Profiles, posts: Posts, pairs: NDArray[np.int32]) -> NDArray[np.void]:
    """One COMPARISON for each of `pairs`, which has shape (pairs, 2). Sorted pairs are quickest."""
    pairs = np.ascontiguousarray(pairs, np.int32).reshape(-1, 2)
    found = np.empty(len(pairs), COMPARISON)
    found[list(LISTS.names or ())] = compare_lists(profiles.portions, pairs)
    found["title"], found["other_dish"] = _compare_titles(profiles.titles, pairs)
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
    settings = lengths(profiles.settings, _MAX_SETTINGS)
    found["both_settings"], found["fewest_settings"] = np.add(*settings), np.minimum(*settings)
    found["shared_settings"] = _shared_settings(profiles.settings, pairs)
    return found


@kernel
def _shared_settings(settings: Ragged, pairs: NDArray[np.int32]) -> NDArray[np.int64]:
    found = np.zeros(len(pairs), np.int64)
    for pair in range(len(pairs)):
        theirs, taken = row(settings, pairs[pair, 1])[:_MAX_SETTINGS], 0
        for our in row(settings, pairs[pair, 0])[:_MAX_SETTINGS]:
            alike = 0
            for at, their in enumerate(theirs):
                low, high = min(our["value"], their["value"]), max(our["value"], their["value"])
                alike |= ((our["term"] == their["term"]) & (low >= high * (1 - _TOLERANCE))) << at
            free = alike & ~taken
            taken |= free & -free
            found[pair] += free != 0
    return found


@kernel
def _compare_titles(titles: Ragged, pairs: NDArray[np.int32]) -> NDArray[np.float32]:
    """Shape (2, pairs): their Jaccard similarity, in which rare terms count more, and 1 where
    they name different dishes."""
    found = np.empty((2, len(pairs)), np.float32)
    for pair in range(len(pairs)):
        ours = row(titles, pairs[pair, 0])[:_MAX_TERMS]
        theirs = row(titles, pairs[pair, 1])[:_MAX_TERMS]
        our_shared, our_total = _weigh(ours, theirs)
        their_shared, their_total = _weigh(theirs, ours)
        shared = (our_shared + their_shared) / 2
        found[0, pair] = shared / (1 + our_total + their_total - shared)
        found[1, pair] = _lacks_dish(ours, theirs) and _lacks_dish(theirs, ours)
    return found


@inlined
def _lacks_dish(terms: NDArray[np.void], others: NDArray[np.void]) -> bool:
    """Whether `terms` have a main dish, and the `others` do not name it."""
    lacks = len(terms) > 0 and terms[0]["dish"] != NO_TERM
    for other in others:
        lacks = lacks and other["dish"] != terms[0]["dish"]
    return bool(lacks)


@inlined
def _weigh(terms: NDArray[np.void], others: NDArray[np.void]) -> tuple[float, float]:
    """The rarity of the `terms` that are among the `others`, and of all of them."""
    shared = total = 0.0
    for term in terms:
        in_both = False
        for other in others:
            in_both |= other["term"] == term["term"]
        shared, total = shared + term["rarity"] * in_both, total + term["rarity"]
    return shared, total
