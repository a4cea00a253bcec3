"""What a save replaced. It is kept, so that an import can be undone and an edit can be judged."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

import msgspec

from recipes_site.db import any_of, batched
from recipes_site.recipes.models import EarlierVersion
from recipes_site.recipes.record import Record

# Fields that are replaced, and return, together.
_TOGETHER = (
    ("title", "ingredients", "directions", "links", "edited_at"),
    ("posted_at", "posted_precision"),
    *((name,) for name in ("comments", "description", "url", "author", "status")),
)


class Text(msgspec.Struct):
    title: str
    ingredients: list[str]
    directions: list[str]
    edited_at: datetime | None  # when it appeared; None for the text as posted


def replaced_values(old: Record, new: Record) -> dict[str, Any]:
    changed = (
        names for names in _TOGETHER if any(getattr(old, n) != getattr(new, n) for n in names)
    )
    values = {name: getattr(old, name) for names in changed for name in names}
    return dict(msgspec.to_builtins(values))


def with_values(record: Record, values: dict[str, Any]) -> Record:
    return msgspec.convert(msgspec.to_builtins(record) | values, Record)


def earlier_texts(pks: Iterable[int]) -> dict[int, list[Text]]:
    """The texts that these recipes had before, oldest first."""
    texts: dict[int, list[Text]] = {}
    for some in batched(map(int, pks)):
        versions = EarlierVersion.objects.filter(recipe__in=any_of(some)).order_by("pk")
        for pk, values in versions.values_list("recipe", "values"):
            if "title" in values:
                texts.setdefault(pk, []).append(msgspec.convert(values, Text))
    return texts
