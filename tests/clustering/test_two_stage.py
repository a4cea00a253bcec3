import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from clustering import cluster_twice
from clustering.srfiif import srfiif
from clustering.two_stage import find_close_clusters, find_groups

N_DISHES, N_METHODS, N_TERMS = 40, 8, 200


def title_features(dishes, methods):
    """A dish weighs 1 and a method 0.5; -1 stands for none."""
    dishes, methods = np.array(dishes)[:, None], np.array(methods)[:, None]
    return sparse.csr_array(
        np.hstack([dishes == np.arange(N_DISHES), 0.5 * (methods == np.arange(N_METHODS))])
    )


def recipes(n_rows):
    rng = np.random.default_rng(0)
    dishes = rng.integers(-1, N_DISHES, n_rows)
    methods = np.where(rng.random(n_rows) < 0.3, rng.integers(N_METHODS, size=n_rows), -1)
    title, other = (sparse.csr_array(rng.random((n_rows, N_TERMS)) < p) for p in (0.005, 0.05))
    return title_features(dishes, methods), title, other, dishes


def test_a_small_case_worked_by_hand():
    # Four tofu curries, four pork curries and two salads. Columns: tofu, pork, onion.
    dishes = [0] * 8 + [1] * 2
    title = np.array([[1, 0, 0]] * 4 + [[0, 1, 0]] * 4 + [[0, 0, 0]] * 2)
    arguments = title_features(dishes, [-1] * 10), title, title | [0, 0, 1], dishes
    result = cluster_twice(*arguments)
    assert result.groups.tolist() == dishes
    assert adjusted_rand_score(result.clusters, [0] * 4 + [1] * 4 + [2] * 2) == 1
    tofu_pork_salad = result.clusters[[0, 4, 8]]
    assert result.top_columns(2)[tofu_pork_salad].tolist() == [[0, -1], [1, -1], [-1, -1]]
    assert result.centres().toarray()[tofu_pork_salad].tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 0]]
    assert cluster_twice(*arguments, exclude=[0, 1]).clusters.tolist() == dishes


@pytest.mark.parametrize("n_rows", [0, 1, 5, 6000])
def test_groups_hold_one_dish_and_clusters_one_group(n_rows):
    *_, dishes = arguments = recipes(n_rows)
    result = cluster_twice(*arguments)
    for inner, outer in (result.groups, dishes), (result.clusters, result.groups):
        assert len(set(zip(inner, outer, strict=True))) == len(set(inner))
        assert set(inner) == set(range(len(set(inner))))
    assert result.top_columns().shape == (len(set(result.clusters)), 3)


def test_close_clusters_hold_a_few_to_a_few_dozen_rows():
    sizes = np.bincount(cluster_twice(*recipes(6000)).clusters)
    assert np.median(sizes) >= 4
    assert sizes.max() <= 48


@pytest.mark.parametrize(("n_plain", "n_fried", "n_groups"), [(100_000, 5, 1), (100, 100, 2)])
def test_only_a_common_method_gets_a_group(n_plain, n_fried, n_groups):
    dishes, methods = [0] * (n_plain + n_fried), [-1] * n_plain + [0] * n_fried
    assert len(set(find_groups(title_features(dishes, methods), dishes))) == n_groups


def test_titles_without_a_dish_group_by_method_and_blank_ones_stay_together():
    dishes, methods = [-1] * 6, [-1, 0, 1, -1, 0, -1]
    assert adjusted_rand_score(find_groups(title_features(dishes, methods), dishes), methods) == 1


def test_a_fixed_number_of_groups():
    assert set(cluster_twice(*recipes(500), n_groups=7).groups) == set(range(7))


def test_copies_share_a_cluster():
    *matrices, dishes = recipes(1000)
    twice = np.tile(np.arange(1000), 2)
    clusters = cluster_twice(*(matrix[twice] for matrix in matrices), dishes[twice]).clusters
    assert np.array_equal(clusters[:1000], clusters[1000:])


@pytest.mark.parametrize("n_batches", [2, 9])
def test_batches_of_groups_give_the_same_clusters_as_one_call(n_batches):
    features, title, other, dishes = recipes(6000)
    whole = cluster_twice(features, title, other, dishes, seed=3, threads=3)
    groups, weights = find_groups(features, dishes, seed=3), srfiif(title, other, dishes)
    for batch in range(n_batches):
        rows = np.flatnonzero(groups % n_batches == batch)
        part = find_close_clusters(weights[rows], groups[rows], seed=3, threads=1)
        assert np.array_equal(part.clusters, np.unique_inverse(whole.clusters[rows])[1])
