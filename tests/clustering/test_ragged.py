import numpy as np

from clustering.ragged import Ragged, concatenated

ROWS = Ragged(np.array([0, 2, 2, 5]), np.array([1, 2, 3, 4, 5], np.int16))


def rows(ragged):
    return [ragged.row(index).tolist() for index in range(ragged.n_rows)]


def test_take():
    assert rows(ROWS.take([2, 1, 0, 2])) == [[3, 4, 5], [], [1, 2], [3, 4, 5]]
    assert rows(ROWS.take([])) == []


def test_where():
    assert rows(ROWS.where(ROWS.values % 2 == 1)) == [[1], [], [3, 5]]


def test_concatenate():
    assert rows(Ragged.concatenate([ROWS, ROWS.take([0])])) == [[1, 2], [], [3, 4, 5], [1, 2]]


def test_records_are_joined_as_numpy_joins_them():
    records = np.array([(1, 0.5), (2, 1.5), (3, 2.5)], np.dtype("i1, f8", align=True))
    parts = [records[::2], records[:0], records]
    assert concatenated(parts).tolist() == np.concatenate(parts).tolist()
