"""The Rakuten and Cookpad research data sets from NII: three tables that join on a recipe id."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import PurePosixPath

from recipes_site.recipes.readers.columns import fold
from recipes_site.recipes.readers.errors import BadRecordError, Message
from recipes_site.recipes.readers.files import File, Opener, Row
from recipes_site.recipes.readers.formats import delimited
from recipes_site.recipes.readers.formats.table import HEADER_ROWS, NULLS
from recipes_site.recipes.readers.sizes import RecordSize
from recipes_site.recipes.readers.values import scalar, spaced


@dataclass(frozen=True)
class _DataSet:
    # Of recipes, ingredients, steps and, optionally, reports by those who cooked a recipe.
    file_names: tuple[str, ...]
    columns: tuple[str, ...]  # folded; for a file without a header
    from_mysql: bool


_DATA_SETS = (
    _DataSet(
        ("recipe01_all.*", "recipe02_material.*", "recipe03_process.*", "recipe04_tsukurepo.*"),
        (
            "id userid - - - title - description - - - - - - - - - - - publishedat",
            "recipeid name quantity",
            "recipeid position memo",
        ),
        from_mysql=False,
    ),
    _DataSet(
        tuple(rf"{name}\.(tsv|txt)(\.gz)?" for name in ("recipes", "ingredients", "steps")),
        (
            "id userid title description servingfor advice history publishedat",
            "recipeid name quantity",
            "recipeid position memo",
        ),
        from_mysql=True,
    ),
)
_SPELLED = {"\\\n": "\\n", "\\\t": "\\t"}


@dataclass(frozen=True)
class Tables:
    """The files of one data set."""

    data_set: _DataSet
    files: tuple[str, ...]

    @property
    def recipes(self) -> str:
        return self.files[0]

    def rows(self, opener: Opener) -> Iterator[Row]:
        import sqlite3

        # The tables are large and in no common order, so they are joined in a temporary file.
        with closing(sqlite3.connect("")) as parts:
            parts.execute("CREATE TABLE part (recipe, field, position INTEGER, text, place)")
            for table, field in ((1, "ingredients"), (2, "directions")):
                for place, row in self._table(opener, table):
                    if isinstance(row, BadRecordError):
                        yield place, row
                        continue
                    text = row.get("memo") or spaced((row.get("name", ""), row.get("quantity", "")))
                    values = (
                        _bytes(row.get("recipeid", "")),
                        field,
                        row.get("position"),
                        _bytes(text),
                        _bytes(place),
                    )
                    parts.execute("INSERT INTO part VALUES (?, ?, ?, ?, ?)", values)
            parts.execute("CREATE INDEX by_recipe ON part (recipe)")
            parts.execute("CREATE TABLE seen (recipe PRIMARY KEY)")
            for place, row in self._table(opener, 0):
                if not isinstance(row, BadRecordError):
                    key = [_bytes(row.get("id") or row.get("recipeid", ""))]
                    parts.execute("INSERT OR IGNORE INTO seen VALUES (?)", key)
                    row |= {"ingredients": [], "directions": []}
                    query = "SELECT field, text FROM part WHERE recipe = ? ORDER BY position, rowid"
                    size = RecordSize(place)
                    for field, text in parts.execute(query, key):
                        size.add(len(text))
                        row[field].append(text)
                yield place, row
            query = "SELECT place FROM part WHERE recipe NOT IN seen GROUP BY recipe"
            for (place,) in parts.execute(query):
                cause = Message("its recipe is not in %(file)s", file=self.recipes)
                yield scalar(place), BadRecordError(cause)

    def _table(self, opener: Opener, table: int) -> Iterator[Row]:
        usual = self.data_set.columns[table].split()
        with opener(self.files[table]) as file:
            lines = self._cells(file)
            top = list(islice(lines, HEADER_ROWS))
            names, start = _header(top) or (usual, 0)
            if lacking := [name for name in (usual if table else ["title"]) if name not in names]:
                raise file.error(Message("the table has no column %(name)r", name=lacking[0]))
            # Joining such a table would empty the lists of the stored recipes.
            if not any(_fits(cells, names) for _, cells in top[start:]):
                raise file.error(
                    Message(
                        "it has no row of %(width)s cells with tabs between them", width=len(names)
                    )
                )
            for place, cells in chain(top[start:], lines):
                if isinstance(cells, BadRecordError):
                    yield place, cells
                elif _fits(cells, names):
                    yield place, dict(zip(names, map(self._value, cells), strict=False))
                else:
                    cause = Message(
                        "it has %(cells)s cells where the table has %(width)s",
                        cells=len(cells),
                        width=len(names),
                    )
                    yield place, BadRecordError(cause)

    def _cells(self, file: File) -> Iterator[Row]:
        """The rows that are not blank."""
        encoding = file.encoding()
        lines, head = file.lines(encoding), delimited.head_text(file, encoding)
        if self.data_set.from_mysql:
            lines = _rejoined(lines, RecordSize(file.name)) if b"\n" in file.head else lines
        elif not head.startswith('"'):
            head = ""  # unless even the ids are quoted, a quotation mark is the cook's own
        for place, cells in delimited.placed(file, delimited.cells(file, lines, "\t", head)):
            if isinstance(cells, BadRecordError) or "".join(cells).strip():
                yield place, cells

    def _value(self, cell: str) -> str:
        if cell in NULLS:
            return ""
        return delimited.unescaped(cell) if self.data_set.from_mysql else cell


def is_table(name: str) -> bool:
    return any(_matching(p, [name]) for each in _DATA_SETS for p in each.file_names)


def refuse_stray_table(file: File) -> None:
    """Rakuten's tables have no header, so that one cannot be read without the others."""
    if any(_matching(pattern, [file.name]) for pattern in _DATA_SETS[0].file_names):
        raise file.error(
            Message(
                "the Rakuten data set needs recipe01_all, recipe02_material and recipe03_process "
                "together, in one folder or zip file"
            )
        )


