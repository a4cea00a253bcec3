import numpy as np
import pytest

from clustering.sorting import stable_order


@pytest.mark.parametrize("size", [0, 1, 5000])
def test_ties_keep_their_order(size):
    keys = np.random.default_rng(0).integers(-20, 20, size) << 50
    assert stable_order(keys).tolist() == np.argsort(keys, kind="stable").tolist()
