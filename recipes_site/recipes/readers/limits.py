"""Limits on input, set well above what real recipes need. docs/importing.md states them."""

from recipes_site.recipes.readers.errors import Message

MIB = 1 << 20

RECORD_CHARACTERS = 1_000_000  # all the text of one recipe
NAME_CHARACTERS = 255  # an id, an author or a source
TITLE_CHARACTERS = 500
RECORD_BYTES = 16 * MIB  # one line, row, JSON value or web page, embedded photos included
RECORD_PARTS = 250_000  # its lines, cells, values or tags
SHEET_COLUMNS = 512  # those further right are not read
VALUE_DEPTH = 64  # lists and objects inside one another
ARCHIVE_DEPTH = 4  # zip and gzip files inside one another
# A packed file may grow to the larger of these two.
UNPACKED_BYTES = 64 * MIB
UNPACKED_RATIO = 100

RECORD_TOO_LARGE = Message(
    "a record is larger than the limit of %(mib)s MiB, or of %(parts)s parts",
    mib=RECORD_BYTES // MIB,
    parts=f"{RECORD_PARTS:,}",
)
NESTED_TOO_DEEP = Message(
    "values are nested deeper than the limit of %(depth)s levels", depth=VALUE_DEPTH
)