def find_sets(names: Sequence[str]) -> list[Tables]:
    """The data sets whose three tables lie side by side among these files."""
    folders: dict[PurePosixPath, list[str]] = {}
    for name in filter(is_table, names):
        folders.setdefault(PurePosixPath(name).parent, []).append(name)
    found = []
    for beside in folders.values():
        for data_set in _DATA_SETS:
            files = [_matching(pattern, beside) for pattern in data_set.file_names]
            if all(files[:3]):
                found.append(Tables(data_set, tuple(each[-1] for each in files if each)))
    return found


def _header(top: Sequence[Row]) -> tuple[list[str], int] | None:
    """The folded names of the columns, and the index of the row below them."""
    for number, (_, cells) in enumerate(top, 1):
        names = list(map(fold, cells)) if isinstance(cells, list) else []
        if "recipeid" in names or {"id", "title"} <= set(names):
            return names, number
    return None


def _fits(cells: list[str] | BadRecordError, names: Sequence[str]) -> bool:
    """An empty last cell may be left off, and empty ones may follow."""
    if isinstance(cells, BadRecordError):
        return False
    return len(cells) >= len(names) - 1 and not any(cells[len(names) :])


def _matching(pattern: str, names: Iterable[str]) -> list[str]:
    return [name for name in names if re.fullmatch(pattern, name.rpartition("/")[2], re.I)]


def _rejoined(lines: Iterable[str], size: RecordSize) -> Iterator[str]:
    """INTO OUTFILE puts a backslash before a line feed or a tab inside a value."""
    held: list[str] = []
    for line in lines:
        size.add(len(line))
        spelled = re.sub(r"(?s)\\.", lambda escape: _SPELLED.get(escape[0], escape[0]), line)
        # A carriage return ends a row only before a line feed.
        held.append(re.sub(r"\r\Z", r"\\r", spelled))
        if spelled.endswith("\n"):
            yield "".join(held)
            held = []
            size.restart()
    yield "".join(held)


def _bytes(text: str) -> bytes:
    # SQLite refuses the surrogates that stand for undecodable bytes.
    return text.encode(errors="surrogateescape")
