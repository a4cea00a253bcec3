import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score

from clustering.metrics import entropies, routing_scores


def test_entropies_are_in_bits():
    assert entropies(list("aabb"), [7, 7, 3, 3]) == (0, 0)
    assert entropies(list("aabb"), [0, 0, 0, 0]) == (1, 0)
    assert entropies(list("aaaa"), [0, 1, 2, 3]) == (0, 2)


def test_entropies_are_the_conditional_entropies():
    classes, labels = np.random.default_rng(0).integers([[4], [9]], size=(2, 200))
    shared = mutual_info_score(classes, labels)
    expected = [(entropy(np.bincount(each)) - shared) / np.log(2) for each in (classes, labels)]
    assert entropies(classes, labels) == pytest.approx(expected)


def test_entropies_need_a_class_for_each_label():
    with pytest.raises(ValueError, match="got 2 for 1"):
        entropies([0, 1], [0])


def test_routing_scores_count_a_lost_query_as_zero():
    scores = routing_scores(list("aaab"), [0, 0, 1, 1], list("aba"), [0, 1, -1])
    assert scores == pytest.approx(((1 + 1 / 2 + 0) / 3, (2 / 3 + 1 + 0) / 3))
