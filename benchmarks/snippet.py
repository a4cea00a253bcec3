"""Snippet clustering: quality on AMBIENT, and speed against k-means.

python -m benchmarks.snippet
"""

import itertools
from functools import partial
from statistics import mean
from unittest.mock import patch

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.data.ambient import Search, ambient, subtopic_f1, topics
from benchmarks.harness.measuring import best_time, print_table
from benchmarks.peers.engine import k_means_topics
from clustering.snippet import hierarchy, similarity


def k_means(search: Search) -> list[list[str]]:
    return k_means_topics(search.snippets)


def compare(searches: list[Search]) -> None:
    rows = []
    # One thread is k-means' fastest setting on input this small.
    with threadpool_limits(1):
        for name, method in (("snippet mode", topics), ("TF-IDF + KMeans", k_means)):
            runs = [best_time(partial(method, search), 5) for search in searches]
            f1 = mean(map(subtopic_f1, searches, (clusters for _, clusters in runs)))
            rows.append((name, f1, 1000 * mean(seconds for seconds, _ in runs)))
    print_table(
        f"AMBIENT, {len(searches)} queries of 100 snippets",
        ["method", "subtopic F1", "ms a query", "share of KMeans' time"],
        [(*row, row[2] / rows[1][2]) for row in rows],
    )


def split_half(searches: list[Search]) -> None:
    """Choose the three most sensitive constants on half the queries, and score the other half."""
    scores = []
    for overlap, pull, title in itertools.product((0.5, 0.6, 0.7), (0.01, 0.025, 0.05), (4, 6, 8)):
        with (
            patch.multiple(hierarchy, OVERLAP=overlap, MIN_PULL=pull),
            patch.object(similarity, "TITLE_TERMS", title),
        ):
            scores.append([subtopic_f1(search, topics(search)) for search in searches])
    table, random_state, held_out = np.array(scores), np.random.default_rng(0), []
    for _ in range(200):
        train, test = np.array_split(random_state.permutation(len(searches)), 2)
        held_out.append(table[table[:, train].mean(axis=1).argmax(), test].mean())
    print_table(
        f"Subtopic F1 over {len(table)} settings and 200 random splits",
        ["held-out half, mean", "standard deviation", "worst setting", "best setting"],
        [[np.mean(held_out), np.std(held_out), table.mean(axis=1).min(), table.mean(axis=1).max()]],
    )


if __name__ == "__main__":
    judged_searches = ambient()
    compare(judged_searches)
    split_half(judged_searches)
