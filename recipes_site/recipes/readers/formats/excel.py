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
from recipes_site.recipes.readers.columns import is_recipe, match_columns
from recipes_site.recipes.readers.errors import Message, UnreadableFileError
from recipes_site.recipes.readers.files import File, Row
from recipes_site.recipes.readers.formats import table
from recipes_site.recipes.readers.inventory import listed
from recipes_site.recipes.readers.joining import gathered, is_table_of_lists, joined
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

    inventory, of_recipes, of_lists = file.options.inventory, [], []
    for sheet in sheets:
        top = [row for _, row in islice(rows_of(sheet), table.HEADER_ROWS) if isinstance(row, dict)]
        columns = match_columns(top[0], file.options.mapping) if top else {}
        if not top or file.options.ignores(sheet.title):
            inventory.skip(sheet.title)
        elif len(sheets) > 1 and is_table_of_lists(sheet.title, top[0]):
            of_lists.append(sheet)
        elif "title" in columns:
            of_recipes.append((sheet, is_recipe(columns) or _has_lists(top)))
        elif len(sheets) > 1 and (
            columns.keys() & {"ingredients", "directions"} or _has_lists(top)
        ):
            inventory.meet(top[0])
            inventory.doubts[sheet.title] = None
            advice = f"name it with --map title=COLUMN, or say --ignore {sheet.title!r}"
            cause = Message(
                "the sheet %(sheet)r has no title column among %(names)s",
                advice,
                sheet=sheet.title,
                names=listed(top[0]),
            )
            raise file.error(cause)
        else:
            inventory.skip(sheet.title)
    if not of_recipes:
        yield from gathered(file, rows_of((of_lists or sheets)[0], needs_title=True))
    elif of_lists:
        named = [("recipes", of_recipes[0][0]), *((sheet.title, sheet) for sheet in of_lists)]
        named += [(sheet.title, sheet) for sheet, _ in of_recipes[1:]]
        yield from joined(file, ((name, row) for name, sheet in named for row in rows_of(sheet)))
    else:
        for sheet, has_lists in of_recipes:
            if has_lists or not any(others for _, others in of_recipes):
                yield from marked(sheet.title, gathered(file, rows_of(sheet)))
            else:  # names of something else, such as categories
                inventory.skip(sheet.title)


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
