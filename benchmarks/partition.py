"""Query routing beside k-means, soft cosine beside gensim, and memory at 100,000 rows."""

import tracemalloc
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.cluster import KMeans

from benchmarks.data.corpora import CLUTO_SETS, cluto_set, recipe_tfidf, weighted_s30
from benchmarks.harness.measuring import Line, best_time, print_table
from benchmarks.peers.engine import soft_cosines
from clustering import SimilarityPartitioning
from clustering.metrics import routing_scores
from clustering.partition import SIMILARITIES, cooccurrence, relations
from clustering.rows import as_rows, unit_rows

N_QUERIES = 1000
PEER = "k-means"


def methods(n_classes: int, terms: Any, seed: int) -> Iterator[tuple[str, Any]]:
    yield PEER, KMeans(n_classes, random_state=seed)
    for refine in (True, False):
        for similarity in SIMILARITIES:
            options = {"similarity": similarity, "term_similarity": terms, "refine": refine}
            name = f"{similarity}, {'refined' if refine else 'as in the paper'}"
            yield name, SimilarityPartitioning(n_classes, random_state=seed, **options)


def routed(name: str) -> dict[str, np.ndarray]:
    """Each method's precision and recall. At most a fifth of a set is held out at a time."""
    matrix, classes = cluto_set(name)
    totals: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(2))
    step = len(classes) // 5
    for seed, asked in enumerate(range(0, N_QUERIES, step)):
        order = np.random.default_rng(seed).permutation(len(classes))
        held, kept = np.split(order, [min(step, N_QUERIES - asked)])
        terms = cooccurrence(unit_rows(matrix[kept])).to_csr()
        for method, model in methods(len(set(classes)), terms, seed):
            labels, answers = model.fit_predict(matrix[kept]), model.predict(matrix[held])
            scores = routing_scores(classes[kept], labels, classes[held], answers)
            totals[method] += np.multiply(scores, len(held) / N_QUERIES)
    return totals


def f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall)


def routing() -> Iterator[Line]:
    sets = [routed(name) for name in CLUTO_SETS]
    means = {method: np.mean([each[method] for each in sets], axis=0) for method in sets[0]}
    for method, mean in means.items():
        by_set = [f"{f1(*each[method]):.2f}" for each in sets]
        yield [method, *mean, f1(*mean), f"{f1(*mean) / f1(*means[PEER]):.2f}x", *by_set]


def soft_cosine() -> Iterator[Line]:
    """Every document against some queries. Each side gets its input in its own format."""
    for name, matrix in (("la1", cluto_set("la1")[0]), ("recipes", recipe_tfidf()[:20_000])):
        terms = cooccurrence(unit_rows(matrix))
        both = (matrix, matrix[:N_QUERIES])
        documents, queries = map(as_rows, both)
        ours, table = best_time(partial(relations, documents, queries, "soft", terms), repeats=7)
        theirs, expected = best_time(soft_cosines(*both, terms), repeats=7)
        difference = f"{np.abs(table - expected.toarray()).max():.0e}"
        shape = f"{name}, {len(table):,} x {N_QUERIES:,}"
        yield [shape, ours, theirs, f"{theirs / ours:.1f}x", difference]


def at_scale() -> Iterator[Line]:
    """The peak is of all allocations that Python traces, NumPy's and Numba's included."""
    matrix = weighted_s30(100_000)[0]
    for similarity, direction in (
        *((similarity, "horizontal") for similarity in SIMILARITIES),
        ("cosine", "vertical"),
    ):
        model = SimilarityPartitioning(10, similarity=similarity, direction=direction)
        fit = partial(model.set_params(random_state=0).fit, matrix)
        seconds, _ = best_time(fit, repeats=1)
        tracemalloc.start()
        fit()
        yield [similarity, direction, seconds, round(tracemalloc.get_traced_memory()[1] / 1e6)]
        tracemalloc.stop()


def main() -> None:
    header = ["method", "precision", "recall", "F1", "to k-means", *CLUTO_SETS]
    print_table(f"Routing {N_QUERIES:,} held-out queries in each CLUTO set", header, routing())
    header = ["pairs", "seconds", "gensim's", "speed", "largest difference"]
    print_table("Soft cosine", header, soft_cosine())
    header = ["similarity", "direction", "seconds", "peak MB"]
    print_table("100,000 rows of S30 into 10 partitions", header, at_scale())


if __name__ == "__main__":
    main()
