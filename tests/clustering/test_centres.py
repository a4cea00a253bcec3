import numpy as np
import pytest
from scipy import sparse

from clustering.centres import cluster_sums, i2, nearest_centres, top_columns
from clustering.rows import as_rows


def test_sums_i2_and_nearest_agree_with_numpy():
    rng = np.random.default_rng(0)
    dense = sparse.random_array((200, 30), density=0.1, rng=rng).toarray()
    rows, labels = as_rows(dense), rng.integers(7, size=200, dtype=np.int32)
    expected = np.eye(7)[labels].T @ dense
    sums = cluster_sums(rows, labels)
    assert sums.to_csr().toarray() == pytest.approx(expected)
    assert i2(rows, labels) == pytest.approx(np.linalg.norm(expected, axis=1).sum())
    assert np.array_equal(nearest_centres(rows, sums), (dense @ expected.T).argmax(axis=1))


def test_top_columns_are_heaviest_first_and_padded():
    rows = as_rows([[1, 0, 3, 2], [0, 4, 0, 3], [0, 0, 1, -1], [0, 0, 0, 0]])
    labels = np.array([0, 0, 1, 2], np.int32)
    assert top_columns(rows, labels, 3).tolist() == [[3, 1, 2], [2, -1, -1], [-1, -1, -1]]
