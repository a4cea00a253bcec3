"""Detection's accuracy on the labelled pairs, cross-validated, beside MinHash and TF-IDF.

python -m benchmarks.accuracy
"""

from collections.abc import Collection as Names
from collections.abc import Iterator
from dataclasses import asdict, replace

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from benchmarks.data import labelled
from benchmarks.data.labelled import Collection
from benchmarks.fit_verifier import BLANK, PULL, joined, labelled_examples, unmeasured
from benchmarks.harness.measuring import print_table
from clustering.union_find import component_labels
from food_db.dictionary import load_dictionary
from recipes_site.detection.candidates.neighbours import find_candidates
from recipes_site.detection.candidates.outlines import outlines_of
from recipes_site.detection.cases.building import build_cases
from recipes_site.detection.clusters import cluster_recipes
from recipes_site.detection.options import Options, Sensitivity
from recipes_site.detection.pipeline import verify
from recipes_site.detection.profiles.weighing import build_profiles
from recipes_site.detection.verifying.comparison import compare
from recipes_site.detection.verifying.evaluation import in_one_case, score
from recipes_site.detection.verifying.fitting import Examples, fit_folds
from recipes_site.detection.verifying.verifier import Verifier, shipped_verifier

_WORDING = ("words", "words kept", "list words", "same length")
_STOCK = ("many own phrases", "not stock phrases")
_FLOW = ("flow", "settings", "no other settings")
_CONTEXT = ("title", "same author")


class Study:
    """The three collections, with their labelled pairs numbered in one sequence."""

    def __init__(self) -> None:
        self.collections = [labelled.english(), labelled.japanese(), labelled.demo()]
        self.labels = np.concatenate([each.labels for each in self.collections])
        self.origins = np.concatenate([each.origins for each in self.collections])
        self.starts = np.cumsum([0, *(len(each.pairs) for each in self.collections)])
        parts = [labelled_examples(each) for each in self.collections]
        self.examples = joined([examples for examples, _ in parts])
        self.pair_of = np.concatenate(
            [pairs + at for (_, pairs), at in zip(parts, self.starts, strict=False)]
        )
        self.groups = np.concatenate(
            [3 * _families(each) + n for n, each in enumerate(self.collections)]
        )
        self.whole = np.unique(self.pair_of, return_index=True)[1]

    def folds(
        self, examples: Examples, start: Verifier
    ) -> Iterator[tuple[NDArray[np.bool_], Verifier]]:
        """Each fifth of the pairs, with a verifier that has not seen them."""
        for held_out, verifier in fit_folds(examples, self.groups[self.pair_of], start, PULL):
            yield held_out[self.whole], replace(verifier, by_list=shipped_verifier().by_list)

    def scores(self, without: Names[str], examples: Examples | None = None) -> NDArray[np.float64]:
        examples, scores = examples or self.examples, np.zeros(len(self.labels))
        start = Verifier(
            *(
                {k: v for k, v in route.items() if k not in without}
                for route in asdict(BLANK).values()
            )
        )
        for held_out, verifier in self.folds(examples, start):
            scores[held_out] = verifier.judge(examples.comparisons[self.whole[held_out]])[0]
        return scores

    def best_row(self, method: str, scores: NDArray[np.floating]) -> list[object]:
        """Precision, recall and F1 at the threshold with the best F1 in each language."""
        row: list[object] = [method]
        for origin in ("pairs", "japanese"):
            chosen = self.origins == origin
            values, labels = scores[: len(chosen)][chosen[: len(scores)]], self.labels[chosen]
            cuts = np.unique(values[(labels != "distinct") & (values > 0)])
            cut = max(cuts, key=lambda cut: score(values >= cut, labels).f1 or 0)
            best = score(values >= cut, labels)
            row += [best.precision, best.recall, best.f1]
            if origin == "pairs":
                row.append(
                    float((scores[(self.origins == "disguised")[: len(scores)]] >= cut).mean())
                )
        return row


def _families(collection: Collection) -> NDArray[np.int32]:
    """For each pair, the family of related recipes that its first belongs to."""
    related = collection.rows[collection.labels != "distinct"]
    return component_labels(len(collection.records), *related.T)[collection.rows[:, 0]]


