"""Mealie's recipe JSON, from its exports (snake_case keys) or its API (camelCase)."""

from collections.abc import Collection
from typing import Any

from recipes_site.recipes.readers.columns import fold
from recipes_site.recipes.readers.values import amount_text, part_name, scalar, spaced


def has_keys(keys: Collection[str]) -> bool:
    return "slug" in keys and "@type" not in keys and _key(keys) is not None


def reshape(recipe: dict[str, Any]) -> dict[str, Any]:
    key = _key(recipe.keys())
    if key is None or not isinstance(recipe[key], list):
        return recipe
    return {
        **recipe,
        key: [_line(item) if isinstance(item, dict) else item for item in recipe[key]],
    }


def _key(keys: Collection[str]) -> str | None:
    return next((key for key in ("recipe_ingredient", "recipeIngredient") if key in keys), None)


def _line(ingredient: dict[str, Any]) -> str:
    parts = {fold(key): value for key, value in ingredient.items()}
    note = scalar(parts.get("note"))
    # An unparsed line is all in the note, beside a quantity of 1 that means nothing.
    unparsed = not parts.get("food") and not parts.get("unit") and parts.get("quantity") == 1
    if note and (parts.get("disableamount") or unparsed):
        return note
    amount = amount_text(parts.get("quantity"))
    line = spaced((amount, part_name(parts.get("unit")), part_name(parts.get("food")), note))
    return line or scalar(parts.get("originaltext") or parts.get("display"))
