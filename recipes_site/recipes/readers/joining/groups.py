"""Rows by key, in a temporary file, since tables are large and in no common order."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from recipes_site.recipes.readers.files import Row
from recipes_site.recipes.readers.sizes import RecordSize

# Folded names of the column that says which recipe a row belongs to.
LINKS = ("recipeid", "recipe", "レシピid", "レシピ番号", "idrecipe")


class Groups:
    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE row (key, value)")
        self._database.execute("CREATE INDEX by_key ON row (key)")

    def close(self) -> None:
        self._database.close()

    def add(self, key: object, row: Row) -> None:
        self._database.execute("INSERT INTO row VALUES (?, ?)", (ascii(key), pickle.dumps(row)))

    def stream(self, key: object) -> Iterator[Row]:
        return (pickle.loads(value) for _, value in self._select(key))

    def __getitem__(self, key: object) -> list[Row]:
        return _of_one_recipe(self._select(key))

    def __iter__(self) -> Iterator[list[Row]]:
        """Each group, in the order of their first rows."""
        query = "SELECT key, value FROM row ORDER BY min(rowid) OVER (PARTITION BY key), rowid"
        for _, found in groupby(self._database.execute(query), itemgetter(0)):
            yield _of_one_recipe(found)

    def _select(self, key: object) -> sqlite3.Cursor:
        query = "SELECT key, value FROM row WHERE key = ? ORDER BY rowid"
        return self._database.execute(query, [ascii(key)])


def _of_one_recipe(found: Iterable[tuple[str, bytes]]) -> list[Row]:
    rows: list[Row] = []
    size = None
    for _, value in found:
        rows.append(pickle.loads(value))
        size = size or RecordSize(rows[0][0])
        size.add(len(value))
    return rows
