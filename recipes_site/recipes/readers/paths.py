"""Nested objects become columns: {"fields": {"title": …}} has the column "fields.title"."""

import json
from collections.abc import Container
from contextlib import suppress
from typing import Any

from recipes_site.recipes.readers.columns import OTHER_SUBJECT, fold, identify
from recipes_site.recipes.readers.values import unwrapped

_DEPTH = 5


def spread(row: dict[str, Any], keys: Container[str], mapped: list[str]) -> dict[str, Any]:
    """Open the objects under `keys`. Those of a list give lists, as "parts[].steps".

    `mapped` has the folded names that the user gave, which say what to open and what to keep.
    """
    flat: dict[str, Any] = {}

    def add(path: str, key: str, value: Any, depth: int) -> None:
        inner = _opened(value) if depth < _DEPTH else {}
        is_whole = fold(path) in mapped or OTHER_SUBJECT.search(fold(key)) or _is_field(key, inner)
        is_asked = any(name != fold(path) and name.startswith(fold(path)) for name in mapped)
        if not inner or is_whole:
            flat[path] = value
        if not is_whole or is_asked or _holds_ingredients(key, inner):
            prefix = f"{path}[]" if isinstance(value, list) and "[]" not in path else path
            for name, each in inner.items():
                if not is_whole or is_asked or name == "ingredients":
                    add(f"{prefix}.{name}", name, each, depth + 1)

    for key, value in row.items():
        if key in keys:
            add(key, key, value, 0)
        else:
            flat[key] = value
    return flat


def is_nested(value: Any) -> bool:
    if type(value) is str:
        return value.startswith('{"')
    return type(value) is dict or (type(value) is list and bool(value) and type(value[0]) is dict)


def _opened(value: Any) -> dict[str, Any]:
    if not is_nested(value):
        return {}
    if isinstance(value, str):  # a database's JSON column
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value := unwrapped(value), dict):
        return {str(key): each for key, each in value.items()}
    gathered: dict[str, Any] = {}
    for item in value if isinstance(value, list) else ():
        for key, each in item.items() if isinstance(item, dict) else ():
            gathered.setdefault(str(key), []).extend(each if isinstance(each, list) else [each])
    return gathered


def _is_field(key: str, inner: dict[str, Any]) -> bool:
    """The key "recipe" may hold the title, or an object with the whole recipe."""
    if not (match := identify(key)) or match.field == "published":
        return False
    fields = {found.field for found in map(identify, inner) if found}
    return match.field != "title" or fields.isdisjoint(("ingredients", "directions"))


def _holds_ingredients(key: str, inner: dict[str, Any]) -> bool:
    """Some sites list each ingredient only at the step that uses it."""
    match = identify(key)
    return match is not None and match.field == "directions" and "ingredients" in inner
