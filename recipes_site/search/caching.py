"""Remembering answers until a recipe, a fold or the dictionary changes."""

import hashlib
from collections.abc import Callable
from typing import TypeVar, cast

from django.core.cache import cache

from recipes_site.moderation.folding import folding_stamp
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.search.models import IndexStamp

T = TypeVar("T")

_SECONDS = 15 * 60


def remembered(question: object, answer: Callable[[], T]) -> T:
    """`answer()`, or what it gave for a question with the same repr."""
    state = (IndexStamp.objects.values_list("value").first(), folding_stamp())
    key = hashlib.blake2b(ascii((question, state, site_dictionary().version)).encode()).hexdigest()
    return cast(T, cache.get_or_set(f"search:{key}", answer, _SECONDS))
