"""What other packages keep about each recipe, and how a save brings it up to date."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.utils.module_loading import import_string

from food_db.analysis import Analysis
from food_db.analyzer import Reading
from food_db.dictionary import Dictionary
from recipes_site.recipes.record import Record

# In the order in which they are called. By name, since their packages stand on this one.
INDEXERS = (
    "recipes_site.moderation.receivers.CASES",
    "recipes_site.checks.receivers.CANDIDATE_KEYS",
    "recipes_site.search.index.updating.SEARCH_INDEX",
    "recipes_site.erasure.erasing.TOMBSTONES",
)


class Written(NamedTuple):
    """Recipes that were added, updated or analysed again."""

    pks: list[int]
    records: list[Record]
    added: set[int]
    # Those, not new, whose title, ingredients, directions or advertising really changed.
    changed: set[int]


class Indexer(NamedTuple):
    """`store` and `remove` run under the recipes lock, and their error undoes the save."""

    # Before these recipes are deleted.
    remove: Callable[[list[int]], None]
    # It gets what `prepare` made of the same recipes.
    store: Callable[[Written, Any], None] = lambda *_: None
    # Slow work, which holds no lock. It may be on another thread, so it must not use the database.
    prepare: Callable[[Analysis, Reading, Dictionary], Any] = lambda *_: None


def indexers() -> list[Indexer]:
    return list(map(import_string, INDEXERS))
