"""The entry point: a path becomes batches of records and rejections."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from operator import attrgetter
from pathlib import Path

from recipes_site.recipes.readers.containers import Walk, files_under
from recipes_site.recipes.readers.converter import Converter
from recipes_site.recipes.readers.errors import BadRecordError, UnreadableFileError
from recipes_site.recipes.readers.files import Row
from recipes_site.recipes.readers.inventory import Inventory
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
    inventory: Inventory | None = None,
) -> Iterator[Batch]:
    """Stream the recipes of a file, a folder, or standard input ("-").

    `name` stands for the path in places and messages, and its suffix tells the format.
    `inventory` is filled with what became of the columns.
    UnreadableFileError can come after some batches, as when a file is cut short.
    """
    options = replace(options or ReadOptions(), inventory=inventory or Inventory())
    name = name or ("standard input" if str(path) == "-" else str(path))
    walk, position = Walk(path, name, options), 0
    for batch in read_rows(walk.rows(), options, name=name, size=rows):
        batch.bytes_read = max(walk.position - position, 0)
        position += batch.bytes_read
        yield batch


def read_rows(
    rows: Iterable[Row], options: ReadOptions, *, name: str, size: int = BATCH_ROWS
) -> Iterator[Batch]:
    """As `read`, for places with their dicts."""
    converter, inventory = Converter(options), options.inventory

    def checked(batch: Batch, at_end: bool) -> Batch:
        for table in inventory.skipped if at_end else ():
            converter.doubts.note_table(table)
        if causes := list(converter.refusals(at_end)):
            raise UnreadableFileError(name, causes[0])
        inventory.statuses.update(map(attrgetter("status"), batch.records))
        inventory.generated_ids += list(map(attrgetter("id"), batch.records)).count(None)
        return batch

    batch, full_at = Batch(), BATCH_CHARACTERS
    for number, (place, row) in enumerate(rows, 1):
        try:
            batch.records.append(converter.record(row))
            batch.places.append(place)
        except BadRecordError as error:
            batch.rejections.append(Rejection(place, error.cause))
        if number % size == 0 or converter.characters > full_at:
            yield checked(batch, at_end=False)
            batch, full_at = Batch(), converter.characters + BATCH_CHARACTERS
    yield checked(batch, at_end=True)
