"""What a check asks of a site, and the recipes that it gets, made ready for comparing."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from food_db.analysis import Analysis
from food_db.analyzer import RecipeText, analyze
from food_db.dictionary import Dictionary
from recipes_site.detection.options import Options
from recipes_site.detection.posts import Posts, post_of, posts_of
from recipes_site.detection.profiles.statistics import Statistics
from recipes_site.detection.profiles.weighing import Profiles, build_profiles

# Enough of an author's posts, on each side of one, to show any campaign that it is in.
NEARBY_POSTS = 24


class Posted(RecipeText, Protocol):
    """It also has the other fields of a `posts.Post`."""

    content_at: datetime | None

    @property
    def pk(self) -> int:
        """Its place in the order of import."""

    @property
    def author(self) -> str: ...


R = TypeVar("R", bound=Posted)
T = TypeVar("T")  # a recipe that is only carried


class Site(Protocol[R]):
    """Its published recipes. `stored_as` is the key of a recipe's stored version, if it has one."""

    options: Options
    statistics: Statistics | None

    @property
    def dictionary(self) -> Dictionary: ...

    def recipes(self, pks: Collection[int]) -> Iterable[R]:
        """Those that are still there."""

    def candidates(self, analysis: Analysis, stored_as: Sequence[int | None]) -> list[list[int]]:
        """For each analysed recipe, the others that are most like it."""

    def close_cluster(self, pk: int) -> Sequence[int]:
        """All of a recipe's close cluster, in import order. Empty if it has none yet."""

    def nearby_posts(self, recipe: R, stored_as: int | None) -> list[int]:
        """The author's NEARBY_POSTS posts on each side of it, in import order."""

    def is_by_new_account(self, recipe: R) -> bool:
        """As `surroundings.site_surroundings` would say."""

    def is_among_stepless(self, stored_as: int | None) -> bool:
        """Whether a recipe without steps, there or else at the end, is of a stepless source."""


class Prepared(NamedTuple, Generic[T]):
    """Recipes, ready to be compared."""

    recipes: list[T]
    rows: dict[int, int]  # by primary key
    analysis: Analysis
    profiles: Profiles
    posts: Posts
    dictionary: Dictionary

    def pairs(self, pks: Iterable[tuple[int, int]]) -> NDArray[np.int32]:
        return np.array([(self.rows[a], self.rows[b]) for a, b in pks], np.int32).reshape(-1, 2)


def prepare(recipes: list[R], dictionary: Dictionary, statistics: Statistics | None) -> Prepared[R]:
    """The text in hand is analysed again, so that an edit made meanwhile cannot skew a diff."""
    analysis = analyze(recipes, dictionary)
    return Prepared(
        recipes,
        {recipe.pk: row for row, recipe in enumerate(recipes)},
        analysis,
        build_profiles(analysis, dictionary, statistics),
        posts_of(map(post_of, recipes)),
        dictionary,
    )
