"""A small CSV or TSV file of something other than recipes, saved in any of the usual ways."""

import io
from collections.abc import Callable, Iterator, Sequence
from itertools import dropwhile
from pathlib import Path

from recipes_site.recipes.readers.columns import fold
from recipes_site.recipes.readers.errors import BadRecordError, UnreadableFileError
from recipes_site.recipes.readers.formats import delimited
from recipes_site.recipes.readers.opening import unpacked
from recipes_site.recipes.readers.options import ReadOptions


def rows_from_header(
    data: bytes, is_header: Callable[[Sequence[str]], bool], name: str = ""
) -> Iterator[delimited.Line]:
    """The header and the rows below it, by line. There are none if no row is a header."""
    with unpacked(io.BytesIO(data), name, ReadOptions()) as file:
        lines = delimited.split(file, lambda top: any(map(is_header, top)))
        yield from dropwhile(
            lambda row: not (isinstance(row[1], list) and is_header(row[1])), lines
        )


def read_table(path: Path, columns: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """The place of each row below the header, and its cells in the named columns."""

    def is_header(cells: Sequence[str]) -> bool:
        return set(map(fold, cells)).issuperset(columns)

    positions: list[int] = []
    for line, cells in rows_from_header(path.read_bytes(), is_header, str(path)):
        place = f"{path}, line {line}"
        if isinstance(cells, BadRecordError):
            raise UnreadableFileError(place, cells.cause)
        if is_header(cells):
            positions = [list(map(fold, cells)).index(column) for column in columns]
        elif any(map(fold, cells)):
            yield place, [cells[at].strip() if at < len(cells) else "" for at in positions]
    if not positions:
        raise UnreadableFileError(
            str(path), f"it has no header with the columns {', '.join(columns)}"
        )
