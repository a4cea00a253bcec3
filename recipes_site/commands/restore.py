"""Fill a new installation from a file that `niban backup` wrote, wholly or not at all.

A backup of SQLite restores into PostgreSQL and the other way round.
"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from pathlib import Path

from recipes_site.operations.backups import backup_restore, backup_summary


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the backup; - for standard input")


def run(args: Namespace) -> None:
    with nullcontext(sys.stdin.buffer) if str(args.file) == "-" else args.file.open("rb") as file:
        counts = backup_restore(file=file)
    print(f"Restored {backup_summary(counts)}", file=sys.stderr)
