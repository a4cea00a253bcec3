"""Data to measure on. The real ones are in the folder that NIBAN_BENCHMARK_DATA names."""

import gzip
import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer

from clustering.s30 import make_s30

_BESIDE = Path(__file__).resolve().parents[3] / "shared" / "data"
DATA = Path(os.environ.get("NIBAN_BENCHMARK_DATA") or _BESIDE).resolve()
ENGLISH = ("en-allrecipes.jsonl.gz", "en-magazines.jsonl.gz", "en-mealmaster.jsonl.gz")
JAPANESE = ("ja-steps.jsonl.gz", "ja-makers.jsonl.gz")
CLUTO_SETS = ("la1", "re0", "tr11", "tr23", "tr31", "wap")


def data_path(name: str) -> Path:
    """The path of a data file. Without the file, the benchmark ends with the reason."""
    path = DATA / name
    if not path.exists():
        raise SystemExit(f"This benchmark needs {name}. Name its folder in NIBAN_BENCHMARK_DATA.")
    return path


def english_recipes() -> list[dict[str, Any]]:
    """The recipes of the three English corpora, in file order."""
    recipes: list[dict[str, Any]] = []
    for name in ENGLISH:
        with gzip.open(data_path(name)) as lines:
            recipes.extend(map(json.loads, lines))
    return recipes


def recipe_tfidf() -> sparse.csr_matrix:
    """The `tfidf` of all English recipes."""
    return tfidf(english_recipes())


def tfidf(recipes: list[dict[str, Any]], plain: bool = False) -> sparse.csr_matrix:
    """The recipes, shuffled, over the words of title and ingredients.

    Unless `plain`, counts are sublinear, and stop words and words of one recipe are dropped.
    """
    texts = [" ".join([recipe["title"], *recipe["ingredients"]]) for recipe in recipes]
    vectorizer = TfidfVectorizer(token_pattern="[a-z]{3,}|[ぁ-ヿ一-鿿]+", dtype=np.float32)
    if not plain:
        vectorizer.set_params(sublinear_tf=True, stop_words="english", min_df=2)
    return vectorizer.fit_transform(texts)[np.random.default_rng(0).permutation(len(texts))]


def weighted_s30(n_items: int) -> tuple[sparse.csr_matrix, np.ndarray]:
    """The generated S30 as TF-IDF, and each item's class."""
    counts, classes = make_s30(n_items)
    return TfidfTransformer().fit_transform(counts), classes


def cluto_set(name: str) -> tuple[sparse.csr_matrix, NDArray[np.int64]]:
    """One of CLUTO's document sets as sublinear TF-IDF, and each document's class."""
    with np.load(data_path(f"cluto/{name}.npz")) as saved:
        parts = (saved["data"].astype(np.float32), saved["indices"], saved["indptr"])
        counts = sparse.csr_matrix(parts, shape=tuple(saved["shape"]))
        return TfidfTransformer(sublinear_tf=True).fit_transform(counts), saved["labels"]
