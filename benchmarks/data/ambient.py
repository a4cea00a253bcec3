"""The judged searches of AMBIENT, and how a clustering of one is scored."""

import gzip
import itertools
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from benchmarks.data.corpora import data_path
from clustering.snippet import Snippet, cluster_snippets

MAX_CLUSTERS = 30


class Search(NamedTuple):
    query: str
    snippets: list[Snippet]
    subtopics: list[set[str]]


def ambient() -> list[Search]:
    """The AMBIENT queries that have judgments."""
    subtopics: dict[int, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for line in data_path("ambient-judgments.tsv").read_text("utf-8").splitlines():
        snippet, subtopic = line.split("\t")[:2]
        subtopics[int(snippet.split(".")[0])][subtopic].add(snippet)
    searches: dict[int, Search] = {}
    with gzip.open(data_path("ambient.jsonl.gz")) as lines:
        for row in map(json.loads, lines):
            if judged := subtopics.get(row["topic"]):
                search = searches.setdefault(
                    row["topic"], Search(row["query"], [], [*judged.values()])
                )
                search.snippets.append(Snippet(row["id"], row["title"], row["snippet"], row["url"]))
    return list(searches.values())


def subtopic_f1(search: Search, clusters: Iterable[Iterable[str]]) -> float:
    """The F1 of each subtopic's best cluster, weighted by size, over the judged snippets."""
    judged = set().union(*search.subtopics)
    found = [judged.intersection(ids) for ids in itertools.islice(clusters, MAX_CLUSTERS)]
    wanted = [ids for ids in search.subtopics if len(ids) > 1]
    best = [max((2 * len(w & c) / (len(w) + len(c)) for c in found), default=0) for w in wanted]
    return float(np.average(best, weights=list(map(len, wanted))))


def topics(search: Search, **options: Any) -> list[Sequence[str]]:
    """The labelled topics and their subtopics, breadth first."""
    found = cluster_snippets(search.snippets, search.query, **options)
    queue = [topic for topic in found if topic.label]
    for topic in queue:
        queue.extend(topic.children)
    return [topic.ids for topic in queue]
