"""The entry point: a path becomes batches of records and rejections."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from recipes_site.recipes.readers.containers import Walk, files_under
from recipes_site.recipes.readers.converter import Converter
from recipes_site.recipes.readers.errors import BadRecordError, Message, UnreadableFileError
from recipes_site.recipes.readers.options import ReadOptions
from recipes_site.recipes.record import Record

BATCH_ROWS = 4000
BATCH_CHARACTERS = 16_000_000


@dataclass(frozen=True)
class Rejection:
    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


@dataclass
class Batch:
    records: list[Record] = field(default_factory=list)
    places: list[str] = field(default_factory=list)  # one for each record: "a.csv, line 7"
    rejections: list[Rejection] = field(default_factory=list)
    bytes_read: int = 0  # on disk, since the batch before


def total_bytes(paths: Iterable[str | Path]) -> int:
    """The bytes on disk that reading will go through; 0 for a pipe or a missing file."""
    total = 0
    for path in map(Path, paths):
        with suppress(OSError):  # reading reports it
            files = [path / name for name in files_under(path)] if path.is_dir() else [path]
            total += sum(file.stat().st_size for file in files)
    return total


def read(
    path: str | Path,
    options: ReadOptions | None = None,
    *,
    name: str | None = None,
    rows: int = BATCH_ROWS,
) -> Iterator[Batch]:
    """Stream the recipes of a file, a folder, or standard input ("-").

    `name` stands for the path in places and messages, and its suffix tells the format.
    UnreadableFileError can come after some batches, as when a file is cut short.
    """
    options = options or ReadOptions()
    name = name or ("standard input" if str(path) == "-" else str(path))
    walk, converter = Walk(path, name, options), Converter(options)
    batch, position, full_at = Batch(), 0, BATCH_CHARACTERS
    for number, (place, row) in enumerate(walk.rows(), 1):
        try:
            batch.records.append(converter.record(row))
            batch.places.append(place)
        except BadRecordError as error:
            batch.rejections.append(Rejection(place, error.cause))
        if number % rows == 0 or converter.characters > full_at:
            batch.bytes_read = max(walk.position - position, 0)
            position += batch.bytes_read
            yield batch
            batch, full_at = Batch(), converter.characters + BATCH_CHARACTERS
    if absent := converter.absent_columns():
        cause = Message("it lacks the column %(name)r", "--map names it", name=absent[0])
        raise UnreadableFileError(name, cause)
    if lists := converter.overlooked_lists():
        cause = Message(
            "no key of ingredients or directions among %(names)s",
            "name them with --map ingredients=KEY --map directions=KEY",
            names=", ".join(map(repr, lists[:20])),
        )
        raise UnreadableFileError(name, cause)
    batch.bytes_read = max(walk.position - position, 0)
    yield batch
