"""`niban`, `food_db`, detection and `clustering`, called from Python."""

import gc
from collections.abc import Callable
from functools import partial

from scipy import sparse
from sklearn.cluster import BisectingKMeans, KMeans, MiniBatchKMeans

import clustering
import niban
from benchmarks.data.corpora import tfidf
from benchmarks.harness.measuring import best_time
from benchmarks.peers import engine as peers
from benchmarks.speed.figures import Cost, Measured
from benchmarks.speed.workload import Workload, fields
from clustering.partition import cooccurrence, relations
from clustering.rows import as_rows, unit_rows
from clustering.snippet import Snippet
from food_db.analyzer import analyze
from food_db.dictionary import load_dictionary
from food_db.tokenizer import japanese_tokenizer
from recipes_site.detection.clusters import cluster_recipes
from recipes_site.detection.options import Options
from recipes_site.detection.pipeline import detect
from recipes_site.detection.posts import posts_of
from recipes_site.recipes.readers import read

TITLE = "The library, at the best of three calls"
_CLUSTERS, _PARTITIONS, _QUERIES, _LINKED = 100, 20, 200, 0.5


def measure(work: Workload) -> Measured:
    dictionary, options = load_dictionary(), Options()
    file = work.file
    gc.freeze()  # or else each collection would walk every workload's recipes
    yield "read", _cost(lambda: list(read(file)))
    yield "analyze", _cost(partial(analyze, work.records, dictionary))
    analysis = analyze(work.records, dictionary)
    posts = posts_of((None, record.author, record.posted_at) for record in work.records)
    yield "both clustering stages", _cost(partial(cluster_recipes, analysis, dictionary, options))
    yield "detect", _cost(partial(detect, analysis, posts, dictionary, options))
    rows = list(map(fields, work.records))
    yield "niban.scan", _cost(partial(niban.scan, rows))
    yield "niban.Index", _cost(partial(niban.Index, rows))
    yield "Index.check", _cost(partial(niban.Index(rows).check, fields(work.drafts[0])))
    yield from _estimators(tfidf(rows))

    snippets = [Snippet(each.id, each.title, each.directions[0]) for each in work.drafts]
    tokenizer = japanese_tokenizer(dictionary)
    ours = _cost(partial(clustering.cluster_snippets, snippets, tokenizer=tokenizer))
    theirs = peers.at_its_best(partial(peers.k_means_topics, snippets))
    yield "cluster_snippets, a tenth as many", ours.beside("TF-IDF and KMeans", theirs)


def _estimators(matrix: sparse.csr_matrix) -> Measured:
    def beside(cost: Cost, peer: Callable, n_clusters: int) -> Cost:
        fit = partial(peer(n_clusters, random_state=0).fit, matrix)
        return cost.beside(peer.__name__, peers.at_its_best(fit))

    model = clustering.RepeatedBisection(_CLUSTERS, random_state=0)
    yield "RepeatedBisection", beside(_cost(partial(model.fit, matrix)), BisectingKMeans, _CLUSTERS)
    yield "RepeatedBisection.predict", _cost(partial(model.predict, matrix))

    model = clustering.ConnectedComponentsClustering(_LINKED, metric="cosine", random_state=0)
    exact, _ = best_time(partial(peers.exact_components, matrix, _LINKED), repeats=1)
    cost = _cost(partial(model.fit, matrix))
    yield "ConnectedComponentsClustering", cost.beside("the exact graph", exact)

    model = clustering.StreamingClustering(0.15, random_state=0)
    cost = _cost(partial(model.fit, matrix))
    yield "StreamingClustering", beside(cost, MiniBatchKMeans, model.n_clusters_)

    model = clustering.SimilarityPartitioning(_PARTITIONS, random_state=0)
    yield "SimilarityPartitioning", beside(_cost(partial(model.fit, matrix)), KMeans, _PARTITIONS)

    terms, queries = cooccurrence(unit_rows(matrix)), matrix[:_QUERIES]
    cost = _cost(partial(relations, as_rows(matrix), as_rows(queries), "soft", terms))
    gensim, _ = best_time(peers.soft_cosines(matrix, queries, terms))
    yield f"soft cosine, {_QUERIES} queries", cost.beside("gensim", gensim)


def _cost(call: Callable[[], object]) -> Cost:
    return Cost(best_time(call)[0])
