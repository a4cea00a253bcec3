"""Files into one analysed collection."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from food_db.analysis import Analysis
from food_db.analyzer import analyze
from food_db.dictionary import Dictionary
from recipes_site.detection.posts import Posts, posts_of
from recipes_site.recipes.readers import ReadOptions, add_read_arguments, read, total_bytes
from recipes_site.recipes.record import Record, assign_ids


@dataclass(frozen=True)
class Collection:
    records: list[Record]
    ids: list[str]
    analysis: Analysis
    posts: Posts
    rejected: int


def add_file_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a file, a folder or -")
    add_read_arguments(parser)


def load_collection(args: Namespace, dictionary: Dictionary) -> Collection:
    """Read the published recipes of the files, reporting every record that is left out."""
    options = ReadOptions.from_arguments(vars(args))
    by_id: dict[str, Record] = {}
    seen, skipped = Counter[str](), Counter[str]()
    rejected = 0
    with tqdm(
        total=total_bytes(args.files),
        desc="reading",
        unit="B",
        unit_scale=True,
        leave=False,
        disable=None,
    ) as progress:
        for batch in (batch for path in args.files for batch in read(path, options)):
            assign_ids(batch.records, seen)
            for record, place in zip(batch.records, batch.places, strict=True):
                if note := _add(by_id, record, place):
                    skipped[note] += 1
            for rejection in batch.rejections:
                progress.write(f"rejected {rejection}", file=sys.stderr)
            rejected += len(batch.rejections)
            progress.update(batch.bytes_read)
    for note, count in skipped.items():
        print(f"{note}: {count:,}", file=sys.stderr)

    records = list(by_id.values())
    posts = posts_of((r.source, r.author, r.edited_at or r.posted_at) for r in records)
    return Collection(records, list(by_id), analyze(records, dictionary), posts, rejected)


def _add(by_id: dict[str, Record], record: Record, place: str) -> str | None:
    """Add the record under its id, or say what became of it instead."""
    if record.status != "published":
        return "drafts and private recipes, left out"
    holder = by_id.setdefault(record.id or "", record)
    if holder is record:
        return None
    if holder == record:
        return "records that repeat an earlier one, id and all, read once"
    by_id[f"{record.id} ({place})"] = record
    return "recipes whose id was already taken, named by id and place"
