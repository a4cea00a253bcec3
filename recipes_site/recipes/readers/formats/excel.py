"""Excel workbooks: every sheet that has a header with a title column."""

import warnings
from collections.abc import Iterator
from typing import IO, Any

import openpyxl
from openpyxl.utils.escape import unescape

from recipes_site.recipes.readers.errors import UnknownFormatError, UnreadableFileError
from recipes_site.recipes.readers.files import File, Row
from recipes_site.recipes.readers.formats import table

_LAST_ROW = 1_048_576

# About styles and extensions, which hold no recipes.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def rows(file: File, stream: IO[bytes]) -> Iterator[Row]:
    refusals, found = [], False
    try:
        for sheet in openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets:
            try:
                yield from table.rows(file, _cells(file, sheet))
                found = True
            except UnknownFormatError as error:  # a sheet of notes
                refusals.append(error)
    except UnreadableFileError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged part
        raise file.error(f"the workbook is damaged ({error})") from error
    if refusals and not found:
        raise refusals[0]


def _cells(file: File, sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state a wrong size
    width = 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > _LAST_ROW:
            raise file.error(f"the sheet {sheet.title!r} has more rows than Excel allows")
        if values:
            width = max(width, len(values))
            cells = [unescape(value) if isinstance(value, str) else value for value in values]
            yield (
                f"{file.name}, sheet {sheet.title}, row {number}",
                cells + [None] * (width - len(cells)),
            )
