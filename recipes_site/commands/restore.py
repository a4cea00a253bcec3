"""Fill a new installation from a file that `niban backup` wrote, wholly or not at all.

A backup of SQLite restores into PostgreSQL and the other way round.
"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from pathlib import Path

from recipes_site.operations.backups import backup_restore, backup_summary
from recipes_site.webhooks.models import Webhook


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the backup; - for standard input")
    parser.add_argument(
        "--move",
        action="store_true",
        help="the site was stopped before the backup, so feeds and webhooks just carry on",
    )


def run(args: Namespace) -> None:
    with nullcontext(sys.stdin.buffer) if str(args.file) == "-" else args.file.open("rb") as file:
        counts = backup_restore(file=file, is_move=args.move)
    print(f"Restored {backup_summary(counts)}", file=sys.stderr)
    if not args.move and Webhook.objects.exists():
        print(
            "Webhooks will be told again how every recipe stands, since they may have heard of "
            "decisions that the backup lacks. If the site was stopped before it, use --move.",
            file=sys.stderr,
        )
