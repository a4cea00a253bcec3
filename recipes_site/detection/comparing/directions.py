"""Two sets of directions side by side: their wording, and the cooking that they describe."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel
from clustering.ragged import Ragged, row
from food_db.concepts import Category
from recipes_site.detection.comparing.sequences import MAX_LENGTH, common_subsequence, new_workspace
from recipes_site.detection.comparing.words import MAX_WORDS
from recipes_site.detection.profiles import Profiles
from recipes_site.detection.statistics import PHRASE_LENGTH, phrase_at, phrase_weight

# "both" sums the two recipes, so the size of the union is both - shared.
DIRECTIONS = np.dtype(
    [
        (name, "f4")
        for name in (
            "fewest_words",
            "both_sequences",  # words, as far as their order is compared
            "words_in_order",
            "both_phrases",  # distinct phrases
            "shared_phrases",
            "both_own_phrases",  # the same, with a site's or an author's stock phrases discounted
            "shared_own_phrases",
            "both_steps",  # actions and foods in the flow
            "steps_in_order",
            "both_settings",  # times and temperatures
            "fewest_settings",
            "shared_settings",
        )
    ]
)

_MAX_SETTINGS = 62
_PHRASE_SLOTS = 1 << 13
# 350 °F is 177 °C, which cooks write as 175 or 180.
_SETTING_TOLERANCE = 0.04


@kernel
def compare_directions(profiles: Profiles, pairs: NDArray[np.int32]) -> NDArray[np.void]:
    found = np.zeros(len(pairs), DIRECTIONS)
    # Each pair marks what it has seen with its own two stamps, so the table needs no clearing.
    seen_phrases = np.zeros((_PHRASE_SLOTS, 2), np.int64)
    workspace = new_workspace()
    for pair in range(len(pairs)):
        first, second, result = pairs[pair, 0], pairs[pair, 1], found[pair]
        result["fewest_words"] = MAX_WORDS
        for side in range(2):
            words = row(profiles.wordings, pairs[pair, side])[:MAX_WORDS]
            stamp, other = 2 * pair + 1 + side, 2 * pair + 2 - side
            result["fewest_words"] = min(result["fewest_words"], len(words))
            _count_phrases(result, words, profiles.statistics.phrases, seen_phrases, stamp, other)

        ours, theirs = row(profiles.wordings, first), row(profiles.wordings, second)
        result["both_sequences"] = min(len(ours), MAX_LENGTH) + min(len(theirs), MAX_LENGTH)
        result["words_in_order"] = common_subsequence(ours, theirs, workspace)
        ours, theirs = row(profiles.steps, first), row(profiles.steps, second)
        result["both_steps"] = min(len(ours), MAX_LENGTH) + min(len(theirs), MAX_LENGTH)
        result["steps_in_order"] = common_subsequence(ours, theirs, workspace)
        _count_settings(
            result,
            row(profiles.settings, first)[:_MAX_SETTINGS],
            row(profiles.settings, second)[:_MAX_SETTINGS],
        )
    return found


@kernel
def compare_actions(
    steps: Ragged, traits: NDArray[np.void], pairs: NDArray[np.int32]
) -> NDArray[np.int64]:
    """Shape (pairs, 2): the actions done in the same order, and the larger number of actions."""
    found = np.empty((len(pairs), 2), np.int64)
    actions, counts = np.empty((2, MAX_LENGTH), np.uint16), np.empty(2, np.int64)
    workspace = new_workspace()
    for pair in range(len(pairs)):
        for side in range(2):
            counts[side] = 0
            for step in row(steps, pairs[pair, side]):
                if traits[step]["category"] == Category.ACTION and counts[side] < MAX_LENGTH:
                    actions[side, counts[side]] = step
                    counts[side] += 1
        found[pair, 0] = common_subsequence(
            actions[0, : counts[0]], actions[1, : counts[1]], workspace
        )
        found[pair, 1] = max(counts[0], counts[1])
    return found


@inlined
def _count_phrases(
    result: np.void,
    words: NDArray[np.uint16],
    uses: NDArray[np.uint8],
    seen: NDArray[np.int64],
    stamp: int,
    other: int,
) -> None:
    for at in range(len(words) - PHRASE_LENGTH + 1):
        phrase = phrase_at(words, at)
        slot = (phrase >> 32) % _PHRASE_SLOTS
        while seen[slot, 1] >= min(stamp, other) and seen[slot, 0] != phrase:
            slot = (slot + 1) % _PHRASE_SLOTS
        if phrase and seen[slot, 1] != stamp:
            weight, shared = phrase_weight(uses, phrase), seen[slot, 1] == other
            result["both_phrases"] += 1
            result["shared_phrases"] += shared
            result["both_own_phrases"] += weight
            result["shared_own_phrases"] += weight * shared
            seen[slot, 0], seen[slot, 1] = phrase, stamp


@inlined
def _count_settings(result: np.void, ours: NDArray[np.void], theirs: NDArray[np.void]) -> None:
    result["both_settings"] = len(ours) + len(theirs)
    result["fewest_settings"] = min(len(ours), len(theirs))
    taken = 0
    for index in range(len(ours)):
        our = ours[index]
        for at in range(len(theirs)):
            low, high = (
                min(our["value"], theirs[at]["value"]),
                max(our["value"], theirs[at]["value"]),
            )
            same = our["term"] == theirs[at]["term"] and low >= high * (1 - _SETTING_TOLERANCE)
            if same and not taken >> at & 1:
                taken |= 1 << at
                result["shared_settings"] += 1
                break
