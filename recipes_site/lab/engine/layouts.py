"""A result as lines of text."""

from collections.abc import Iterator

from recipes_site.lab.engine.corpus import Corpus, Document
from recipes_site.lab.engine.describing import Cluster, Result
from recipes_site.scanning.report import one_line

_WIDTH = 80


def tree_lines(result: Result, corpus: Corpus, examples: int) -> Iterator[str]:
    """Each cluster with its size, and under each leaf its first documents."""
    shown = corpus.documents_with({id for leaf in result.leaves() for id in leaf.ids[:examples]})

    def lines(cluster: Cluster, lead: str, indent: str) -> Iterator[str]:
        mark = "  ← the query" if cluster is result.route else ""
        yield f"{lead}{one_line(cluster.label or '(the rest)')} ({len(cluster.ids):,}){mark}"
        for child in cluster.children:
            branch, below = ("└─ ", "   ") if child is cluster.children[-1] else ("├─ ", "│  ")
            yield from lines(child, indent + branch, indent + below)
        for id in [] if cluster.children else cluster.ids[:examples]:
            document = shown.get(id, Document(""))
            text = " — ".join(filter(None, [document.title, document.excerpt]))
            yield one_line(f"{indent}    {id}  {text[:_WIDTH]}").rstrip()

    for cluster in result.clusters:
        yield from lines(cluster, "", "")


def bayon_lines(result: Result, *, overlapping: bool) -> Iterator[str]:
    """A cluster's number and its ids, separated by tabs. A leftover is a cluster of one.

    A topic holds more than its subtopics do, so `overlapping` results give their top level.
    """
    clusters = result.clusters if overlapping else result.leaves()
    groups = (
        ids
        for each in clusters
        for ids in ([each.ids] if each.label else zip(each.ids, strict=True))
    )
    for number, ids in enumerate(groups, 1):
        yield "\t".join([str(number), *map(one_line, ids)])
