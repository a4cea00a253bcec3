"""Sparse matrices in text files, read a chunk at a time so that a file may exceed memory."""

import re
from array import array
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from clustering.rows import Rows, as_rows

CLUTO_HEADER = re.compile(r"\s*(\d+) +\d+ +\d+\s*", re.ASCII)
_LARGEST_WEIGHT = float(np.finfo(np.float32).max)


class Chunk(NamedTuple):
    """Consecutive rows of a file, and their names."""

    ids: list[str]
    rows: Rows


class _Line(NamedTuple):
    number: int
    id: str
    fields: list[str]


class MatrixFile:
    """A UTF-8 file in bayon's or CLUTO's sparse format, which iterates over its `Chunk`s.

    bayon: a line is an id and then features and weights in turn, all separated by tabs.
    CLUTO: a header of rows, columns and entries, then a line of column numbers and weights in
    turn for each row. The rows' ids count from 1.

    Attributes:
        columns: the column of each feature met so far. Later chunks may have more columns.
    """

    def __init__(self, path: Path | str, chunk_rows: int = 10_000) -> None:
        if chunk_rows < 1:
            raise ValueError(f"chunk_rows must be at least 1, not {chunk_rows}")
        self.path, self.chunk_rows = Path(path), chunk_rows
        self.columns: dict[str, int] = {}

    def __iter__(self) -> Iterator[Chunk]:
        lines = self._lines()
        try:
            for first in lines:
                yield self._chunk(chain([first], islice(lines, self.chunk_rows - 1)))
        except UnicodeDecodeError:
            raise ValueError(f"{self.path} is not UTF-8 text") from None

    def _lines(self) -> Iterator[_Line]:
        with self.path.open(encoding="utf-8-sig") as file:
            numbered = enumerate(file, 1)
            for number, text in numbered:
                if header := CLUTO_HEADER.fullmatch(text):
                    yield from self._cluto_lines(numbered, int(header[1]))
                elif text.strip():
                    yield from _bayon_lines(chain([(number, text)], numbered))

    def _cluto_lines(self, numbered: Iterator[tuple[int, str]], n_rows: int) -> Iterator[_Line]:
        count = 0
        for number, text in numbered:
            if count < n_rows or text.strip():  # a blank line is an empty row, except at the end
                count += 1
                yield _Line(number, str(count), text.split())
        if count != n_rows:
            raise ValueError(f"{self.path} has {count} rows, but its header says {n_rows}")

    def _chunk(self, lines: Iterator[_Line]) -> Chunk:
        ids, indptr, indices, data = [], [0], array("i"), array("f")
        columns = self.columns
        for line in lines:
            ids.append(line.id)
            data.extend(self._weights(line))
            indices.extend([columns.setdefault(name, len(columns)) for name in line.fields[::2]])
            indptr.append(len(data))
        parts = (np.asarray(data), np.asarray(indices), indptr)
        return Chunk(ids, as_rows(sparse.csr_array(parts, shape=(len(ids), len(columns)))))

    def _weights(self, line: _Line) -> list[float]:
        place = f"{self.path}, line {line.number}"
        if len(line.fields) % 2 or (not line.fields and re.search("[ ,;]", line.id)):
            raise ValueError(f"{place}: expected features and weights in turn (tabs after an id)")
        try:
            weights = list(map(float, line.fields[1::2]))
        except ValueError as error:
            raise ValueError(f"{place}: a weight is not a number ({error})") from None
        if not sum(map(abs, weights)) <= _LARGEST_WEIGHT:
            raise ValueError(f"{place}: a weight is NaN or too large")
        return weights


def _bayon_lines(numbered: Iterator[tuple[int, str]]) -> Iterator[_Line]:
    for number, text in numbered:
        if text.strip():
            name, *fields = text.rstrip().split("\t")
            yield _Line(number, name, fields)
