"""A file's column names, to offer in the form. The readers pass on only those that they know."""

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from recipes_site.recipes.readers import ReadOptions, UnreadableFileError
from recipes_site.recipes.readers.containers import Walk
from recipes_site.recipes.readers.files import Allowance, File
from recipes_site.recipes.readers.formats import BY_SUFFIX, delimited
from recipes_site.recipes.readers.formats.table import HEADER_ROWS, find_header
from recipes_site.recipes.readers.values import scalar

MOST_COLUMNS = 200
_LONGEST_NAME = 100


def file_columns(path: Path, name: str, options: ReadOptions) -> list[str]:
    """They are only suggestions, so a file that cannot be read has none: its preview says why."""
    names: list[str] = []
    with path.open("rb") as stream, suppress(Exception):
        file = File(name, stream, options, Allowance(name, path.stat().st_size))
        names += _header(file, path)
    with suppress(UnreadableFileError):
        rows = islice(Walk(path, name, options).rows(), HEADER_ROWS)
        names += chain.from_iterable(row for _, row in rows if isinstance(row, dict))
    usable = (each for each in names if each.isprintable() and 0 < len(each) <= _LONGEST_NAME)
    return list(dict.fromkeys(usable))[:MOST_COLUMNS]


def _header(file: File, path: Path) -> list[str]:
    top = [[scalar(cell).strip() for cell in row] for row in _top_rows(file, path)]
    index, fields = find_header(top, file.options.mapping)
    return top[index] if fields else next((row for row in top if sum(map(bool, row)) > 1), [])


def _top_rows(file: File, path: Path) -> Iterator[Sequence[Any]]:
    match BY_SUFFIX.get(file.suffix) if not file.name.lower().endswith(".gz") else None:
        case "delimited":
            head = delimited.head_text(file, file.encoding()).removeprefix("\ufeff")
            readings = (csv.reader(io.StringIO(head), delimiter=s) for s in delimited.SEPARATORS)
            # Each row as every separator reads it, the widest reading first.
            for rows in islice(zip(*readings, strict=False), HEADER_ROWS):
                yield from sorted(rows, key=len, reverse=True)
        case "parquet":
            import pyarrow.parquet

            yield pyarrow.parquet.read_schema(path).names
        case "excel":
            import openpyxl

            with path.open("rb") as stream:
                file.allowance.spend(sum(entry.file_size for entry in ZipFile(stream).infolist()))
                for sheet in openpyxl.load_workbook(stream, read_only=True).worksheets:
                    yield from sheet.iter_rows(max_row=HEADER_ROWS, values_only=True)
