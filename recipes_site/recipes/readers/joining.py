"""A recipe that a database spreads over several rows, or several tables, becomes one row."""

import pickle
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple

from recipes_site.recipes.readers import limits
from recipes_site.recipes.readers.columns import fold, is_recipe, match_columns
from recipes_site.recipes.readers.doubts import TELLING_NAMES
from recipes_site.recipes.readers.errors import Message
from recipes_site.recipes.readers.files import File, Row
from recipes_site.recipes.readers.inventory import listed
from recipes_site.recipes.readers.shapes import Shape, shape_of
from recipes_site.recipes.readers.sizes import RecordSize
from recipes_site.recipes.readers.values import scalar

_SAMPLED_BYTES = 2 * limits.MIB
_SAMPLED_ROWS = 5000
_SEVERAL_ITEMS = re.compile(r"\n|^\s*(?:\[.*\]|\{.*\}|c\(.*\))\s*$|<(?:br|li|p)\b", re.I)
_PLURALS = ("ingredients", "directions", "instructions", "steps", "method", "材料", "作り方")
_LINKS = ("recipeid", "recipe", "レシピid", "レシピ番号", "idrecipe")
_ORDERS = re.compile(
    "(?:step|sort|display)?(?:number|no|num|order|position)|step|(?:手順)?番号|順番?"
)


class TableRow(NamedTuple):
    """A row of a dump that has several tables."""

    table: str
    row: Any


