"""Sparse rows in the one layout that every kernel takes, and their dot products."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from clustering.jit import inlined, kernel
from clustering.prefetch import prefetch

Matrix: TypeAlias = Any  # a SciPy sparse matrix or array, or anything NumPy reads as a 2-D array
Ints: TypeAlias = NDArray[np.int32]
Floats: TypeAlias = NDArray[np.float64]


class Rows(NamedTuple):
    """CSR arrays with no repeats and no stored zeros. Each row's columns ascend, as a rule."""

    indptr: Ints
    indices: Ints
    data: NDArray[np.float32]
    n_columns: int

    @property
    def n_rows(self) -> int:
        return len(self.indptr) - 1

    def to_csr(self) -> sparse.csr_array:
        """A SciPy view of the same arrays."""
        return sparse.csr_array(
            (self.data, self.indices, self.indptr), shape=(self.n_rows, self.n_columns)
        )


def as_rows(matrix: Matrix, *, any_order: bool = False) -> Rows:
    """Check any 2-D matrix and convert it. The result may share memory with the input.

    scikit-learn's vectorizers leave columns unsorted. With `any_order` they stay so, since sorting
    them would take a third as long as a bisection.
    """
    csr = matrix.tocsr() if sparse.issparse(matrix) else sparse.csr_array(np.asarray(matrix, float))
    if csr.ndim != 2:
        raise ValueError(f"expected a matrix with one row per document, got shape {csr.shape}")
    if max(csr.nnz, *csr.shape) >= np.iinfo(np.int32).max:
        raise ValueError("a matrix is limited to 2**31 - 2 rows, columns and entries")
    with np.errstate(over="ignore"):
        data = np.require(csr.data, np.float32, ["C", "W"])
    rows = _rows_of(csr, data)
    if not ((csr.has_canonical_format or (any_order and not _has_repeats(rows))) and data.all()):
        csr = rows.to_csr().copy()
        csr.sum_duplicates()
        csr.eliminate_zeros()
        rows = _rows_of(csr, csr.data)
    if not np.isfinite(rows.data).all():
        raise ValueError("the matrix holds NaN, infinity or a value too large for float32")
    return rows


def _rows_of(csr: Matrix, data: NDArray[np.float32]) -> Rows:
    indptr, indices = (np.require(part, np.int32, ["C", "W"]) for part in (csr.indptr, csr.indices))
    return Rows(indptr, indices, data, int(csr.shape[1]))


def unit_rows(matrix: Matrix, *, any_order: bool = False) -> Rows:
    """`as_rows`, with each row scaled to length 1, so that a dot product is a cosine."""
    return normalized(as_rows(matrix, any_order=any_order))


def normalized(rows: Rows) -> Rows:
    """The same rows at length 1. Empty rows stay empty."""
    data = np.empty_like(rows.data)
    _normalize(rows, data)
    return rows._replace(data=data)


def one_per_row(values: ArrayLike, rows: Rows, name: str) -> Ints:
    """A copy of the argument called `name`, checked to hold one integer for each row."""
    array = np.array(values, np.int32)
    if array.shape != (rows.n_rows,):
        raise ValueError(f"{name} must have shape ({rows.n_rows},), not {array.shape}")
    return array


@inlined
def entries(rows: Rows, row: int) -> range:
    """The positions of one row in `indices` and `data`.

    They are unsigned, which spares the caller's loop Numba's test for a negative index.
    """
    return range(np.uint64(rows.indptr[row]), np.uint64(rows.indptr[row + 1]))


@inlined
def fetch_ahead(rows: Rows, members: Ints, at: int) -> None:
    """On a walk over scattered rows that has reached `members[at]`, start loading the next ones."""
    last = len(members) - 1
    prefetch(rows.indptr, members[min(at + 12, last)])
    entry = rows.indptr[members[min(at + 6, last)]]
    for cache_line in range(3):
        prefetch(rows.indices, entry + 16 * cache_line)
        prefetch(rows.data, entry + 16 * cache_line)


@inlined
def length_of(square: float) -> float:
    """A length from its square, which rounding may have taken below 0."""
    return np.sqrt(max(square, 0.0))


@kernel
def dot_dense(rows: Rows, row: int, vector: Floats) -> float:
    """The dot product of a sparse row and a dense vector."""
    total = 0.0
    for entry in entries(rows, row):
        total += rows.data[entry] * vector[np.uint32(rows.indices[entry])]
    return total


@kernel
def add_to_dense(rows: Rows, row: int, scale: float, vector: Floats) -> None:
    """Add `scale` times a sparse row to a dense vector."""
    for entry in entries(rows, row):
        vector[np.uint32(rows.indices[entry])] += scale * rows.data[entry]


@kernel
def clear_dense(rows: Rows, row: int, vector: Floats) -> None:
    """Zero a dense vector at the columns of a sparse row."""
    for entry in entries(rows, row):
        vector[np.uint32(rows.indices[entry])] = 0.0


@kernel
def squared_length(rows: Rows, row: int) -> float:
    """The dot product of a row with itself."""
    total = 0.0
    for entry in entries(rows, row):
        total += np.float64(rows.data[entry]) * rows.data[entry]
    return total


@kernel
def _normalize(rows: Rows, out: NDArray[np.float32]) -> None:
    for row in range(len(rows.indptr) - 1):
        scale = 1.0 / np.sqrt(squared_length(rows, row))
        for entry in entries(rows, row):
            out[entry] = rows.data[entry] * scale


@kernel
def _has_repeats(rows: Rows) -> bool:
    last_seen_in, repeats = np.full(rows.n_columns, -1, np.int32), False
    for row in range(len(rows.indptr) - 1):
        for entry in entries(rows, row):
            column = np.uint32(rows.indices[entry])
            repeats |= last_seen_in[column] == row
            last_seen_in[column] = row
    return repeats
