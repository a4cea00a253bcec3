"""Why one recipe is taken for a rehash of another, in numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from math import isnan

import numpy as np
from numpy.typing import ArrayLike, NDArray

from clustering.ragged import Ragged
from food_db.analysis import Analysis
from food_db.analyzer import RecipeText
from food_db.concepts import Category
from food_db.dictionary import Dictionary
from recipes_site.detection.alignment import LinePair, ListedFoods, align_lines, listed_foods
from recipes_site.detection.comparing import compare
from recipes_site.detection.comparing.sequences import MAX_LENGTH, common_subsequences
from recipes_site.detection.posts import NO_AUTHOR, Posts
from recipes_site.detection.profiles import Profiles

_SECONDS_A_DAY = 86_400


@dataclass(frozen=True, slots=True)
class Evidence:
    """Of the second recipe of a pair, against the first. None stands for unknown."""

    ingredients: int  # in the longer list
    shared_ingredients: int
    comparable_amounts: int
    matching_amounts: int  # after scaling
    scale: float
    wording: float | None  # the share of phrases in common, stock phrases discounted
    actions_in_order: int
    actions: int  # in the longer directions
    shared_settings: int  # times and temperatures
    same_author: bool | None
    days_later: int | None
    lines: list[LinePair]


def gather_evidence(
    recipes: Sequence[RecipeText],
    analysis: Analysis,
    profiles: Profiles,
    posts: Posts,
    pairs: ArrayLike,
    dictionary: Dictionary,
) -> list[Evidence]:
    """The first four arguments describe the same recipes; `pairs` holds rows of them."""
    pairs = np.array(pairs, np.int32).reshape(-1, 2)
    comparisons = compare(profiles, posts, pairs)
    actions = _compare_actions(profiles.steps, pairs, dictionary)
    families = dictionary.traits["family"].tolist()

    @cache
    def listed(row: int) -> ListedFoods:
        lines, foods = recipes[row].ingredients, analysis.foods.row(row)
        return listed_foods(lines, foods, profiles.portions.row(row), families)

    evidence = []
    for (first, second), values, (in_order, most) in zip(
        pairs.tolist(), comparisons.tolist(), actions, strict=True
    ):
        found = dict(zip(comparisons.dtype.names or (), values, strict=True))
        authors = posts.authors[first], posts.authors[second]
        days = (posts.times[second] - posts.times[first]) / _SECONDS_A_DAY
        phrases = found["both_own_phrases"]
        evidence.append(
            Evidence(
                ingredients=int(max(found["first_foods"], found["second_foods"])),
                shared_ingredients=int(found["shared_foods"]),
                comparable_amounts=int(found["measured"]),
                matching_amounts=round(found["agreeing"]),
                scale=round(found["scale"], 2),
                wording=round(2 * found["shared_own_phrases"] / phrases, 2)
                if phrases and found["fewest_words"]
                else None,
                actions_in_order=in_order,
                actions=most,
                shared_settings=int(found["shared_settings"]),
                same_author=None if NO_AUTHOR in authors else found["same_author"],
                days_later=None if isnan(days) else round(days),
                lines=align_lines(listed(first), listed(second), dictionary),
            )
        )
    return evidence


def _compare_actions(
    steps: Ragged, pairs: NDArray[np.int32], dictionary: Dictionary
) -> Iterable[tuple[int, int]]:
    """For each pair, the actions done in the same order, and the larger number of actions."""
    steps = steps.take(pairs.ravel())
    actions = steps.where(dictionary.traits["category"][steps.values] == Category.ACTION)
    in_order = common_subsequences(actions, np.arange(pairs.size, dtype=np.int32).reshape(-1, 2))
    most = np.minimum(actions.lengths(), MAX_LENGTH).reshape(-1, 2).max(axis=1)
    return zip(in_order.tolist(), most.tolist(), strict=True)
