"""Meal-Master text: fixed columns of amount, unit and name, side by side or not, then prose."""

import re
from collections.abc import Iterator
from typing import Any

from recipes_site.recipes.readers import limits
from recipes_site.recipes.readers.files import File, Row

_START = re.compile(r"(MMMMM|-----).*Meal-Master", re.I)
_END = re.compile(r"(MMMMM|-----)$")
_HEADING = re.compile(r"\s*(MMMMM|-----)")
_LABEL = re.compile(r"\s*(Title|Categories|Yield|Servings)\s*:(.*)", re.I)
_UNITS = (
    "x |sm|md|lg|cn|pk|pn|dr|ds|ct|bn|sl|ea|t |ts|tb|fl|c |pt|qt|ga|oz|lb|ml|cb|cl|dl|l |mg|cg|dg"
    "|g |kg|  "
)
_INGREDIENT = re.compile(rf"[ \d./-]{{7}} (?:{_UNITS}) +\S", re.I)
_SECOND_COLUMN = 41


def rows(file: File) -> Iterator[Row]:
    lines: list[str] | None = None
    place, size = "", 0
    for number, line in enumerate(file.lines(file.encoding()), 1):
        line = line.rstrip("\x1a").rstrip().expandtabs()  # DOS ends a file with \x1a
        line = line.replace("\xa0", " ")  # as copied from a web page
        starts = _START.match(line)
        if lines is not None and (starts or _END.match(line)):
            yield place, _recipe(lines)
            lines = None
        if starts:
            lines, place, size = [], f"{file.name}, line {number}", 0
        elif lines is not None:
            lines.append(line)
            size += len(line) + 1
            if size > limits.RECORD_BYTES:
                raise file.error(limits.RECORD_TOO_LARGE)
    if lines is not None:
        yield place, _recipe(lines)
    if not place:
        raise file.error("no Meal-Master recipe was found")


def _recipe(lines: list[str]) -> dict[str, Any]:
    title = ""
    sections: list[list[str]] = [[]]
    prose: list[str] = []
    for index, line in enumerate(lines):
        if label := _LABEL.match(line):
            title = label[2] if label[1].lower() == "title" else title
        elif _HEADING.match(line) or not line:
            sections.append([])
        elif _INGREDIENT.match(line):
            sections[-1].append(line)
        else:
            prose = lines[index:]
            break
    ingredients = [line for section in sections for line in _ingredients(section)]
    return {"title": title, "ingredients": ingredients, "directions": _paragraphs(prose)}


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


def _paragraphs(lines: list[str]) -> list[str]:
    """Lines are wrapped: only a blank line, a heading or a leading ":" ends a step."""
    paragraphs: list[list[str]] = [[]]
    for line in map(str.strip, lines):
        if not line or _HEADING.match(line):
            paragraphs.append([])
        elif line.startswith(":"):
            paragraphs.append([line[1:]])
        else:
            paragraphs[-1].append(line)
    return [" ".join(paragraph) for paragraph in paragraphs]