def peers(
    collection: Collection, japanese: bool
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each pair's 3-gram Jaccard similarity, which MinHash estimates, and its TF-IDF cosine."""
    texts = [" ".join([r.title, *r.ingredients, *r.directions]) for r in collection.records]
    rows, places = np.unique(collection.rows, return_inverse=True)
    first, second = places.reshape(-1, 2).T
    analyzer = "char" if japanese else "word"
    counter = CountVectorizer(analyzer=analyzer, ngram_range=(3, 3), binary=True)
    grams = counter.fit_transform([texts[row] for row in rows])
    shared, sizes = grams[first].multiply(grams[second]).sum(axis=1).A1, grams.sum(axis=1).A1
    weigher = TfidfVectorizer(
        analyzer=analyzer, ngram_range=(2, 3) if japanese else (1, 1), sublinear_tf=True
    )
    weights = weigher.fit_transform(texts)[rows]
    cosines = weights[first].multiply(weights[second]).sum(axis=1).A1
    return shared / (sizes[first] + sizes[second] - shared), cosines


def same_cluster(collection: Collection) -> NDArray[np.float64]:
    clusters = cluster_recipes(collection.analysis, load_dictionary(), Options()).close.clusters
    return np.equal(*clusters[collection.rows.T]).astype(float)


def print_ladder(study: Study) -> None:
    scored = study.collections[:2]
    jaccards, cosines = map(
        np.concatenate, zip(peers(scored[0], False), peers(scored[1], True), strict=True)
    )
    names_only = np.concatenate(
        [
            np.tile(
                compare(
                    build_profiles(unmeasured(each.analysis), load_dictionary()),
                    each.posts,
                    each.rows,
                ),
                2,
            )
            for each in study.collections
        ]
    )
    texts = (*_WORDING, *_STOCK, *_FLOW, *_CONTEXT)
    ladder = {
        "3-gram Jaccard (MinHash)": jaccards,
        "TF-IDF cosine": cosines,
        "the paper alone: same close cluster": np.concatenate(list(map(same_cluster, scored))),
        "ingredient names, verified": study.scores(
            texts, replace(study.examples, comparisons=names_only)
        ),
        "+ proportions": study.scores(texts),
        "+ wording": study.scores((*_STOCK, *_FLOW, *_CONTEXT)),
        "+ stock phrases discounted": study.scores((*_FLOW, *_CONTEXT)),
        "+ cooking flow": study.scores(_CONTEXT),
        "+ title and author": study.scores(()),
    }
    header = ["method", "en P", "en R", "en F1", "disguised", "ja P", "ja R", "ja F1"]
    print_table(
        "Pairs, at each method's best threshold",
        header,
        [study.best_row(*row) for row in ladder.items()],
    )


def print_cases(study: Study) -> None:
    found = {level: np.zeros(len(study.labels), bool) for level in Sensitivity}
    proposed, folds = np.zeros(len(study.labels), bool), list(study.folds(study.examples, BLANK))
    for each, start in zip(study.collections[:2], study.starts, strict=False):
        span = slice(start, start + len(each.pairs))
        profiles = build_profiles(each.analysis, load_dictionary())
        clusters = cluster_recipes(each.analysis, load_dictionary(), Options()).close.clusters
        pairs = find_candidates(
            outlines_of(profiles.portions, profiles.wordings), each.posts, clusters
        )
        proposed[span] = np.isin(each.rows.view(np.int64), pairs.view(np.int64)).ravel()
        for held_out, verifier in folds:
            links = verify(
                profiles,
                each.posts,
                pairs,
                Options(verifier=verifier, sensitivity=Sensitivity.BROAD),
            )
            for level in Sensitivity:
                cases = build_cases(links[links["score"] >= level.threshold], each.posts)
                found[level][span] |= in_one_case(cases, each.rows) & held_out[span]

    rows = []
    for level in Sensitivity:
        en, disguised, ja = (
            score(found[level][study.origins == origin], study.labels[study.origins == origin])
            for origin in ("pairs", "disguised", "japanese")
        )
        rows.append(
            [
                level,
                en.precision,
                en.recall,
                en.recall_copy,
                en.f1,
                disguised.recall,
                ja.precision,
                ja.recall,
                ja.f1,
            ]
        )
    header = [
        "sensitivity",
        "en P",
        "en R",
        "en R, copies",
        "en F1",
        "disguised",
        "ja P",
        "ja R",
        "ja F1",
    ]
    print_table("Pairs that end in one case", header, rows)

    related = [
        (origin, (study.origins == origin) & (study.labels != "distinct"))
        for origin in ("pairs", "disguised", "japanese")
    ]
    rows = [
        [origin, int(chosen.sum()), float(proposed[chosen].mean())] for origin, chosen in related
    ]
    print_table("Copies and tweaks among the candidates", ["set", "pairs", "kept"], rows)


if __name__ == "__main__":
    study = Study()
    print_ladder(study)
    print_cases(study)
