"""Rows of cells under a header, as CSV files and spreadsheets have them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from recipes_site.recipes.readers.columns import OWN_COLUMN, fold, match_columns
from recipes_site.recipes.readers.errors import BadRecordError, Message, UnknownFormatError
from recipes_site.recipes.readers.files import File, Row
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


def rows(file: File, lines: Iterator[Row]) -> Iterator[Row]:
    """Key each line's cells by the header. A line that is a BadRecordError passes through."""
    top = list(islice(lines, HEADER_ROWS))
    cells_on_top = [cells if isinstance(cells, list) else [] for _, cells in top]
    index, found = find_header(cells_on_top, file.options.mapping)
    widest = max(cells_on_top, key=_width, default=[])
    names = [scalar(cell).strip() for cell in (cells_on_top[index] if found else widest)]
    header = _Header(file, names)
    for place, cells in chain(top[index + 1 :], lines):
        if isinstance(cells, BadRecordError):
            yield place, cells
        elif any(scalar(cell).strip() for cell in cells) and cells != cells_on_top[index]:
            yield place, header.row(cells)


def _width(cells: Sequence[Any]) -> int:
    """Up to the last filled cell: pandas leaves the first of a header empty."""
    return max((number for number, cell in enumerate(cells, 1) if cell), default=0)


def usable_columns(file: File, names: Sequence[str]) -> dict[str, list[str]]:
    """The columns of each field. Titles alone beside unknown columns mean that names are needed."""
    if file.options.on_header:
        file.options.on_header(names)
    columns = match_columns(names, file.options.mapping)
    if "title" not in columns:
        advice = "name it with --map title=COLUMN"
        cause = Message("no title column among %(names)s", advice, names=_listed(names))
        raise UnknownFormatError(file.name, cause)
    unknown = set(names).difference([""], *columns.values())
    if unknown and not (file.options.mapping or columns.keys() & {"ingredients", "directions"}):
        raise file.error(
            Message(
                "no column of ingredients or directions among %(names)s",
                "name them with --map ingredients=COLUMN --map directions=COLUMN",
                names=_listed(names),
            )
        )
    return columns


class _Header:
    def __init__(self, file: File, names: list[str]) -> None:
        columns = usable_columns(file, names)
        used = [name for each in columns.values() for name in each]
        folded = Counter(map(fold, names))
        if repeated := [name for name in used if folded[fold(name)] > 1]:
            raise file.error(
                Message("two columns are named %(name)r; rename one of them", name=repeated[0])
            )
        self._width = len(names)
        self._positions = {name: names.index(name) for name in used}
        self._keys = [*columns.get("id", ()), *columns.get("author", ())]
        self._own = OWN_COLUMN in names
        content = (
            columns[field][0]
            for field in ("title", "ingredients", "directions")
            if field in columns
        )
        self._least_width = max(map(names.index, content)) + 1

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
        filled = [text for cell in row.values() if (text := scalar(cell).strip())]
        if len(filled) == 1 and fold(filled[0]) in _TOTALS:
            return BadRecordError(Message("it is a row of totals, not a recipe"))
        for name in self._keys:  # pandas writes 12.0 for 12 in a column with gaps
            row[name] = re.sub(r"^(\d+)\.0$", r"\1", scalar(row[name]))
        return {name: None if cell in NULLS else cell for name, cell in row.items()}


def _listed(cells: Sequence[Any]) -> str:
    return ", ".join(repr(scalar(cell)[:30]) for cell in cells[:20] if cell) or "its rows"
