"""The files of a command line into one analysed collection."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from food_db.analyzer import CHUNK
from food_db.dictionary import Dictionary
from recipes_site.detection.warming import detection_compiled_aside
from recipes_site.recipes.readers import Batch, ReadOptions, add_read_arguments, read, total_bytes
from recipes_site.scanning.collection import Collection, collect


def add_file_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a file, a folder or -")
    add_read_arguments(parser)


def load_collection(args: Namespace, dictionary: Dictionary) -> Collection:
    """Read the published recipes of the files, reporting every record that is left out."""
    with detection_compiled_aside():
        collection = collect(_batches(args), dictionary)
    for note, count in collection.notes.items():
        print(f"{note}: {count:,}", file=sys.stderr)
    return collection


def _batches(args: Namespace) -> Iterator[Batch]:
    options = ReadOptions.from_arguments(vars(args))
    total = total_bytes(args.files)
    with tqdm(
        total=total, desc="reading", unit="B", unit_scale=True, leave=False, disable=None
    ) as progress:
        for batch in (batch for path in args.files for batch in read(path, options, rows=CHUNK)):
            for rejection in batch.rejections:
                progress.write(f"rejected {rejection}", file=sys.stderr)
            yield batch
            progress.update(batch.bytes_read)
