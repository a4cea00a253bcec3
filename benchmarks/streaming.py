"""The fragmentation model beside the paper's, streaming beside MiniBatchKMeans, and its memory."""

import tempfile
import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.cluster import MiniBatchKMeans

from benchmarks.data.corpora import recipe_tfidf, weighted_s30
from benchmarks.harness.measuring import Line, best_time, print_table
from clustering import StreamingClustering
from clustering.centres import i2
from clustering.matrix_files import MatrixFile
from clustering.metrics import entropies
from clustering.rows import unit_rows
from clustering.streaming import fragment_probabilities, stream_clusters

# The paper's Table 1: the likeliest number of clusters and its chance, at 10,000 and 100,000 items.
PUBLISHED = {
    0.2: ("6 (0.626)", "8 (0.562)"),
    0.3: ("8 (0.588)", "10 (0.580)"),
    0.4: ("10 (0.510)", "13 (0.469)"),
    0.5: ("13 (0.454)", "16 (0.844)"),
    0.6: ("16 (0.941)", "16 (1.000)"),
}
S30_THRESHOLDS = (0.12, 0.12)
RECIPE_THRESHOLDS = (0.15, 0.5)


def table_1() -> Iterator[Line]:
    for p_false_negative, published in PUBLISHED.items():
        line: Line = [str(p_false_negative)]
        for n_items, theirs in zip((10_000, 100_000), published, strict=True):
            chances = fragment_probabilities(n_items, p_false_negative)
            line += [f"{chances.argmax() + 1} ({chances.max():.3f})", theirs]
        yield line


def speed() -> Iterator[Line]:
    """MiniBatchKMeans is given the number of clusters that streaming ends with."""
    for name, matrix, classes, thresholds in (
        ("S30", *weighted_s30(10_000), S30_THRESHOLDS),
        ("S30", *weighted_s30(100_000), S30_THRESHOLDS),
        ("recipes", recipe_tfidf(), None, RECIPE_THRESHOLDS),
    ):
        stream = StreamingClustering(*thresholds, random_state=0)
        ours = best_time(partial(stream.fit_predict, matrix))
        peer = MiniBatchKMeans(stream.n_clusters_, random_state=0)
        theirs = best_time(partial(peer.fit_predict, matrix), repeats=2)
        for method, (seconds, labels) in (("streaming", ours), ("MiniBatchKMeans", theirs)):
            cohesion = i2(unit_rows(matrix), labels.astype(np.int32)) / len(labels)
            quality = ("", "") if classes is None else entropies(classes, labels)
            timing = [seconds, f"{theirs[0] / seconds:.1f}x"]
            yield [
                f"{name}, {len(labels):,}",
                stream.n_clusters_,
                method,
                *timing,
                cohesion,
                *quality,
            ]


def write_tsv(matrix: sparse.csr_matrix, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for number, row in enumerate(np.split(np.arange(matrix.nnz), matrix.indptr[1:-1])):
            cells = zip(matrix.indices[row].tolist(), matrix.data[row].tolist(), strict=True)
            print(
                number,
                *(f"{column}\t{weight:.4f}" for column, weight in cells),
                sep="\t",
                file=file,
            )


def memory() -> Iterator[Line]:
    """The peak of Python's and NumPy's allocations while a file is clustered in chunks."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "s30.tsv"
        for n_items in (10_000, 100_000):
            write_tsv(weighted_s30(n_items)[0], path)
            tracemalloc.start()
            chunks = (chunk.rows for chunk in MatrixFile(path, chunk_rows=1000))
            stream_clusters(chunks, *S30_THRESHOLDS)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            yield [f"{n_items:,}", round(path.stat().st_size / 1e6), round(peak / 1e6)]


def main() -> None:
    header = ["p_fn", "10,000 items", "in the paper", "100,000 items", "in the paper"]
    print_table("Table 1: the likeliest number of clusters for one class", header, table_1())
    header = ["data", "clusters", "method", "seconds", "speed", "I2 a row", "E_t", "E_c"]
    print_table("Streaming beside MiniBatchKMeans", header, speed())
    print_table("Reading a file in chunks", ["items", "file MB", "peak MB"], memory())


if __name__ == "__main__":
    main()
