"""Edits as the rows of a spreadsheet, and back."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from food_db.concepts import Category
from food_db.edits.edit import Edit, EditError, Problem, gettext_noop
from food_db.text.characters import normalise

COLUMNS = ("class", "en", "ja", "broader", "spellings", "removed", "density", "piece", "made_from")
# An empty cell keeps the shipped broader concept or sources; this takes them away.
NONE = "(none)"

_JAPANESE_COLUMNS = (
    "分類",
    "英語名",
    "日本語名",
    "上位概念",
    "表記",
    "削除する表記",
    "密度",
    "1個の重さ",
    "原材料",
)
_COLUMN_NAMES = {
    **dict(zip((*COLUMNS, *_JAPANESE_COLUMNS), COLUMNS * 2, strict=True)),
    "category": "class",
    "english name": "en",
    "japanese name": "ja",
    "broader concept": "broader",
    "piece weight": "piece",
    "made from": "made_from",
}
_JAPANESE_CLASSES = (
    "料理",
    "調理法",
    "食材",
    "調味料",
    "動作",
    "器具",
    "シズルワード",
    "修飾語",
    "定型句",
    "宣伝",
)
_CLASSES = {
    **{category.label: category for category in Category},
    **dict(zip(_JAPANESE_CLASSES, Category, strict=True)),
}
# Its mark may be a decimal one, or may set off the thousands.
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")

_UNKNOWN_COLUMN = gettext_noop("“%(name)s” is not one of the columns %(known)s.")
_REPEATED_COLUMN = gettext_noop("Two columns are named “%(name)s”.")
_UNNAMED_CELL = gettext_noop("“%(cell)s” is in no column. Put “|” between spellings.")
_UNKNOWN_CLASS = gettext_noop("“%(name)s” is not one of the classes %(known)s.")
_NO_NAME = gettext_noop("The English name is missing.")
_NOT_A_NUMBER = gettext_noop("“%(cell)s” is not a number such as 0.5 or 1200.")
_AMBIGUOUS_NUMBER = gettext_noop("“%(cell)s” can be read in two ways. Write it as in 1200 or 1.2.")


def edit_rows(edits: Iterable[Edit]) -> Iterator[Sequence[str]]:
    """The header, then a row for each edit."""
    yield COLUMNS
    for edit in edits:
        if not edit.retired:
            broader = NONE if edit.broader == "" else edit.broader or ""
            lists = ("|".join(edit.added), "|".join(edit.removed))
            numbers = map(_written, (edit.density, edit.piece))
            sources = NONE if edit.made_from == () else "|".join(edit.made_from or ())
            yield edit.category.label, edit.en, edit.ja, broader, *lists, *numbers, sources


def is_header(cells: Sequence[str]) -> bool:
    return {"class", "en"} <= {_COLUMN_NAMES.get(_plain(cell)) for cell in cells}


def read_edits(rows: Mapping[int, Sequence[str]]) -> dict[int, Edit]:
    """The edits by line, from rows by line of which the first is the header."""
    (header_line, header), *body = rows.items()
    columns = [_COLUMN_NAMES.get(_plain(cell)) for cell in header]
    if problems := [replace(each, line=header_line) for each in _check_header(header, columns)]:
        raise EditError(problems)
    edits = {}
    numbers = [
        (column, normalise(cell).strip())
        for _, cells in body
        for column, cell in zip(columns, cells, strict=False)
        if column in ("density", "piece")
    ]
    marks = {_decimal_mark(text, column) for column, text in numbers} - {""}
    usual_mark = marks.pop() if len(marks) == 1 else ""
    for line, cells in body:
        if any(map(str.strip, cells)) and cells != header:
            try:
                edits[line] = _edit(_by_column(cells, columns), usual_mark)
            except EditError as error:
                problems += (replace(problem, line=line) for problem in error.problems)
    if problems:
        raise EditError(problems)
    return edits


def split_typed(text: str) -> tuple[str, ...]:
    """Spellings as people list them: between bars, or one a line."""
    return tuple(filter(None, map(str.strip, re.split(r"[|｜\r\n]", text))))


def _check_header(header: Sequence[str], columns: list[str | None]) -> Iterator[Problem]:
    for at, (name, column) in enumerate(zip(header, columns, strict=True)):
        if name.strip() and not column:
            yield Problem(_UNKNOWN_COLUMN, {"name": name, "known": ", ".join(COLUMNS)})
        elif column and columns.index(column) < at:
            yield Problem(_REPEATED_COLUMN, {"name": name})


def _by_column(cells: Sequence[str], columns: list[str | None]) -> dict[str, str]:
    row = dict.fromkeys(COLUMNS, "")
    for at, cell in enumerate(map(str.strip, cells)):
        if at < len(columns) and (column := columns[at]):
            row[column] = cell
        elif cell:
            raise EditError([Problem(_UNNAMED_CELL, {"cell": cell})])
    return row


def _edit(row: dict[str, str], usual_mark: str) -> Edit:
    category = _CLASSES.get(_plain(row["class"]))
    if category is None:
        known = ", ".join(category.label for category in Category)
        raise EditError([Problem(_UNKNOWN_CLASS, {"name": row["class"], "known": known})])
    if not row["en"]:
        raise EditError([Problem(_NO_NAME)])
    return Edit(
        category,
        row["en"],
        row["ja"],
        "" if _plain(row["broader"]) == NONE else row["broader"] or None,
        split_typed(row["spellings"]),
        split_typed(row["removed"]),
        _number(row, "density", usual_mark),
        _number(row, "piece", usual_mark),
        made_from=() if _plain(row["made_from"]) == NONE else split_typed(row["made_from"]) or None,
    )


def _number(row: dict[str, str], column: str, usual_mark: str) -> float | None:
    """`usual_mark` is the decimal mark that the file's other numbers show, if they do."""
    if not (text := normalise(row[column])):
        return None
    mark = _decimal_mark(text, column) or usual_mark
    if not mark and _EITHER_WAY.fullmatch(text):
        raise EditError([Problem(_AMBIGUOUS_NUMBER, {"cell": row[column]})])
    whole, _, fraction = text.partition(mark or ".")
    if re.fullmatch(r"[1-9]\d{0,2}([.,]\d{3})+", whole):
        whole = re.sub("[.,]", "", whole)
    if not (whole + fraction).isdecimal():
        raise EditError([Problem(_NOT_A_NUMBER, {"cell": row[column]})])
    return float(f"{whole}.{fraction}")


def _decimal_mark(text: str, column: str) -> str:
    """The one that this number shows by itself, or "". No density is in the thousands."""
    found = re.fullmatch(r"[\d.,]*([.,])\d+", text)
    return found[1] if found and (column == "density" or not _EITHER_WAY.fullmatch(text)) else ""


def _written(number: float | None) -> str:
    text = "" if number is None else f"{number:.15g}"
    return f"{text}0" if _EITHER_WAY.fullmatch(text) else text


def _plain(cell: str) -> str:
    return normalise(cell).strip().casefold()
