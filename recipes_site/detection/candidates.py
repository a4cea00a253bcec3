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
from clustering.threads import map_threads
from clustering.union_find import component_labels
from recipes_site.detection.comparing.lists import compare_lists
from recipes_site.detection.keys import FOOD_KEYS, NO_KEY, candidate_keys
from recipes_site.detection.posts import Posts
from recipes_site.detection.profiles import Profiles
from recipes_site.detection.sketches import SKETCH_WORDS, likeness, resemblances

# A recipe meets this many others on each side of it, and takes the few that look most alike.
WINDOW, MOST_TAKEN = 96, 5
# Of the recipes with one key only the first few take up room in a window, so that a flood of
# reposts hides nothing. The rest still meet those, and the one just before them.
MOST_TIES = 6
# Of all that it takes from all orderings, it keeps this many, and any that are very alike.
MOST_KEPT = 10

# The share of the list kept plus the resemblance in wording, below which a pair is not verified.
_LEAST_LIKENESS = 0.45
_SOMEWHAT_ALIKE, _VERY_ALIKE, _ONE_TEMPLATE = 0.55, 1.25, 1.7
_GRADES, _PLACES = 1 << 16, 1 << 8
_PAIRS_AT_ONCE = 1 << 15


def find_candidates(
    profiles: Profiles, posts: Posts, clusters: NDArray[np.int32]
) -> NDArray[np.int32]:
    """Shape (pairs, 2), sorted, each pair once and with its smaller row first."""
    keys = candidate_keys(profiles.portions, profiles.minhashes)
    found = map_threads(partial(key_neighbours, profiles), keys.T)
    return shortlist(profiles, posts, [*found, cluster_neighbours(profiles, keys, clusters)])


def key_neighbours(profiles: Profiles, column: NDArray[np.int64]) -> NDArray[np.int64]:
    """The pairs that one column of keys brings together, each packed into one integer."""
    order = np.argsort(column, kind="stable")
    order = order[column[order] != NO_KEY]
    everyone = np.zeros(len(order), np.int32)
    return _alike_neighbours(order, column[order], everyone, profiles.sketches)


def cluster_neighbours(
    profiles: Profiles, keys: NDArray[np.int64], clusters: NDArray[np.int32]
) -> NDArray[np.int64]:
    """The same within each close cluster, which the first proportion key puts in order."""
    column = keys[:, FOOD_KEYS]
    order = np.lexsort((column, clusters))
    return _alike_neighbours(order, column[order], clusters[order], profiles.sketches)


def shortlist(
    profiles: Profiles, posts: Posts, found: Iterable[NDArray[np.int64]]
) -> NDArray[np.int32]:
    """The distinct pairs among the packed neighbours that are worth verifying."""
    pairs = _unpacked(_distinct(found))
    values = _in_parts(lambda part: resemblances(profiles.sketches, part)[0], pairs)
    closest = _codes(pairs[_among_closest(pairs, values, len(posts.times))])
    pairs = _unpacked(_distinct([closest, *_with_keepers(pairs[values >= _ONE_TEMPLATE], posts)]))
    return _in_parts(lambda part: worth_verifying(profiles, part), pairs)


def most_alike(sketch: NDArray[np.int64], others: NDArray[np.int64]) -> NDArray[np.int64]:
    """The rows of the sketches `others` that one recipe keeps as candidates, without a run.

    It keeps more than in a run, where it is also among the closest of other recipes.
    """
    pairs = np.zeros((len(others), 2), np.int32)
    pairs[:, 1] = 1 + np.arange(len(others))
    values = resemblances(np.vstack([sketch, others]), pairs)[0]
    closest = np.argsort(-values, kind="stable")[: 3 * MOST_KEPT]
    return closest[values[closest] >= _SOMEWHAT_ALIKE]


def worth_verifying(profiles: Profiles, pairs: NDArray[np.int32]) -> NDArray[np.int32]:
    """The pairs whose lists and sketches leave the verifier any chance of linking them."""
    lists = compare_lists(profiles.portions, pairs)
    unmeasured = lists["shared_foods"] - lists["measured"]
    kept = lists["agreeing"] + (unmeasured + lists["swapped"]) / 2
    most = np.maximum(np.maximum(lists["first_foods"], lists["second_foods"]), 1)
    return pairs[kept / most + resemblances(profiles.sketches, pairs)[1] >= _LEAST_LIKENESS]


def _with_keepers(pairs: NDArray[np.int32], posts: Posts) -> Iterator[NDArray[np.int64]]:
    """Pair each of a chain of lookalikes with the two that could be its keeper.

    Tweaks do not chain, so a long series is one case only if all of it meets its first post.
    """
    chains, rows = component_labels(len(posts.times), *pairs.T), np.arange(len(posts.times))
    for order in (rows, np.argsort(posts.times, kind="stable")):
        keepers = order[np.unique(chains[order], return_index=True)[1]][chains]
        yield _codes(np.sort(np.column_stack([rows, keepers])[rows != keepers]))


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


def _codes(pairs: NDArray[np.integer]) -> NDArray[np.int64]:
    return pairs[:, 0].astype(np.int64) << 32 | pairs[:, 1]


def _unpacked(codes: NDArray[np.int64]) -> NDArray[np.int32]:
    pairs = np.empty((len(codes), 2), np.int32)
    np.divmod(codes, 1 << 32, out=(pairs[:, 0], pairs[:, 1]), casting="unsafe")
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
        if at > 0 and clusters[at] != clusters[at - 1]:
            n_seen = 0
        tied = tied + 1 if n_seen and keys[at] == keys[at - 1] else 0
        for word in range(SKETCH_WORDS):
            ours[word] = sketches[recipe, word]
        n_visible = min(n_seen, WINDOW)
        for place in range(n_visible):
            # With its place in the low bits, the largest value says where it is.
            values[place] = int(likeness(ours, window, place) * _GRADES) * _PLACES + place
        for _ in range(MOST_TAKEN):
            best = np.int32(0)
            for place in range(n_visible):
                best = max(best, values[place])
            if best < _SOMEWHAT_ALIKE * _GRADES * _PLACES:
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
    pairs: NDArray[np.int32], values: NDArray[np.float32], n_recipes: int
) -> NDArray[np.bool_]:
    """Whether each pair is very alike, or among the closest of either of its recipes."""
    closest = np.zeros((n_recipes, MOST_KEPT), np.float32)  # each row in descending order
    for pair in range(len(pairs)):
        for recipe in pairs[pair]:
            value = values[pair]
            for rank in range(MOST_KEPT):
                held = closest[recipe, rank]
                closest[recipe, rank], value = max(held, value), min(held, value)
    kept = np.empty(len(pairs), np.bool_)
    for pair in range(len(pairs)):
        lowest = min(closest[pairs[pair, 0], -1], closest[pairs[pair, 1], -1], _VERY_ALIKE)
        kept[pair] = values[pair] >= lowest
    return kept


@inlined
def _packed(first: int, second: int) -> int:
    return min(first, second) << 32 | max(first, second)
