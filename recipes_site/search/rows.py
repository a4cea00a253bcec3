"""Set operations on the rows of Ragged arrays."""

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged, gather, offsets_of


def joined(*parts: Ragged) -> Ragged:
    """Each row of the first part, followed by the same row of the others."""
    whole = Ragged.concatenate(parts)
    order = np.arange(whole.n_rows).reshape(len(parts), -1).T.ravel()
    pieces = gather(whole.values, whole.offsets[order], whole.lengths()[order])
    return Ragged(pieces.offsets[:: len(parts)].copy(), pieces.values)


def union(*parts: Ragged) -> Ragged:
    """The distinct values of each row in all parts, ascending. They must fit in 32 bits."""
    keys = np.sort(np.concatenate([_keys(part) for part in parts]))
    keys = keys[np.diff(keys, prepend=-1) != 0]
    offsets = np.searchsorted(keys, np.arange(parts[0].n_rows + 1) << 32)
    return Ragged(offsets, keys & 0xFFFFFFFF)


def is_within(terms: Ragged, others: Ragged) -> NDArray[np.bool_]:
    """For each value, whether the same row of `others` has it too."""
    keys, known = _keys(terms), np.sort(_keys(others))
    # Several times quicker than `np.isin`, which sorts the positions of both.
    return known.searchsorted(keys, "right") > known.searchsorted(keys)


def count_per_row(terms: Ragged, marked: NDArray[np.bool_]) -> NDArray[np.int64]:
    return np.diff(offsets_of(marked)[terms.offsets])


def first_per_row(terms: Ragged, missing: int) -> NDArray[np.int32]:
    firsts = np.full(terms.n_rows, missing, np.int32)
    filled = terms.lengths() > 0
    firsts[filled] = terms.values[terms.offsets[:-1][filled]]
    return firsts


def _keys(terms: Ragged) -> NDArray[np.int64]:
    return terms.row_of_values() << 32 | terms.values
