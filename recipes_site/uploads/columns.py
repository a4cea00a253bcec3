"""A file's column names, to offer in the form."""

from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from recipes_site.recipes.readers import ReadOptions, UnreadableFileError
from recipes_site.recipes.readers.containers import Walk

MOST_COLUMNS = 200
_SAMPLED_ROWS = 30
_LONGEST_NAME = 100


def file_columns(path: Path, name: str, options: ReadOptions) -> list[str]:
    """Those met before any error. They are only suggestions, and the preview gives the error."""
    names: list[str] = []
    rows = Walk(path, name, replace(options, on_header=names.extend)).rows()
    with suppress(UnreadableFileError):
        for _, row in islice(rows, _SAMPLED_ROWS):
            names += row if isinstance(row, dict) else ()
    usable = (each for each in names if each.isprintable() and 0 < len(each) <= _LONGEST_NAME)
    return list(dict.fromkeys(usable))[:MOST_COLUMNS]
