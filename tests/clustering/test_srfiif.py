from math import log

import numpy as np
import pytest
from scipy import sparse

from clustering.srfiif import srfiif

# Four curries (kind 7) and two recipes of no known dish, over pork, tofu and onion.
KINDS = [7, -1, 7, 7, -1, 7]
TITLE = [[1, 0, 0], [0, 1, 0], [1, 0, 0], [0, 1, 0], [0, 0, 0], [0, 0, 0]]
OTHER = [[1, 0, 1], [0, 1, 1], [0, 0, 1], [1, 1, 1], [0, 1, 0], [1, 0, 1]]


def test_values_worked_by_hand():
    expected = [
        [log(4 / 2) + 0.5 * log(4 / 3), 0, 0],  # every curry has onion
        [0, log(2 / 1), 0.5 * log(2 / 1)],  # both dishless recipes list tofu
        [log(4 / 2), 0, 0],
        [0.5 * log(4 / 3), log(4 / 1) + 0.5 * log(4 / 1), 0],
        [0, 0, 0],
        [0.5 * log(4 / 3), 0, 0],
    ]
    weights = srfiif(sparse.csr_array(TITLE), sparse.csr_array(OTHER), KINDS)
    assert weights.toarray() == pytest.approx(np.array(expected))
    assert weights.nnz == np.count_nonzero(expected)


def test_alpha_beta_and_excluded_columns():
    weights = srfiif(TITLE, OTHER, KINDS, alpha=2, beta=3, exclude=[1]).toarray()
    assert weights[0, 0] == pytest.approx(2 * log(4 / 2) + 3 * log(4 / 3))
    assert not weights[:, 1].any()


def test_a_term_counts_once_however_often_a_row_has_it():
    repeated = srfiif(np.multiply(TITLE, 2), np.multiply(OTHER, 3), KINDS)
    assert np.array_equal(repeated.toarray(), srfiif(TITLE, OTHER, KINDS).toarray())


def test_mismatched_shapes_are_refused():
    with pytest.raises(ValueError, match="same shape"):
        srfiif(TITLE, OTHER[1:], KINDS)
    with pytest.raises(ValueError, match=r"kinds must have shape \(6,\)"):
        srfiif(TITLE, OTHER, KINDS[1:])
