"""Excel workbooks: every sheet that has a header with a title column."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape

from recipes_site.recipes.readers import limits
from recipes_site.recipes.readers.errors import Message, UnknownFormatError, UnreadableFileError
from recipes_site.recipes.readers.files import File, Row
from recipes_site.recipes.readers.formats import table
from recipes_site.recipes.readers.sizes import RecordSize

_LAST_ROW = 1_048_576
_ROW_OR_STRING = re.compile(rb"[<:](?:row|si)[ >]")

# About styles and extensions, which hold no recipes.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def rows(file: File, stream: IO[bytes]) -> Iterator[Row]:
    refusals, found = [], False
    try:
        reader = ExcelReader(stream, read_only=True, data_only=True, keep_links=False)
        reader.archive = _Workbook(stream, file.name)
        reader.read()
        for sheet in reader.wb.worksheets:
            try:
                yield from table.rows(file, _cells(file, sheet))
                found = True
            except UnknownFormatError as error:  # a sheet of notes
                refusals.append(error)
    except UnreadableFileError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged part
        raise file.error(Message("the workbook is damaged (%(error)s)", error=error)) from error
    if refusals and not found:
        raise refusals[0]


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
