import numpy as np
import pytest

from clustering.s30 import CLASSES, NOISE_FEATURES, make_s30


def test_has_the_properties_in_the_papers_table_2():
    matrix, classes = make_s30()
    own, noise = matrix[:, :-NOISE_FEATURES], matrix[:, -NOISE_FEATURES:]
    assert np.bincount(classes).tolist() == [items for items, _, _ in CLASSES]
    assert own.sum(axis=1).min() == 3
    assert own[classes == 0].sum(axis=1).mean() == pytest.approx(54.14, rel=0.1)
    assert noise.nnz / own.nnz == pytest.approx(0.3, abs=0.01)
    some = own[classes == 1][:800]
    assert 1 - (some @ some.T).nnz / 800**2 == pytest.approx(0.56, abs=0.05)


def test_without_noise_classes_share_nothing():
    matrix, classes = make_s30(300, noise=0)
    first, second = (matrix @ matrix.T).nonzero()
    assert np.array_equal(classes[first], classes[second])


def test_any_size_and_the_same_seed_gives_the_same_items():
    (one, _), (again, _), (other, _) = (make_s30(7, seed=seed) for seed in (1, 1, 2))
    assert one.shape[0] == 7
    assert (one != again).nnz == 0 < (one != other).nnz
