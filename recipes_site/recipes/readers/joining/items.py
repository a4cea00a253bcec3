"""Tables with a row for each ingredient, or for each step."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from typing import Any

from recipes_site.recipes.readers import limits
from recipes_site.recipes.readers.columns import fold
from recipes_site.recipes.readers.files import File, Row
from recipes_site.recipes.readers.joining.groups import LINKS, Groups
from recipes_site.recipes.readers.shapes import Shape, shape_of
from recipes_site.recipes.readers.values import in_order, scalar

_SAMPLED_BYTES = 2 * limits.MIB
_SAMPLED_ROWS = 5000
_LISTS = ("ingredients", "directions")
_SEVERAL_LINES = re.compile(r"\n|^(?:\[.*\]|\{.*\}|c\(.*\))$|<(?:br|li|p)\b", re.I)
_SEVERAL_FOODS = re.compile("[,、，;]")
_ONE_STEP = re.compile(
    "(?:step|instruction|direction|手順|工程)(?:text|description|no|number|内容|番号)?$"
)
# Items for each recipe, on average, that prove such a table.
_FEW_ITEMS, _MANY_ITEMS = 1.2, 2.5


def gathered(file: File, rows: Iterator[Row]) -> Iterator[Row]:
    """The rows as they are or, if each holds one item of a list, a row for each recipe."""
    sample: list[Row] = []
    shape, enough = None, file.allowance.spent + _SAMPLED_BYTES
    fields = set(_LISTS)
    for place, row in rows:
        sample.append((place, row))
        if isinstance(row, dict):
            shape = shape or shape_of(row, file.options)
            fields = {field for field in fields if _is_item(field, row, shape)}
        if not fields or file.allowance.spent > enough or len(sample) == _SAMPLED_ROWS:
            break
    rows, sound = chain(sample, rows), [each for each in sample if isinstance(each[1], dict)]
    table = _Table.found(sound, shape, fields) if shape and fields else None
    return table.merged(rows) if table else rows


def _is_item(field: str, row: dict[str, Any], shape: Shape) -> bool:
    names = shape.columns.get(field, [])
    if len(names) != 1 or "title" not in shape.columns or "source" in shape.columns:
        return False
    cell = row.get(names[0]) or ""
    is_named = field == "ingredients" or any(map(_ONE_STEP.search, map(fold, row)))
    return is_named and isinstance(cell, str) and not _SEVERAL_LINES.search(cell.strip())


class _Table:
    """`key` has the columns that name a recipe, and `fields` the lists that come item by item."""

    def __init__(self, shape: Shape, key: list[str], fields: set[str]) -> None:
        self._shape, self._key, self._fields = shape, key, fields
        self._title = shape.columns["title"][0]
        self._whole = [n for f in _LISTS if f not in fields for n in shape.columns.get(f, ())]

    @classmethod
    def found(cls, sample: list[Row], shape: Shape, fields: set[str]) -> "_Table | None":
        """Copies of a recipe share its title too, but their cells are whole lists."""
        columns = shape.columns
        if "ingredients" in fields:
            cells = (scalar(row.get(columns["ingredients"][0])) for _, row in sample)
            if 2 * sum(bool(_SEVERAL_FOODS.search(cell)) for cell in cells) >= len(sample):
                fields = fields - {"ingredients"}
        named = [columns[f][0] for f in ("title", "author", "posted_at", "url") if f in columns]
        keys = [[name] for name in sample[0][1] if fold(name) in LINKS and name not in named]
        keys += [columns["id"]] if "id" in columns else []
        # Beside amounts, an id may be that of the row.
        keys += [named] if "amounts" in columns or not keys else []
        tables = (cls(shape, key, fields) for key in keys if fields)
        return next((table for table in tables if table._fits(sample)), None)

    def _fits(self, sample: list[Row]) -> bool:
        columns = self._shape.columns
        names = [columns[field][0] for field in self._fields]
        keyed = list(self._keyed(sample))
        recipes = len({key for key, _ in keyed})
        items = {(key, *_cells(row, names)) for key, (_, row) in keyed}
        is_plain = "amounts" not in columns and {*map(fold, names)} <= {"ingredients", "材料"}
        least = _MANY_ITEMS if is_plain else _FEW_ITEMS
        return len(items) >= least * recipes

    def _keyed(self, rows: Iterable[Row]) -> Iterator[tuple[object, Row]]:
        """An empty cell repeats the one above it, as merged cells do."""
        name = lists = called = None
        for place, row in rows:
            if not isinstance(row, dict):
                yield None, (place, row)
                continue
            cells, whole = _cells(row, self._key), _cells(row, self._whole)
            title = _cells(row, [self._title])
            is_named = any(title) or (any(cells) and len(self._key) == 1)
            own = (cells if any(cells) else title) if is_named else name
            lists = whole if any(whole) or own != name else lists
            called = fold(title[0]) if any(title) or own != name else called
            name = own
            yield (name, called, lists), (place, row)

    def merged(self, rows: Iterable[Row]) -> Iterator[Row]:
        with closing(Groups()) as groups:
            for key, row in self._keyed(rows):
                if key:
                    groups.add(key, row)
                else:
                    yield row
            for group in groups:
                yield group[0][0], self._as_one([row for _, row in group])

    def _as_one(self, rows: list[dict[str, Any]]) -> dict[str, Any]:
        columns = self._shape.columns
        whole = rows[0] | {n: cell for row in reversed(rows) for n, cell in row.items() if cell}
        whole |= {name: [row.get(name) for row in rows] for name in self._shape.markers}
        if fold(self._key[0]) in LINKS and self._key[0] != self._title:
            whole |= dict.fromkeys(columns.get("id", ()), whole[self._key[0]])
        for field in self._fields:
            parts = ("ingredients", "amounts", "units") if field == "ingredients" else (field,)
            names = [name for part in parts for name in columns.get(part, ())]
            items = [
                _cells(row, names) for row in (in_order(rows) if field == "directions" else rows)
            ]
            if len(self._fields) > 1 and (field == "directions" or self._is_product(rows)):
                items = list(dict.fromkeys(items))
            whole |= {name: [each[at] for each in items] for at, name in enumerate(names)}
        return whole

    def _is_product(self, rows: list[dict[str, Any]]) -> bool:
        """A join of both lists repeats each ingredient for every step."""
        return len({_cells(row, self._shape.columns["directions"]) for row in rows} - {("",)}) > 1


def _cells(row: dict[str, Any], names: list[str]) -> tuple[str, ...]:
    cells = map(row.get, names)
    return tuple(str(cell) if type(cell) is list else scalar(cell).strip() for cell in cells)
