"""The stored recipes, as a check asks for them."""

from collections.abc import Collection, Sequence
from datetime import timedelta

import numpy as np
from django.db.models import Q, QuerySet

from food_db.analysis import Analysis
from recipes_site.checks.signatures import candidates_of, is_among_stepless, signatures_of
from recipes_site.db import any_of
from recipes_site.detection.checking.site import NEARBY_POSTS
from recipes_site.detection.context.surroundings import FEW_POSTS, NEW_FOR
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe, Status
from recipes_site.runs.results import run_cluster_members, run_layout
from recipes_site.runs.selectors import current_options, published_run, published_statistics

# Recipes to examine at once. Each brings up to a few dozen candidates with it.
AT_ONCE = 100


class StoredSite:
    """A check's `Site`. Hidden recipes are in it, so that their copies are found."""

    def __init__(self) -> None:
        self.dictionary, self.run = site_dictionary(), published_run()
        self.options, self.statistics = current_options(self.run), published_statistics(self.run)

    def recipes(self, pks: Collection[int]) -> QuerySet[Recipe]:
        return _published().filter(pk__in=any_of(list(pks))).defer("comments")

    def candidates(self, analysis: Analysis, stored_as: Sequence[int | None]) -> list[list[int]]:
        sketches, keys, _ = signatures_of(analysis, self.dictionary)
        return list(map(candidates_of, sketches, keys, stored_as))

    def close_cluster(self, pk: int) -> list[int]:
        if self.run is None:
            return []
        layout = run_layout(self.run)
        row = np.searchsorted(layout.pks, pk)
        if row == len(layout.pks) or layout.pks[row] != pk:
            return []
        return layout.pks[run_cluster_members(self.run).row(layout.clusters[row])].tolist()

    def nearby_posts(self, recipe: Recipe, stored_as: int | None) -> list[int]:
        own = _by_author_of(recipe).values_list("pk", flat=True)
        before = own.filter(pk__lt=stored_as or recipe.pk).order_by("-pk")[:NEARBY_POSTS]
        after = own.filter(pk__gt=stored_as).order_by("pk")[:NEARBY_POSTS] if stored_as else ()
        return sorted([*before, *after])

    def is_by_new_account(self, recipe: Recipe) -> bool:
        if not (recipe.author and recipe.content_at):
            return False
        older = Q(content_at__lt=recipe.content_at - timedelta(seconds=NEW_FOR)) | Q(
            content_at=None
        )
        if _by_author_of(recipe).filter(older).exists():
            return False
        return _published().filter(older).exists() or not _published()[FEW_POSTS:].exists()

    def is_among_stepless(self, stored_as: int | None) -> bool:
        return is_among_stepless(stored_as)


def _published() -> QuerySet[Recipe]:
    return Recipe.objects.filter(status=Status.PUBLISHED)


def _by_author_of(recipe: Recipe) -> QuerySet[Recipe]:
    return _published().filter(author=recipe.author, source=recipe.source)
