"""S-RF-IIF: how surprising an ingredient is for its dish, by where in the recipe it appears."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from clustering.centres import members_by_label
from clustering.jit import kernel
from clustering.rows import Ints, Matrix, Rows, as_rows, entries, fetch_ahead, one_per_row


def srfiif(
    title_terms: Matrix,
    other_terms: Matrix,
    kinds: ArrayLike,
    *,
    alpha: float = 1.0,
    beta: float = 0.5,
    exclude: ArrayLike = (),
) -> sparse.csr_array:
    """Weigh each term of each row against the other rows of its kind.

    Among the R rows of a kind, let T have the term in their title and O have it elsewhere. It
    weighs `alpha * ln(R / T)` in a row's title, plus `beta * ln(R / O)` elsewhere in the row.

    Args:
        title_terms: shape (n_rows, n_terms); non-zero where the term is in the row's title.
        other_terms: the same shape; non-zero where the term is elsewhere in the row.
        kinds: shape (n_rows,); each row's dish. Rows without one all have -1, a kind like any.
        exclude: columns that weigh nothing, such as the words of a query.

    Returns:
        A float32 CSR array of the same shape, with no stored zeros.
    """
    title, other = as_rows(title_terms), as_rows(other_terms)
    if (title.n_rows, title.n_columns) != (other.n_rows, other.n_columns):
        raise ValueError("title_terms and other_terms must have the same shape")
    counted = np.ones(title.n_columns)
    counted[np.asarray(exclude, np.intp)] = 0.0
    distinct, kind_of = np.unique(one_per_row(kinds, title, "kinds"), return_inverse=True)
    members, offsets = members_by_label(kind_of.astype(np.int32), len(distinct))

    def weigh(terms: Rows, factor: float) -> sparse.csr_array:
        weights = np.empty_like(terms.data)
        _fill_surprise(terms, members, offsets, factor * counted, weights)
        return terms._replace(data=weights).to_csr()

    return weigh(title, alpha) + weigh(other, beta)


@kernel
def _fill_surprise(
    terms: Rows,
    members: Ints,
    offsets: Ints,
    factors: NDArray[np.float64],
    weights: NDArray[np.float32],
) -> None:
    counts = np.zeros(terms.n_columns, np.int32)
    surprise = np.empty(terms.n_columns, np.float32)
    for kind in range(len(offsets) - 1):
        rows = members[offsets[kind] : offsets[kind + 1]]
        for at, row in enumerate(rows):
            fetch_ahead(terms, rows, at)
            for entry in entries(terms, row):
                counts[terms.indices[entry]] += 1
        for at, row in enumerate(rows):
            fetch_ahead(terms, rows, at)
            for entry in entries(terms, row):
                term = terms.indices[entry]
                if counts[term]:  # its first use in this kind, which also resets the count
                    surprise[term] = factors[term] * np.log(len(rows) / counts[term])
                    counts[term] = 0
                weights[entry] = surprise[term]
