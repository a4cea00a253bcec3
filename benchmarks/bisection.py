"""Repeated bisection beside scikit-learn, and the two stages at the sizes that they run at."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.cluster import BisectingKMeans, KMeans
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.data.corpora import CLUTO_SETS, cluto_set, english_recipes, tfidf
from benchmarks.harness.measuring import Line, best_time, print_table
from clustering import RepeatedBisection, cluster_twice
from clustering.centres import i2
from clustering.rows import unit_rows

SIZES = ((28_525, 230), (90_000, 1_000))
SEEDS = range(5)
PEER = "BisectingKMeans"
METHODS: dict[str, Callable[..., Any]] = {
    PEER: BisectingKMeans,
    "RepeatedBisection": RepeatedBisection,
    "RepeatedBisection, refined": partial(RepeatedBisection, refine=True),
}


def speed_and_i2(corpus: sparse.csr_matrix) -> Iterator[Line]:
    """The best time and the mean I2 over the seeds. Methods take turns, to share any noise."""
    for n_rows, n_clusters in SIZES:
        matrix = corpus[:n_rows]
        rows = unit_rows(matrix)
        times: dict[str, list[float]] = {name: [] for name in METHODS}
        scores: dict[str, list[float]] = {name: [] for name in METHODS}
        for seed in SEEDS:
            for name, method in METHODS.items():
                fit = partial(method(n_clusters, random_state=seed).fit_predict, matrix)
                seconds, labels = best_time(fit, repeats=2)
                times[name].append(seconds)
                scores[name].append(i2(rows, labels.astype(np.int32)) / n_rows)
        for name in METHODS:
            seconds, score = min(times[name]), np.mean(scores[name])
            speed, quality = min(times[PEER]) / seconds, score / np.mean(scores[PEER])
            yield [
                f"{n_rows:,} into {n_clusters:,}",
                name,
                seconds,
                f"{speed:.1f}x",
                score,
                quality,
            ]


def cluto_nmi() -> Iterator[Line]:
    """Agreement with each set's classes, given their number, as a mean over the seeds."""
    sets = [cluto_set(name) for name in CLUTO_SETS]
    for name, method in {"KMeans": KMeans, **METHODS}.items():
        scores = [
            np.mean([_nmi(method, matrix, classes, seed) for seed in SEEDS])
            for matrix, classes in sets
        ]
        yield [name, *scores, np.mean(scores)]


def _nmi(method: Callable[..., Any], matrix: Any, classes: NDArray[np.int64], seed: int) -> float:
    labels = method(len(set(classes)), random_state=seed).fit_predict(matrix)
    return float(normalized_mutual_info_score(classes, labels))


def generated_recipes(n_rows: int) -> tuple[Any, Any, Any, NDArray[np.int64]]:
    """The arguments of `cluster_twice`: 700 dishes, 30 methods and 1,500 ingredients, all Zipfian.

    A tenth of the titles name no dish and a third name a method. Of a row's twelve draws of an
    ingredient, half follow its dish's own ranking, and the first is also in the title.
    """
    rng = np.random.default_rng(0)

    def zipf(n_values: int, *shape: int) -> NDArray[np.int64]:
        odds = 1 / np.arange(1, n_values + 1)
        return rng.choice(n_values, shape, p=odds / odds.sum())

    def marks(columns: NDArray[np.int64], n_columns: int) -> sparse.csr_array:
        row, place = np.nonzero(columns >= 0)
        entries = (np.ones(len(row), bool), (row, columns[row, place]))
        return sparse.csr_array(entries, shape=(n_rows, n_columns)).astype(np.float32)

    dishes = np.where(rng.random((n_rows, 1)) < 0.1, -1, zipf(700, n_rows, 1))
    methods = np.where(rng.random((n_rows, 1)) < 1 / 3, zipf(30, n_rows, 1), -1)
    terms = np.hstack([(zipf(1500, n_rows, 6) + 37 * dishes) % 1500, zipf(1500, n_rows, 6)])
    features = sparse.hstack([marks(dishes, 700), 0.5 * marks(methods, 30)], format="csr")
    return features, marks(terms[:, :1], 1500), marks(terms, 1500), dishes.ravel()


def two_stages() -> Iterator[Line]:
    """The time of `cluster_twice` with its defaults, and what it makes."""
    for n_rows in (28_000, 90_000, 200_000, 2_000_000):
        seconds, result = best_time(partial(cluster_twice, *generated_recipes(n_rows)), repeats=2)
        sizes = np.percentile(np.bincount(result.clusters), [5, 50, 95], method="nearest")
        yield [f"{n_rows:,}", seconds, result.groups.max() + 1, " / ".join(map(str, sizes))]


def main() -> None:
    for name, plain in (("pruned", False), ("plain", True)):
        print_table(
            f"Recipes as {name} TF-IDF",
            ["rows", "method", "seconds", "speed", "I2 per row", "I2 ratio"],
            speed_and_i2(tfidf(english_recipes(), plain)),
        )
    print_table("NMI on the CLUTO sets", ["method", *CLUTO_SETS, "mean"], cluto_nmi())
    print_table(
        "Both stages on generated recipes",
        ["rows", "seconds", "groups", "cluster size 5% / 50% / 95%"],
        two_stages(),
    )


if __name__ == "__main__":
    main()
