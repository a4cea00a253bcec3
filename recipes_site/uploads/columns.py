"""A file's column names, to offer in the form."""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from recipes_site.recipes.readers import Inventory, ReadOptions, UnreadableFileError, read

MOST_COLUMNS = 200
_SAMPLED_ROWS = 30
_LONGEST_NAME = 100


def file_columns(path: Path, name: str, options: ReadOptions) -> list[str]:
    """Those met before any error. They are only suggestions, and the preview gives the error."""
    inventory = Inventory()
    with suppress(UnreadableFileError):
        for _ in islice(read(path, options, name=name, rows=_SAMPLED_ROWS, inventory=inventory), 1):
            pass
    names = inventory.samples
    usable = (each for each in names if each.isprintable() and 0 < len(each) <= _LONGEST_NAME)
    return list(dict.fromkeys(usable))[:MOST_COLUMNS]
