"""Running one mode on a corpus."""

from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

import clustering
from clustering.ccc import Components, LinkRule, ccc
from clustering.streaming import stream_clusters
from food_db.dictionary import Dictionary
from food_db.kinship import kinship
from recipes_site.errors import UserError
from recipes_site.lab.engine.corpus import Corpus
from recipes_site.lab.engine.describing import Cluster, Result, describe
from recipes_site.lab.engine.parameters import Values
from recipes_site.topics import find_topics

if TYPE_CHECKING:
    from clustering.snippet import Topic

# Characters: about 150,000 titles, or 25,000 web snippets.
MAX_SNIPPET_TEXT = 5_000_000


def run_mode(mode: str, corpus: Corpus, values: Values, dictionary: Dictionary) -> Result:
    """`values` has all the mode's parameters."""
    if not corpus.ids:
        return Result([])
    match mode:
        case "bisection":
            return _bisection(corpus, **values)
        case "ccc":
            found = ccc(corpus.rows(), link_rule(values), seed=values["seed"])
            return describe_components(corpus, found)
        case "streaming":
            streamed = stream_clusters(corpus.chunks(), **values)
            result = describe(corpus, streamed.labels, least_size=2)
            result.comparisons = int(sum(streamed.comparisons))
            return result
        case "snippet":
            return _snippet(corpus, values, dictionary)
        case _:
            return _partition(corpus, dictionary, **values)


def link_rule(values: Values) -> LinkRule:
    return LinkRule(**{name: value for name, value in values.items() if name != "seed"})


def describe_components(corpus: Corpus, found: Components) -> Result:
    result = describe(corpus, found.labels, least_size=2)
    result.comparisons = found.links.comparisons
    return result


def _bisection(corpus: Corpus, *, tree: bool, **values: int) -> Result:
    found = clustering.repeated_bisection(corpus.rows().to_csr(), **values)  # type: ignore[arg-type]
    return describe(corpus, found.labels, found.tree if tree else None)


def _partition(
    corpus: Corpus, dictionary: Dictionary, *, terms: str, tree: bool, seed: int, **values: object
) -> Result:
    matrix, query = corpus.rows().to_csr(), np.zeros((1, len(corpus.names)))
    query[0, corpus.query_columns] = 1
    related = kinship(corpus.names, dictionary) if terms == "dictionary" else None
    if values["direction"] == "vertical":
        named = corpus.named_columns()
        if not len(named):
            return Result([])
        matrix, query, corpus = matrix[:, named], query[:, named], corpus.transposed()
    model = clustering.SimilarityPartitioning(**values, term_similarity=related, random_state=seed)  # type: ignore[arg-type]
    model.fit(matrix)
    routed = int(model.predict(sparse.csr_array(query))[0]) if query.any() else -1
    return describe(corpus, model.labels_, model.tree_ if tree else None, routed=routed)


def _snippet(corpus: Corpus, values: Values, dictionary: Dictionary) -> Result:
    from clustering.snippet import Snippet

    if corpus.kind == "matrix":
        raise UserError("snippet mode needs text, and this is a matrix")
    if sum(len(each.title + each.excerpt) for each in corpus.documents()) > MAX_SNIPPET_TEXT:
        raise UserError(f"snippet mode takes up to {MAX_SNIPPET_TEXT:,} characters of text")
    snippets = [
        Snippet(id, each.title, each.excerpt, each.url)
        for id, each in zip(corpus.ids, corpus.documents(), strict=True)
    ]
    texts = {each.id: f"{each.title} {each.snippet}".casefold() for each in snippets}
    topics = find_topics(snippets, corpus.query, dictionary, **values)
    return Result([_cluster(topic, texts) for topic in topics])


def _cluster(topic: "Topic", texts: dict[str, str]) -> Cluster:
    """The documents that spell out the label come first."""
    label = (topic.label or "").casefold()
    ids = sorted(topic.ids, key=lambda id: label not in texts[id])
    return Cluster(topic.label, ids, [_cluster(child, texts) for child in topic.children])
