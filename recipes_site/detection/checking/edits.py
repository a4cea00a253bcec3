"""A draft that edits a stored recipe is as old as that, unless it now resembles something new."""

from collections import defaultdict
from collections.abc import Sequence

from recipes_site.detection.checking.examining import examine
from recipes_site.detection.checking.site import R, Site


def keep_ages(drafts: Sequence[R], stored_as: Sequence[int | None], site: Site[R]) -> None:
    """Date back the edits, so that a recipe's own later copies are not held against it."""
    stored = (
        {old.pk: old for old in site.recipes(pks)} if (pks := [*filter(None, stored_as)]) else {}
    )
    edits = [
        (draft, stored[pk])
        for draft, pk in zip(drafts, stored_as, strict=True)
        if pk in stored and draft.content_at != stored[pk].content_at
    ]
    if not edits:
        return
    new, old = zip(*edits, strict=True)
    now, before = (_linked(side, [recipe.pk for recipe in old], site) for side in (new, old))
    for draft, recipe in edits:
        if now[draft.pk] <= before[recipe.pk]:
            draft.content_at = recipe.content_at


def _linked(recipes: Sequence[R], stored_as: list[int], site: Site[R]) -> dict[int, set[int]]:
    """By primary key."""
    found, linked = examine(recipes, stored_as, site), defaultdict(set)
    for ends in found.links[["first", "second"]].tolist():
        first, second = (found.prepared.recipes[row].pk for row in ends)
        linked[first].add(second)
        linked[second].add(first)
    return linked
