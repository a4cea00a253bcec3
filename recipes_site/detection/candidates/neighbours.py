"""Pairs worth comparing: neighbours by key, and neighbours within a close cluster.

Each recipe meets a fixed number of others in each ordering, so the work is linear in the number
of recipes however many of them are alike.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel
from clustering.ragged import Ragged
from clustering.sorting import stable_order
from clustering.threads import map_threads
from clustering.union_find import component_labels
from recipes_site.detection.candidates.keys import FOOD_KEYS, NO_KEY
from recipes_site.detection.candidates.outlines import Outlines
from recipes_site.detection.candidates.sketches import (
    SKETCH_WORDS,
    likeness,
    prefetch_sketch,
    resemblances,
)
from recipes_site.detection.posts import Posts
from recipes_site.detection.verifying.lists import compare_lists

# A recipe meets this many others on each side of it, and takes the few that look most alike.
WINDOW, MOST_TAKEN = 96, 5
# Of the recipes with one key only the first few take up room in a window, so that a flood of
# reposts hides nothing. The rest still meet those, and the one just before them.
MOST_TIES = 6
# Of all that it takes from all orderings, it keeps this many, and any that are very alike.
MOST_KEPT = 10

# The share of the list kept plus the resemblance in wording, below which a pair is not verified.
_LEAST_LIKENESS = 0.48
_SOMEWHAT_ALIKE, _VERY_ALIKE, _ONE_TEMPLATE = 0.5, 1.0, 1.6
# Each further recipe that is taken, or kept, must be this much more alike.
_RISE_IN_WINDOW, _RISE_IN_ALL = 0.12, 0.04
_GRADES, _PLACES = 1 << 16, 1 << 8
_PAIRS_AT_ONCE = 1 << 15

# The first proportion key.
CLUSTER_KEY = FOOD_KEYS

# Pairs of rows, each packed into one integer with its smaller row in the high half.
Codes = NDArray[np.int64]


def find_candidates(
    outlines: Outlines, posts: Posts, clusters: NDArray[np.int32]
) -> NDArray[np.int32]:
    """Shape (pairs, 2), sorted, each pair once and with its smaller row first."""
    portions, sketches, keys = outlines
    found = map_threads(partial(key_neighbours, sketches), keys.T)
    found.append(cluster_neighbours(sketches, keys[:, CLUSTER_KEY], clusters))
    closest, templates = closest_pairs(sketches, found, range(len(sketches)))
    return worth_verifying(portions, sketches, shortlist([closest], [templates], posts))


def key_neighbours(sketches: NDArray[np.int64], column: NDArray[np.int64]) -> Codes:
    """The pairs that one column of keys brings together."""
    order = stable_order(column)
    order = order[column[order] != NO_KEY]
    return _alike_neighbours(order, column[order], np.zeros(len(order), np.int32), sketches)


def cluster_neighbours(
    sketches: NDArray[np.int64], column: NDArray[np.int64], clusters: NDArray[np.int32]
) -> Codes:
    """The same within each close cluster, which the column CLUSTER_KEY puts in order."""
    order = stable_order(column)
    order = order[stable_order(clusters[order])]
    return _alike_neighbours(order, column[order], clusters[order], sketches)


def closest_pairs(
    sketches: NDArray[np.int64], found: Iterable[Codes], rows: range
) -> tuple[Codes, Codes]:
    """The pairs that the recipes `rows` keep, and those written from one template.

    `found` must hold all the neighbours of those recipes, and need hold no others.
    """
    pairs = pairs_of(codes := _distinct(found))
    values = _in_parts(lambda part: resemblances(sketches, part)[0], pairs)
    kept = _among_closest(pairs, values, rows.start, rows.stop)
    return codes[kept], codes[values >= _ONE_TEMPLATE]


def shortlist(
    closest: Iterable[Codes], templates: Iterable[Codes], posts: Posts
) -> NDArray[np.int32]:
    """The distinct pairs among the closest, and between each series and its keepers."""
    return pairs_of(_distinct([*closest, *_with_keepers(pairs_of(_distinct(templates)), posts)]))


def most_alike(sketch: NDArray[np.int64], others: NDArray[np.int64]) -> NDArray[np.int64]:
    """The rows of the sketches `others` that one recipe keeps as candidates, without a run.

    It keeps more than in a run, where it is also among the closest of other recipes.
    """
    pairs = np.zeros((len(others), 2), np.int32)
    pairs[:, 1] = 1 + np.arange(len(others))
    values = resemblances(np.vstack([sketch, others]), pairs)[0]
    closest = np.argsort(-values, kind="stable")[: 3 * MOST_KEPT]
    return closest[values[closest] >= _SOMEWHAT_ALIKE]


def worth_verifying(
    portions: Ragged, sketches: NDArray[np.int64], pairs: NDArray[np.int32]
) -> NDArray[np.int32]:
    """The pairs whose lists and sketches leave the verifier any chance of linking them."""

    def sift(part: NDArray[np.int32]) -> NDArray[np.int32]:
        lists = compare_lists(portions, part)
        unmeasured = lists["shared_foods"] - lists["measured"]
        kept = lists["near"] + (unmeasured + lists["swapped"]) / 2
        listed = np.maximum((lists["first_foods"] + lists["second_foods"]) / 2, 1)
        alike, wording = resemblances(sketches, part)
        return part[(kept / listed + wording >= _LEAST_LIKENESS) | (alike >= _VERY_ALIKE)]

    return _in_parts(sift, pairs)


def _with_keepers(pairs: NDArray[np.int32], posts: Posts) -> Iterator[Codes]:
    """Pair each of a chain of lookalikes with the two that could be its keeper.

    Tweaks do not chain, so a long series is one case only if all of it meets its first post.
    """
    rows, ends = np.unique(pairs, return_inverse=True)
    chains = component_labels(len(rows), *ends.astype(np.int32).T)
    for order in (np.arange(len(rows)), np.argsort(posts.times[rows], kind="stable")):
        keepers = rows[order[np.unique(chains[order], return_index=True)[1]][chains]]
        yield codes_of(np.sort(np.column_stack([rows, keepers])[rows != keepers]))


def _in_parts(
    function: Callable[[NDArray[np.int32]], NDArray[Any]], pairs: NDArray[np.int32]
) -> NDArray[Any]:
    parts = np.array_split(pairs, 1 + len(pairs) // _PAIRS_AT_ONCE)
    return np.concatenate(map_threads(function, parts))


def _distinct(parts: Iterable[NDArray[np.int64]]) -> NDArray[np.int64]:
    # Quicker than np.unique, in half the memory.
    codes = np.concatenate(list(parts))
    codes.sort()
    return codes[np.append(codes[1:] != codes[:-1], True)[: len(codes)]]


def codes_of(pairs: NDArray[np.integer]) -> NDArray[np.int64]:
    return pairs[:, 0].astype(np.int64) << 32 | pairs[:, 1]


def pairs_of(codes: NDArray[np.int64]) -> NDArray[np.int32]:
    pairs = np.empty((len(codes), 2), np.int32)
    np.right_shift(codes, 32, out=pairs[:, 0], casting="unsafe")
    pairs[:, 1] = codes
    return pairs


@kernel
def _alike_neighbours(
    order: NDArray[np.int64],
    keys: NDArray[np.int64],
    clusters: NDArray[np.int32],
    sketches: NDArray[np.int64],
) -> NDArray[np.int64]:
    codes = np.empty(len(order) * (MOST_TAKEN + 1), np.int64)
    # The window is a ring: each recipe takes the place of the one that has been there longest.
    visible, window = np.empty(WINDOW, np.int64), np.zeros((SKETCH_WORDS, WINDOW), np.int64)
    values, ours = np.empty(WINDOW, np.int32), np.empty(SKETCH_WORDS, np.int64)
    count = n_seen = tied = 0
    for at, recipe in enumerate(order):
        prefetch_sketch(sketches, order[min(at + 4, len(order) - 1)])
        if at > 0 and clusters[at] != clusters[at - 1]:
            n_seen = 0
        tied = tied + 1 if n_seen and keys[at] == keys[at - 1] else 0
        for word in range(SKETCH_WORDS):
            ours[word] = sketches[recipe, word]
        for place in range(WINDOW):
            grade = np.int32(likeness(ours, window, place) * np.float32(_GRADES))
            # With its place in the low bits, the largest value says where it is.
            values[place] = (grade * _PLACES + place) * (place < n_seen)
        for rank in range(MOST_TAKEN):
            best = np.int32(0)
            for place in range(WINDOW):
                best = max(best, values[place])
            if best < (_SOMEWHAT_ALIKE + rank * _RISE_IN_WINDOW) * _GRADES * _PLACES:
                break
            place = int(best % _PLACES)
            codes[count], count, values[place] = _packed(recipe, visible[place]), count + 1, 0
        if tied < MOST_TIES:
            visible[n_seen % WINDOW] = recipe
            for word in range(SKETCH_WORDS):
                window[word, n_seen % WINDOW] = ours[word]
            n_seen += 1
        elif tied > MOST_TIES:
            codes[count], count = _packed(recipe, order[at - 1]), count + 1
    return codes[:count].copy()


@kernel
def _among_closest(
    pairs: NDArray[np.int32], values: NDArray[np.float32], start: int, stop: int
) -> NDArray[np.bool_]:
    """Whether each pair is very alike, or among the closest of a recipe from start to stop."""
    closest = np.zeros((stop - start, MOST_KEPT), np.float32)  # each row in descending order
    for pair in range(len(pairs)):
        for recipe in (pairs[pair, 0], pairs[pair, 1]):
            if start <= recipe < stop and values[pair] > closest[recipe - start, -1]:
                value = values[pair]
                for rank in range(MOST_KEPT):
                    held = closest[recipe - start, rank]
                    closest[recipe - start, rank], value = max(held, value), min(held, value)
    lowest = np.full(len(closest), _VERY_ALIKE, np.float32)
    for recipe in range(len(closest)):
        for rank in range(MOST_KEPT):
            if closest[recipe, rank] >= _SOMEWHAT_ALIKE + rank * _RISE_IN_ALL:
                lowest[recipe] = min(closest[recipe, rank], _VERY_ALIKE)
    kept = np.empty(len(pairs), np.bool_)
    for pair in range(len(pairs)):
        kept[pair] = values[pair] >= _VERY_ALIKE
        for recipe in (pairs[pair, 0], pairs[pair, 1]):
            if start <= recipe < stop:
                kept[pair] |= values[pair] >= lowest[recipe - start]
    return kept


@inlined
def _packed(first: int, second: int) -> int:
    return min(first, second) << 32 | max(first, second)
