"""JSON: one recipe, a list of them, or an object that wraps them. Paprika's files are such JSON."""

import codecs
import io
import json
from collections.abc import Iterator
from typing import Any

import ijson

from recipes_site.recipes.readers import limits
from recipes_site.recipes.readers.columns import fold, match_columns
from recipes_site.recipes.readers.files import File, Row
from recipes_site.recipes.readers.formats import schema_org

_RECIPE_KEYS = ("graph", "recipes")
# These may also be keys of a recipe, so they wrap recipes only in an object without a title.
_WRAPPER_KEYS = ("recipe", "data", "items", "results", "result", "records", "rows", "レシピ")


def rows(file: File) -> Iterator[Row]:
    try:
        for number, value in enumerate(_Document(file).recipes(), 1):
            yield f"{file.name}, recipe {number}", value
    except ijson.JSONError as error:
        raise file.error(f"the JSON is not valid ({_cause(error)})") from error
    except (SystemError, ArithmeticError) as error:  # how the parser reports a huge number
        raise file.error("it has a number with too many digits") from error


def _cause(error: Exception) -> str:
    message = error.args[0]
    message = message.decode(errors="replace") if isinstance(message, bytes) else str(message)
    if "premature EOF" in message:
        return "the file ends too early"
    if "UTF8" in message:
        return "it is not UTF-8; name its encoding with --encoding"
    # The parser's second line is the text around the fault.
    return " Near: ".join(" ".join(line.split()) for line in message.splitlines()[:2])


class _Document:
    """Walks the parser's events, holding one recipe at a time."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._recipe_start = 0
        encoding = file.options.encoding or json.detect_encoding(file.head)
        self._text = io.TextIOWrapper(file.stream, encoding, errors="surrogateescape")
        self._events: Iterator[tuple[str, Any]] = ijson.basic_parse(
            self, multiple_values=True, allow_comments=True
        )

    def read(self, size: int) -> bytes:
        """The parser's input, in UTF-8."""
        if self._file.bytes_read - self._recipe_start > limits.RECORD_BYTES:
            raise self._file.error(limits.RECORD_TOO_LARGE)
        return self._text.read(size).encode(errors="surrogateescape").removeprefix(codecs.BOM_UTF8)

    def recipes(self) -> Iterator[Any]:
        for event, value in self._events:
            for found in self._walk(event, value, 0):
                self._recipe_start = self._file.bytes_read
                if schema_org.is_other_thing(found):
                    yield from schema_org.recipes_in(found)
                else:
                    yield found

    def _walk(self, event: str, value: Any, depth: int) -> Iterator[Any]:
        self._check(depth)
        if event == "start_map":
            yield from self._walk_object(depth + 1)
        elif event == "start_array":
            for event, value in self._until("end_array"):
                yield self._build(event, value, depth + 1)
        else:
            yield value

    def _walk_object(self, depth: int) -> Iterator[Any]:
        members: dict[str, Any] = {}
        wraps = keyed_by_id = False
        for _, key in self._until("end_map"):
            event, value = next(self._events)
            if key == "alembic_version":
                raise self._file.error(
                    "it is a Mealie backup; export the recipes from Mealie instead"
                )
            if event.startswith("start") and self._wraps(key, members):
                wraps = True
                yield from self._walk(event, value, depth)
                continue
            member = self._build(event, value, depth)
            if keyed_by_id or (not members and self._is_recipe(member)):
                wraps = keyed_by_id = True
                has_id = not isinstance(member, dict) or "id" in self._fields(member)
                yield member if has_id else {"id": key, **member}
            else:
                members[key] = member
        if not wraps or self._is_recipe(members):
            yield members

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
            return [
                self._build(event, value, depth + 1) for event, value in self._until("end_array")
            ]
        return float(value) if event == "number" and not isinstance(value, int) else value

    def _until(self, end: str) -> Iterator[tuple[str, Any]]:
        return iter(self._events.__next__, (end, None))

    def _check(self, depth: int) -> None:
        if depth > limits.VALUE_DEPTH:
            raise self._file.error(limits.NESTED_TOO_DEEP)