class _Groups:
    """Rows by key, in a temporary file, since tables are large and in no common order."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE row (key, value)")
        self._database.execute("CREATE INDEX by_key ON row (key)")

    def close(self) -> None:
        self._database.close()

    def add(self, key: object, place: str, row: Any) -> None:
        self._database.execute(
            "INSERT INTO row VALUES (?, ?)", (ascii(key), pickle.dumps((place, row)))
        )

    def __getitem__(self, key: object) -> Iterator[Row]:
        query = "SELECT value FROM row WHERE key = ? ORDER BY rowid"
        return (pickle.loads(value) for (value,) in self._database.execute(query, [ascii(key)]))

    def __iter__(self) -> Iterator[Iterator[Row]]:
        """Each group, in the order of their first rows."""
        query = """SELECT key, value FROM row
            ORDER BY min(rowid) OVER (PARTITION BY key), rowid"""
        for _, found in groupby(self._database.execute(query), itemgetter(0)):
            yield (pickle.loads(value) for _, value in found)


def gathered(file: File, rows: Iterator[Row]) -> Iterator[Row]:
    """The rows as they are or, if there is one for each ingredient or step, one for each recipe."""
    sample: list[Row] = []
    shape, enough = None, file.allowance.spent + _SAMPLED_BYTES
    for place, row in rows:
        sample.append((place, row))
        if isinstance(row, dict):
            shape = shape or shape_of(row, file.options)
            if "title" not in shape.columns or not _item_columns(row, shape):
                return chain(sample, rows)
        if file.allowance.spent > enough or len(sample) == _SAMPLED_ROWS:
            break
    if shape and (key := _key_of_items([r for _, r in sample if isinstance(r, dict)], shape)):
        return _merged(chain(sample, rows), key, shape)
    return chain(sample, rows)


def _item_columns(row: dict[str, Any], shape: Shape) -> list[str]:
    """The columns of lists in which this row has one item at most."""
    lists = (shape.columns.get(field, []) for field in TELLING_NAMES)
    return [
        names[0]
        for names in lists
        if len(names) == 1 and "source" not in shape.columns
        if isinstance(cell := row.get(names[0]) or "", str)
        and not _SEVERAL_ITEMS.search(cell.strip())
    ]


def _key_of_items(sample: list[dict[str, Any]], shape: Shape) -> list[str] | None:
    """The columns that tell the recipes apart, if most rows add an item to another row's recipe.

    Copies of a recipe share its title too, but their cells are whole lists.
    """
    columns = shape.columns
    named = [
        columns[field][0] for field in ("title", "author", "posted_at", "url") if field in columns
    ]
    is_measured = "amounts" in columns
    keys = [[name] for name in sample[0] if fold(name) in _LINKS and name not in named]
    keys += [columns["id"]] if "id" in columns else []
    keys += [named] if is_measured or not keys else []
    for name in set.intersection(*(set(_item_columns(row, shape)) for row in sample)):
        cells = [scalar(row.get(name)).strip() for row in sample]
        is_singular = fold(name) not in _PLURALS
        is_short = 2 * sum(bool(re.search("[,、，;。]|\\.$", cell)) for cell in cells) < len(cells)
        is_item = is_measured or is_short or (is_singular and name in columns.get("directions", ()))
        for key in keys if is_item else ():
            items: dict[Any, set[str]] = {}
            for (of, _), cell in zip(_keyed(sample, key), cells, strict=True):
                items.setdefault(of, set()).update(filter(None, [cell]))
            titles = {
                (of, title)
                for of, row in _keyed(sample, key)
                if (title := scalar(row.get(named[0])))
            }
            least = 1.2 if is_measured or (is_singular and is_short) else 2.5
            if len(titles) <= len(items) and sum(map(len, items.values())) >= least * len(items):
                return key
    return None


def _keyed(rows: Iterable[dict[str, Any]], key: list[str]) -> Iterator[tuple[Any, dict[str, Any]]]:
    last = None
    for row in rows:
        last = _key(row, key, last)
        yield last, row


def _key(row: dict[str, Any], key: list[str], last: Any) -> Any:
    """A row without one goes on with the recipe above it, as under merged cells."""
    cells = tuple(scalar(row.get(name)).strip() for name in key)
    return cells if any(cells) else last


def _merged(rows: Iterable[Row], key: list[str], shape: Shape) -> Iterator[Row]:
    with closing(_Groups()) as groups:
        last = None
        for place, row in rows:
            if isinstance(row, dict):
                groups.add(last := _key(row, key, last), place, row)
            else:
                yield place, row
        for group in groups:
            places, parts = zip(*_within_limits(group), strict=True)
            yield places[0], _as_one(list(parts), key, shape)


def _as_one(rows: list[dict[str, Any]], key: list[str], shape: Shape) -> dict[str, Any]:
    whole = {
        name: cell
        for row in reversed(rows)
        for name, cell in row.items()
        if cell or row is rows[-1]
    }
    whole |= {name: [row.get(name) for row in rows] for name in shape.markers}
    whole |= {
        name: whole.get(key[0])
        for name in shape.columns.get("id", ())
        if len(key) == 1 and fold(key[0]) in _LINKS
    }
    # A join repeats each ingredient for every step, and each step for every ingredient.
    for fields in (("ingredients", "amounts", "units"), ("directions",), ("comments",)):
        names = [name for field in fields for name in shape.columns.get(field, ())]
        ordered = _in_order(rows) if fields == ("directions",) else rows
        cells = {str(some): some for row in ordered if any(some := [row.get(n) for n in names])}
        for at, name in enumerate(names):
            column = [some[at] for some in cells.values()]
            whole[name] = column[0] if len(column) == 1 else column
    return whole


def of_tables(file: File, rows: Iterator[Row]) -> Iterator[Row]:
    """The rows as they are or, if they are those of a dump, its recipes."""
    first = list(islice(rows, 1))
    if not first or not _table_row(first[0][1]).table:
        return chain(first, rows)
    tagged = ((place, _table_row(row)) for place, row in chain(first, rows))
    return joined(file, ((table, (place, row)) for place, (table, row) in tagged))


def _table_row(value: Any) -> TableRow:
    """Django's dumpdata names the table in each row."""
    if isinstance(value, dict) and "model" in value and isinstance(value.get("fields"), dict):
        return TableRow(str(value["model"]), {"id": value.get("pk")} | value["fields"])
    return value if isinstance(value, TableRow) else TableRow("", value)


