"""What search folds."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Count, Min, QuerySet

from recipes_site.moderation.lookups import among
from recipes_site.moderation.models import Fold


def folds_among(pks: Iterable[int]) -> dict[int, int]:
    """Recipes with the same value fold together. One that is absent folds with nothing.

    Only verified copies fold: never a tweak, or a recipe that was dismissed or unfolded.
    """
    return dict(
        Fold.objects.filter(recipe__in=among(pks), apart=False).values_list("recipe", "group")
    )


def folds_in_search() -> QuerySet[Fold, Any]:
    """Each fold that has two visible recipes or more: `group`, `size`, and its `first` recipe."""
    groups = Fold.objects.filter(recipe__hidden=False, apart=False).values("group")
    sized = groups.annotate(size=Count("pk"), first=Min("pk")).filter(size__gt=1)
    return sized.order_by("-size", "group")
