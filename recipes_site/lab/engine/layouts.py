"""A result as lines of text."""

import re
from collections.abc import Iterator

from recipes_site.lab.engine.corpus import Corpus, Document
from recipes_site.lab.engine.describing import Cluster, Result

_WIDTH = 80
# They would break a line, or steer the terminal.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


def tree_lines(result: Result, corpus: Corpus, examples: int) -> Iterator[str]:
    """Each cluster with its size, and under each leaf its first documents."""
    shown = corpus.documents_with({id for leaf in result.leaves() for id in leaf.ids[:examples]})

    def lines(cluster: Cluster, lead: str, indent: str) -> Iterator[str]:
        mark = "  ← the query" if cluster is result.route else ""
        yield f"{lead}{_plain(cluster.label or '(the rest)')} ({len(cluster.ids):,}){mark}"
        for child in cluster.children:
            branch, below = ("└─ ", "   ") if child is cluster.children[-1] else ("├─ ", "│  ")
            yield from lines(child, indent + branch, indent + below)
        for id in [] if cluster.children else cluster.ids[:examples]:
            document = shown.get(id, Document(""))
            text = " — ".join(filter(None, [document.title, document.excerpt]))
            yield _plain(f"{indent}    {id}  {text[:_WIDTH]}").rstrip()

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
        yield "\t".join([str(number), *map(_plain, ids)])


def _plain(text: str) -> str:
    return _CONTROLS.sub(" ", text)
