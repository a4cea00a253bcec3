"""A CSV or TSV file of something other than recipes, saved in any of the usual ways."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from recipes_site.recipes.readers.columns import fold
from recipes_site.recipes.readers.errors import BadRecordError, UnreadableFileError
from recipes_site.recipes.readers.files import Allowance, File
from recipes_site.recipes.readers.formats.delimited import SEPARATORS, cells, head_text
from recipes_site.recipes.readers.options import ReadOptions


def read_table(path: Path, columns: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """The place of each row below the header, and its cells in the named columns."""
    with path.open("rb") as stream:
        file = File(str(path), stream, ReadOptions(), Allowance(str(path), path.stat().st_size))
        encoding = file.encoding()
        head = head_text(file, encoding)
        places: list[int] = []
        separator = _separator(file, head, columns)
        for place, row in cells(file, file.lines(encoding), separator, head):
            if isinstance(row, BadRecordError):
                raise UnreadableFileError(place, str(row))
            names = list(map(fold, row))
            if set(names).issuperset(columns):
                places = [names.index(column) for column in columns]
            elif places and any(names):
                yield place, [row[at].strip() if at < len(row) else "" for at in places]


def _separator(file: File, head: str, columns: Sequence[str]) -> str:
    for line in head.removeprefix("\ufeff").splitlines():
        for separator in SEPARATORS:
            if {fold(cell.strip(' "')) for cell in line.split(separator)}.issuperset(columns):
                return separator
    raise file.error(f"it has no header with the columns {', '.join(columns)}")
