"""The text inside a value, whether that is a string, a number, a list cell or an object."""

import ast
import json
import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from typing import Any

from recipes_site.recipes.readers import limits
from recipes_site.recipes.readers.columns import fold
from recipes_site.recipes.readers.errors import BadRecordError, Message

_STRING = r'"(?:[^"\\]|\\.)*+"'
_PYTHON_STRING = rf"{_STRING}|'(?:[^'\\]|\\.)*+'"
# NumPy prints a list without commas, where Python would join the strings into one.
_PYTHON_STRINGS = re.compile(rf"\[(?:(?:{_PYTHON_STRING}),?\s*+)++\]")
_LONGEST_LITERAL = 100_000  # Python's parser takes some 500 bytes of memory for each character
_R_VECTOR = re.compile(rf"c\((?:\s*+(?:{_STRING}|NA)\s*+,?)*+\)", re.S)
_POSTGRES_ARRAY = re.compile(rf'\{{(?:(?:{_STRING}|[^",{{}}:]++),?)*+\}}', re.S)
_POSTGRES_ITEM = re.compile(rf'{_STRING}|[^",{{}}]+', re.S)
_JAPANESE = re.compile("[ぁ-ヿ一-鿿ｦ-ﾟ]")

_UNIT_FIRST = ("大さじ", "小さじ", "大匙", "小匙", "おおさじ", "こさじ")
# How MongoDB, DynamoDB and Firestore state the type of a value.
_TYPE_KEY = re.compile(
    r"\$\w+|SS?|N|L|M|BOOL|(?:string|integer|double|boolean|timestamp|null|array|map)Value"
)
_ORDER = re.compile("(?:step|sort|display)?(?:number|no|num|order|position)|step|.*番号|順番?")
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
        if (inner := unwrapped(value)) is value:
            # "@id" is a link, which names a thing only if nothing else does.
            keyed = {fold(str(key)): each for key, each in value.items() if key != "@id"}
            found = (keyed[key] for key in _SCALAR_KEYS if keyed.get(key) not in (None, "", []))
            inner = next(found, value.get("@id") or keyed.get("seconds"))
        return scalar(inner, depth + 1)
    return str(value)


def unwrapped(value: Any) -> Any:
    """The value inside a statement of its type, such as {"$numberInt": "2"}."""
    while type(value) is dict and len(value) == 1:
        [(key, inner)] = value.items()
        if not _TYPE_KEY.fullmatch(str(key)):
            break
        if key == "$date" and re.fullmatch(r"-?\d{1,13}", milliseconds := _digits(inner)):
            return str(datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=int(milliseconds)))
        value = inner
    return value


def ingredient_line(name: str, amount: str, unit: str = "") -> str:
    """Join an ingredient's parts in the order of its language."""
    if not _JAPANESE.search(name):
        return spaced((amount, unit, name))
    amount, unit = amount.strip(), unit.strip()
    return spaced((name, unit + amount if unit in _UNIT_FIRST else amount + unit))


def spaced(parts: Iterable[str]) -> str:
    return " ".join(filter(None, map(str.strip, parts)))


def amount_text(amount: Any) -> str:
    """A number as a cook writes it, and nothing for zero."""
    if isinstance(amount, list | tuple):
        return _amount_in_parts(amount)
    if isinstance(amount, str) and re.fullmatch(r"\d+\.\d+", amount):
        amount = float(amount)
    return scalar(round(amount, 3) if isinstance(amount, float) else amount) if amount else ""


def _amount_in_parts(parts: Sequence[Any]) -> str:
    """[2, "cups"] is plain, and [3, 2] can only be a fraction. [1, 2] may as well be a range."""
    texts = [text for text in map(scalar, parts) if text]
    if sum(text[0].isdigit() for text in texts) < 2 and list not in map(type, parts):
        return spaced(map(amount_text, texts))
    if pair := re.fullmatch(r"(\d{1,9}) ([1-9]\d{0,8})", " ".join(texts)):
        above, below = map(int, pair.groups())
        if above > below or above == below == 1:
            return str(Fraction(above, below))
    raise _unclear(f"[{', '.join(texts)[:40]}]")


def _unclear(amount: str) -> BadRecordError:
    cause = Message(
        "the amount %(amount)s may be a fraction or a range; export it as text, such as 1/2 or 1-2",
        amount=amount,
    )
    return BadRecordError(cause)


def check_depth(depth: int) -> None:
    if depth > limits.VALUE_DEPTH:
        raise BadRecordError(limits.NESTED_TOO_DEEP)


def parse_cell(cell: str) -> Any:
    """The list in a cell written by JSON, Python, R or PostgreSQL; any other text as it is."""
    text = cell.strip()
    if len(text) > limits.RECORD_CHARACTERS:
        return cell
    if re.match(r"a:\d+:\{[is]:\d", text):
        raise BadRecordError(Message("a list is serialized by PHP; export it as JSON instead"))
    if text == "character(0)":
        return []
    if text.startswith('{"') and text.endswith("}"):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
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


def part_name(value: Any) -> str:
    return scalar(value.get("name", value) if isinstance(value, dict) else value)


def _digits(value: Any) -> str:
    return str(value.get("$numberLong") if isinstance(value, dict) else value)


def in_order(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """By their column of positions, if they have one. Numbers that start again are left be."""
    for name in rows[0] if rows else ():
        numbers = [scalar(row.get(name)) for row in rows] if _ORDER.fullmatch(fold(name)) else [""]
        if all(map(str.isdecimal, numbers)) and len(set(numbers)) == len(rows):
            return sorted(rows, key=lambda row: float(scalar(row[name])))
    return rows
