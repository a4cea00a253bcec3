"""What the engine's modes are timed against."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from gensim.matutils import Sparse2Corpus
from gensim.similarities import SparseTermSimilarityMatrix
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sparse_dot_topn import sp_matmul
from threadpoolctl import threadpool_limits

from benchmarks.harness.measuring import best_time
from clustering.rows import Rows
from clustering.snippet import Snippet
from clustering.threads import thread_count
from food_db.text.characters import language_of


def at_its_best(call: Callable[[], object]) -> float:
    """The seconds of a call to scikit-learn, on one thread or on all, whichever is faster."""
    with threadpool_limits(1):
        alone, _ = best_time(call, repeats=2)
    return min(alone, best_time(call, repeats=2)[0])


def exact_components(matrix: sparse.csr_matrix, threshold: float, step: int = 500) -> np.ndarray:
    """The upper triangle of the whole link graph, in strips because it does not fit in memory."""
    n_rows = matrix.shape[0]
    labels = np.arange(n_rows, dtype=np.int32)
    for start in range(0, n_rows, step):
        strip, rest = matrix[start : start + step], matrix[start:].T.tocsr()
        # At this density a plain product is faster than `sp_matmul_topn` with a threshold.
        cosines = sp_matmul(strip, rest, n_threads=thread_count())
        cosines.data[cosines.data < threshold] = 0
        cosines.eliminate_zeros()
        edges = cosines.tocoo()
        first, second = labels[start:][edges.row], labels[start:][edges.col]
        new = first != second
        graph = sparse.coo_array((edges.data[new], (first[new], second[new])), (n_rows, n_rows))
        labels = connected_components(graph, directed=False)[1][labels]
    return labels


def soft_cosines(
    documents: sparse.csr_matrix, queries: sparse.csr_matrix, terms: Rows
) -> Callable[[], sparse.csr_matrix]:
    """Gensim's table of every document against every query, with the input ready in its format."""
    peer = SparseTermSimilarityMatrix(terms.to_csr().tocsc().astype(np.float32))
    corpora = [list(Sparse2Corpus(part, documents_columns=False)) for part in (documents, queries)]
    return partial(peer.inner_product, *corpora, normalized=(True, True))


def k_means_topics(snippets: Sequence[Snippet]) -> list[list[str]]:
    """The ids in each of 15 clusters. Japanese has no spaces, so its terms are 2-grams."""
    texts = [f"{snippet.title} {snippet.snippet}" for snippet in snippets]
    words = TfidfVectorizer(stop_words="english")
    pairs = TfidfVectorizer(analyzer="char", ngram_range=(2, 2))
    vectors = (pairs if language_of(texts[0]) == "ja" else words).fit_transform(texts)
    labels = KMeans(15, n_init=10, random_state=0).fit_predict(vectors)
    ids = np.array([snippet.id for snippet in snippets])
    return [ids[labels == label].tolist() for label in range(15)]
