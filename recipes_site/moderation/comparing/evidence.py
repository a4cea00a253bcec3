"""Comparing stored recipes, by the statistics of the published run."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from food_db.analysis import Analysis
from food_db.analyzer import analyze
from food_db.dictionary import Dictionary
from recipes_site.detection.cases.evidence import Evidence, gather_evidence
from recipes_site.detection.cases.explaining import describe_flag
from recipes_site.detection.posts import Posts, post_of, posts_of
from recipes_site.detection.profiles.weighing import Profiles, build_profiles
from recipes_site.moderation.models import Case
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe
from recipes_site.runs.selectors import published_statistics


class Prepared(NamedTuple):
    """Recipes, ready to be compared."""

    recipes: list[Recipe]
    rows: dict[int, int]  # by primary key
    analysis: Analysis
    profiles: Profiles
    posts: Posts
    dictionary: Dictionary

    def pairs(self, pks: Iterable[tuple[int, int]]) -> NDArray[np.int32]:
        return np.array([(self.rows[a], self.rows[b]) for a, b in pks], np.int32).reshape(-1, 2)


def prepare(recipes: Iterable[Recipe]) -> Prepared:
    """The text in hand is analysed again, so that an edit made meanwhile cannot skew a diff."""
    distinct, dictionary = list(dict.fromkeys(recipes)), site_dictionary()
    analysis = analyze(distinct, dictionary)
    return Prepared(
        distinct,
        {recipe.pk: row for row, recipe in enumerate(distinct)},
        analysis,
        build_profiles(analysis, dictionary, published_statistics()),
        posts_of(map(post_of, distinct)),
        dictionary,
    )


def evidence_for(pairs: Sequence[tuple[Recipe, Recipe]]) -> list[Evidence]:
    """Of the second recipe of each pair, against the first."""
    if not pairs:
        return []
    prepared = prepare(recipe for pair in pairs for recipe in pair)
    rows = prepared.pairs((first.pk, second.pk) for first, second in pairs)
    return gather_evidence(
        prepared.recipes,
        prepared.analysis,
        prepared.profiles,
        prepared.posts,
        rows,
        prepared.dictionary,
    )


def case_reason(case: Case, dictionary: Dictionary, language: str = "en") -> str:
    """Why a thin or equipment case is one."""
    return describe_flag(case.kind, case.reason, language, dictionary)
