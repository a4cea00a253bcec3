"""The entry point: a path becomes batches of records and rejections."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from isal import igzip

from recipes_site.recipes.readers.errors import UnreadableFileError
from recipes_site.recipes.readers.options import ReadOptions
from recipes_site.recipes.record import FIELDS, Record

BATCH_RECORDS = 4000


@dataclass(frozen=True)
class Rejection:
    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


@dataclass
class Batch:
    records: list[Record] = field(default_factory=list)
    places: list[str] = field(default_factory=list)  # one for each record: "a.csv, row 7"
    rejections: list[Rejection] = field(default_factory=list)
    bytes_read: int = 0  # on disk, since the batch before


def total_bytes(paths: Iterable[str | Path]) -> int:
    """What the `bytes_read` of all batches add up to; 0 for a pipe or a missing file."""
    return sum(Path(path).stat().st_size for path in paths if Path(path).is_file())


def read(
    path: str | Path, options: ReadOptions | None = None, *, name: str | None = None
) -> Iterator[Batch]:
    """Stream the recipes of a file."""
    name, batch, position = name or str(path), Batch(), 0
    try:
        with sys.stdin.buffer if path == "-" else Path(path).open("rb") as file:
            lines = igzip.open(file) if name.endswith(".gz") else file
            for number, line in enumerate(lines, 1):
                if line.isspace():
                    continue
                place = f"{name}, line {number}"
                try:
                    row = msgspec.json.decode(line, type=dict)
                    if isinstance(row.get("id"), int):
                        row["id"] = str(row["id"])
                    if len(row.get("posted_at") or "") == 10:
                        row["posted_at"] += "T00:00:00Z"
                    record = msgspec.convert(row, Record)
                except msgspec.DecodeError as error:
                    batch.rejections.append(Rejection(place, str(error)))
                    continue
                record.missing = frozenset(FIELDS - row.keys())
                batch.records.append(record)
                batch.places.append(place)
                if len(batch.records) == BATCH_RECORDS:
                    yield batch
                    batch = Batch()
            batch.bytes_read = total_bytes([path]) - position
            yield batch
    except OSError as error:
        raise UnreadableFileError(f"{name}: {error}") from error
