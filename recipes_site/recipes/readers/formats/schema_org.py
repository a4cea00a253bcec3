"""schema.org recipes, as web pages, Nextcloud Cookbook and niban's JSON-LD export give them."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from recipes_site.recipes.readers import limits

_MOST_WAITING = 1000


def has_keys(keys: Collection[str]) -> bool:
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
    return [node for node in linked(_nodes(data, 0), every_node=True) if is_recipe(node)]


def linked(values: Iterable[Any], every_node: bool = False) -> Iterator[Any]:
    """The values without the graph's other nodes. A recipe waits for its linked author."""
    names: dict[str, Any] = {}
    waiting = deque[Any]()
    for value in values:
        is_other = is_other_thing(value)
        for node in _nodes(value, 0) if is_other and not every_node else [value]:
            if type(node) is dict and "@id" in node and "name" in node:
                names[str(node["@id"])] = {"@id": node["@id"], "name": node["name"]}
            if not is_other or is_recipe(node):
                waiting.append(node)
        while waiting and (_is_linked(waiting[0], names) or len(waiting) > _MOST_WAITING):
            yield waiting.popleft()
    for value in waiting:
        _is_linked(value, names)
        yield value


def _is_linked(recipe: Any, names: dict[str, Any]) -> bool:
    author = recipe.get("author") if type(recipe) is dict else None
    author = author[0] if isinstance(author, list) and author else author
    if not isinstance(author, dict) or "@id" not in author or "name" in author:
        return True
    recipe["author"] = names.get(str(author["@id"]), author)
    return recipe["author"] is not author


def _nodes(value: Any, depth: int) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = [] if is_recipe(value) else list(value.values())
    if isinstance(value, list) and depth < limits.VALUE_DEPTH:
        for item in value:
            yield from _nodes(item, depth + 1)
