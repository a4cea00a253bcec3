"""CCC and streaming on S30 beside the paper's figures, and CCC beside the exact link graph."""

import argparse
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from benchmarks.data.corpora import weighted_s30
from benchmarks.harness.measuring import Line, best_time, print_table
from benchmarks.peers.engine import exact_components
from clustering import ConnectedComponentsClustering
from clustering.ccc import LinkRule, ccc
from clustering.metrics import entropies
from clustering.rows import Ints, Rows, as_rows
from clustering.s30 import CLASSES, NOISE_FEATURES, make_s30
from clustering.streaming import stream_clusters

PLOT = Path(__file__).resolve().parents[1] / "docs" / "engine" / "s30-curve.svg"
# The paper aims at 0.15. Samples differ widely, so thresholds are chosen with room to spare.
TUNING_IMPURITY = 0.1
THRESHOLDS = [hundredths / 100 for hundredths in (*range(7, 17), 19, 22, 26)]
# Thresholds are chosen on some samples of S30, and reported on others.
TUNING_SEEDS, REPORTED_SEEDS = range(10), range(10, 30)
PUBLISHED = {
    "paper: CCC": ("", 0.15, 1.53, 648, 478, "2.20M"),
    "paper: first pass": ("", 0.08, 7.64, 755, 66, "4.20M"),
    "paper: two passes": ("", 0.15, 1.10, 184, 66, "4.27M"),
}
PUBLISHED_LARGEST = {
    "paper: CCC": "1:6113 2:1405 3:582 4:321 5:170 6:134 7:96 9:40 4:38 8:37 1:32 10:30",
    "paper: two passes": "1:3302 1:3087 2:1573 3:636 4:323 5:192 6:150 7:100 8:68 9:58 10:36 2:18",
}


@cache
def sample(seed: int, weighting: str) -> tuple[Rows, np.ndarray]:
    matrix, classes = make_s30(seed=seed)
    if weighting == "quiet":  # as if an item's noise were rounded down: 0.9 features become none
        own, noise = matrix[:, :-NOISE_FEATURES], matrix[:, -NOISE_FEATURES:]
        matrix = sparse.hstack([own, noise.multiply(own.sum(axis=1)[:, None] > 3)], "csr")
        matrix.eliminate_zeros()
    if weighting != "binary":
        matrix = TfidfTransformer().fit_transform(matrix)
    return as_rows(matrix), classes


def linked(rows: Rows, threshold: float, seed: int, min_shared: int = 1) -> tuple[Ints, int]:
    labels, links = ccc(rows, LinkRule(threshold, min_shared=min_shared), seed=seed)
    return labels, links.comparisons


def streamed(
    rows: Rows, threshold: float, seed: int, merge: float | None = None, metric: str = "dice"
) -> tuple[Ints, int]:
    result = stream_clusters([rows], threshold, merge, metric=metric, seed=seed)
    return result.labels, sum(result.comparisons)


class Method(NamedTuple):
    weighting: str
    cluster: Callable[[Rows, float, int], tuple[Ints, int]]

    def measure(self, threshold: float, seeds: range) -> np.ndarray:
        """The means of E_t, E_c, clusters, singletons and comparisons."""
        figures = []
        for seed in seeds:
            rows, classes = sample(seed, self.weighting)
            labels, comparisons = self.cluster(rows, threshold, seed)
            sizes = np.bincount(labels)
            figures.append([*entropies(classes, labels), len(sizes), sum(sizes == 1), comparisons])
        return np.mean(figures, axis=0)


BEST_CCC, BEST_STREAM = "CCC, TF-IDF, min_shared=2", "two passes, TF-IDF"
METHODS = {
    BEST_CCC: Method("tfidf", partial(linked, min_shared=2)),
    "CCC, TF-IDF": Method("tfidf", linked),
    "CCC, binary": Method("binary", linked),
    "CCC, TF-IDF, shortest items noiseless": Method("quiet", linked),
    "one pass, TF-IDF": Method("tfidf", streamed),
    BEST_STREAM: Method("tfidf", partial(streamed, merge=0.12)),
    "two passes, TF-IDF, cosine": Method("tfidf", partial(streamed, merge=0.12, metric="cosine")),
}


def table_2() -> Iterator[Line]:
    rows, classes = sample(0, "binary")
    for number, (_, _, published_length) in enumerate(CLASSES):
        items = rows.to_csr()[classes == number]
        own, noise = items[:, :-NOISE_FEATURES], items[:, -NOISE_FEATURES:]
        some = own[:1000]
        disjoint = 1 - (some @ some.T).nnz / some.shape[0] ** 2
        count = items.shape[0]
        yield [number + 1, count, own.nnz / count, published_length, noise.nnz / count, disjoint]


