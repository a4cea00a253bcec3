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
    n_clusters: int
    n_left_over: int
    cohesion: float | None
    comparisons: int | None
    route: str | None
    entries: list[Entry]  # the largest clusters, and the leftover
    curve: list[tuple[int, int]]  # ranks and sizes

    @property
    def largest(self) -> int:
        return self.curve[0][1] if self.curve else 0

    @property
    def largest_entry(self) -> int:
        return max((entry.size for entry in self.entries if entry.label is not None), default=0)


def summarize(result: Result, corpus: Corpus, *, is_tree: bool) -> Summary:
    """A tree's clusters are its leaves. A topic's children are only aspects of it."""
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

    counted = result.leaves() if is_tree else named
    sizes = sorted((len(each.ids) for each in counted if each.label is not None), reverse=True)
    ranks = sorted({round(len(sizes) ** (step / _POINTS)) for step in range(_POINTS + 1)})
    return Summary(
        n_clusters=len(sizes),
        n_left_over=sum(len(cluster.ids) for cluster in leftover),
        cohesion=result.cohesion,
        comparisons=result.comparisons,
        route=printable(result.route.label or "") if result.route else None,
        entries=list(map(entry, shown)),
        curve=[(rank, sizes[rank - 1]) for rank in ranks] if sizes else [],
    )
