import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from clustering.union_find import component_labels, find, union


@pytest.mark.parametrize("n_edges", [0, 100, 400])
def test_components_agree_with_scipy(n_edges):
    first, second = np.random.default_rng(0).integers(200, size=(2, n_edges))
    graph = sparse.coo_array((np.ones(n_edges), (first, second)), shape=(200, 200))
    _, expected = connected_components(graph, directed=False)
    assert np.array_equal(component_labels(200, first, second), expected)


def test_union_reports_a_merge_and_keeps_the_lowest_root():
    parents = np.arange(4, dtype=np.int32)
    assert [union(parents, *pair) for pair in [(3, 2), (2, 1), (1, 3)]] == [True, True, False]
    assert [find(parents, item) for item in range(4)] == [0, 1, 1, 1]


@pytest.mark.parametrize("end", [-1, 3])
def test_an_edge_to_no_item_is_refused(end):
    with pytest.raises(ValueError, match="from 0 to 2"):
        component_labels(3, [0], [end])
