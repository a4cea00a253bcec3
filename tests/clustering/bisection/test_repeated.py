import numpy as np
import pytest
from scipy import sparse
from sklearn.cluster import BisectingKMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from clustering import RepeatedBisection, repeated_bisection
from clustering.bisection import bisect_each, moves, repeated
from clustering.bisection.folding import fold
from clustering.bisection.tree import grow_trees
from clustering.rows import unit_rows


@pytest.fixture(scope="module")
def documents():
    """Unit rows on 60 overlapping topics, some of them repeated."""
    rng = np.random.default_rng(0)
    topics = rng.random((60, 300)) < 0.04
    dense = (rng.random((3000, 300)) < 0.02 + 0.4 * topics[rng.integers(60, size=3000)]) * 1.0
    return sparse.csr_matrix(normalize(dense)[rng.integers(3000, size=4000)])


def exact_i2(matrix, labels):
    return np.linalg.norm(np.eye(labels.max() + 1)[labels].T @ matrix, axis=1).sum()


def test_gain_of_two_unrelated_rows():
    tree = repeated_bisection([[5, 0], [0, 1]], 2).tree
    assert tree.children.tolist() == [[1, 2], [-1, -1], [-1, -1]]
    assert tree.gains == pytest.approx([2 - 2**0.5, 0, 0])
    assert tree.clusters.tolist() == [-1, 0, 1]


@pytest.mark.parametrize(("min_gain", "n_clusters"), [(0.58, 2), (0.59, 1), (None, 1)])
def test_min_gain_decides_a_split(min_gain, n_clusters):
    assert len(set(repeated_bisection(np.eye(2), min_gain=min_gain).labels)) == n_clusters


def test_whichever_limit_comes_first_stops_it(documents):
    by_gain = repeated_bisection(documents, 1000, min_gain=8)
    assert 1 < by_gain.labels.max() < 999
    assert by_gain.tree.gains[by_gain.tree.clusters < 0].min() >= 8
    assert repeated_bisection(documents, 3, min_gain=8).labels.max() == 2


def test_every_recorded_gain_is_exact(documents):
    one_root = np.zeros(documents.shape[0], np.int32)
    rows, firsts, copies = fold(unit_rows(documents), one_root)
    labels, tree = grow_trees(rows, copies, one_root, n_clusters=40, min_gain=0, seed=0, threads=2)

    def length(node):
        return np.linalg.norm(documents[np.isin(labels[firsts], tree.clusters_under(node))].sum(0))

    assert tree.clusters_under(0) == range(40)
    for node in np.flatnonzero(tree.clusters < 0):
        gain = sum(map(length, tree.children[node])) - length(node)
        assert tree.gains[node] == pytest.approx(gain, rel=1e-5)


@pytest.mark.parametrize("n_clusters", [1, 2, 33, 500])
@pytest.mark.parametrize("refine", [False, True])
def test_makes_the_clusters_asked_for_and_keeps_copies_together(documents, n_clusters, refine):
    labels = repeated_bisection(documents, n_clusters, refine=refine).labels
    assert set(labels) == set(range(n_clusters))
    words = map(tuple, documents.tolil().rows)
    assert len(set(zip(words, labels, strict=True))) == len(set(map(tuple, documents.tolil().rows)))


def test_each_step_raises_i2_and_all_beat_bisecting_k_means(documents):
    peer = BisectingKMeans(60, random_state=0).fit_predict(documents)
    plain, refined = (repeated_bisection(documents, 60, refine=on) for on in (False, True))
    splits_alone = np.linalg.norm(documents.sum(0)) + plain.tree.gains.sum()
    assert exact_i2(documents, peer) < splits_alone < exact_i2(documents, plain.labels)
    assert exact_i2(documents, plain.labels) < exact_i2(documents, refined.labels)


def test_refinement_run_to_the_end_leaves_no_move_that_gains(documents, monkeypatch):
    monkeypatch.setattr(moves, "SETTLED_SHARE", 0)
    monkeypatch.setattr(moves, "MAX_PASSES", 100)
    rows = np.unique(documents[:600].toarray(), axis=0)
    labels = repeated_bisection(rows, 40, refine=True).labels
    sums = np.eye(40)[labels].T @ rows
    lengths = np.linalg.norm(sums, axis=1)
    joining = np.linalg.norm(sums + rows[:, None], axis=2) - lengths
    joining[np.arange(len(rows)), labels] = 0
    leaving = lengths[labels] - np.linalg.norm(sums[labels] - rows, axis=1)
    assert (joining.max(axis=1) - leaving).max() < 1e-3


