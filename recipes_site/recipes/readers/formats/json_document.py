"""JSON: one recipe, a list of them, or an object that wraps them. Paprika's files are such JSON."""

import codecs
import io
import json
from collections.abc import Generator, Iterable, Iterator
from itertools import chain, islice, starmap
from typing import Any

import ijson

from recipes_site.recipes.readers import limits
from recipes_site.recipes.readers.columns import (
    WRAPPERS,
    fold,
    is_recipe,
    mapped_names,
    match_columns,
)
from recipes_site.recipes.readers.errors import Message
from recipes_site.recipes.readers.files import NAME_THE_ENCODING, File, Row
from recipes_site.recipes.readers.formats import schema_org
from recipes_site.recipes.readers.joining.dumps import TableRow, may_have_list_tables, of_tables
from recipes_site.recipes.readers.markers import marked
from recipes_site.recipes.readers.paths import is_nested, spread
from recipes_site.recipes.readers.sizes import RecordSize, count_json_parts

_RECIPE_KEYS = ("graph", "recipes")
# Under these keys, a list holds recipes even if its items have only titles.
_LIST_KEYS = (
    *_RECIPE_KEYS,
    *("recipe", "data", "items", "results", "result", "records", "rows", "response", "レシピ"),
)
_WRAPPER_MEMBERS = 100  # a wrapper has few; this bounds the work for each key
_GIVEN = object()  # stands for a value whose recipes have been handed out

# Yields the recipes inside a value, and returns _GIVEN, or else the value itself.
_Search = Generator[Any, None, Any]


def rows(file: File) -> Iterator[Row]:
    try:
        values = enumerate(schema_org.linked(_Document(file).recipes()), 1)
        yield from of_tables(
            file, ((f"{file.name}, recipe {number}", each) for number, each in values)
        )
    except ijson.JSONError as error:
        raise file.error(_cause(error)) from error
    except (SystemError, ArithmeticError) as error:  # how the parser reports a huge number
        raise file.error(Message("it has a number with too many digits")) from error


def _cause(error: Exception) -> Message:
    message = error.args[0]
    message = message.decode(errors="replace") if isinstance(message, bytes) else str(message)
    if "premature EOF" in message:
        return Message("the JSON is not valid (the file ends too early)")
    if "UTF8" in message:
        return Message("the JSON is not UTF-8", NAME_THE_ENCODING)
    # The parser's second line is the text around the fault.
    detail = " Near: ".join(" ".join(line.split()) for line in message.splitlines()[:2])
    return Message("the JSON is not valid (%(error)s)", error=detail)


def _named(row: Any, columns: Any) -> Any:
    """With orient="split", pandas writes the names once and each row as a list."""
    if isinstance(row, list) and isinstance(columns, list):
        return dict(zip(map(str, columns), row, strict=False))
    return row


def _table(name: str, rows: Iterable[Any]) -> Iterator[TableRow]:
    return (TableRow(name, row if isinstance(row, dict) else {name: row}) for row in rows)


