"""A site's edits as a CSV file, which commands can use without Django."""

import csv
import io
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from itertools import dropwhile, islice
from pathlib import Path
from typing import IO

from food_db.dictionary import Dictionary, load_dictionary
from food_db.edits.edit import Edit, EditError, Problem, gettext_noop
from food_db.edits.merging import EditedDictionary
from food_db.edits.revising import revise
from food_db.edits.table import edit_rows, is_header, read_edits
from recipes_site.errors import UserError
from recipes_site.spreadsheets import BYTE_ORDER_MARK, inert_cell

MAX_MEGABYTES = 5

_SEPARATORS = ",\t;"
_HEADER_ROWS = 30

_TOO_LARGE = gettext_noop("The file is larger than the limit of %(limit)s MB.")
_NOT_TEXT = gettext_noop("The file is not text in one encoding. Save it as “CSV UTF-8”.")
_NO_HEADER = gettext_noop("No row names the columns “class” and “en”.")
_BAD_QUOTES = gettext_noop("A quotation mark is out of place or not closed.")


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
    text = _decoded(stream)
    for separator in _SEPARATORS:
        top = islice(io.StringIO(text, newline=None), _HEADER_ROWS)
        if any(is_header(line.replace('"', "").split(separator)) for line in top):
            rows = _rows(text, separator).items()
            if table := dict(dropwhile(lambda row: not is_header(row[1]), rows)):
                return read_edits(table)
    raise EditError([Problem(_NO_HEADER)])


def _decoded(stream: IO[bytes]) -> str:
    # Imported here, as `analyze` has no other use for the readers.
    from recipes_site.recipes.readers import ReadOptions, UnreadableFileError
    from recipes_site.recipes.readers.files import Allowance, File

    data = stream.read(MAX_MEGABYTES * 10**6 + 1)
    if len(data) > MAX_MEGABYTES * 10**6:
        raise EditError([Problem(_TOO_LARGE, {"limit": MAX_MEGABYTES})])
    try:
        file = File("", io.BytesIO(data), ReadOptions(), Allowance("", len(data)))
        text = data.decode(file.encoding())
    except (UnreadableFileError, UnicodeError):
        raise EditError([Problem(_NOT_TEXT)]) from None
    if "\0" in text:
        raise EditError([Problem(_NOT_TEXT)])
    return text.removeprefix(BYTE_ORDER_MARK)


def _rows(text: str, separator: str) -> dict[int, list[str]]:
    """The cells of each row, by the line on which it starts."""
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = {}, 1
    try:
        for cells in reader:
            # The export puts an apostrophe before what a spreadsheet would run as a formula.
            rows[line] = [cell.removeprefix("'") for cell in cells]
            line = reader.line_num + 1
    except csv.Error:
        raise EditError([Problem(_BAD_QUOTES, line=line)]) from None
    return rows
