import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from clustering import StreamingClustering
from clustering.metrics import entropies
from clustering.rows import as_rows
from clustering.s30 import make_s30
from clustering.shuffling import shuffled
from clustering.streaming import fragment_probabilities, stream_clusters

MEASURES = {
    "dice": lambda a, b: 2 * a @ b / (a @ a + b @ b),
    "jaccard": lambda a, b: a @ b / (a @ a + b @ b - a @ b),
    "cosine": lambda a, b: a @ b / np.sqrt((a @ a) * (b @ b)),
}


def items(n_columns=30):
    rng = np.random.default_rng(0)
    matrix = rng.normal(1, 1, (160, n_columns)) * (rng.random((160, n_columns)) < 4 / n_columns)
    return matrix[matrix.any(axis=1)].astype(np.float32).astype(float)


def plain_pass(matrix, order, weights, metric, threshold):
    sums, sizes, labels, comparisons = [], [], np.empty(len(matrix), int), 0
    for row in order:
        means = (total / size for total, size in zip(sums, sizes, strict=True))
        scores = [MEASURES[metric](matrix[row], mean) for mean in means]
        comparisons += len(scores)
        labels[row] = np.argmax(scores) if max(scores, default=0) >= threshold else len(sums)
        if labels[row] == len(sums):
            sums.append(0)
            sizes.append(0)
        sums[labels[row]] += weights[row] * matrix[row]
        sizes[labels[row]] += weights[row]
    return labels, np.array(sums) / np.array(sizes)[:, None], sizes, comparisons


@pytest.mark.parametrize("metric", MEASURES)
@pytest.mark.parametrize("n_columns", [30, 300])
def test_both_passes_agree_with_the_plain_algorithm(metric, n_columns):
    matrix = items(n_columns)
    order, ones = shuffled(len(matrix), 0), np.ones(len(matrix))
    first, means, sizes, compared = plain_pass(matrix, order, ones, metric, 0.4)
    merged, centres, _, recompared = plain_pass(means, range(len(means)), sizes, metric, 0.15)
    result = stream_clusters([as_rows(matrix)], 0.4, 0.15, metric=metric)
    assert np.array_equal(result.first_labels, first)
    assert np.array_equal(result.labels, merged[first])
    assert result.comparisons == (compared, recompared)
    model = StreamingClustering(0.4, 0.15, metric=metric, random_state=0).fit(matrix)
    assert model.cluster_centers_.toarray() == pytest.approx(centres, abs=1e-5)


def test_partial_fit_carries_on_even_after_pickling():
    chunks = np.array_split(items(), 5)
    model, first_labels = StreamingClustering(0.4, 0.2, random_state=0), []
    for chunk in chunks:
        model = pickle.loads(pickle.dumps(model.partial_fit(chunk)))
        first_labels.extend(model.first_labels_)
        assert model.labels_.max() < model.n_clusters_
    expected = stream_clusters(map(as_rows, chunks), 0.4, 0.2)
    assert np.array_equal(model.final_clusters_[first_labels], expected.labels)
    assert model.n_comparisons_ == expected.comparisons[0]


def test_later_chunks_may_have_more_columns():
    chunks = [as_rows([[1.0]]), as_rows([[0, 0, 1.0]]), as_rows([[1.0, 0, 0.1]])]
    assert stream_clusters(chunks).labels.tolist() == [0, 1, 0]


def test_sums_stay_right_when_the_index_outgrows_its_room():
    matrix = sparse.random_array((600, 40_000), density=0.01, rng=0, format="csr", dtype="f")
    model = StreamingClustering(0.9, random_state=0).fit(matrix)
    assert abs(model.cluster_centers_[model.labels_] - matrix).max() == 0


def test_predict_finds_the_nearest_centroid_or_none():
    model = StreamingClustering(random_state=0).fit([[1, 0, 0], [0, 1, 0], [0, 0, 0], [0, 0, 0]])
    one, two, blank, other_blank = model.labels_
    assert blank == other_blank
    queries = [[0.1, 2, 0], [3, 0, 1], [0, 0, 0], [0, 0, 1]]
    assert model.predict(queries).tolist() == [two, one, blank, -1]


def test_no_chunks():
    assert stream_clusters([], 0.5, 0.3).labels.tolist() == []


@pytest.mark.parametrize("bad", [{"threshold": 2}, {"merge_threshold": 0}, {"metric": "l2"}])
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(ValueError, match=f"^{next(iter(bad))} must be"):
        StreamingClustering(**bad).fit(items())


def test_two_passes_match_the_papers_quality_on_s30():
    counts, classes = make_s30()
    rows = as_rows(TfidfTransformer().fit_transform(counts))
    result = stream_clusters([rows], 0.12, 0.12)
    impurity, dispersion = entropies(classes, result.labels)
    assert impurity <= 0.15
    assert dispersion <= 1.2 < entropies(classes, result.first_labels).dispersion


@pytest.mark.parametrize(
    ("n_items", "p_false_negative", "clusters", "chance"),
    [(10_000, 0.2, 6, 0.626), (10_000, 0.5, 13, 0.454), (100_000, 0.5, 16, 0.844), (1, 0.9, 1, 1)],
)
def test_fragmentation_model_gives_the_papers_table_1(n_items, p_false_negative, clusters, chance):
    chances = fragment_probabilities(n_items, p_false_negative)
    assert chances.argmax() + 1 == clusters
    assert (chances.max(), chances.sum()) == pytest.approx((chance, 1), abs=0.002)
