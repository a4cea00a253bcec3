"""Excel workbooks: every sheet of recipes, and those that hold their lists."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape

from recipes_site.recipes.readers import limits
from recipes_site.recipes.readers.columns import match_columns
from recipes_site.recipes.readers.errors import Message, UnreadableFileError
from recipes_site.recipes.readers.files import File, Row
from recipes_site.recipes.readers.formats import table
from recipes_site.recipes.readers.inventory import listed
from recipes_site.recipes.readers.joining.dumps import TableRow, joined, kind_of
from recipes_site.recipes.readers.joining.items import gathered
from recipes_site.recipes.readers.markers import marked
from recipes_site.recipes.readers.sizes import RecordSize
from recipes_site.recipes.readers.values import scalar

_LAST_ROW = 1_048_576
_ROW_OR_STRING = re.compile(rb"[<:](?:row|si)[ >]")

# About styles and extensions, which hold no recipes.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def rows(file: File, stream: IO[bytes]) -> Iterator[Row]:
    try:
        reader = ExcelReader(stream, read_only=True, data_only=True, keep_links=False)
        reader.archive = _Workbook(stream, file.name)
        reader.read()
        yield from _rows_of_sheets(file, reader.wb.worksheets)
    except UnreadableFileError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged part
        raise file.error(Message("the workbook is damaged (%(error)s)", error=error)) from error


def _rows_of_sheets(file: File, sheets: list[Any]) -> Iterator[Row]:
    def rows_of(sheet: Any, needs_title: bool = False) -> Iterator[Row]:
        return table.rows(file, _cells(file, sheet), needs_title)

    if len(sheets) == 1:
        yield from marked(sheets[0].title, gathered(file, rows_of(sheets[0], needs_title=True)))
        return
    kinds = {sheet: _kind(file, sheet.title, rows_of(sheet)) for sheet in sheets}
    # Beside sheets of recipes, one with names alone lists something else, such as categories.
    main = "recipes" if "recipes" in kinds.values() else "titles"
    read = [sheet for sheet in sheets if kinds[sheet] in (main, "list")]
    for sheet in (sheet for sheet in sheets if sheet not in read):
        file.options.inventory.skip(sheet.title)
    if main not in kinds.values():
        yield from gathered(file, rows_of((read or sheets)[0], needs_title=True))
    elif "list" in kinds.values():
        names = {sheet: sheet.title + " recipes" * (kinds[sheet] == main) for sheet in read}
        found = ((at, TableRow(names[sheet], row)) for sheet in read for at, row in rows_of(sheet))
        yield from joined(file.name, found, file.options)
    else:
        for sheet in read:
            yield from marked(sheet.title, gathered(file, rows_of(sheet)))


def _kind(file: File, sheet: str, rows: Iterator[Row]) -> str:
    """One of "recipes", "titles", "list" for a list of theirs, or "" for none."""
    top = [row for _, row in islice(rows, table.HEADER_ROWS) if isinstance(row, dict)]
    if not top or file.options.ignores(sheet):
        return ""
    if kind_of(sheet, top[0], file.options) in ("ingredients", "directions"):
        return "list"
    columns = match_columns(top[0], file.options.mapping)
    has_lists = columns.keys() & {"ingredients", "directions"} or _has_lists(top)
    if "title" in columns:
        return "recipes" if has_lists else "titles"
    if has_lists:
        file.options.inventory.meet(top[0])
        file.options.inventory.doubts[sheet] = None
        raise file.error(
            Message(
                "the sheet %(sheet)r has no title column among %(names)s",
                f"name it with --map title=COLUMN, or say --ignore {sheet!r}",
                sheet=sheet,
                names=listed(top[0]),
            )
        )
    return ""


def _has_lists(rows: list[dict[str, Any]]) -> bool:
    return any(
        len(row) > 1 and "\n" in scalar(cell).strip() for row in rows for cell in row.values()
    )


def _cells(file: File, sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state a wrong size
    width = 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > _LAST_ROW:
            raise file.error(Message("a sheet has more rows than Excel allows"))
        if values := values[: limits.SHEET_COLUMNS]:
            width = max(width, len(values))
            cells = [unescape(value) if isinstance(value, str) else value for value in values]
            yield (
                f"{file.name}, sheet {sheet.title}, row {number}",
                cells + [None] * (width - len(cells)),
            )


class _Workbook(zipfile.ZipFile):
    def __init__(self, stream: IO[bytes], name: str) -> None:
        super().__init__(stream)
        self._name = name

    def open(self, *arguments: Any, **options: Any) -> Any:
        return _Part(super().open(*arguments, **options), RecordSize(self._name))


class _Part(io.RawIOBase):
    """An XML part. openpyxl holds a row or a string whole, and all of a part that has neither."""

    def __init__(self, stream: IO[bytes], size: RecordSize) -> None:
        self._stream, self._size = stream, size

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        if _ROW_OR_STRING.search(data):
            self._size.restart()
        self._size.add(len(data), data.count(b"<") - data.count(b"</"))
        buffer[: len(data)] = data
        return len(data)
