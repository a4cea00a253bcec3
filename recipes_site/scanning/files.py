"""Files into one analysed collection."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from food_db.analysis import Analysis
from food_db.analyzer import CHUNK, analyze
from food_db.dictionary import Dictionary
from recipes_site.detection.posts import Posts
from recipes_site.recipes.readers import Batch, ReadOptions, add_read_arguments, read, total_bytes
from recipes_site.recipes.record import Record, assign_ids
from recipes_site.scanning.shelf import Shelf

_RENAMED = "recipes whose id was already taken, named by id and place"


@dataclass(frozen=True)
class Collection:
    records: Shelf
    ids: list[str]
    analysis: Analysis
    posts: Posts
    rejected: int


def add_file_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a file, a folder or -")
    add_read_arguments(parser)


def load_collection(args: Namespace, dictionary: Dictionary) -> Collection:
    """Read the published recipes of the files, reporting every record that is left out."""
    shelf, skipped, rejections = Shelf(), Counter[str](), []

    def added() -> Iterator[Record]:
        for batch in _batches(args):
            rejections.append(len(batch.rejections))
            for record, place in zip(batch.records, batch.places, strict=True):
                if note := _add(shelf, record, place):
                    skipped[note] += 1
                if note in (None, _RENAMED):
                    yield record

    analysis = analyze(added(), dictionary)
    for note, count in skipped.items():
        print(f"{note}: {count:,}", file=sys.stderr)
    return Collection(shelf, list(shelf.rows), analysis, shelf.posts(), sum(rejections))


def _batches(args: Namespace) -> Iterator[Batch]:
    options, seen = ReadOptions.from_arguments(vars(args)), Counter[str]()
    total = total_bytes(args.files)
    with tqdm(
        total=total, desc="reading", unit="B", unit_scale=True, leave=False, disable=None
    ) as progress:
        for batch in (batch for path in args.files for batch in read(path, options, rows=CHUNK)):
            assign_ids(batch.records, seen)
            for rejection in batch.rejections:
                progress.write(f"rejected {rejection}", file=sys.stderr)
            yield batch
            progress.update(batch.bytes_read)


def _add(shelf: Shelf, record: Record, place: str) -> str | None:
    """Add the record under its id, or say what became of it instead."""
    if record.status != "published":
        return "drafts and private recipes, left out"
    name = record.id or ""
    if name not in shelf.rows:
        shelf.add(name, record)
        return None
    renamed = f"{name} ({place})"
    if shelf.holds(name, record) or renamed in shelf.rows:
        return "records that repeat an earlier one, id and all, read once"
    shelf.add(renamed, record)
    return _RENAMED
