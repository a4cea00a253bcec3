"""schema.org recipes, as web pages, Nextcloud Cookbook and niban's JSON-LD export give them."""

from collections.abc import Iterator, Set
from typing import Any

from recipes_site.recipes.readers import limits


def has_keys(keys: Set[str]) -> bool:
    return "@type" in keys


def reshape(recipe: dict[str, Any]) -> dict[str, Any]:
    """Drop the JSON-LD keywords: "@id" is often only "#recipe", which names nothing."""
    row = {key: value for key, value in recipe.items() if not key.startswith("@")}
    if "recipeIngredient" in row:
        row.pop("ingredients", None)  # its older name
    if not row.get("datePublished") and row.get("dateCreated"):
        row.pop("datePublished", None)
    return row


def is_recipe(node: dict[str, Any]) -> bool:
    types = node.get("@type")
    names = map(str, types if isinstance(types, list) else [types])
    return any(
        name.rstrip("/").replace(":", "/").split("/")[-1].lower() == "recipe" for name in names
    )


def is_other_thing(value: Any) -> bool:
    """Whether this is a graph, or a node such as a WebPage that may at most hold recipes."""
    if not isinstance(value, dict) or is_recipe(value):
        return False
    return "@graph" in value or (
        "@type" in value and value.keys().isdisjoint(("ingredients", "recipeIngredient"))
    )


def recipes_in(data: Any) -> list[dict[str, Any]]:
    """The recipes anywhere in the data, with authors that are links filled in."""
    nodes = list(_nodes(data, 0))
    named = {str(node["@id"]): node for node in nodes if "@id" in node and "name" in node}
    recipes = [node for node in nodes if is_recipe(node)]
    for recipe in recipes:
        if isinstance(author := recipe.get("author"), dict):
            recipe["author"] = named.get(str(author.get("@id")), author)
    return recipes


def _nodes(value: Any, depth: int) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = [] if is_recipe(value) else list(value.values())
    if isinstance(value, list) and depth < limits.VALUE_DEPTH:
        for item in value:
            yield from _nodes(item, depth + 1)