class _Document:
    """Walks the parser's events, holding one recipe at a time."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._mapping = file.options.mapping
        self._mapped = [name for each in self._mapping.values() for name in mapped_names(each)]
        self._size = RecordSize(file.name)
        self._is_begun = self._has_tables = False
        encoding = file.options.encoding or json.detect_encoding(file.head)
        self._text = io.TextIOWrapper(file.stream, encoding, errors="surrogateescape")
        self._events: Iterator[tuple[str, Any]] = ijson.basic_parse(
            self, multiple_values=True, allow_comments=True
        )

    def read(self, size: int) -> bytes:
        """The parser's input, in UTF-8."""
        text = self._text.read(size)
        self._size.add(len(text), count_json_parts(text))
        return text.encode(errors="surrogateescape").removeprefix(codecs.BOM_UTF8)

    def recipes(self) -> Iterator[Any]:
        for event, value in self._events:
            for found in self._listed() if event == "start_array" else self._whole(event, value):
                self._size.restart()
                self._is_begun = True
                yield found

    def _listed(self) -> Iterator[Any]:
        """The items of a list at the top may hold recipes, unless they are recipes themselves."""
        for event, value in self._until("end_array"):
            if event != "start_map":
                yield self._build(event, value, 1)
            elif (item := (yield from self._search_object(1))) is _GIVEN:
                continue
            elif item.get("type") not in ("header", "database"):  # how phpMyAdmin starts
                yield item
                if self._is_recipe(item):
                    yield from self._items(0)
                    return

    def _whole(self, event: str, value: Any) -> Iterator[Any]:
        if event != "start_map":
            yield value
        elif (members := (yield from self._search_object(1))) is not _GIVEN:
            is_keyed = len(members) == 1 and self._are_keyed(members)
            yield from (
                starmap(self._with_id, members.items()) if is_keyed else self._by_row(members)
            )

    def _search_object(self, depth: int) -> _Search:
        self._check(depth)
        members: dict[str, Any] = {}
        gave = is_keyed = False
        for _, key in self._until("end_map"):
            event, value = next(self._events)
            if key == "alembic_version":
                raise self._file.error(
                    Message("it is a Mealie backup; export the recipes from Mealie instead")
                )
            if event == "start_array" and members.get("type") == "table":  # from phpMyAdmin
                yield from (TableRow(str(members.get("name")), row) for row in self._items(depth))
                member = _GIVEN
            elif event == "start_array" and depth == 1 and gave and self._has_tables:
                yield from _table(key, self._items(depth))
                member = _GIVEN
            elif event.startswith("start") and not is_keyed and self._may_hold(key, members):
                if event == "start_map":
                    member = yield from self._search_object(depth + 1)
                else:
                    member = yield from self._search_list(key, members, depth)
            else:
                member = self._build(event, value, depth)
            if member is not _GIVEN:
                members[key] = member
            if is_keyed := is_keyed or (len(members) == 2 and self._are_keyed(members)):
                yield from starmap(self._with_id, members.items())
                members.clear()
            gave |= is_keyed or member is _GIVEN
        if len(members) == 1 and depth > 1 and self._are_keyed(members):
            yield from starmap(self._with_id, members.items())
            return _GIVEN
        if not gave or self._is_recipe(members):
            return members
        for key in (key for key, member in members.items() if member and is_nested(member)):
            self._file.options.inventory.skip(key)
        return _GIVEN

    def _search_list(self, key: str, members: dict[str, Any], depth: int) -> _Search:
        items = self._items(depth)
        first = list(islice(items, 1))
        is_listed = fold(key) in (_RECIPE_KEYS if "title" in self._fields(members) else _LIST_KEYS)
        if not (is_listed or (first and self._is_recipe(first[0]))):
            return [*first, *items]
        is_first = depth == 1 and not self._is_begun
        if first and is_first and may_have_list_tables(key, first[0], self._file.options):
            self._has_tables = True
            yield from (TableRow(key, row) for row in chain(first, items))
            for name in [name for name in members if isinstance(members[name], list)]:
                yield from _table(name, members.pop(name))
            return _GIVEN
        named = (("", _named(row, members.get("columns"))) for row in chain(first, items))
        yield from (row for _, row in marked(key, named))
        return _GIVEN

    def _may_hold(self, key: str, members: dict[str, Any]) -> bool:
        """A recipe's related recipes are not the file's."""
        if fold(key) in _RECIPE_KEYS:
            return True
        if len(members) > _WRAPPER_MEMBERS or fold(key) in self._mapped:
            return False
        if fold(key) in _LIST_KEYS:  # the object's name may be that of the export
            return not match_columns(members, self._mapping).keys() & {"ingredients", "directions"}
        fields = match_columns([*members, key], self._mapping)
        return fields.keys().isdisjoint(("title", "ingredients", "directions", "comments"))

    def _are_keyed(self, members: dict[str, Any]) -> bool:
        """Whether these are recipes under their ids."""
        (key, first), *others = members.items()
        is_id = fold(key) not in WRAPPERS and not any(n.startswith(fold(key)) for n in self._mapped)
        have_titles = (
            isinstance(each, dict) and "title" in self._fields(each) for _, each in others
        )
        return is_id and self._is_recipe(first) and all(have_titles)

    def _with_id(self, key: str, member: Any) -> Any:
        has_id = not isinstance(member, dict) or "id" in self._fields(member)
        return member if has_id else {"id": key, **member}

    def _items(self, depth: int) -> Iterator[Any]:
        return (self._build(event, value, depth + 1) for event, value in self._until("end_array"))

    def _by_row(self, members: dict[str, Any]) -> list[dict[str, Any]]:
        """By default pandas writes each column as an object keyed by the rows' numbers."""
        columns = {name: each for name, each in members.items() if isinstance(each, dict)}
        [title] = match_columns(columns, self._mapping).get("title", [""]) if columns else [""]
        if not ((titles := columns.get(title)) and all(map(str.isdigit, titles))):
            return [members]
        return [{name: each.get(row) for name, each in columns.items()} for row in titles]

    def _is_recipe(self, value: Any) -> bool:
        return isinstance(value, dict) and is_recipe(self._fields(value))

    def _fields(self, row: dict[str, Any]) -> dict[str, list[str]]:
        return match_columns(spread(row, row, self._mapped), self._mapping)

    def _build(self, event: str, value: Any, depth: int) -> Any:
        if event == "start_map":
            self._check(depth)
            keys = self._until("end_map")
            return {key: self._build(*next(self._events), depth=depth + 1) for _, key in keys}
        if event == "start_array":
            self._check(depth)
            return list(self._items(depth))
        return float(value) if event == "number" and not isinstance(value, int) else value

    def _until(self, end: str) -> Iterator[tuple[str, Any]]:
        return iter(self._events.__next__, (end, None))

    def _check(self, depth: int) -> None:
        if depth > limits.VALUE_DEPTH:
            raise self._file.error(limits.NESTED_TOO_DEEP)
