"""Telling by its content what a file holds, and which column of a table has the texts."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from clustering.matrix_files import CLUTO_HEADER
from recipes_site.recipes.readers import Inventory, ReadOptions, UnreadableFileError
from recipes_site.recipes.readers.columns import fold, match_columns
from recipes_site.recipes.readers.containers import Walk, files_under
from recipes_site.recipes.readers.formats import BY_SUFFIX, delimited, table
from recipes_site.recipes.readers.opening import opened

FORMATS = ("recipes", "snippets", "lines", "matrix")
# Clustering has no use for these fields, so a date that cannot be read need not cost a document.
IGNORED_FIELDS = {"status": "", "posted_at": ""}
# Folded names, the best first.
_TEXT_COLUMNS = """snippet text body content abstract document sentence review message comment
    description summary 本文 テキスト 文章 内容 コメント"""
_PACKED = (b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0")
_STRUCTURED = rb'(?ms)\[\s*[{\]"]|\{\s*"|<|.*?^(MMMMM|-----).{0,80}Meal-Master'
_SAVED_ARRAYS = rb"(?s)%%MatrixMarket|\x93NUMPY|PK\x03\x04.{0,60}\.npy"
_BAYON_LINE = re.compile(r"[^\t]+(\t[^\t]+\t *[-+.\d][-+.,\deE ]*)+")


def guess_format(path: Path, name: str, options: ReadOptions) -> str:
    """One of FORMATS."""
    names = column_names(path, name, options)
    fields = match_columns(names, text_mapping(names, options))
    are_texts = "title" in fields and not fields.keys() & {"ingredients", "directions"}
    has_header = "title" in fields and len(fields) > 1
    records = "snippets" if are_texts else "recipes"
    if path.is_dir():
        is_plain = {Path(each).suffix.lower() for each in files_under(path)} == {".txt"}
        return "lines" if is_plain and not has_header else records
    with opened(path, name, options) as file:
        if file.head_matches(_SAVED_ARRAYS):
            raise file.error("save a matrix in bayon's or CLUTO's format, or use the estimators")
        if file.head.startswith(_PACKED) or file.head_matches(_STRUCTURED):
            return records
        head = delimited.head_text(file, file.encoding())
    top = list(filter(None, map(str.strip, head.split("\n"))))[: table.HEADER_ROWS]
    is_row = [bool(_BAYON_LINE.fullmatch(line)) for line in top]
    if top and (is_row[0] or CLUTO_HEADER.fullmatch(top[0])):
        return "matrix"
    if not has_header and 2 * sum(is_row) > len(top):
        return "matrix"
    return records if has_header or file.suffix in BY_SUFFIX or "\0" in head else "lines"


def column_names(path: Path, name: str, options: ReadOptions) -> list[str]:
    """The header of a table, or the keys of the first records. Reading reports what is wrong."""
    inventory = Inventory()
    with suppress(UnreadableFileError):
        rows = Walk(path, name, replace(options, inventory=inventory)).rows()
        for _, row in islice(rows, table.HEADER_ROWS):
            inventory.meet(
                row if isinstance(row, dict) else {"title": row} if type(row) is str else {}
            )
    return list(inventory.samples)


def text_mapping(names: list[str], options: ReadOptions) -> dict[str, str]:
    """The columns to read as a recipe's fields: the text is its description, or else its title."""
    mapping = {**IGNORED_FIELDS, **options.mapping}
    free = {fold(name) for name in names}.difference(map(fold, mapping.values()))
    if text := next(filter(free.__contains__, _TEXT_COLUMNS.split()), None):
        has_title = "title" in match_columns(names, mapping)
        mapping.setdefault("description" if has_title else "title", text)
    return mapping
