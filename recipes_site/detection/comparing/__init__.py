"""Pairs of recipes, measured field by field."""

import numpy as np
from numpy.typing import NDArray

from recipes_site.detection.comparing.directions import DIRECTIONS, compare_directions
from recipes_site.detection.comparing.lists import LISTS, compare_lists
from recipes_site.detection.comparing.titles import compare_titles
from recipes_site.detection.comparing.words import compare_words
from recipes_site.detection.posts import NO_AUTHOR, Posts
from recipes_site.detection.profiles import Profiles

COMPARISON = np.dtype(
    [
        *LISTS.descr,
        *DIRECTIONS.descr,
        *((name, "f4") for name in ("title", "words", "list_words")),
        ("same_author", "?"),
    ]
)


def compare(profiles: Profiles, posts: Posts, pairs: NDArray[np.int32]) -> NDArray[np.void]:
    """One COMPARISON for each of `pairs`, which has shape (pairs, 2)."""
    pairs = np.ascontiguousarray(pairs, np.int32).reshape(-1, 2)
    found = np.empty(len(pairs), COMPARISON)
    for part in (compare_lists(profiles.portions, pairs), compare_directions(profiles, pairs)):
        for name in part.dtype.names or ():
            found[name] = part[name]
    found["title"] = compare_titles(profiles.titles, pairs)
    found["words"] = compare_words(profiles.wordings, profiles.word_rarities, pairs)
    found["list_words"] = compare_words(
        profiles.list_wordings, np.ones_like(profiles.word_rarities), pairs
    )
    first, second = posts.authors[pairs.T]
    found["same_author"] = (first == second) & (first != NO_AUTHOR)
    return found
