"""Identical rows are clustered once, as one weighted row, so they can never be parted."""

from typing import NamedTuple

import numpy as np

from clustering.hashing import mix
from clustering.jit import inlined, kernel
from clustering.rows import Floats, Ints, Rows, entries


class Folded(NamedTuple):
    """Rows, of which only the first of each identical set counts."""

    rows: Rows
    firsts: Ints  # for each row, the first that is identical to it
    copies: Floats  # for each first row, the size of its set; 0 for the others


def fold(rows: Rows, roots: Ints) -> Folded:
    """Find the identical rows under each root."""
    rows = _fill_empty_rows(rows)
    table = np.full(2 << rows.n_rows.bit_length(), -1, np.int32)
    firsts = _look_up_rows(rows, rows.data.view(np.int32), roots, table)
    return Folded(rows, firsts, np.bincount(firsts, minlength=rows.n_rows).astype(np.float64))


def _fill_empty_rows(rows: Rows) -> Rows:
    """Give the empty rows a new column of their own: alike each other, unlike all the rest."""
    is_empty = np.diff(rows.indptr) == 0
    if not is_empty.any():
        return rows
    places = rows.indptr[:-1][is_empty]
    indptr = rows.indptr.copy()
    indptr[1:] += np.cumsum(is_empty, dtype=np.int32)
    indices = np.insert(rows.indices, places, rows.n_columns)
    return Rows(indptr, indices, np.insert(rows.data, places, 1), rows.n_columns + 1)


@kernel
def _look_up_rows(rows: Rows, bits: Ints, roots: Ints, table: Ints) -> Ints:
    firsts = np.empty(len(roots), np.int32)
    hashes = np.empty(len(roots), np.int64)
    mask = len(table) - 1
    for row in range(len(roots)):
        digest = 0
        for entry in entries(rows, row):
            digest = digest * 1_000_003 + (np.int64(bits[entry]) << 20) + rows.indices[entry]
        hashes[row] = mix(digest, roots[row])
        slot = hashes[row] & mask
        while table[slot] >= 0:
            other = table[slot]
            alike = hashes[other] == hashes[row] and roots[other] == roots[row]
            if alike and _are_identical(rows, row, other):
                break
            slot = (slot + 1) & mask
        if table[slot] < 0:
            table[slot] = row
        firsts[row] = table[slot]
    return firsts


@inlined
def _are_identical(rows: Rows, row: int, other: int) -> bool:
    here, there = rows.indptr[row], rows.indptr[other]
    length = rows.indptr[row + 1] - here
    if length != rows.indptr[other + 1] - there:
        return False
    for step in range(length):
        if rows.indices[here + step] != rows.indices[there + step]:
            return False
        if rows.data[here + step] != rows.data[there + step]:
            return False
    return True