def chosen_threshold(curve: np.ndarray) -> float:
    """The threshold of least E_c among those within `TUNING_IMPURITY`, or else of least E_t."""
    impurity, dispersion = curve[:, :2].T
    return THRESHOLDS[np.lexsort((dispersion, impurity.clip(min=TUNING_IMPURITY)))[0]]


def table_3(thresholds: dict[str, float]) -> Iterator[Line]:
    yield from ([name, *figures] for name, figures in PUBLISHED.items())
    for name, threshold in thresholds.items():
        *both, clusters, singletons, comparisons = METHODS[name].measure(threshold, REPORTED_SEEDS)
        counts = [round(clusters), round(singletons), f"{comparisons / 1e6:.2f}M"]
        yield [name, f"{threshold:.2f}", *both, *counts]


def table_4(thresholds: dict[str, float]) -> Iterator[Line]:
    yield from map(list, PUBLISHED_LARGEST.items())
    for name in (BEST_CCC, BEST_STREAM):
        rows, classes = sample(REPORTED_SEEDS[0], METHODS[name].weighting)
        labels, _ = METHODS[name].cluster(rows, thresholds[name], REPORTED_SEEDS[0])
        largest = np.argsort(-np.bincount(labels), kind="stable")[:12]
        counts = [np.bincount(classes[labels == label]) for label in largest]
        yield [name, " ".join(f"{count.argmax() + 1}:{count.sum()}" for count in counts)]


def plot(curves: dict[str, np.ndarray], path: Path) -> None:
    figure = Figure(figsize=(9, 4.5), layout="constrained")
    axes = figure.subplots()
    for name, curve in curves.items():
        axes.plot(*curve[:, :2].T, ".-" if name.startswith("CCC") else ".--", label=name)
    for (name, figures), marker in zip(PUBLISHED.items(), "*s^", strict=True):
        axes.plot(*figures[1:3], marker, color="black", label=name)
    axes.set(xlim=(0, 0.4), ylim=(0, 10), title="S30 as the threshold varies (lower left is best)")
    axes.set(xlabel="E_t: cluster impurity (bits)", ylabel="E_c: class dispersion (bits)")
    figure.legend(loc="outside right center", frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": path.name}):
        figure.savefig(path, metadata={"Date": None})


def speed(threshold: float, sizes: list[int], exact_size: int) -> Iterator[Line]:
    estimator = ConnectedComponentsClustering(threshold, min_shared=2, random_state=0)
    for size in sizes:
        matrix, classes = weighted_s30(size)
        seconds, labels = best_time(partial(estimator.fit_predict, matrix))
        started = time.process_time()
        estimator.fit(matrix)
        each = [
            (time.process_time() - started) / size * 1e6,
            round(estimator.n_comparisons_ / size),
        ]
        yield [f"{size:,}", "CCC", seconds, *each, *entropies(classes, labels), ""]
        if size == exact_size:
            started = time.process_time()
            exact, labels = best_time(partial(exact_components, matrix, threshold), repeats=1)
            ratio = f"{exact / seconds:.0f}x"
            each = [(time.process_time() - started) / size * 1e6, size // 2]
            yield [f"{size:,}", "exact graph", exact, *each, *entropies(classes, labels), ratio]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--million", action="store_true", help="also run on 1,000,000 items")
    parser.add_argument("--plot", type=Path, default=PLOT, help="where to write the SVG curve")
    options = parser.parse_args()

    header = ["class", "items", "features", "in the paper", "noise features", "P_no"]
    print_table("Table 2: the generated S30", header, table_2())
    curves = {
        name: np.array([method.measure(threshold, TUNING_SEEDS) for threshold in THRESHOLDS])
        for name, method in METHODS.items()
    }
    plot(curves, options.plot)
    thresholds = {name: chosen_threshold(curve) for name, curve in curves.items()}
    header = ["method", "threshold", "E_t", "E_c", "clusters", "singletons", "comparisons"]
    print_table("Table 3: aiming at E_t of at most 0.15", header, table_3(thresholds))
    header = ["method", "main class:size"]
    print_table("Table 4: the twelve largest clusters", header, table_4(thresholds))
    sizes = [10_000, 100_000] + [1_000_000] * options.million
    header = ["items", "method", "seconds", "CPU µs an item", "comparisons an item", "E_t", "E_c"]
    print_table("Speed", [*header, "CCC's lead"], speed(thresholds[BEST_CCC], sizes, 100_000))


if __name__ == "__main__":
    main()
