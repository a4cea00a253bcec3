"""Files with several tables: one of recipes, and perhaps others with their lists."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from typing import Any, NamedTuple

from recipes_site.recipes.readers.columns import OTHER_SUBJECT, fold, is_recipe, match_columns
from recipes_site.recipes.readers.doubts import TELLING_NAMES
from recipes_site.recipes.readers.errors import Message, UnreadableFileError
from recipes_site.recipes.readers.files import File, Row
from recipes_site.recipes.readers.inventory import listed
from recipes_site.recipes.readers.joining.groups import LINKS, Groups
from recipes_site.recipes.readers.markers import marked
from recipes_site.recipes.readers.options import ReadOptions
from recipes_site.recipes.readers.values import in_order, scalar

_LINKS = (*LINKS, "recipename", "recipetitle", "レシピ名", "料理名")
# What a row of a list may refer to by its number, and the kind of table that names it.
_REFERENCES = {"ingredient": "foods", "food": "foods", "product": "foods", "unit": "units"}
_MAIN_TABLE = re.compile(r"(?i)(?:\w+[._])?(?:recipes?|posts?|レシピ(?:一覧)?)")
_OTHER_TABLE = re.compile(r"(?:user|member|author|comment|food|unit)s?$|ユーザー?|会員|コメント")


class TableRow(NamedTuple):
    table: str
    row: Any


def of_tables(file: File, rows: Iterator[Row]) -> Iterator[Row]:
    """The rows as they are or, if they are those of a dump, its recipes."""
    first = list(islice(rows, 1))
    if not first or not _table_row(first[0][1]).table:
        return chain(first, rows)
    found = ((place, _table_row(row)) for place, row in chain(first, rows))
    return joined(file.name, found, file.options)


def are_of_one_database(tables: Collection[str]) -> bool:
    """Whether these are the names of a table of recipes and of at least one of something else."""
    others = [fold(name) for name in tables if not _MAIN_TABLE.fullmatch(name)]
    patterns = (_OTHER_TABLE, OTHER_SUBJECT, *TELLING_NAMES.values())
    return len(others) < len(tables) and any(each.search(n) for each in patterns for n in others)


def may_have_list_tables(table: str, row: Any, options: ReadOptions) -> bool:
    """Whether it is a table of recipes whose first row has an id, and lacks one of its lists."""
    if not (isinstance(row, dict) and _MAIN_TABLE.fullmatch(table)):
        return False
    columns = match_columns(row, options.mapping)
    is_lacking = "id" in columns and not columns.keys() >= TELLING_NAMES.keys()
    return is_lacking and kind_of(table, row, options) == "recipes"


def _table_row(value: Any) -> TableRow:
    """Django's dumpdata names the table in each row."""
    if isinstance(value, dict) and "model" in value and isinstance(value.get("fields"), dict):
        return TableRow(str(value["model"]), {"id": value.get("pk")} | value["fields"])
    return value if isinstance(value, TableRow) else TableRow("", value)


def kind_of(table: str, row: dict[str, Any], options: ReadOptions) -> str:
    """One of "recipes", "ingredients", "directions", "foods" and "units", or "" for none."""
    name, columns = fold(table.rpartition(".")[2]), match_columns(row, options.mapping)
    lists = columns.keys() & TELLING_NAMES.keys()
    has_title = fold(columns.get("title", ["recipe"])[0]) != "recipe"  # which may be the link
    if options.ignores(table) or re.search("histor|revision|version|backup", name):
        return ""
    if len(lists) < 2 and _link(row):
        told = [field for field, words in TELLING_NAMES.items() if words.search(name)]
        refers = any(fold(key).removesuffix("id") in _REFERENCES for key in row)
        if told or (lists and "title" not in columns) or (refers and not has_title):
            return [*told, *lists, "ingredients"][0]
    if not lists and (found := re.search(f"({'|'.join(_REFERENCES)})s?$", name)):
        return _REFERENCES[found[1]]
    is_named = "title" in options.mapping or re.search("(?:recipes?|レシピ(?:一覧)?)$", name)
    return "recipes" if len(lists) == 2 or is_recipe(columns) or (is_named and has_title) else ""


def joined(name: str, rows: Iterable[tuple[str, TableRow]], options: ReadOptions) -> Iterator[Row]:
    """The rows of the table of recipes, with the lists that other tables hold for them."""
    kinds: dict[str, str] = {}
    last = row = None
    with closing(Groups()) as groups:
        for place, (table, row) in rows:
            if not isinstance(row, dict):
                yield place, row
                continue
            if not kinds.get(table) and (shape := (table, *row)) != last:
                kinds[table], last = kind_of(table, row, options), shape
            if (kind := kinds[table]) == "recipes":
                groups.add(kind, next(marked(table.rpartition(".")[2], [(place, row)])))
            elif kind:
                key = _link(row) if kind in TELLING_NAMES else "id"
                groups.add((kind, scalar(row.get(key))), (place, row))
        if "recipes" not in kinds.values():
            options.inventory.meet(row if isinstance(row, dict) else {})
            advice = "name its titles with --map title=COLUMN"
            cause = Message("no table of recipes among %(names)s", advice, names=listed(kinds))
            raise UnreadableFileError(name, cause)
        lists = _Lists(groups)
        for place, row in groups.stream("recipes"):
            yield place, lists.added_to(row, match_columns(row, options.mapping))
    for table in (table for table, kind in kinds.items() if kind not in lists.used):
        options.inventory.skip(table)


class _Lists:
    def __init__(self, groups: Groups) -> None:
        self.used = {"recipes"}  # kinds of table
        self._groups = groups

    def added_to(self, row: dict[str, Any], columns: dict[str, list[str]]) -> dict[str, Any]:
        keys = dict.fromkeys(scalar(row[n]) for f in ("id", "title") for n in columns.get(f, ()))
        for field in TELLING_NAMES:
            name = columns.get(field, [field])[0]
            if items := [item for key in keys for item in self._rows(field, key)]:
                row[name] = list(map(self._spelled_out, in_order(items)))
            elif field == "ingredients" and isinstance(row.get(name), list):
                row[name] = [(self._rows("foods", each) or [each])[0] for each in row[name]]
        return row

    def _spelled_out(self, item: dict[str, Any]) -> dict[str, Any]:
        """With names in place of the numbers of its food and its unit."""
        del item[_link(item)]
        for name in list(item):
            what = fold(name).removesuffix("id")
            if what in _REFERENCES and (found := self._rows(_REFERENCES[what], item[name])):
                del item[name]
                item[what] = found[0]
        return item

    def _rows(self, kind: str, key: Any) -> list[dict[str, Any]]:
        if found := [row for _, row in self._groups[kind, scalar(key)] if scalar(key)]:
            self.used.add(kind)
        return found


def _link(row: dict[str, Any]) -> str:
    names = {fold(name): name for name in row}
    return next((names[name] for name in _LINKS if name in names), "")