def test_refinement_keeps_within_subtrees_when_its_table_would_be_too_large(documents, monkeypatch):
    plain = repeated_bisection(documents, 100)
    monkeypatch.setattr(moves, "MAX_SUMS", 1)
    refined = repeated_bisection(documents, 100, refine=True).labels
    left = plain.tree.clusters_under(1)
    assert np.array_equal(np.isin(refined, left), np.isin(plain.labels, left))
    assert exact_i2(documents, refined) > exact_i2(documents, plain.labels)


def test_threads_change_nothing_and_the_seed_does(documents):
    def labels(**options):
        return repeated_bisection(documents, 100, refine=True, **options).labels

    assert np.array_equal(labels(threads=1), labels(threads=4))
    assert not np.array_equal(labels(seed=0), labels(seed=1))


def test_input_sorted_by_topic():
    topics = np.repeat(np.arange(4), 500)
    matrix = np.eye(4)[topics] + np.random.default_rng(0).uniform(0, 0.3, (2000, 4))
    one_root = np.zeros(2000, np.int32)
    labels = bisect_each(unit_rows(matrix), one_root, 10.0, seed=0, threads=1)
    assert adjusted_rand_score(labels, topics) == 1


def test_more_clusters_than_distinct_rows():
    matrix = [[1, 2, 0], [0, 0, 0], [0.3, 0.6, 0], [0, 1, 1], [0, 0, 0], [-1, -2, 0]]
    labels = repeated_bisection(matrix, 10, refine=True).labels
    assert adjusted_rand_score(labels, [0, 1, 0, 2, 1, 3]) == 1


def test_rounding_is_no_reason_to_split():
    multiples = np.outer(np.arange(1, 200), [0.1, 0.7, 0.3])
    assert not repeated_bisection(multiples, 5).labels.any()


def test_one_odd_row_among_very_many_copies():
    labels = repeated_bisection(np.eye(2)[[0] * 300_000 + [1]], 2, refine=True).labels
    assert sorted(np.bincount(labels)) == [1, 300_000]


@pytest.mark.parametrize("shape", [(0, 3), (3, 0)])
def test_no_rows_or_no_columns(shape):
    labels = repeated_bisection(sparse.csr_array(shape), 2, refine=True).labels
    assert labels.tolist() == [0] * shape[0]


def test_estimator_agrees_with_the_function_and_with_numpy(documents):
    model = RepeatedBisection(20, random_state=4).fit(documents)
    assert np.array_equal(model.labels_, repeated_bisection(documents, 20, seed=4).labels)
    centres = normalize(np.eye(20)[model.labels_].T @ documents)
    assert model.n_clusters_ == 20
    assert np.allclose(model.cluster_centers_.toarray(), centres, atol=1e-6)
    assert model.i2_ == pytest.approx(exact_i2(documents, model.labels_))
    assert np.array_equal(model.predict(documents), (documents @ centres.T).argmax(axis=1))
    assert np.array_equal(model.descriptive_features(3), np.argsort(-centres)[:, :3])


@pytest.mark.parametrize("place", range(3))
def test_predict_puts_empty_rows_where_fit_did(place):
    model = RepeatedBisection(3, random_state=0).fit(np.roll(np.eye(3, 2), place, axis=0))
    assert model.predict([[0, 0]]) == model.labels_[place - 1]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("n_clusters", 0),
        ("n_clusters", 2.5),
        ("min_gain", -1),
        ("min_gain", np.nan),
        ("threads", 0),
    ],
)
def test_bad_parameters_are_named(name, value):
    with pytest.raises((TypeError, ValueError), match=name):
        RepeatedBisection(**{name: value}).fit(np.eye(3))


@pytest.mark.parametrize("batch_rows", [1, 70])
def test_batches_of_sets_change_nothing(documents, monkeypatch, batch_rows):
    rows = unit_rows(documents)
    roots = np.random.default_rng(0).choice([-1, 2, 3, 8, 40], rows.n_rows).astype(np.int32)
    at_once = bisect_each(rows, roots, 0.5, seed=0, threads=1)
    monkeypatch.setattr(repeated, "BATCH_ROWS", batch_rows)
    assert at_once.max() > 10
    assert (bisect_each(rows, roots, 0.5, seed=0, threads=2) == at_once).all()
