"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from recipes_site.recipes.readers import limits
from recipes_site.recipes.readers.columns import OWN_COLUMN
from recipes_site.recipes.readers.errors import BadRecordError, UnknownFormatError
from recipes_site.recipes.readers.files import File, Row
from recipes_site.recipes.readers.formats import table

SEPARATORS = ",\t;|"
_QUOTED_CELL = re.compile(r'(?:^|\t)"(?:[^"\t]|"")*+"(?:\t|$)', re.M)

csv.field_size_limit(limits.RECORD_BYTES)


def rows(file: File) -> Iterator[Row]:
    encoding = file.encoding()
    head = head_text(file, encoding)
    if head.count("\0") > len(head) // 20 or "\ufffd" in head[:8]:
        raise UnknownFormatError(file.name, "it is not text, nor of a format with recipes")

    def fit(separator: str) -> tuple[int, int, int]:
        top = list(
            islice(
                csv.reader(io.StringIO(head), delimiter=separator, skipinitialspace=True),
                table.HEADER_ROWS,
            )
        )
        widths = Counter(len(row) for row in top if len(row) > 1)
        alike = max(widths.values(), default=0)
        return table.find_header(top, file.options.mapping)[1], alike, len(top[0])

    # The separator is the one under which a row reads as a header, or else rows are alike.
    separator = max(SEPARATORS, key=fit)
    return table.rows(file, cells(file, file.lines(encoding), separator, head))


def head_text(file: File, encoding: str) -> str:
    return io.TextIOWrapper(io.BytesIO(file.head), encoding, errors="replace").read()


def cells(file: File, lines: Iterable[str], separator: str, head: str) -> Iterator[Row]:
    """The cells of each row, placed at the line on which it starts."""
    # Spreadsheets quote cells in tab-separated files; databases leave a quotation mark as it is.
    quoted = separator != "\t" or _QUOTED_CELL.search(head)
    reader = csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=OWN_COLUMN not in head.partition("\n")[0],
        strict=True,
    )
    while True:
        start = reader.line_num + 1
        row: Any
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error):
                raise file.error(f"{limits.RECORD_TOO_LARGE}, from line {start}") from error
            row = BadRecordError(f"a quotation mark is out of place or not closed ({error})")
            if reader.line_num > start:  # other rows may have gone into the open cell
                raise file.error(f"from line {start} on, {row}") from error
        yield f"{file.name}, line {start}", row
