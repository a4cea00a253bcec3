"""The labelled pairs that the verifier is fitted and measured on, with their collections."""

import csv
import gzip
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.data.corpora import ENGLISH, JAPANESE, data_path
from food_db.analysis import Analysis
from food_db.analyzer import analyze
from food_db.dictionary import load_dictionary
from recipes_site.detection.candidates.neighbours import find_candidates
from recipes_site.detection.candidates.outlines import outlines_of
from recipes_site.detection.clusters import cluster_recipes
from recipes_site.detection.options import Options
from recipes_site.detection.posts import Posts, posts_of
from recipes_site.detection.profiles.weighing import Profiles, build_profiles
from recipes_site.recipes.readers import read
from recipes_site.recipes.record import Record

DEMO = Path(__file__).parents[2] / "recipes_site" / "demo"
LABELS = Path(__file__).with_name("labels")
# The groups of the written spam that follow a real recipe in words of their own.
_REWORDED = ("rewritten", "padded", "translated", "serial")


class Pair(NamedTuple):
    first: str
    second: str
    label: str  # copy, tweak or distinct
    origin: str


@dataclass
class Collection:
    records: list[Record]
    pairs: list[Pair]

    @cached_property
    def analysis(self) -> Analysis:
        return analyze(self.records, load_dictionary())

    @cached_property
    def posts(self) -> Posts:
        return posts_of((None, record.author, record.posted_at) for record in self.records)

    @cached_property
    def rows(self) -> NDArray[np.int32]:
        """Shape (pairs, 2)."""
        row_of = {record.id: row for row, record in enumerate(self.records)}
        return np.array([sorted((row_of[p.first], row_of[p.second])) for p in self.pairs], np.int32)

    @cached_property
    def profiles(self) -> Profiles:
        return build_profiles(self.analysis, load_dictionary())

    @cached_property
    def clusters(self) -> NDArray[np.int32]:
        return cluster_recipes(self.analysis, load_dictionary(), Options()).close.clusters

    def candidates(self) -> NDArray[np.int32]:
        outlines = outlines_of(self.profiles.portions, self.analysis.wordings)
        return find_candidates(outlines, self.posts, self.clusters)

    @property
    def labels(self) -> NDArray[np.str_]:
        return np.array([pair.label for pair in self.pairs])

    @property
    def origins(self) -> NDArray[np.str_]:
        return np.array([pair.origin for pair in self.pairs])


def collections() -> list[Collection]:
    return [english(), japanese(), japanese_written(), reworded(), translated(), demo()]


def english() -> Collection:
    written = data_path("en-written.jsonl")
    pairs = _pairs(data_path("en-pairs.tsv"), "en")
    pairs += _pairs(LABELS / "en-borderline.tsv", "en borderline")
    pairs += [Pair(row["copy_of"], row["id"], _label(row), "disguised") for row in _lines(written)]
    return Collection(_records([*map(data_path, ENGLISH), written]), pairs)


def japanese() -> Collection:
    pairs = _pairs(data_path("ja-pairs.tsv"), "ja")
    pairs += _pairs(LABELS / "ja-borderline.tsv", "ja borderline")
    return Collection(_records(map(data_path, JAPANESE)), pairs)


def reworded() -> Collection:
    """Spam that retells or translates a real recipe, on a site of both languages.

    Each post is also paired with the closest of the real recipes that it does not follow, and each
    English recipe with the closest Japanese ones.
    """
    spam, maff = data_path("spam.jsonl.gz"), data_path("ja-en-maff.jsonl.gz")
    in_english = _records(map(data_path, (*ENGLISH, "en-bbc.jsonl.gz")))
    in_either = in_english + _records(map(data_path, JAPANESE))
    site, posts = Collection(in_either + _records([maff, spam]), []), _lines(spam)
    for post in posts:
        if post["group"] in _REWORDED:
            label = "tweak" if post["group"] == "serial" else "copy"
            site.pairs.append(Pair(post["copy_of"], post["id"], label, post["group"]))
    originals = (row["id"] for row in _lines(maff) if row["id"].endswith("-ja"))
    site.pairs += (Pair(each, each[:-2] + "en", "copy", "maff") for each in originals)

    ids = [record.id for record in site.records]
    n_real, pairs = len(ids) - len(posts), site.candidates()
    for real, row in pairs[(pairs[:, 0] < n_real) & (pairs[:, 1] >= n_real)].tolist():
        post = posts[row - n_real]
        if not post["copy_of"] and post["group"] != "ring":
            site.pairs.append(Pair(str(ids[real]), post["id"], "distinct", "unrelated"))
    first, second = pairs.T
    across = (first < len(in_english)) & (second >= len(in_english)) & (second < len(in_either))
    for first, second in pairs[across].tolist():
        site.pairs.append(Pair(str(ids[first]), str(ids[second]), "distinct", "two languages"))
    return site


def translated() -> Collection:
    """Recipes and their publisher's translations alone: a site too small to know what is rare."""
    records = _records([data_path("ja-en-maff.jsonl.gz")])
    pairs = [
        Pair(first, second, "copy" if first[:-2] == second[:-2] else "distinct", "maff alone")
        for first, second in combinations((str(record.id) for record in records), 2)
    ]
    return Collection(records, pairs)


def japanese_written() -> Collection:
    written = data_path("ja-written.jsonl")
    records = _records([data_path("ja-rakuten.jsonl.gz"), written])
    return Collection(records, list(_all_pairs(_lines(written), "ja written")))


def demo() -> Collection:
    """The demo's recipes. Those that it shares with the Japanese set are left unlabelled."""
    answers = [row for row in _table(DEMO / "answers.tsv") if row["kind"] != "thin"]
    scored = {row["id"] for row in _lines(data_path("ja-written.jsonl"))}
    pairs = _all_pairs([row for row in answers if row["id"] not in scored], "demo")
    return Collection(_records(sorted(DEMO.glob("*.jsonl"))), list(pairs))


def _all_pairs(rows: list[dict[str, Any]], origin: str) -> Iterator[Pair]:
    for first, second in combinations(rows, 2):
        related = (first["copy_of"] or first["id"]) == (second["copy_of"] or second["id"])
        label = max(_label(first), _label(second)) if related else "distinct"
        yield Pair(first["id"], second["id"], label, origin)


def _label(row: dict[str, Any]) -> str:
    return "tweak" if row["kind"] in ("swap", "series") else "copy"


def _records(paths: Iterable[Path]) -> list[Record]:
    return [record for path in paths for batch in read(path) for record in batch.records]


def _pairs(path: Path, origin: str) -> list[Pair]:
    return [Pair(row["a"], row["b"], row["label"], origin) for row in _table(path)]


def _table(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"))


def _lines(path: Path) -> list[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as lines:
        return list(map(json.loads, lines))
