"""A site's edits as a CSV file, which commands can use without Django."""

import csv
import io
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from food_db.dictionary import Dictionary, load_dictionary
from food_db.edits.edit import Edit, EditError, Problem, gettext_noop
from food_db.edits.merging import EditedDictionary
from food_db.edits.revising import revise
from food_db.edits.table import edit_rows, is_header, read_edits
from recipes_site.errors import UserError
from recipes_site.spreadsheets import BYTE_ORDER_MARK, inert_cell

MAX_MEGABYTES = 5

_TOO_LARGE = gettext_noop("The file is larger than the limit of %(limit)s MB.")
_NO_HEADER = gettext_noop("No row names the columns “class” and “en”.")


def add_dictionary_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--dictionary",
        type=Path,
        metavar="EDITS.csv",
        help="apply a site's dictionary edits, as its admin exports them",
    )


def dictionary_from(args: Namespace) -> Dictionary:
    if not args.dictionary:
        return load_dictionary()
    try:
        with args.dictionary.open("rb") as stream:
            return revise(EditedDictionary([]), edits_from_csv(stream))
    except EditError as error:
        raise UserError(f"cannot use {args.dictionary}:\n{error}") from error


def edits_to_csv(edits: Iterable[Edit]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(inert_cell, row) for row in edit_rows(edits))
    return BYTE_ORDER_MARK + text.getvalue()


def edits_from_csv(stream: IO[bytes]) -> dict[int, Edit]:
    """The edits by line. Raises EditError."""
    data = stream.read(MAX_MEGABYTES * 10**6 + 1)
    if len(data) > MAX_MEGABYTES * 10**6:
        raise EditError([Problem(_TOO_LARGE, {"limit": MAX_MEGABYTES})])
    if not (rows := _rows(data)):
        raise EditError([Problem(_NO_HEADER)])
    return read_edits(rows)


def _rows(data: bytes) -> dict[int, list[str]]:
    """The cells of the header and of each row below it, by the line on which they start."""
    # Imported here, as `analyze` has no other use for the readers.
    from recipes_site.recipes.readers.errors import BadRecordError, UnreadableFileError
    from recipes_site.recipes.readers.plain_table import rows_from_header
    from recipes_site.recipes.readers.text import storable

    rows, line = {}, None
    try:
        for line, cells in rows_from_header(data, is_header):
            if isinstance(cells, BadRecordError):
                raise cells
            # The export puts an apostrophe before what a spreadsheet would run as a formula.
            rows[line] = [storable(cell).removeprefix("'") for cell in cells]
    except BadRecordError as error:
        raise EditError([_problem(error.cause, line)]) from None
    except UnreadableFileError as error:
        raise EditError([_problem(error.cause, None)]) from None
    return rows


def _problem(cause: Any, line: int | None) -> Problem:
    """From a message of the readers."""
    return Problem(cause.template, cause.values, line=line)
