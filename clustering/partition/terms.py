"""How alike two terms are: the sparse, symmetric matrix that soft cosine needs."""

import numpy as np
from scipy import sparse

from clustering.centres import top_columns
from clustering.rows import Matrix, Rows, as_rows, unit_rows
from clustering.threads import map_ranges

# Terms in fewer rows coincide by chance.
_FEWEST_ROWS = 3
# A longer row says little about any two of its terms, and costs the square of its length.
_LONGEST_ROW = 1000
_TERMS_AT_ONCE = 256


def term_matrix(matrix: Matrix) -> Rows:
    """Check a caller's term similarities, of shape (n_terms, n_terms) and from 0 to 1.

    A pair may be given in one direction or both, and the higher value counts. The diagonal is 1.
    """
    given = as_rows(matrix).to_csr()
    if given.shape[0] != given.shape[1]:
        raise ValueError(f"term similarities must be square, not of shape {given.shape}")
    if np.any(given.data < 0) or np.any(given.data > 1 + 1e-5):
        raise ValueError("term similarities must be from 0 to 1")
    return as_rows(given.maximum(given.T).maximum(sparse.eye_array(given.shape[0])))


def cooccurrence(rows: Rows, neighbours: int = 10, threads: int | None = None) -> Rows:
    """Term similarities from the rows themselves: the squared cosine of two columns.

    It is kept for the pairs in which each term is among the other's `neighbours` most alike.
    """
    usable = rows.to_csr()[np.diff(rows.indptr) <= _LONGEST_ROW]
    is_common = np.bincount(usable.indices, minlength=rows.n_columns) >= _FEWEST_ROWS
    by_term = unit_rows(usable.multiply(is_common).T).to_csr()
    by_row = by_term.T.tocsr()

    def closest(start: int, stop: int) -> sparse.csr_array:
        cosines = by_term[start:stop] @ by_row
        unsorted = Rows(cosines.indptr, cosines.indices, cosines.data, rows.n_columns)
        # One more than asked for, since a term is closest to itself.
        best = top_columns(unsorted, np.arange(stop - start, dtype=np.int32), neighbours + 1)
        terms, ranks = np.nonzero(best >= 0)
        kept = sparse.csr_array(
            (np.ones(len(terms), bool), (terms, best[terms, ranks])), cosines.shape
        )
        return cosines.multiply(kept)

    parts = map_ranges(closest, rows.n_columns, threads, step=_TERMS_AT_ONCE)
    near = sparse.vstack([sparse.csr_array((0, rows.n_columns)), *parts], "csr")
    return term_matrix(near.minimum(near.T).power(2).minimum(1))
