"""Identical rows are clustered once, as one weighted row, so they can never be parted."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.hashing import mix
from clustering.jit import inlined, kernel, widened
from clustering.rows import Floats, Ints, Rows, entries

_ODD = np.uint32(0x9E3779B1)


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
    mask, spread = len(table) - 1, np.zeros(rows.n_columns, np.float32)
    for row in range(len(roots)):
        digest = np.uint64(0)  # a sum, so the order of the columns does not matter
        for entry in entries(rows, row):
            column = np.uint32(np.uint32(rows.indices[entry] + 1) * _ODD)
            digest += np.uint64(column) * np.uint64(np.uint32(bits[entry]) ^ column)
        hashes[row] = mix(widened(digest), roots[row])
        slot = hashes[row] & mask
        while table[slot] >= 0:
            other = table[slot]
            alike = hashes[other] == hashes[row] and roots[other] == roots[row]
            if alike and _are_identical(rows, row, other, spread):
                break
            slot = (slot + 1) & mask
        if table[slot] < 0:
            table[slot] = row
        firsts[row] = table[slot]
    return firsts


@inlined
def _are_identical(rows: Rows, row: int, other: int, spread: NDArray[np.float32]) -> bool:
    """`spread` has a zero for each column, before and after."""
    same = len(entries(rows, row)) == len(entries(rows, other))
    for entry in entries(rows, row):
        spread[rows.indices[entry]] = rows.data[entry]
    for entry in entries(rows, other):
        same &= spread[rows.indices[entry]] == rows.data[entry]
    for entry in entries(rows, row):
        spread[rows.indices[entry]] = 0
    return same
