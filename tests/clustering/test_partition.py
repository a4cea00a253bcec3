import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import cosine_similarity

from clustering import SimilarityPartitioning
from clustering.partition import SIMILARITIES, cooccurrence, partition, relations, term_matrix
from clustering.rows import as_rows


def documents(n_rows=80, n_columns=30):
    rng = np.random.default_rng(0)
    matrix = rng.random((n_rows, n_columns)) * (rng.random((n_rows, n_columns)) < 0.15)
    return matrix[np.count_nonzero(matrix, axis=1) > 1]


TERMS = term_matrix(sparse.random_array((30, 30), density=0.05, rng=0) / 2)


def plain_soft_cosines(matrix):
    products = matrix @ TERMS.to_csr().toarray() @ matrix.T
    lengths = np.sqrt(products.diagonal())
    return products / lengths / lengths[:, None]


def ratio(cosines, soft_cosines):
    return np.divide(cosines, soft_cosines, out=np.zeros_like(cosines), where=soft_cosines > 1e-9)


@pytest.mark.parametrize("similarity", SIMILARITIES)
def test_relations_agree_with_the_formulas(similarity):
    cosines, soft = cosine_similarity(documents()), plain_soft_cosines(documents()).clip(max=1)
    expected = {"cosine": cosines, "soft": soft, "combined": ratio(cosines, soft)}[similarity]
    rows, with_empty = as_rows(documents()), as_rows(np.vstack([documents(), np.zeros(30)]))
    table = relations(with_empty, rows, similarity, TERMS)
    assert table[:-1] == pytest.approx(expected, abs=1e-5)
    assert not table[-1].any()


@pytest.mark.parametrize(
    ("first_to_second", "expected"),
    [(0.23, [0, 1, 0]), (0.259, [0, 1, 0]), (0.261, [0, 0, 0])],
)
def test_the_papers_table_1(first_to_second, expected):
    """Document 2 leaves document 1 unless their relation reaches its other ones' mean, 0.26."""
    # The table omits 2-5, 3-4, 3-5 and 4-5. The first is set so that it leaves that mean alone.
    upper = np.zeros((5, 5))
    upper[0, 1:] = first_to_second, 0.41, 0.26, 0.11
    upper[1, 2:] = 0.24, 0.28, 0.26
    upper[2, 3:] = upper[3, 4:] = 0.2
    vectors = np.linalg.cholesky(upper + upper.T + np.eye(5))
    assert partition(as_rows(vectors), 2, refine=False).labels[:3].tolist() == expected


@pytest.mark.parametrize("similarity", SIMILARITIES)
def test_the_papers_split_agrees_with_a_table_of_all_pairs(similarity):
    tables = np.array([cosine_similarity(documents()), plain_soft_cosines(documents())])
    to_first = tables[:, 1:, 0]
    to_others = (tables[:, 1:, 1:].sum(axis=2) - 1) / (len(documents()) - 2)
    value = {"cosine": lambda a, _: a, "soft": lambda _, b: b, "combined": ratio}[similarity]
    result = partition(as_rows(documents()), 2, similarity=similarity, terms=TERMS, refine=False)
    assert result.labels.tolist() == [0, *(value(*to_others) > value(*to_first))]


def test_only_soft_cosine_sees_synonyms():
    alike = sparse.coo_array(([0.9, 0.9], ([0, 1], [2, 3])), shape=(4, 4))
    model = SimilarityPartitioning(2, similarity="soft", term_similarity=alike, random_state=0)
    first, second, third, fourth = model.fit_predict(np.eye(4))
    assert first == third != second == fourth
    assert model.fit(np.eye(4)[:2]).predict(np.eye(4)[2:]).tolist() == model.labels_.tolist()
    assert model.set_params(similarity="cosine").fit(np.eye(4)[:2]).predict([[0, 0, 1, 0]]) == -1


def test_cooccurrence_keeps_the_squared_cosines_of_mutual_neighbours():
    cosines = cosine_similarity(documents().T)
    near = cosines >= np.sort(cosines)[:, [-4]]
    found = cooccurrence(as_rows(documents()), neighbours=3).to_csr().toarray()
    assert found == pytest.approx(cosines**2 * (near & near.T), abs=1e-5)


@pytest.mark.parametrize("similarity", SIMILARITIES)
@pytest.mark.parametrize("refine", [True, False])
def test_max_size_holds_except_for_identical_rows(similarity, refine):
    matrix = np.vstack([documents(), np.zeros((7, 30)), np.tile(documents()[0], (6, 1))])
    options = {"similarity": similarity, "terms": TERMS, "refine": refine}
    result = partition(as_rows(matrix), max_size=5, **options)
    sizes = np.bincount(result.labels)
    assert sizes[sizes > 5].tolist() == [7, 7]
    assert result.tree.clusters_under(0) == range(len(sizes))


def test_the_tree_nests_the_coarser_partitions():
    rows = as_rows(documents())
    coarse, fine = partition(rows, 2), partition(rows, 9)
    left = fine.tree.clusters_under(fine.tree.children[0, 0])
    assert fine.labels.max() == 8
    assert np.array_equal(np.isin(fine.labels, left), coarse.labels == 0)


def test_vertical_partitions_hold_columns_and_queries_go_where_their_weight_is():
    matrix = sparse.block_diag([np.random.default_rng(seed).random((9, 3)) for seed in range(3)])
    model = SimilarityPartitioning(3, direction="vertical", random_state=0).fit(matrix)
    assert adjusted_rand_score(np.arange(9) // 3, model.labels_) == 1
    queries = [[2, 0, 0, 1, 1, 1, 0, 0, 0], [0] * 8 + [1], [0] * 9]
    assert model.predict(queries).tolist() == [model.labels_[3], model.labels_[8], -1]


def test_unrelated_pairs_do_not_make_the_tree_a_chain():
    pairs = sparse.kron(sparse.eye_array(400), [[1, 0.5], [0.5, 1]])
    tree = partition(as_rows(pairs), max_size=2, refine=False).tree
    depths = np.zeros(len(tree.children), int)
    for node in np.flatnonzero(tree.clusters < 0):
        depths[tree.children[node]] = depths[node] + 1
    assert depths.max() < 120


def test_100_000_rows_need_no_table_of_pairs():
    matrix = sparse.random_array((100_000, 500), density=0.01, rng=0, format="csr")
    model = SimilarityPartitioning(3, similarity="combined", random_state=0).fit(matrix[:50])
    tracemalloc.start()
    try:
        assert model.fit(matrix).n_clusters_ == 3
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


def test_no_rows():
    assert partition(as_rows(sparse.csr_array((0, 3)))).labels.tolist() == []


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"n_clusters": 0}, "n_clusters must"),
        ({"max_size": 1.5}, "max_size must"),
        ({"similarity": "dice"}, "similarity must"),
        ({"direction": "diagonal"}, "direction must"),
        ({"similarity": "soft", "term_similarity": np.eye(3)}, "all 30 columns"),
        ({"similarity": "soft", "term_similarity": np.ones((30, 2))}, "square"),
        ({"similarity": "soft", "term_similarity": -np.eye(30)}, "from 0 to 1"),
    ],
)
def test_a_bad_parameter_is_named(bad, message):
    with pytest.raises(ValueError, match=message):
        SimilarityPartitioning(**bad).fit(documents())