def joined(file: File, tables: Iterable[tuple[str, Row]]) -> Iterator[Row]:
    """The rows of a dump's table of recipes, with the lists that other tables hold for them."""
    inventory, mapping = file.options.inventory, file.options.mapping
    roles: dict[str, str] = {}
    with closing(_Groups()) as groups:
        for table, (place, row) in tables:
            if not isinstance(row, dict):
                yield place, row
                continue
            if table not in roles:
                roles[table] = "" if file.options.ignores(table) else _role(table, row, mapping)
            if (role := roles[table]) in TELLING_NAMES:
                groups.add((role, scalar(row.get(_link(row) or ""))), place, row)
            elif role == "recipes":
                groups.add(role, place, row)
            elif role:
                groups.add((role, scalar(row.get("id"))), place, row)
        for table in (table for table, role in roles.items() if not role):
            inventory.skip(table)
        if "recipes" not in roles.values():
            raise file.error(Message("no table of recipes among %(names)s", names=listed(roles)))
        for place, row in groups["recipes"]:
            columns = match_columns(row, mapping)
            ids = [
                scalar(row[name]) for field in ("id", "title") for name in columns.get(field, ())
            ]
            for field in TELLING_NAMES:
                name = columns.get(field, [field])[0]
                parts = (part for of in ids for _, part in _within_limits(groups[field, of]))
                if found := _in_order(list(parts)):
                    row[name] = [_looked_up(part, groups) for part in found]
                elif isinstance(row.get(name), list):
                    row[name] = [_named(each, f"one of {field}", groups) for each in row[name]]
            yield place, row


def is_table_of_lists(table: str, row: dict[str, Any]) -> bool:
    columns = match_columns(row, {})
    return _role(table, row, {}) in TELLING_NAMES and not columns.keys() >= TELLING_NAMES.keys()


def _role(table: str, row: dict[str, Any], mapping: Any) -> str:
    """One of "recipes", a list field, "one of" what other rows refer to, or "" for none."""
    name = fold(table.rpartition(".")[2])
    told = next((field for field, words in TELLING_NAMES.items() if words.search(name)), "")
    if told:
        return told if _link(row) else f"one of {told}"
    if kind := re.search("(unit|food)s?$", name):
        return "one of units" if kind[1] == "unit" else "one of ingredients"
    columns = match_columns(row, mapping)
    is_named = (
        re.search("(?:recipes?|レシピ(?:一覧)?)$", name)
        and fold(columns.get("title", ["recipe"])[0]) != "recipe"
    )
    return (
        "recipes"
        if is_recipe(columns) or is_named or ("title" in mapping and "title" in columns)
        else ""
    )


def _link(row: dict[str, Any]) -> str | None:
    names = {fold(name): name for name in row}
    return next(
        (
            names[name]
            for name in (*_LINKS, "recipename", "recipetitle", "レシピ名", "料理名")
            if name in names
        ),
        None,
    )


def _looked_up(part: dict[str, Any], groups: _Groups) -> dict[str, Any]:
    """A row of a list, with names in place of the numbers of its food and its unit."""
    found = {name: cell for name, cell in part.items() if name != _link(part)}
    for name, cell in part.items():
        if kind := re.fullmatch("(ingredient|food|unit)(?:id)?", fold(name)):
            of = "one of units" if kind[1] == "unit" else "one of ingredients"
            if (named := _named(cell, of, groups)) is not cell:
                del found[name]
                found[kind[1]] = named
    return found


def _named(number: Any, of: str, groups: _Groups) -> Any:
    return next((row for _, row in groups[of, scalar(number)]), number)


def _in_order(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    for name in rows[0] if rows else ():
        if _ORDERS.fullmatch(fold(name)) and all(scalar(r.get(name)).isdecimal() for r in rows):
            return sorted(rows, key=lambda row: float(scalar(row[name])))
    return rows


def _within_limits(rows: Iterable[Row]) -> Iterator[Row]:
    size = None
    for place, row in rows:
        size = size or RecordSize(place)
        size.add(len(str(row)), len(row))
        yield place, row
