import numpy as np
import pytest
from scipy import sparse

from recipes_site.detection.clusters import divide_groups
from recipes_site.detection.options import Options, SecondStage


@pytest.mark.parametrize("mode", SecondStage)
def test_each_mode_divides_within_groups_and_keeps_empty_rows_together(mode):
    weights = sparse.csr_array(np.tile([[1.0, 0], [0, 1], [0, 0], [1, 0]], (12, 1)))
    groups = np.tile(np.array([0, 0, 5, 2], np.int32), 12)
    clusters = divide_groups(weights, groups, Options(second_stage=mode, max_size=12)).clusters
    assert (clusters.reshape(12, 4) == clusters[:4]).all()
    assert [*sorted(clusters[:2]), *clusters[2:4]] == [0, 1, 3, 2]
    assert not len(divide_groups(weights[:0], groups[:0], Options(second_stage=mode)).clusters)


def test_the_modes_follow_their_own_parameters():
    weights, groups = sparse.csr_array([[1.0, 1, 0], [0, 1, 1]]), np.zeros(2, np.int32)

    def count(mode, **options):
        close = divide_groups(weights, groups, Options(second_stage=mode, **options))
        return len(set(close.clusters))

    for mode in (SecondStage.CCC, SecondStage.STREAMING):
        assert [count(mode, min_similarity=least) for least in (0.4, 0.6)] == [1, 2]
    assert [count(SecondStage.PARTITION, max_size=size) for size in (2, 1)] == [1, 2]
