"""Remembering answers until a recipe, a fold or the dictionary changes."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from recipes_site.moderation.folding import folding_stamp
from recipes_site.search.models import IndexStamp

P = ParamSpec("P")
R = TypeVar("R")

_ANSWERS = 32


def remembered(function: Callable[P, R]) -> Callable[P, R]:
    """Keep the latest answers in this process. Callers share them, and must not change them.

    `function` takes the vocabulary as an argument, which makes the dictionary part of the key.
    """

    @lru_cache(maxsize=_ANSWERS)
    def answer(state: object, /, *args: Any, **kwargs: Any) -> R:
        return function(*args, **kwargs)

    @wraps(function)
    def current(*args: Any, **kwargs: Any) -> R:
        state = (IndexStamp.objects.values_list("value").first(), folding_stamp())
        return answer(state, *args, **kwargs)

    return current
