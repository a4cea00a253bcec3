"""Tandoor's recipe.json, in which each step lists the ingredients that it uses."""

from collections.abc import Set
from typing import Any

from recipes_site.recipes.readers.values import amount_text, part_name, scalar, spaced


def has_keys(keys: Set[str]) -> bool:
    return "steps" in keys and "ingredients" not in keys


def reshape(recipe: dict[str, Any]) -> dict[str, Any]:
    steps = [
        step
        for step in _objects(recipe["steps"])
        if "ingredients" in step and "instruction" in step
    ]
    if not steps:
        return recipe
    used = [item for step in steps for item in _objects(step["ingredients"])]
    return {
        **recipe,
        "ingredients": [_line(item) for item in used if not item.get("is_header")],
        "steps": [step["instruction"] for step in steps],
    }


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _line(item: dict[str, Any]) -> str:
    measure = (
        ()
        if item.get("no_amount")
        else (amount_text(item.get("amount")), part_name(item.get("unit")))
    )
    return spaced((*measure, part_name(item.get("food")), scalar(item.get("note"))))
