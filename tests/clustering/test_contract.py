"""What every flat estimator promises. A new mode adds its line to ESTIMATORS."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_estimator

import clustering

# Each takes `random_state` and `threads`, and is set up to find the three topics of `documents`.
ESTIMATORS = {
    "bisection": clustering.RepeatedBisection(n_clusters=3),
    "bisection-refined": clustering.RepeatedBisection(n_clusters=3, refine=True),
    "ccc": clustering.ConnectedComponentsClustering(0.6, k_pos=3),
    "streaming": clustering.StreamingClustering(),
    "streaming-two-pass": clustering.StreamingClustering(0.7, 0.5),
    "partition": clustering.SimilarityPartitioning(3),
    "partition-soft": clustering.SimilarityPartitioning(3, similarity="soft"),
}
# Checks of scikit-learn's that do not apply to a mode: {mode: {check: why}}.
INAPPLICABLE_CHECKS = {}


@pytest.fixture(params=ESTIMATORS)
def mode(request):
    return request.param


@pytest.fixture
def estimator(mode):
    return clone(ESTIMATORS[mode]).set_params(random_state=0)


def documents(n_rows=300):
    """Rows that each hold most of their topic's 12 words and a stray one, with their topics."""
    rng = np.random.default_rng(0)
    topics = rng.integers(3, size=n_rows)
    present = (np.arange(36) // 12 == topics[:, None]) & (rng.random((n_rows, 36)) < 0.9)
    present[np.arange(n_rows), rng.integers(36, size=n_rows)] = True
    return sparse.csr_array(present * rng.uniform(1, 2, present.shape)), topics


def test_finds_clear_topics(estimator):
    matrix, topics = documents()
    labels = estimator.fit_predict(matrix)
    assert adjusted_rand_score(topics, labels) > 0.9
    assert set(labels) == set(range(labels.max() + 1))


def test_no_rows_are_refused_as_in_scikit_learn(estimator):
    with pytest.raises(ValueError, match="0 sample"):
        estimator.fit(sparse.csr_array((0, 4)))


def test_single_row(estimator):
    assert estimator.fit_predict(sparse.csr_array([[0.0, 2.0]])).tolist() == [0]


def test_identical_rows_make_one_cluster(estimator):
    assert estimator.fit_predict(np.tile([0.3, 0.0, 0.7], (20, 1))).tolist() == [0] * 20


def test_all_zero_rows_get_labels(estimator):
    labels = estimator.fit_predict(sparse.csr_array((6, 4)))
    assert len(labels) == 6
    assert set(labels) == set(range(labels.max() + 1))


def test_same_seed_same_result(estimator):
    matrix, _ = documents()
    assert np.array_equal(clone(estimator).fit_predict(matrix), estimator.fit_predict(matrix))


@pytest.mark.parametrize("convert", [sparse.csr_array.toarray, sparse.csc_matrix, sparse.coo_array])
def test_every_format_gives_the_same_result(estimator, convert):
    matrix, _ = documents()
    expected = clone(estimator).fit_predict(matrix)
    assert np.array_equal(estimator.fit_predict(convert(matrix)), expected)


def test_any_number_of_threads_gives_the_same_result(estimator):
    matrix, _ = documents(10_000)
    one, *more = (clone(estimator).set_params(threads=n).fit_predict(matrix) for n in (1, 2, 5))
    assert all(np.array_equal(one, labels) for labels in more)


def test_input_is_left_unchanged(estimator):
    matrix, _ = documents()
    estimator.fit(matrix)
    assert np.array_equal(matrix.toarray(), documents()[0].toarray())


def test_scikit_learn_checks(mode, estimator):
    check_estimator(estimator, expected_failed_checks=INAPPLICABLE_CHECKS.get(mode), on_skip=None)
