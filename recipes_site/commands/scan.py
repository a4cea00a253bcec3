"""Find spam cases in recipe files. Nothing is stored. Without --output, prints a report."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import msgspec

from recipes_site.detection.arguments import add_detection_arguments, options_from
from recipes_site.detection.options import Options
from recipes_site.detection.pipeline import detect
from recipes_site.dictionary.files import add_dictionary_argument, dictionary_from
from recipes_site.errors import UserError
from recipes_site.scanning.files import add_file_arguments, load_collection
from recipes_site.scanning.report import report_lines
from recipes_site.scanning.results import case_lines, group_lines


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--output", type=Path, metavar="CASES.jsonl", help="write the cases here")
    parser.add_argument(
        "--groups", type=Path, metavar="GROUPS.jsonl", help="write each recipe's dish and cluster"
    )
    add_file_arguments(parser)
    add_dictionary_argument(parser)
    add_detection_arguments(parser)


def run(args: Namespace) -> int:
    inputs = [*args.files, *filter(None, [args.dictionary])]
    _check_outputs([path for path in (args.output, args.groups) if path], inputs)
    dictionary, options = dictionary_from(args), options_from(args, Options())
    collection = load_collection(args, dictionary)
    found = detect(collection.analysis, collection.posts, dictionary, options)
    cases = found.cases(collection.posts)

    lines = case_lines(cases, collection, found, dictionary)
    if args.output:
        _write(args.output, lines)
    else:
        for line in report_lines(list(lines), collection.records):
            print(line)
    if args.groups:
        _write(args.groups, group_lines(collection, found, dictionary))

    kinds = Counter(case.kind if case.proposed else "lookalike" for case in cases).most_common()
    counts = "".join(f", {count:,} {kind}" for kind, count in kinds)
    proposed = len({row for case in cases for row in case.proposed})
    totals = f"recipes: {len(collection.ids):,}; proposed: {proposed:,}; cases: {len(cases):,}"
    print(totals + counts, file=sys.stderr)
    return 1 if collection.rejections else 0


def _check_outputs(outputs: list[Path], inputs: list[Path]) -> None:
    """Refuse before the work is done, and before a slip of the hand overwrites a recipe file."""
    taken = {path.resolve() for path in inputs}
    for path in outputs:
        if path.resolve() in taken:
            raise UserError(f"{path} is named twice, and would be overwritten")
        if path.is_dir() or not path.parent.is_dir():
            raise UserError(f"{path} is not a file in an existing folder")
        taken.add(path.resolve())


def _write(path: Path, lines: Iterable[object]) -> None:
    with path.open("wb") as file:
        file.writelines(msgspec.json.encode(line) + b"\n" for line in lines)
