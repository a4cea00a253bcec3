"""Files of any supported format in, batches of records out."""

from recipes_site.recipes.readers.batches import Batch, Rejection, read, read_rows, total_bytes
from recipes_site.recipes.readers.errors import UnreadableFileError
from recipes_site.recipes.readers.inventory import Inventory
from recipes_site.recipes.readers.options import ReadOptions, add_read_arguments, parse_mapping

__all__ = [
    "Batch",
    "Inventory",
    "ReadOptions",
    "Rejection",
    "UnreadableFileError",
    "add_read_arguments",
    "parse_mapping",
    "read",
    "read_rows",
    "total_bytes",
]
