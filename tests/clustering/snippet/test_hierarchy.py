import numpy as np
import pytest

from clustering.snippet.hierarchy import MIN_NEW_SHARE, Cluster, Organizer, prune
from clustering.snippet.phrases import Phrase
from clustering.snippet.similarity import Similarity, incidence


def plain_greedy_cover(clusters, limit):
    chosen, covered = [], set()
    while len(chosen) < limit:
        gains = {}
        for i, (_, documents, rank) in enumerate(clusters):
            new = len(documents - covered)
            if rank > 0 and new > 1 and new / len(documents) >= MIN_NEW_SHARE:
                gains[i] = rank * new / len(documents)
        if not gains:
            break
        chosen.append(clusters[max(gains, key=gains.get)])
        covered |= chosen[-1].documents
    return chosen


@pytest.mark.parametrize("seed", range(5))
def test_lazy_pruning_agrees_with_the_plain_greedy_cover(seed):
    rng = np.random.default_rng(seed)
    clusters = [
        Cluster(None, set(rng.integers(60, size=rng.integers(2, 15)).tolist()), rng.normal(1))
        for _ in range(80)
    ]
    assert prune(clusters, 10) == plain_greedy_cover(clusters, 10)


def test_cohesion_and_pull_agree_with_the_full_matrix():
    rng = np.random.default_rng(0)
    texts = [set(rng.choice(list("abcdefghij"), rng.integers(5)).tolist()) for _ in range(20)]
    holds = np.array([[term in text for term in "abcdefghij"] for text in texts])
    vectors = holds * np.sqrt(np.log1p(20 / holds.sum(axis=0)))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    apart = 1 - np.eye(20)
    cosines = vectors @ vectors.T * apart
    excess = (cosines - cosines.mean()) * apart
    members = rng.random((4, 20)) < 0.4

    similarity = Similarity([set()] * 20, texts)
    groups = incidence([np.flatnonzero(row) for row in members], 20)
    cohesion = (members @ excess * members).sum(axis=1) / members.sum(axis=1)
    assert similarity.cohesion(groups) == pytest.approx(cohesion)
    assert similarity.pull(members) == pytest.approx(members @ excess / np.sqrt(members @ apart))


def test_leaves_that_share_a_secondary_label_are_fused_under_it():
    texts = [{"verdi", "opera"}] * 2 + [{"verdi"}] + [{"tenor", "opera"}] * 2 + [{"tenor"}]
    texts += [{str(number)} for number in range(20)]
    weights = {
        Phrase(frozenset([term]), {i for i, text in enumerate(texts) if term in text}, []): 1.0
        for term in ("verdi", "tenor", "opera")
    }
    organizer = Organizer(weights, Similarity([set()] * len(texts), texts))
    verdi, tenor, opera = organizer.leaves
    [fused] = organizer.abstract([verdi, tenor])
    assert (fused.phrase, fused.documents) == (opera.phrase, {0, 1, 2, 3, 4, 5})
