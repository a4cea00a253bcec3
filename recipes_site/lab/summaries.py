"""The little of a result that a page shows."""

import re

import msgspec

from recipes_site.errors import printable
from recipes_site.lab.engine.corpus import Corpus, Document
from recipes_site.lab.engine.describing import Cluster, Result

_CLUSTERS, _CHILDREN, _EXAMPLES, _POINTS = 15, 10, 5, 60
_LINKABLE = re.compile(r"https?://|/recipes/\d+/$")


class Entry(msgspec.Struct):
    label: str | None
    size: int
    children: list[tuple[str, int]]
    examples: list[tuple[str, str]]  # a title, and an address or ""


class Summary(msgspec.Struct):
    n_clusters: int  # at the top level
    n_left_over: int
    cohesion: float | None
    comparisons: int | None
    route: str | None
    entries: list[Entry]  # the largest clusters, and the leftover
    curve: list[tuple[int, int]]  # ranks and sizes

    @property
    def largest(self) -> int:
        return self.curve[0][1] if self.curve else 0


def summarize(result: Result, corpus: Corpus) -> Summary:
    named = [cluster for cluster in result.clusters if cluster.label is not None]
    leftover = result.clusters[len(named) :]
    shown = named[:_CLUSTERS] + leftover
    documents = corpus.documents_with({id for cluster in shown for id in cluster.ids[:_EXAMPLES]})

    def example(id: str) -> tuple[str, str]:
        document = documents.get(id, Document(""))
        url = document.url if _LINKABLE.match(document.url) else ""
        return printable(document.title or id), printable(url)

    def entry(cluster: Cluster) -> Entry:
        return Entry(
            cluster.label and printable(cluster.label),
            len(cluster.ids),
            [(printable(c.label or ""), len(c.ids)) for c in cluster.children[:_CHILDREN]],
            list(map(example, cluster.ids[:_EXAMPLES])),
        )

    ranks = sorted({round(len(named) ** (step / _POINTS)) for step in range(_POINTS + 1)})
    return Summary(
        n_clusters=len(named),
        n_left_over=sum(len(cluster.ids) for cluster in leftover),
        cohesion=result.cohesion,
        comparisons=result.comparisons,
        route=printable(result.route.label or "") if result.route else None,
        entries=list(map(entry, shown)),
        curve=[(rank, len(named[rank - 1].ids)) for rank in ranks] if named else [],
    )
