"""Pairs worth comparing: neighbours by key, and neighbours within a close cluster.

Each recipe meets a fixed number of others in each ordering, so the work is linear in the number
of recipes however many of them are alike.
"""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import kernel
from clustering.threads import map_ranges, map_threads
from recipes_site.detection.comparing.lists import compare_lists
from recipes_site.detection.keys import NO_KEY, candidate_keys
from recipes_site.detection.profiles import Profiles
from recipes_site.detection.sketches import FOODS, WORDING, resemblance

# A recipe meets this many different keys on each side of its own.
KEY_WINDOW = 8
# Among recipes with one key, it meets the first and this many of those just before it.
TIE_WINDOW = 3

# Estimated Jaccard similarities below which a pair is not even compared.
_FEWEST_FOODS, _FEWEST_PHRASES = 0.35, 0.14
_PAIRS_AT_ONCE = 1 << 15


def find_candidates(profiles: Profiles, clusters: NDArray[np.int32]) -> NDArray[np.int32]:
    """Shape (pairs, 2), sorted, each pair once and with its smaller row first."""
    keys = candidate_keys(profiles.portions, profiles.sketches)
    everyone = np.zeros_like(clusters)
    orderings = [(keys[:, 0], clusters), *((column, everyone) for column in keys.T)]
    found = map_threads(lambda by: _alike(_neighbours_by(*by), profiles.sketches), orderings)
    codes = np.sort(np.concatenate(found))
    codes = codes[np.diff(codes, prepend=-1) != 0]
    pairs = np.column_stack(np.divmod(codes, 1 << 32)).astype(np.int32)
    kept = map_ranges(
        lambda start, stop: worth_verifying(profiles, pairs[start:stop]),
        len(pairs),
        step=_PAIRS_AT_ONCE,
    )
    return np.concatenate([pairs[:0], *kept])


def worth_verifying(profiles: Profiles, pairs: NDArray[np.int32]) -> NDArray[np.int32]:
    """The pairs whose lists and sketches leave the verifier any chance of linking them."""
    lists = compare_lists(profiles.portions, pairs)
    unmeasured = lists["shared_foods"] - lists["measured"]
    kept = lists["agreeing"] + (unmeasured + lists["swapped"]) / 2
    most = np.maximum(np.maximum(lists["first_foods"], lists["second_foods"]), 1)
    return pairs[kept / most + _wording_resemblances(profiles.sketches, pairs) >= 0.45]


def _neighbours_by(keys: NDArray[np.int64], sections: NDArray[np.int32]) -> NDArray[np.int32]:
    order = np.lexsort((keys, sections)) if sections.any() else np.argsort(keys, kind="stable")
    order = order[keys[order] != NO_KEY]
    return _neighbours(order, keys[order], sections[order])


@kernel
def _alike(pairs: NDArray[np.int32], sketches: NDArray[np.uint16]) -> NDArray[np.int64]:
    """The pairs whose sketches are alike, each packed into one integer."""
    codes, count = np.empty(len(pairs), np.int64), 0
    for pair in range(len(pairs)):
        first, second = np.int64(pairs[pair, 0]), np.int64(pairs[pair, 1])
        codes[count] = min(first, second) << 32 | max(first, second)
        count += (
            resemblance(sketches, first, second, FOODS) >= _FEWEST_FOODS
            or resemblance(sketches, first, second, WORDING) >= _FEWEST_PHRASES
        )
    return codes[:count].copy()


@kernel
def _wording_resemblances(
    sketches: NDArray[np.uint16], pairs: NDArray[np.int32]
) -> NDArray[np.float32]:
    found = np.empty(len(pairs), np.float32)
    for pair in range(len(pairs)):
        found[pair] = resemblance(
            sketches, np.int64(pairs[pair, 0]), np.int64(pairs[pair, 1]), WORDING
        )
    return found


@kernel
def _neighbours(
    order: NDArray[np.int64], keys: NDArray[np.int64], sections: NDArray[np.int32]
) -> NDArray[np.int32]:
    pairs = np.empty((len(order) * (KEY_WINDOW + 1), 2), np.int32)
    run_starts = np.empty(len(order), np.int64)
    count = runs = 0
    for at in range(len(order)):
        if at == 0 or keys[at] != keys[at - 1] or sections[at] != sections[at - 1]:
            for other in run_starts[max(runs - KEY_WINDOW, 0) : runs]:
                if sections[other] == sections[at]:
                    pairs[count, 0], pairs[count, 1] = order[other], order[at]
                    count += 1
            run_starts[runs], runs = at, runs + 1
        else:
            first = run_starts[runs - 1]
            for other in range(max(first, at - TIE_WINDOW - 1), at):
                other = first if other == at - TIE_WINDOW - 1 else other
                pairs[count, 0], pairs[count, 1] = order[other], order[at]
                count += 1
    return pairs[:count]
