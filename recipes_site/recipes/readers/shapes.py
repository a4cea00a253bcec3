"""What rows with the same keys have in common, worked out once."""

from collections.abc import Callable, Collection, Set
from dataclasses import dataclass
from typing import Any

from recipes_site.recipes.readers.columns import (
    fold,
    identify,
    is_later_name,
    mapped_names,
    match_columns,
)
from recipes_site.recipes.readers.formats import mealie, schema_org
from recipes_site.recipes.readers.markers import (
    Marker,
    is_publishing_time,
    marker_mapped,
    marker_named,
)
from recipes_site.recipes.readers.options import MARKER_FIELDS, ReadOptions
from recipes_site.recipes.record import FIELDS, LIST_FIELDS

_AS_DECODED = {"id", "title", "author", "description", "url", *LIST_FIELDS}


@dataclass(frozen=True, slots=True)
class Shape:
    columns: dict[str, list[str]]
    markers: dict[str, Marker]
    permits: list[str]  # columns in which a blank may mean that a recipe is not public
    unused: list[str]  # neither read nor ignored
    missing: frozenset[str]
    # The keys that a Record can take as they are; None if any of those goes by another name.
    ready: Set[str] | None
    # The fields that version 0.1 did not find under these names.
    later: list[str]
    may_nest: bool  # whether to look for fields inside its values
    reshape: Callable[[dict[str, Any]], dict[str, Any]] | None


def shape_of(keys: Collection[str], options: ReadOptions) -> Shape:
    names = [name for name in keys if not options.ignores(name)]
    columns = match_columns(names, options.mapping)
    for field in MARKER_FIELDS:
        columns.pop(field, None)
    if "ingredients" not in columns:
        columns.pop("amounts", None)
        columns.pop("units", None)
    used = {name for field, some in columns.items() for name in some if field != "published"}
    markers = _markers([name for name in names if name not in used], options)
    unused = [name for name in names if name not in used and name not in markers]
    direct = "title" in columns and all(
        some == [field] if field in _AS_DECODED else field == "posted_at"
        for field, some in columns.items()
    )
    has_text = not columns.keys().isdisjoint(("ingredients", "directions", "description"))
    return Shape(
        columns,
        markers,
        permits=[] if "status" in options.mapping else _permits(columns, markers, unused),
        unused=unused,
        missing=frozenset(FIELDS - columns.keys() - ({"links"} if has_text else set())),
        ready=columns.keys() & _AS_DECODED if direct else None,
        later=[
            field
            for field, some in columns.items()
            if field in FIELDS and field not in options.mapping and is_later_name(some[0])
        ],
        may_nest=len(used) < len(names)
        or not direct
        or "ingredients" not in columns
        or bool(options.mapping),
        reshape=next((each.reshape for each in (mealie, schema_org) if each.has_keys(keys)), None),
    )


def _permits(
    columns: dict[str, list[str]], markers: dict[str, Marker], unused: list[str]
) -> list[str]:
    """A time of publishing is one only beside another time, and where nothing else is a marker."""
    roles = (identify(name.rpartition(".")[2]) for name in unused)
    if not markers and any(role and role.field == "posted_at" for role in roles):
        return list(filter(is_publishing_time, columns.get("posted_at", ())))
    has_status = any(marker.kind == "state" for marker in markers.values())
    return [name for name in markers if markers[name].kind == "permits" and not has_status]


def _markers(names: list[str], options: ReadOptions) -> dict[str, Marker]:
    found = {name: marker_named(name) for name in names if options.mapping.get("status") != ""}
    for field in MARKER_FIELDS:
        mapped = mapped_names(options.mapping.get(field, ""))
        found |= {name: marker_mapped(field, name) for name in names if fold(name) in mapped}
    return {name: marker for name, marker in found.items() if marker and "[]" not in name}
