"""All that two recipes say about each other alone, kept until their context is known."""

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import concatenated
from clustering.threads import map_ranges
from recipes_site.detection.context.weights import context_weights
from recipes_site.detection.findings import Suspicion
from recipes_site.detection.options import Options
from recipes_site.detection.posts import NO_AUTHOR, Posts
from recipes_site.detection.profiles.weighing import Profiles
from recipes_site.detection.verifying.comparison import compare
from recipes_site.detection.verifying.features import Features, features_of
from recipes_site.detection.verifying.verifier import weigh, wording_taken

# A verified pair, however weak. `is_ordered` says whether the times prove which is the earlier.
MATCH = np.dtype(
    [
        ("earlier", "i4"),
        ("later", "i4"),
        ("score", "f4"),  # the verifier's
        ("closeness", "f4"),  # the pair's own part of the log odds that one follows the other
        ("is_copy", "?"),
        ("suspicion", "u1"),  # what needs no context: taken wording, or a repost
        ("is_ordered", "?"),
    ]
)

_PAIRS_AT_ONCE = 1 << 13
_SMALL_SITE = 1000  # recipes
_ONE_LIST = 0.7  # the share of the longer list that both have
_SURELY_RELATED, _MOST_OF_THE_LIST = 0.99, 0.9
_SAME_WORDS = 0.75  # of the two lists
_SAME_TITLE, _CLOSE_TITLE, _SIMILAR_TITLE = 0.85, 0.6, 0.45


def match_pairs(
    profiles: Profiles, posts: Posts, pairs: NDArray[np.int32], options: Options
) -> NDArray[np.void]:
    """One MATCH for each of `pairs`."""

    age = np.argsort(posts.oldest_first(np.arange(len(posts.times))))

    def match_range(start: int, stop: int) -> NDArray[np.void]:
        first, second = pairs[start:stop].T
        found = compare(profiles, posts, pairs[start:stop])
        matches, backwards = np.empty(stop - start, MATCH), age[second] < age[first]
        matches["earlier"], matches["later"] = np.where(backwards, (second, first), (first, second))
        matches["is_ordered"] = posts.precedes(matches["earlier"], matches["later"])
        matches["score"], matches["is_copy"] = options.verifier.judge(found)
        features = closeness_features(found, matches["score"], profiles)
        matches["closeness"] = weigh(context_weights().closeness, features)
        unchanged = _is_unchanged(found)
        taken = np.where(unchanged | matches["is_ordered"], Suspicion.WORDING, Suspicion.ADAPTED)
        matches["suspicion"] = np.where(
            found["same_author"],
            np.where(unchanged, Suspicion.REPOST, Suspicion.REVISED) * _is_repost(found, matches),
            taken * (wording_taken(found) & ~_is_boilerplate(found, matches, posts)),
        )
        return matches

    found = map_ranges(match_range, len(pairs), step=_PAIRS_AT_ONCE)
    return concatenated([np.empty(0, MATCH), *found])


def closeness_features(
    comparisons: NDArray[np.void], scores: NDArray[np.float32], profiles: Profiles
) -> Features:
    """On a small site everything looks rare, so its size is a feature too."""
    recipes = profiles.statistics.foods[0]
    size = np.full(len(comparisons), recipes / (recipes + _SMALL_SITE))
    scores = np.clip(scores, 1 - _SURELY_RELATED, _SURELY_RELATED, dtype=np.float64)
    return features_of(comparisons) | {"related": np.log(scores / (1 - scores)), "large site": size}


def by_other_authors(matches: NDArray[np.void], posts: Posts) -> NDArray[np.bool_]:
    """Or by unknown ones."""
    authors = posts.authors[matches["later"]]
    return (authors != posts.authors[matches["earlier"]]) | (authors == NO_AUTHOR)


def _is_unchanged(comparisons: NDArray[np.void]) -> NDArray[np.bool_]:
    """Surely the same title and list. Very short or unread ones show too little to be sure."""
    is_same = (comparisons["title"] >= _SAME_TITLE) & (comparisons["list_words"] >= _SAME_WORDS)
    is_same &= comparisons["measured"] - comparisons["agreeing"] < 0.5
    return is_same & ((comparisons["measured"] == 0) | (abs(comparisons["scale"] - 1) < 0.05))


def _is_repost(comparisons: NDArray[np.void], matches: NDArray[np.void]) -> NDArray[np.bool_]:
    """Under a title of its own, a cook's recipe with another food is a variation."""
    most = np.maximum(comparisons["first_foods"], comparisons["second_foods"])
    shared, title = comparisons["shared_foods"], comparisons["title"]
    copied = matches["is_copy"] & ((shared == most) | (title >= _CLOSE_TITLE))
    revised = (shared >= _MOST_OF_THE_LIST * most) & (title >= _SIMILAR_TITLE)
    revised = revised & (comparisons["unshared_in_title"] == 0) | (title >= _SAME_TITLE)
    return copied | revised & ((matches["score"] >= _SURELY_RELATED) | matches["is_copy"])


def _is_boilerplate(
    comparisons: NDArray[np.void], matches: NDArray[np.void], posts: Posts
) -> NDArray[np.bool_]:
    """With no author and no order, one text under two lists may well be one publisher's."""
    authors = posts.authors[[matches["earlier"], matches["later"]]]
    is_unknown = (authors == NO_AUTHOR).all(axis=0) & ~matches["is_ordered"]
    foods = np.array([comparisons["first_foods"], comparisons["second_foods"]])
    differ = comparisons["shared_foods"] < _ONE_LIST * foods.max(axis=0)
    return is_unknown & foods.all(axis=0) & (differ | (comparisons["unshared_in_title"] > 0))
