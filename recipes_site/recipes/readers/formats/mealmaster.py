"""Meal-Master text: fixed columns of amount, unit and name, side by side or not, then prose."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile
from typing import Any

from recipes_site.recipes.readers.errors import Message
from recipes_site.recipes.readers.files import File, Row
from recipes_site.recipes.readers.sizes import RecordSize

_START = re.compile(r"(MMMMM|-----).*Meal-Master", re.I)
_END = re.compile(r"(MMMMM|-----)$")
_HEADING = re.compile(r"\s*(MMMMM|-----)")
_LABEL = re.compile(r"\s*(Title|Categories|Yield|Servings)\s*:(.*)", re.I)
_UNITS = (
    "x |sm|md|lg|cn|pk|pn|dr|ds|ct|bn|sl|ea|t |ts|tb|fl|c |pt|qt|ga|oz|lb|ml|cb|cl|dl|l |mg|cg|dg"
    "|g |kg|  "
)
_INGREDIENT = re.compile(rf"[ \d./-]{{7}} (?:{_UNITS}) +\S", re.I)
_AMOUNT = re.compile(r" {0,6}\d")
# Meal-Master's own margin, and the colon that keeps a line of prose from being wrapped.
_MARGIN = re.compile(r"^  (?:(:)|(?=[ \d]))")
_SECOND_COLUMN = 41


def rows(file: File) -> Iterator[Row]:
    lines: list[str] | None = None
    place, size = "", RecordSize(file.name)
    for number, line in enumerate(file.lines(file.encoding()), 1):
        line = line.rstrip("\x1a").rstrip().expandtabs()  # DOS ends a file with \x1a
        line = line.replace("\xa0", " ")  # as copied from a web page
        starts = _START.match(line)
        if lines is not None and (starts or _END.match(line)):
            yield place, _recipe(lines)
            lines = None
        if starts:
            lines, place = [], f"{file.name}, line {number}"
            size.restart()
        elif lines is not None:
            lines.append(line)
            size.add(len(line))
    if lines is not None:
        yield place, _recipe(lines)
    if not place:
        raise file.error(Message("no Meal-Master recipe was found"))


def _recipe(lines: list[str]) -> dict[str, Any]:
    top = list(takewhile(lambda line: _is_gap(line) or _LABEL.match(line), lines))
    labels = {label[1].lower(): label[2] for label in map(_LABEL.match, top) if label}
    ingredients: list[str] = []
    directions: list[str] = []
    for is_gap, group in groupby(lines[len(top) :], _is_gap):
        if not is_gap:
            block = list(group)
            listed = _listed(block, is_first=not directions)
            ingredients += _ingredients(listed)
            directions += _steps(block[len(listed) :])
    return {"title": labels.get("title", ""), "ingredients": ingredients, "directions": directions}


def _is_gap(line: str) -> bool:
    return not line or _HEADING.match(line) is not None


def _listed(block: list[str], is_first: bool) -> list[str]:
    """The block's leading ingredient lines. Among the prose, most of them must have an amount."""
    lines = list(map(_in_columns, block))
    with_amount = [
        at for at, line in enumerate(lines) if _INGREDIENT.match(line) and _AMOUNT.match(line)
    ]
    is_list = len(with_amount) > max(len(block) / 2, 1)
    if not is_list and not is_first:
        return []
    start = with_amount[-1] if is_list else 0
    return lines[:start] + list(takewhile(_INGREDIENT.match, lines[start:]))


def _in_columns(line: str) -> str:
    """A list that was once imported as prose has moved right by the margin."""
    moved = _MARGIN.sub(lambda margin: " " * bool(margin[1]), line)
    return moved if _INGREDIENT.match(moved) and not _INGREDIENT.match(line) else line


def _ingredients(lines: list[str]) -> list[str]:
    """The left column, then the right one. A name that starts with "-" continues the one before."""
    left, right = [], []
    for line in lines:
        second = line[_SECOND_COLUMN:]
        if _INGREDIENT.match(second) and line[_SECOND_COLUMN - 1] == " ":
            line = line[:_SECOND_COLUMN]
            right.append(second)
        left.append(line)
    joined: list[list[str]] = []
    for text in filter(None, map(str.strip, left + right)):
        if text.startswith("-") and joined:
            joined[-1] += text.lstrip("-").split()
        else:
            joined.append(text.split())
    return [" ".join(words) for words in joined]


def _steps(lines: list[str]) -> list[str]:
    """Lines are wrapped: within a block, only a leading ":" starts a step."""
    text = " ".join(re.sub("^:", "\n", line.strip()) for line in lines)
    return text.splitlines()
