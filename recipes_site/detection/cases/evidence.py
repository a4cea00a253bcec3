"""Why one recipe is taken for a rehash of another, in numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from clustering.ragged import Ragged
from food_db.analysis import Analysis
from food_db.concepts import Category
from food_db.dictionary import Dictionary
from recipes_site.detection.cases.alignment import LinePair, align_lines
from recipes_site.detection.posts import NO_AUTHOR, Posts
from recipes_site.detection.profiles.weighing import Profiles
from recipes_site.detection.verifying.comparison import compare
from recipes_site.detection.verifying.sequences import MAX_LENGTH, common_subsequences

_SECONDS_A_DAY = 86_400


class HasIngredients(Protocol):
    @property
    def ingredients(self) -> Sequence[str]: ...


@dataclass(slots=True)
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
    recipes: Sequence[HasIngredients],
    analysis: Analysis,
    profiles: Profiles,
    posts: Posts,
    pairs: ArrayLike,
    dictionary: Dictionary,
) -> list[Evidence]:
    """The first four arguments describe the same recipes; `pairs` holds rows of them."""
    pairs = np.array(pairs, np.int32).reshape(-1, 2)
    found, rows = compare(profiles, posts, pairs), pairs.ravel()
    lists = [recipes[row].ingredients for row in rows.tolist()]
    in_order, actions = _compare_actions(profiles.steps.take(rows), dictionary)
    phrases = found["both_own_phrases"].astype(float)
    wording = 2 * found["shared_own_phrases"] / np.where(phrases, phrases, 1)
    days = np.diff(posts.times[pairs]).ravel() / _SECONDS_A_DAY
    columns: dict[str, list[Any]] = {
        "ingredients": _whole(np.maximum(found["first_foods"], found["second_foods"])),
        "shared_ingredients": _whole(found["shared_foods"]),
        "comparable_amounts": _whole(found["measured"]),
        "matching_amounts": _whole(found["agreeing"]),
        "scale": found["scale"].astype(float).round(2).tolist(),
        "wording": _where_known((phrases > 0) & (found["fewest_words"] > 0), wording.round(2)),
        "actions_in_order": _whole(in_order),
        "actions": _whole(actions),
        "shared_settings": _whole(found["shared_settings"]),
        "same_author": _where_known(
            (posts.authors[pairs] != NO_AUTHOR).all(axis=1), found["same_author"]
        ),
        "days_later": _where_known(~np.isnan(days), _whole(np.nan_to_num(days))),
        "lines": align_lines(
            lists, analysis.foods.take(rows), profiles.portions.take(rows), dictionary.traits
        ),
    }
    return list(map(Evidence, *(columns[name] for name in Evidence.__slots__)))


def _compare_actions(
    steps: Ragged, dictionary: Dictionary
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For every two rows, the actions done in the same order, and the larger number of actions."""
    actions = steps.where(dictionary.traits["category"][steps.values] == Category.ACTION)
    pairs = np.arange(steps.n_rows, dtype=np.int32).reshape(-1, 2)
    most = np.minimum(actions.lengths(), MAX_LENGTH)[pairs].max(axis=1)
    return common_subsequences(actions, pairs), most


def _whole(numbers: NDArray[Any]) -> list[int]:
    return numbers.round().astype(int).tolist()


def _where_known(known: NDArray[np.bool_], values: ArrayLike) -> list[Any]:
    return np.where(known, np.array(values, object), np.array(None)).tolist()
