"""JSON: one recipe, a list of them, or an object that wraps them. Paprika's files are such JSON."""

import codecs
import io
import json
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import ijson

from recipes_site.recipes.readers import limits
from recipes_site.recipes.readers.columns import fold, match_columns
from recipes_site.recipes.readers.errors import Message
from recipes_site.recipes.readers.files import NAME_THE_ENCODING, File, Row
from recipes_site.recipes.readers.formats import schema_org
from recipes_site.recipes.readers.sizes import RecordSize, count_json_parts

_RECIPE_KEYS = ("graph", "recipes")
# These may also be keys of a recipe, so they wrap recipes only in an object without a title.
_WRAPPER_KEYS = (
    "recipe",
    "data",
    "items",
    "results",
    "result",
    "records",
    "rows",
    "response",
    "レシピ",
)
_WRAPPER_MEMBERS = 100  # a wrapper has few; this bounds the work for each key


def rows(file: File) -> Iterator[Row]:
    try:
        for number, value in enumerate(_Document(file).recipes(), 1):
            yield f"{file.name}, recipe {number}", value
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


class _Document:
    """Walks the parser's events, holding one recipe at a time."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._size = RecordSize(file.name)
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
            for found in self._walk(event, value, 0):
                self._size.restart()
                if schema_org.is_other_thing(found):
                    yield from schema_org.recipes_in(found)
                else:
                    yield found

    def _walk(self, event: str, value: Any, depth: int) -> Iterator[Any]:
        self._check(depth)
        if event == "start_map":
            yield from self._walk_object(depth + 1)
        elif event == "start_array":
            yield from self._items(depth)
        else:
            yield value

    def _walk_object(self, depth: int) -> Iterator[Any]:
        members: dict[str, Any] = {}
        wraps = keyed_by_id = False
        for _, key in self._until("end_map"):
            event, value = next(self._events)
            if key == "alembic_version":
                raise self._file.error(
                    Message("it is a Mealie backup; export the recipes from Mealie instead")
                )
            if event.startswith("start") and self._wraps(key, members):
                wraps = True
                found = self._walk(event, value, depth)
                yield from (_named(row, members.get("columns")) for row in found)
            elif event == "start_array" and self._may_list_recipes(key, members):
                items = self._items(depth)
                first = list(islice(items, 1))
                if first and self._is_recipe(first[0]):
                    wraps = True
                    yield from chain(first, items)
                else:
                    members[key] = [*first, *items]
            else:
                member = self._build(event, value, depth)
                if keyed_by_id or (not members and self._is_recipe(member)):
                    wraps = keyed_by_id = True
                    has_id = not isinstance(member, dict) or "id" in self._fields(member)
                    yield member if has_id else {"id": key, **member}
                else:
                    members[key] = member
        if not wraps or self._is_recipe(members):
            yield from self._by_row(members)

    def _items(self, depth: int) -> Iterator[Any]:
        return (self._build(event, value, depth + 1) for event, value in self._until("end_array"))

    def _by_row(self, members: dict[str, Any]) -> list[dict[str, Any]]:
        """By default pandas writes each column as an object keyed by the rows' numbers."""
        [title] = self._fields(members).get("title", [None])
        titles = members.get(title) if title else None
        if not (titles and isinstance(titles, dict) and all(map(str.isdigit, titles))):
            return [members]
        columns = {name: each for name, each in members.items() if isinstance(each, dict)}
        return [{name: each.get(row) for name, each in columns.items()} for row in titles]

    def _may_list_recipes(self, key: str, members: dict[str, Any]) -> bool:
        """Under any other key, a list may hold recipes only if the object is none itself."""
        if len(members) > _WRAPPER_MEMBERS:
            return False
        fields = self._fields([*members, key])
        return fields.keys().isdisjoint(("title", "ingredients", "directions", "comments"))

    def _wraps(self, key: str, members: dict[str, Any]) -> bool:
        if fold(key) in _WRAPPER_KEYS:
            mapped = fold(key) in map(fold, self._file.options.mapping.values())
            return not mapped and "title" not in self._fields(members)
        return fold(key) in _RECIPE_KEYS

    def _is_recipe(self, value: Any) -> bool:
        fields = self._fields(value) if isinstance(value, dict) else {}
        return "title" in fields and ("ingredients" in fields or "directions" in fields)

    def _fields(self, keys: Any) -> dict[str, list[str]]:
        return match_columns(keys, self._file.options.mapping)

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
