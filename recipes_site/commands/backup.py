"""Write the whole database to one file, while the site stays in use.

It changes nothing, so after an upgrade it still saves the database as it was before.
The file holds password hashes and webhook secrets, so only its owner can read it.
"""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from recipes_site.errors import UserError
from recipes_site.operations.backups import backup_summary, backup_write


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a new file; - for standard output")


def run(args: Namespace) -> None:
    with _output(args.file) as file:
        counts = backup_write(file=file)
    print(f"Backed up {backup_summary(counts)}", file=sys.stderr)


@contextmanager
def _output(path: Path) -> Iterator[IO[bytes]]:
    """The file gets its name only once it is whole and on the disk."""
    if str(path) == "-":
        if sys.stdout.isatty():
            raise UserError("a backup is not text. Name a file, or redirect the output.")
        yield sys.stdout.buffer
        return
    if path.exists():
        raise UserError(f"{path} exists already. A backup never replaces a file.")
    if not path.parent.is_dir():
        raise UserError(f"there is no folder {path.parent}.")
    with TemporaryDirectory(prefix=".niban-backup-", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.rename(path)
