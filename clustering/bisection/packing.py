"""Rows that are worked on together are copied side by side, so that they stay in the cache."""

import numpy as np

from clustering.jit import kernel
from clustering.rows import Ints, Rows, entries, fetch_ahead


@kernel
def pack_rows(rows: Rows, members: Ints) -> Rows:
    """The given rows, in that order, with columns numbered by first use and so not sorted."""
    indptr = np.zeros(len(members) + 1, np.int32)
    for at, row in enumerate(members):
        indptr[at + 1] = indptr[at] + rows.indptr[row + 1] - rows.indptr[row]
    indices, data = np.empty(indptr[-1], np.int32), np.empty(indptr[-1], np.float32)
    number_of = np.full(rows.n_columns, -1, np.int32)
    n_columns = written = 0
    for at, row in enumerate(members):
        fetch_ahead(rows, members, at)
        for entry in entries(rows, row):
            column = np.uint32(rows.indices[entry])
            if number_of[column] < 0:
                number_of[column] = n_columns
                n_columns += 1
            indices[written], data[written] = number_of[column], rows.data[entry]
            written += 1
    return Rows(indptr, indices, data, n_columns)
