"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from recipes_site.recipes.readers import limits
from recipes_site.recipes.readers.columns import OWN_COLUMN
from recipes_site.recipes.readers.errors import BadRecordError, Message, UnknownFormatError
from recipes_site.recipes.readers.files import File, Row
from recipes_site.recipes.readers.formats import table
from recipes_site.recipes.readers.sizes import RecordSize

# The number of the line on which a row starts, and its cells.
Line = tuple[int, list[str] | BadRecordError]

SEPARATORS = ",\t;|"
_QUOTED_CELL = re.compile(r'(?:^|\t)"(?:[^"\t]|"")*+"(?:\t|$)', re.M)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "0": "", "\\": "\\"}
_BAD_QUOTES = Message("a quotation mark is out of place or not closed")

csv.field_size_limit(limits.RECORD_BYTES)


def rows(file: File) -> Iterator[Row]:
    lines = split(file, lambda top: table.find_header(top, file.options.mapping)[1])
    return table.rows(file, placed(file, lines), file.needs_title)


def split(file: File, header_score: Callable[[list[list[str]]], int]) -> Iterator[Line]:
    """The rows, under the separator that gives the best header, or else makes the rows alike."""
    encoding = file.encoding()
    head = head_text(file, encoding)
    if head.count("\0") > len(head) // 20 or "\ufffd" in head[:8]:
        raise UnknownFormatError(file.name, Message("it is not text, nor of a known format"))

    def fit(separator: str) -> tuple[int, int, int]:
        reader = csv.reader(io.StringIO(head), delimiter=separator, skipinitialspace=True)
        top = list(islice(reader, table.HEADER_ROWS)) or [[]]
        widths = Counter(len(row) for row in top if len(row) > 1)
        return header_score(top), max(widths.values(), default=0), len(top[0])

    separator = max(SEPARATORS, key=fit)
    lines = cells(file, file.lines(encoding), separator, head)
    return lines if _has_quotes(separator, head) else map(_from_database, lines)


def head_text(file: File, encoding: str) -> str:
    text = io.TextIOWrapper(io.BytesIO(file.head), encoding, errors="replace").read()
    return text.removeprefix("\ufeff")


def cells(file: File, lines: Iterable[str], separator: str, head: str) -> Iterator[Line]:
    size = RecordSize(file.name)

    def counted(line: str) -> str:
        size.add(len(line), 1 + line.count(separator))
        return line

    reader = csv.reader(
        map(counted, lines),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if _has_quotes(separator, head) else csv.QUOTE_NONE,
        skipinitialspace=OWN_COLUMN not in head.partition("\n")[0],
        strict=True,
    )
    while True:
        start = reader.line_num + 1
        size.restart()
        try:
            yield start, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if reader.line_num > start:  # other rows may have gone into the open cell
                cause = Message(
                    "from line %(line)s on, a quotation mark is out of place or not closed",
                    line=start,
                )
                raise file.error(cause) from error
            yield start, BadRecordError(_BAD_QUOTES)


def placed(file: File, lines: Iterable[Line]) -> Iterator[Row]:
    return ((f"{file.name}, line {number}", row) for number, row in lines)


def unescaped(cell: str) -> str:
    """MySQL and PostgreSQL write a line break or a tab in a value with a backslash."""
    if "\\" not in cell:
        return cell
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), cell)


def _has_quotes(separator: str, head: str) -> bool:
    # Spreadsheets quote cells in tab-separated files; databases leave a quotation mark as it is.
    return separator != "\t" or _QUOTED_CELL.search(head) is not None


def _from_database(line: Line) -> Line:
    number, row = line
    if isinstance(row, BadRecordError):
        return line
    # A cell with a JSON or Python list has escapes of its own.
    return number, [cell if re.match(r"""\[["'{]""", cell) else unescaped(cell) for cell in row]
