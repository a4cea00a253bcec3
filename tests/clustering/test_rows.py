import numpy as np
import pytest
from scipy import sparse

from clustering.bisection.repeated import repeated_bisection
from clustering.rows import add_to_dense, as_rows, clear_dense, dot_dense, unit_rows


def test_untidy_input_is_tidied_and_left_as_it_was():
    # Unsorted columns, a repeated one, a stored zero, and entries that cancel.
    data, columns = [4, 1, 2, 0, 5, -5], [2, 0, 0, 1, 1, 1]
    matrix = sparse.csr_array((data, columns, [0, 4, 6]), shape=(2, 3))
    rows = unit_rows(matrix)
    assert (rows.indptr.tolist(), rows.indices.tolist()) == ([0, 2, 2], [0, 2])
    assert rows.data == pytest.approx([0.6, 0.8])
    assert (matrix.data.tolist(), matrix.indices.tolist()) == (data, columns)


def test_any_input_gets_the_one_layout_that_kernels_are_compiled_for():
    matrix = sparse.eye_array(3, format="csr", dtype=np.float32)
    matrix.indptr, matrix.indices = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64)
    matrix.data.flags.writeable = False
    arrays = as_rows(matrix)[:3]
    assert [array.dtype for array in arrays] == [np.int32, np.int32, np.float32]
    assert all(array.flags.writeable for array in arrays)


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_extreme_lengths(scale):
    assert unit_rows([[3 * scale, 4 * scale]]).data == pytest.approx([0.6, 0.8])


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [([[np.nan]], "NaN"), ([[np.inf]], "infinity"), ([[1e300]], "too large"), ([1, 2], "shape")],
)
def test_bad_input_is_refused(matrix, cause):
    with pytest.raises(ValueError, match=cause):
        as_rows(matrix)


def test_kernels_agree_with_numpy():
    dense = np.array([[1.0, 0, -2], [0, 0, 0], [0, 3, 4]])
    rows, vector = as_rows(dense), np.ones(3)
    add_to_dense(rows, 0, 2.0, vector)
    assert vector.tolist() == [3, 1, -3]
    assert [dot_dense(rows, row, vector) for row in range(3)] == (dense @ vector).tolist()
    clear_dense(rows, 0, vector)
    assert vector.tolist() == [0, 1, 0]


def shuffled_columns(matrix, seed):
    order = np.lexsort((np.random.default_rng(seed).random(matrix.nnz), matrix.tocoo().row))
    return sparse.csr_array(
        (matrix.data[order], matrix.indices[order], matrix.indptr), matrix.shape
    )


def test_the_order_of_columns_changes_no_bisection():
    rows = sparse.random_array((60, 40), density=0.2, random_state=0, format="csr")
    twice = sparse.vstack([rows, rows], format="csr")
    labels = repeated_bisection(shuffled_columns(twice, 1), 200).labels
    assert np.array_equal(labels[:60], labels[60:])
    assert np.array_equal(labels, repeated_bisection(twice, 200).labels)
    repeated = sparse.csr_array(([1, 2, 3], [1, 0, 1], [0, 3]), (1, 2))
    assert as_rows(repeated, any_order=True).data.tolist() == [2, 4]
