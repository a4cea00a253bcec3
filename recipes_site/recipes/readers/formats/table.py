"""Rows of cells under a header, as CSV files and spreadsheets have them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from recipes_site.recipes.readers.columns import OWN_COLUMN, fold, match_columns
from recipes_site.recipes.readers.errors import BadRecordError, Message, UnknownFormatError
from recipes_site.recipes.readers.files import File, Row
from recipes_site.recipes.readers.shapes import shape_of
from recipes_site.recipes.readers.values import scalar

HEADER_ROWS = 30  # how far down a header is looked for
# How R, pandas, databases and Excel write an empty cell.
NULLS = frozenset(("NA", "N/A", "#N/A", "NaN", "nan", "NaT", "NULL", "null", "\\N"))
_TOTALS = ("total", "totals", "grandtotal", "subtotal", "sum", "合計", "総計", "小計", "計")


def find_header(top: Iterable[Sequence[Any]], mapping: Mapping[str, str]) -> tuple[int, int]:
    """The index of the row that names a title and the most fields, and how many: 0 for none."""
    index, most = 0, 0
    for number, cells in enumerate(top):
        fields = match_columns(map(scalar, filter(None, cells)), mapping)
        if "title" in fields and len(fields) > most:
            index, most = number, len(fields)
    return index, most


def rows(file: File, lines: Iterator[Row], needs_title: bool) -> Iterator[Row]:
    """Key each line's cells by the header. A line that is a BadRecordError passes through."""
    top = list(islice(lines, HEADER_ROWS))
    cells_on_top = [cells if isinstance(cells, list) else [] for _, cells in top]
    index, found = find_header(cells_on_top, file.options.mapping)
    if not found:
        index = max(range(len(top)), key=lambda at: _width(cells_on_top[at]), default=0)
    names = [scalar(cell).strip() for cell in (cells_on_top[index] if top else ())]
    if needs_title:
        for cells in [*cells_on_top[index + 1 :], [None] * len(names)]:
            file.options.inventory.meet(dict(zip(names, cells, strict=False)))
    header = _Header(file, names, usable_columns(file, names) if found or needs_title else {})
    for place, cells in chain(top[index + 1 :], lines):
        if isinstance(cells, BadRecordError):
            yield place, cells
        elif any(scalar(cell).strip() for cell in cells) and cells != cells_on_top[index]:
            yield place, header.row(cells)


def _width(cells: Sequence[Any]) -> int:
    """Up to the last filled cell: pandas leaves the first of a header empty."""
    return max((number for number, cell in enumerate(cells, 1) if cell), default=0)


def usable_columns(file: File, names: Sequence[str]) -> dict[str, list[str]]:
    """The columns of each field, of which there must be a title."""
    columns = shape_of(names, file.options).columns
    if "title" not in columns:
        advice = "name it with --map title=COLUMN"
        cause = Message("no title column among %(names)s", advice, names=_listed(names))
        raise UnknownFormatError(file.name, cause)
    return columns


class _Header:
    def __init__(self, file: File, names: list[str], columns: dict[str, list[str]]) -> None:
        used = [name for each in columns.values() for name in each]
        folded = Counter(map(fold, names))
        if repeated := [name for name in used if folded[fold(name)] > 1]:
            raise file.error(
                Message("two columns are named %(name)r; rename one of them", name=repeated[0])
            )
        self._width = len(names)
        self._positions: dict[str, int] = {}
        for at, name in enumerate(names):
            is_taken = name in self._positions
            self._positions[f"{name} ({at + 1})" if is_taken else name or f"({at + 1})"] = at
        self._used = used
        self._keys = [*columns.get("id", ()), *columns.get("author", ())]
        self._own = OWN_COLUMN in names
        content = (
            columns[field][0]
            for field in ("title", "ingredients", "directions")
            if field in columns
        )
        self._least_width = max(map(names.index, content), default=0) + 1

    def row(self, cells: list[Any]) -> dict[str, Any] | BadRecordError:
        if len(cells) < self._least_width or any(scalar(c).strip() for c in cells[self._width :]):
            return BadRecordError(
                Message(
                    "it has %(cells)s cells where the header has %(width)s; "
                    "text with a separator or a line break needs quotes",
                    cells=len(cells),
                    width=self._width,
                )
            )
        cells += [None] * (self._width - len(cells))
        row = {name: cells[position] for name, position in self._positions.items()}
        if self._own:  # the export guards cells that a spreadsheet would run as formulas
            return {name: scalar(cell).removeprefix("'") for name, cell in row.items()}
        filled = [text for name in self._used if (text := scalar(row[name]).strip())]
        if len(filled) == 1 and fold(filled[0]) in _TOTALS:
            return BadRecordError(Message("it is a row of totals, not a recipe"))
        for name in self._keys:  # pandas writes 12.0 for 12 in a column with gaps
            row[name] = re.sub(r"^(\d+)\.0$", r"\1", scalar(row[name]))
        return {name: None if cell in NULLS else cell for name, cell in row.items()}


def _listed(cells: Sequence[Any]) -> str:
    return ", ".join(repr(scalar(cell)[:30]) for cell in cells[:20] if cell) or "its rows"
