import pickle

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import TfidfTransformer

from clustering import ConnectedComponentsClustering
from clustering.ccc import LinkRule, block_links, ccc, merge_links, split_blocks
from clustering.metrics import entropies
from clustering.rows import as_rows
from clustering.s30 import make_s30
from clustering.shuffling import shuffled
from clustering.similarity import METRICS

THRESHOLD = 0.437  # no pair of `sets` is exactly this similar


def sets(n_rows=150):
    present = np.random.default_rng(0).random((n_rows, 40)) < 0.12
    return present[present.any(axis=1)]


def links_as_in_the_paper(present, rule, seed):
    similar = 1 - cdist(present, present, rule.metric) >= rule.threshold
    order, links, comparisons = shuffled(len(present), seed), [], 0
    for place, item in enumerate(order):
        found = []
        for other in order[place + 1 : place + 1 + rule.k_max]:
            comparisons += 1
            if similar[item, other]:
                found.append((item, other))
            if len(found) == rule.k_pos:
                break
        links += found
    return sorted(links), comparisons


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(("k_pos", "k_max"), [(1, 2000), (3, 40), (2, 1)])
def test_makes_exactly_the_papers_comparisons(metric, k_pos, k_max):
    rule = LinkRule(THRESHOLD, metric, k_pos, k_max)
    first, second, comparisons = ccc(as_rows(sets()), rule, seed=3).links
    found = sorted(zip(first, second, strict=True))
    assert (found, comparisons) == links_as_in_the_paper(sets(), rule, 3)


def test_without_limits_gives_the_components_of_the_whole_graph():
    _, expected = connected_components(1 - cdist(sets(), sets(), "jaccard") >= THRESHOLD)
    rule = LinkRule(THRESHOLD, "jaccard", k_pos=10**12, k_max=10**12)
    assert np.array_equal(ccc(as_rows(sets()), rule).labels, expected)


@pytest.mark.parametrize("size", [1, 37, 1000])
def test_blocks_run_elsewhere_and_in_any_order_give_the_same_result(size):
    rows, rule = as_rows(sets()), LinkRule(THRESHOLD, k_pos=2, k_max=30)
    sent = [pickle.dumps(block) for block in split_blocks(rows, rule, seed=1, size=size)]
    parts = [block_links(pickle.loads(block), rule) for block in reversed(sent)]
    merged, whole = merge_links(rows.n_rows, parts), ccc(rows, rule, seed=1)
    assert np.array_equal(merged.labels, whole.labels)
    assert merged.links.comparisons == whole.links.comparisons
    assert np.array_equal(merge_links(rows.n_rows, parts * 2).labels, whole.labels)


def test_min_shared_ignores_one_feature_in_common_but_not_a_whole_row():
    rows = as_rows([[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 0, 1], [0, 0, 0, 1]])
    assert ccc(rows, LinkRule(0.5)).labels.tolist() == [0, 0, 1, 1]
    assert ccc(rows, LinkRule(0.5, min_shared=2)).labels.tolist() == [0, 1, 2, 2]


@pytest.mark.parametrize("metric", METRICS)
def test_copies_reach_a_threshold_of_one_and_empty_rows_stay_together(metric):
    rows = as_rows([[0.1, 0.7], [0, 0], [0.1, 0.7], [0, 0], [0.7, 0.1]])
    assert ccc(rows, LinkRule(1, metric)).labels.tolist() == [0, 1, 0, 1, 2]


def test_no_rows():
    labels, links = ccc(as_rows(sparse.csr_array((0, 3))), LinkRule())
    assert (len(labels), links.comparisons) == (0, 0)


@pytest.mark.parametrize(
    "bad",
    [{"threshold": 0}, {"threshold": np.nan}, {"metric": "l2"}, {"k_pos": 0}, {"k_max": 2.5}],
)
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must be"):
        ConnectedComponentsClustering(**bad).fit(sets())


def test_matches_the_papers_quality_and_cost_on_s30():
    counts, classes = make_s30()
    model = ConnectedComponentsClustering(0.1, min_shared=2, random_state=0)
    impurity, dispersion = entropies(
        classes, model.fit_predict(TfidfTransformer().fit_transform(counts))
    )
    assert impurity <= 0.15
    assert dispersion <= 1.6
    assert model.n_comparisons_ <= 2_400_000
