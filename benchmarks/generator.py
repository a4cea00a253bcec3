"""A seeded corpus of any size, made from the project's dictionary and demo recipes.

    python -m benchmarks.generator 2120000 recipes.jsonl --answers answers.tsv

Dishes and foods are Zipfian. The recipes of a dish share most of their foods and many stock
sentences, as honest ones do. Copies and tweaks of earlier recipes are planted among them. The text
is a test load, not cookery. With one seed, a smaller corpus is the start of a larger one.
"""

import csv
import random
from argparse import ArgumentParser
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from benchmarks.data.inventing import Inventor, Plan
from recipes_site.recipes.record import Record

COPY_KINDS = ("repost", "retitle", "scale", "respell", "reword")
TWEAK_KINDS = ("swap",)
_PLANTED_SHARE, _SAME_AUTHOR_SHARE = 0.04, 0.6
# Originals that may yet be copied. Old ones stay among them, so a copy can come years later.
_REMEMBERED = 20_000
_START, _INTERVAL = datetime(2010, 1, 1, tzinfo=UTC), timedelta(minutes=3)
_FIELDS = ("id", "title", "ingredients", "directions", "author", "posted_at")


class Generated(NamedTuple):
    record: Record
    copy_of: str  # the original's id, or ""
    kind: str  # "honest", or one of COPY_KINDS and TWEAK_KINDS


def generate(seed: int = 0, japanese_share: float = 0.5) -> Iterator[Generated]:
    """Recipes without end, in order of posting. Take as many as needed with `islice`."""
    rng = random.Random(seed)
    english, japanese = Inventor("en", rng), Inventor("ja", rng)
    originals: list[tuple[Inventor, Plan, Record]] = []
    for number in count():
        # The site gains cooks as it grows, and its early ones post the most.
        author = f"cook{int((50 + number / 8) * rng.random() ** 3)}"
        post = {"id": f"g{number}", "author": author, "posted_at": _START + number * _INTERVAL}
        if originals and rng.random() < _PLANTED_SHARE:
            # A few originals are copied many times.
            inventor, plan, original = originals[int(len(originals) * rng.random() ** 2)]
            kind = rng.choice(COPY_KINDS + TWEAK_KINDS)
            if rng.random() < _SAME_AUTHOR_SHARE:
                post["author"] = original.author
            record = inventor.write(inventor.disguise(plan, kind))
            yield Generated(replace(record, **post), str(original.id), kind)
            continue
        inventor = japanese if rng.random() < japanese_share else english
        plan = inventor.invent()
        record = replace(inventor.write(plan), **post)
        if len(originals) < _REMEMBERED:
            originals.append((inventor, plan, record))
        elif rng.random() < 0.1:
            originals[rng.randrange(_REMEMBERED)] = inventor, plan, record
        yield Generated(record, "", "honest")


def json_line(record: Record) -> bytes:
    return msgspec.json.encode({name: getattr(record, name) for name in _FIELDS}) + b"\n"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("output", type=Path, metavar="RECIPES.jsonl")
    parser.add_argument("--answers", type=Path, required=True, metavar="ANSWERS.tsv")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with args.output.open("wb") as recipes, args.answers.open("w", newline="") as answers:
        planted = csv.writer(answers, delimiter="\t", lineterminator="\n")
        planted.writerow(["id", "copy_of", "kind"])
        for record, copy_of, kind in islice(generate(args.seed), args.count):
            recipes.write(json_line(record))
            if copy_of:
                planted.writerow([record.id, copy_of, kind])


if __name__ == "__main__":
    main()
