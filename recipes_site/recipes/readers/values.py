"""The text inside a value, whether that is a string, a number, a list cell or nested objects."""

import ast
import json
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from recipes_site.recipes.readers import limits
from recipes_site.recipes.readers.columns import fold
from recipes_site.recipes.readers.errors import BadRecordError

_STRING = r'"(?:[^"\\]|\\.)*+"'
_PYTHON_STRING = rf"{_STRING}|'(?:[^'\\]|\\.)*+'"
# NumPy prints a list without commas, where Python would join the strings into one.
_PYTHON_STRINGS = re.compile(rf"\[(?:(?:{_PYTHON_STRING}),?\s*+)++\]")
_LONGEST_LITERAL = 100_000  # Python's parser takes some 500 bytes of memory for each character
_R_VECTOR = re.compile(rf"c\((?:\s*+(?:{_STRING}|NA)\s*+,?)*+\)", re.S)
_POSTGRES_ARRAY = re.compile(rf'\{{(?:(?:{_STRING}|[^",{{}}:]++),?)*+\}}', re.S)
_POSTGRES_ITEM = re.compile(rf'{_STRING}|[^",{{}}]+', re.S)
_JAPANESE = re.compile("[ぁ-ヿ一-鿿ｦ-ﾟ]")

# Keys of the objects inside a list, folded.
_TEXT_KEYS = (
    *("text", "originaltext", "original", "rawtext", "raw", "line"),
    *("instruction", "direction", "steptext", "手順", "作り方"),
)
_NOTE_KEYS = ("description", "body", "content", "memo", "comment", "note", "preparation", "内容")
_CHILD_KEYS = ("itemlistelement", "items", "steps", "ingredients", "instructions", "directions")
_NAME_KEYS = (
    "name",
    "ingredientname",
    "ingredient",
    "item",
    "food",
    "材料名",
    "材料",
    "食材",
    "名前",
)
_AMOUNT_KEYS = ("amount", "quantity", "qty", "value", "分量", "量")
_UNIT_KEYS = ("unit", "unittext", "単位")
_ORDER_KEYS = ("id", "number", "stepnumber", "order", "position")
_SCALAR_KEYS = ("id", "value", "name", "username", "rendered", "text", "oid", "date", "url")


def scalar(value: Any, depth: int = 0) -> str:
    """One value as text: of an object its id or name, of a list its first item."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.0f}" if value.is_integer() else str(value)
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    check_depth(depth)
    if isinstance(value, list):
        return scalar(value[0], depth + 1) if value else ""
    if isinstance(value, dict):
        return scalar(_first(_folded(value), _SCALAR_KEYS), depth + 1)
    return str(value)


def items(value: Any) -> list[str]:
    """The items of a list field, empty ones included."""
    return list(_flatten(_parse_cell(value) if isinstance(value, str) else value, 0))


def ingredient_line(name: str, amount: str, unit: str = "") -> str:
    """Join an ingredient's parts in the order of its language."""
    return spaced((name, amount + unit) if _JAPANESE.search(name) else (amount, unit, name))


def spaced(parts: Iterable[str]) -> str:
    return " ".join(filter(None, map(str.strip, parts)))


def amount_text(amount: Any) -> str:
    """A number as a cook writes it, and nothing for zero."""
    if isinstance(amount, str) and re.fullmatch(r"\d+\.\d+", amount):
        amount = float(amount)
    return scalar(round(amount, 3) if isinstance(amount, float) else amount) if amount else ""


def check_depth(depth: int) -> None:
    if depth > limits.VALUE_DEPTH:
        raise BadRecordError(limits.NESTED_TOO_DEEP)


def _parse_cell(cell: str) -> Any:
    """The list in a cell written by JSON, Python, R or PostgreSQL; any other text as it is."""
    text = cell.strip()
    if len(text) > limits.RECORD_CHARACTERS:
        return cell
    if text == "character(0)":
        return []
    if text.startswith("[") and text.endswith("]"):
        for parse in (json.loads, _python_list):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse(text)
    if _R_VECTOR.fullmatch(text) or re.fullmatch(_STRING, text):
        return [_unquoted(item) for item in re.findall(f"{_STRING}|NA", text, re.S)]
    if _POSTGRES_ARRAY.fullmatch(text):
        return [_unquoted(item) for item in _POSTGRES_ITEM.findall(text)]
    return cell


def _python_list(text: str) -> Any:
    if _PYTHON_STRINGS.fullmatch(text):
        return [ast.literal_eval(item) for item in re.findall(_PYTHON_STRING, text)]
    return ast.literal_eval(text) if len(text) <= _LONGEST_LITERAL else text


def _unquoted(item: str) -> str:
    if item in ("NA", "NULL"):
        return ""
    with suppress(ValueError):
        if item.startswith('"'):
            return str(json.loads(item, strict=False))
    return item.removeprefix('"').removesuffix('"')


def _flatten(value: Any, depth: int) -> Iterator[str]:
    check_depth(depth)
    if isinstance(value, list | tuple):
        for item in value:
            if isinstance(item, str):
                yield item
            else:
                yield from _flatten(item, depth + 1)
    elif isinstance(value, dict):
        yield from _flatten_object(value, depth + 1)
    else:
        yield scalar(value)


def _flatten_object(original: dict[Any, Any], depth: int) -> Iterator[str]:
    """A step, a section of steps, an ingredient in parts, or a mapping of names to amounts."""
    keyed = _folded(original)
    text, name = _first(keyed, _TEXT_KEYS), _first(keyed, _NAME_KEYS)
    amount, children = _first(keyed, _AMOUNT_KEYS), _first(keyed, _CHILD_KEYS)
    note = _first(keyed, _NOTE_KEYS)
    if isinstance(text, str | list):
        # A step's name is a heading, unless it only repeats how the text starts.
        heading = scalar(name) if keyed.get("type") == "HowToStep" else ""
        if not scalar(text).startswith(heading.rstrip(".…")):
            yield heading
        yield from _flatten(text, depth)
    elif children:
        if name:
            yield scalar(name)
        yield from _flatten(children, depth)
    elif isinstance(keyed.get("item"), dict) and not amount:
        yield from _flatten(keyed["item"], depth)
    elif name or note:
        unit = part_name(_first(keyed, _UNIT_KEYS))
        yield spaced((ingredient_line(part_name(name), amount_text(amount), unit), scalar(note)))
    elif keyed.keys().isdisjoint((*_TEXT_KEYS, *_NAME_KEYS, *_NOTE_KEYS, *_CHILD_KEYS, "type")):
        yield from _flatten_mapping(original, depth)


def _flatten_mapping(mapping: dict[Any, Any], depth: int) -> Iterator[str]:
    """Numbered steps, named groups, or names with their amounts."""
    for key, value in mapping.items():
        if fold(str(key)) in _ORDER_KEYS or (fold(str(key)) == "step" and isinstance(value, int)):
            continue
        if isinstance(value, list | dict) or re.fullmatch(r"(step|value|手順)?\d*", fold(str(key))):
            yield from _flatten(value, depth)
        else:
            yield ingredient_line(str(key), amount_text(value))


def part_name(value: Any) -> str:
    return scalar(value.get("name") if isinstance(value, dict) else value)


def _folded(value: dict[Any, Any]) -> dict[str, Any]:
    # "@id" is a link inside one document, not a name.
    return {fold(str(key)): inner for key, inner in value.items() if key != "@id"}


def _first(keyed: dict[str, Any], keys: Iterable[str]) -> Any:
    return next((keyed[key] for key in keys if keyed.get(key) not in (None, "", [])), None)
