"""The paper's three relation values between rows: cosine, soft cosine and their ratio."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel
from clustering.rows import (
    Floats,
    Ints,
    Rows,
    add_to_dense,
    clear_dense,
    dot_dense,
    entries,
    normalized,
)
from clustering.threads import map_ranges

SIMILARITIES = ("cosine", "soft", "combined")
# A soft cosine below this is rounding error, and no denominator.
NO_RELATION = 1e-9
_OTHERS_AT_ONCE = 64
_ROUTED_CELLS_AT_ONCE = 1 << 24
Table = NDArray[np.float32]


def check_similarity(similarity: str, terms: Rows | None, n_columns: int) -> None:
    """Refuse an unknown similarity, and term similarities that are missing or do not fit."""
    if similarity not in SIMILARITIES:
        raise ValueError(f"similarity must be one of {', '.join(SIMILARITIES)}, not {similarity!r}")
    if similarity != "cosine" and (terms is None or terms.n_rows != n_columns):
        raise ValueError(f"{similarity!r} needs term similarities for all {n_columns} columns")


def relations(
    rows: Rows,
    others: Rows,
    similarity: str = "cosine",
    terms: Rows | None = None,
    threads: int | None = None,
) -> Table:
    """Shape (n_rows, n_others), dense: the relation value of every pair. Put the fewer second.

    Args:
        similarity: "cosine", "soft", or "combined": cosine / soft cosine, with 0 / 0 as 0.
        terms: from `term_matrix` or `cooccurrence`; not needed for "cosine".
    """
    check_similarity(similarity, terms, rows.n_columns)
    if others.n_columns != rows.n_columns:
        raise ValueError(f"cannot compare {rows.n_columns} columns with {others.n_columns}")
    rows, others = normalized(rows), normalized(others)
    if similarity == "cosine" or terms is None:
        return _products(rows, others, None, threads)
    soft = _products(_soft_units(rows, terms), _soft_units(others, terms), terms, threads)
    if similarity == "soft":
        return soft
    plain = _products(rows, others, None, threads)
    return np.divide(plain, soft, out=np.zeros_like(plain), where=soft > NO_RELATION)


def route(
    queries: Rows,
    centres: Rows,
    similarity: str = "cosine",
    terms: Rows | None = None,
    threads: int | None = None,
) -> Ints:
    """The centre that each query is most related to, or -1 if it is related to none."""
    routed = np.empty(queries.n_rows, np.int32)
    for start, part in _parts(queries, _ROUTED_CELLS_AT_ONCE // centres.n_rows + 1):
        values = relations(part, centres, similarity, terms, threads)
        routed[start : start + part.n_rows] = np.where(values.max(1) > 0, values.argmax(1), -1)
    return routed


def _parts(rows: Rows, size: int) -> Iterator[tuple[int, Rows]]:
    for start in range(0, rows.n_rows, size):
        ends = rows.indptr[start : start + size + 1]
        kept = slice(ends[0], ends[-1])
        yield start, Rows(ends - ends[0], rows.indices[kept], rows.data[kept], rows.n_columns)


def _soft_units(rows: Rows, terms: Rows) -> Rows:
    scales = soft_scales(rows, terms).astype(np.float32)
    return rows._replace(data=rows.data * np.repeat(scales, np.diff(rows.indptr)))


def _products(rows: Rows, others: Rows, terms: Rows | None, threads: int | None) -> Table:
    """`rows @ terms @ others.T`, with a few of the others at a time as dense columns."""
    table = np.empty((rows.n_rows, others.n_rows), np.float32)
    if terms is not None:
        others = _spread(others, terms)
    map_ranges(
        lambda start, stop: _fill_products(rows, others, start, stop, table),
        others.n_rows,
        threads,
        step=_OTHERS_AT_ONCE,
    )
    return table


def _spread(rows: Rows, terms: Rows) -> Rows:
    """`rows @ terms`, with the columns left unsorted."""
    product = rows.to_csr() @ terms.to_csr()
    return rows._replace(indptr=product.indptr, indices=product.indices, data=product.data)


@kernel
def _fill_products(rows: Rows, others: Rows, start: int, stop: int, table: Table) -> None:
    width = stop - start
    # Only the terms that these others use get a line, which keeps the lines in the CPU's cache.
    line_of, n_lines = np.zeros(rows.n_columns, np.uint32), 1
    for term in others.indices[others.indptr[start] : others.indptr[stop]]:
        if line_of[term] == 0:
            line_of[term] = n_lines
            n_lines += 1
    lines = np.zeros((n_lines, width), np.float32)
    for other in range(start, stop):
        for entry in entries(others, other):
            lines[line_of[others.indices[entry]], other - start] = others.data[entry]
    dots = np.empty(width, np.float32)
    for row in range(len(table)):
        for lane in range(width):
            dots[lane] = 0
        for entry in entries(rows, row):
            line, weight = line_of[np.uint32(rows.indices[entry])], rows.data[entry]
            for lane in range(width):
                dots[lane] += weight * lines[line, lane]
        for lane in range(width):
            # Term similarities need not be positive definite, so a soft cosine can pass 1.
            table[row, np.uint64(start + lane)] = min(max(dots[lane], -1), 1)


@kernel
def soft_scales(rows: Rows, terms: Rows) -> Floats:
    """What brings each unit row to a soft length of 1; 1 for a row that has no such length."""
    scales = np.ones(len(rows.indptr) - 1)
    dense = np.zeros(rows.n_columns)
    for row in range(len(scales)):
        add_to_dense(rows, row, 1.0, dense)
        square = 0.0
        for entry in entries(rows, row):
            square += rows.data[entry] * dot_dense(terms, rows.indices[entry], dense)
        clear_dense(rows, row, dense)
        if square > NO_RELATION:
            scales[row] = 1 / np.sqrt(square)
    return scales


@inlined
def combined(cosine: float, soft_cosine: float) -> float:
    """The paper's ratio, for kernels."""
    return cosine / soft_cosine if soft_cosine > NO_RELATION else 0.0
