"""Snippet clustering: quality on AMBIENT, speed against k-means, and what category ranks gain.

python -m benchmarks.snippet
"""

import csv
import itertools
from collections import defaultdict
from functools import partial
from statistics import mean
from unittest.mock import patch

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.data.ambient import Search, ambient, subtopic_f1, topics
from benchmarks.data.corpora import ENGLISH, data_path
from benchmarks.harness.measuring import best_time, print_table
from benchmarks.peers.engine import k_means_topics
from clustering.snippet import CategoryRanks, Snippet, hierarchy, similarity
from food_db.analysis import main_dishes
from food_db.analyzer import analyze_titles
from food_db.dictionary import load_dictionary
from food_db.text.lexicon import NO_TERM
from food_db.tokenizer import japanese_tokenizer
from recipes_site.recipes.readers import read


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


def category_gain() -> None:
    """Topics of recipe titles against their labelled dishes, with the ranks of a site's own."""
    dictionary, files = load_dictionary(), map(data_path, (ENGLISH[0], "ja-rakuten.jsonl.gz"))
    titles = {str(r.id): r.title for file in files for batch in read(file) for r in batch.records}
    dishes = main_dishes(analyze_titles(titles.values(), dictionary), dictionary).tolist()
    texts = (
        ("/".join(dictionary[term].en for term in reversed(dictionary.lineage(dish))), title)
        for dish, title in zip(dishes, titles.values(), strict=True)
        if dish != NO_TERM
    )
    tokenizer, rows = japanese_tokenizer(dictionary), []
    ranks = CategoryRanks.build(texts, tokenizer=tokenizer)
    for name, query in _table("dishes/queries.tsv"):
        labels, by_dish = _table(f"dishes/{name}.tsv"), defaultdict(set)
        for id, dish in labels:
            by_dish[dish].add(id)
        by_dish.pop("?", None)
        search = Search(query, [Snippet(id, titles[id]) for id, _ in labels], [*by_dish.values()])
        found = (topics(search, tokenizer=tokenizer, categories=each) for each in (None, ranks))
        rows.append([name, *(subtopic_f1(search, each) for each in found)])
    means = np.mean([row[1:] for row in rows], axis=0)
    header = ["search", "without category ranks", "with them"]
    print_table("Subtopic F1 on recipe titles", header, [*rows, ["mean", *means]])


def _table(name: str) -> list[list[str]]:
    return list(csv.reader(data_path(name).read_text("utf-8").splitlines()[1:], delimiter="\t"))


if __name__ == "__main__":
    judged_searches = ambient()
    compare(judged_searches)
    split_half(judged_searches)
    category_gain()
