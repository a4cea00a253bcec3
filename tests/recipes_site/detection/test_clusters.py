import numpy as np
from scipy import sparse

from recipes_site.detection import clusters


def test_only_a_large_group_is_cut_and_its_copies_stay_together(monkeypatch):
    monkeypatch.setattr(clusters, "LARGE_GROUP", 100)
    halves = sparse.random_array((500, 40), density=0.2, format="csr", dtype="f4", rng=0)
    groups = np.tile(np.repeat(np.arange(3, dtype=np.int32), [50, 400, 50]), 2)
    pieces = clusters.cut_large_groups(sparse.vstack([halves, halves], format="csr"), groups)
    assert [set(pieces[groups == group]) for group in range(3)] == [{0}, set(range(1, 17)), {17}]
    assert np.bincount(pieces).max() <= 100
    np.testing.assert_equal(pieces[:500], pieces[500:])
