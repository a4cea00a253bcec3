"""The hierarchical organizer: abstraction, pruning and fusion, level by level."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clustering.snippet.phrases import Phrase
from clustering.snippet.similarity import Similarity, incidence

# Each level keeps at most this many clusters for every topic that is asked for.
LEVEL_WIDTHS = (3, 2, 1)
# The paper's c: a phrase in this share of a cluster's documents is one of its secondary labels.
SECONDARY_SHARE = 0.5
# A cluster is redundant unless this share of its documents is not covered yet.
MIN_NEW_SHARE = 0.3
# A document also joins a topic that attracts it this strongly, relative to its best topic.
OVERLAP = 0.6
# Below this, a document resembles a topic too little to join it.
MIN_PULL = 0.025
# Two topics are one when one holds this share of the other.
TWIN_SHARE = 0.6
SETTLING_ROUNDS = 2
# At least this share of a topic's documents hold its label.
MIN_LABELLED_SHARE = 0.4


class Cluster(NamedTuple):
    phrase: Phrase
    """The primary label."""
    documents: set[int]
    rank: float


def prune(clusters: Sequence[Cluster], limit: int) -> list[Cluster]:
    """Greedy cover: keep taking the cluster with the most rank in documents not yet covered."""
    heap = [(-cluster.rank, i) for i, cluster in enumerate(clusters) if cluster.rank > 0]
    heapq.heapify(heap)
    chosen: list[Cluster] = []
    covered: set[int] = set()
    while heap and len(chosen) < limit:
        _, i = heapq.heappop(heap)
        cluster = clusters[i]
        new = len(cluster.documents - covered)
        share = new / len(cluster.documents)
        if new < 2 or share < MIN_NEW_SHARE:
            continue
        # Gains only fall, so a fresh gain that beats every stale one is the best.
        entry = (-cluster.rank * share, i)
        if heap and entry > heap[0]:
            heapq.heappush(heap, entry)
        else:
            chosen.append(cluster)
            covered |= cluster.documents
    return chosen


class Organizer:
    """Builds clusters from phrases. `weights` scales each phrase's rank by background knowledge."""

    def __init__(self, weights: dict[Phrase, float], similarity: Similarity) -> None:
        self._weights, self._similarity = weights, similarity
        self._phrases = list(weights)
        self._holders = incidence([p.documents for p in weights], similarity.n_documents)
        self.leaves = self._ranked(self._phrases, [phrase.documents for phrase in weights])

    def levels(self, max_topics: int) -> list[list[Cluster]]:
        """The pruned leaves, then each coarser level up to the topics."""
        levels = [prune(self.leaves, LEVEL_WIDTHS[0] * max_topics)]
        for width in LEVEL_WIDTHS[1:]:
            levels.append(prune(self.abstract(levels[-1]) + levels[-1], width * max_topics))
        return levels

    def abstract(self, clusters: list[Cluster]) -> list[Cluster]:
        """Fuse the clusters whose signatures share a label, under that label."""
        signed = self.shared_documents([cluster.documents for cluster in clusters])
        signed = signed > SECONDARY_SHARE * np.array([len(c.documents) for c in clusters])
        shared = np.flatnonzero(signed.sum(axis=1) > 1)
        labels = [self._phrases[i] for i in shared]
        unions = [
            label.documents.union(*(clusters[child].documents for child in children.nonzero()[0]))
            for label, children in zip(labels, signed[shared], strict=True)
        ]
        return self._ranked(labels, unions)

    def _ranked(self, labels: list[Phrase], groups: list[set[int]]) -> list[Cluster]:
        cohesion = self._similarity.cohesion(incidence(groups, self._similarity.n_documents))
        return [
            Cluster(label, group, rank * self._weights[label])
            for label, group, rank in zip(labels, groups, cohesion.tolist(), strict=True)
        ]

    def shared_documents(self, groups: Sequence[set[int]]) -> np.ndarray:
        """How many documents of each group hold each leaf's phrase: shape (leaves, groups)."""
        return np.asarray(self._holders @ self._members(groups).T)

    def _members(self, groups: Sequence[set[int]]) -> np.ndarray:
        members = np.zeros((len(groups), self._similarity.n_documents), bool)
        for row, group in zip(members, groups, strict=True):
            row[list(group)] = True
        return members

    def settle(self, clusters: list[Cluster]) -> list[set[int]]:
        """Move each document to the topics it resembles most, whether or not it has their label.

        A snippet is too short to be sure to hold the phrase that names its topic.
        """
        members = self._members([cluster.documents for cluster in clusters])
        for _ in range(SETTLING_ROUNDS):
            pull = self._similarity.pull(members)
            members = (pull >= OVERLAP * pull.max(axis=0, initial=0)) & (pull > MIN_PULL)
            members = _fuse_twins(members)
        return [set(row.nonzero()[0].tolist()) for row in members]

    def narrow(self, group: set[int], label: Phrase) -> set[int]:
        """Keep a topic true to its name: shed the members least like those that hold it."""
        core = group & label.documents
        room = int(len(core) / MIN_LABELLED_SHARE) - len(core)
        if len(group) <= len(core) + room:
            return group
        pull = self._similarity.pull(self._members([core]))[0]
        return core.union(sorted(group - core, key=lambda d: (-pull[d], d))[:room])


def _fuse_twins(members: np.ndarray) -> np.ndarray:
    """Fold each group into an earlier one that already has most of its documents."""
    kept = np.zeros_like(members)
    for position, group in enumerate(members):
        shared = kept[:, group].sum(axis=1)
        twin = shared.argmax()
        kept[twin if shared[twin] > TWIN_SHARE * group.sum() else position] |= group
    return kept[kept.any(axis=1)]
