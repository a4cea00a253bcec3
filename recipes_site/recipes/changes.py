"""The latest changes to what a search shows, by which each process knows what it may remember."""

from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from recipes_site.recipes.models import RecentChange

MOST_RECIPES, _KEPT = 1000, 500


class Moment(NamedTuple):
    """Just after a change. The token tells it from one that a restore gave the same number."""

    number: int
    token: UUID


def change_note(pks: Collection[int]) -> None:
    """These recipes were saved, deleted, hidden, shown or folded. Callers hold the recipes lock."""
    change = RecentChange.objects.create(recipes=list(pks) if len(pks) <= MOST_RECIPES else None)
    if change.pk % _KEPT == 0:
        RecentChange.objects.filter(pk__lte=change.pk - _KEPT).delete()


def latest_moment() -> Moment | None:
    found = RecentChange.objects.order_by("-pk").values_list("pk", "token").first()
    return found and Moment(*found)


def changed_since(moment: Moment) -> set[int] | None:
    """None when any recipe may have."""
    changes = RecentChange.objects.filter(pk__gte=moment.number).order_by("pk")
    rows = list(changes.values_list("token", "recipes"))
    if not rows or rows[0][0] != moment.token or any(pks is None for _, pks in rows[1:]):
        return None
    changed = {pk for _, pks in rows[1:] for pk in pks or ()}
    return changed if len(changed) <= MOST_RECIPES else None
