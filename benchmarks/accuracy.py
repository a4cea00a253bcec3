"""Detection's accuracy on the labelled pairs, cross-validated, beside MinHash and TF-IDF.

python -m benchmarks.accuracy
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from benchmarks.data import labelled
from benchmarks.data.labelled import Collection
from benchmarks.fit_verifier import BLANK, PULL, joined, labelled_examples
from benchmarks.harness.measuring import print_table
from clustering.union_find import component_labels
from food_db.dictionary import load_dictionary
from recipes_site.detection.options import Options
from recipes_site.detection.pipeline import detect
from recipes_site.detection.verifying.evaluation import in_one_case, score
from recipes_site.detection.verifying.fitting import fit_verifier
from recipes_site.detection.verifying.verifier import Verifier, shipped_verifier

_FOLDS, _FEWEST_FOODS = 5, 3


class Study:
    """Each labelled pair is in one fold, and each fold has a verifier that has not seen it."""

    def __init__(self, collections: list[Collection]) -> None:
        parts = [labelled_examples(each) for each in collections]
        examples = joined([examples for examples, _ in parts])
        folds = np.concatenate(
            [_folds(each)[pairs] for each, (_, pairs) in zip(collections, parts, strict=True)]
        )
        # Distinct pairs with hardly a food in common teach nothing, and would slow the fit.
        useful = examples.related | (examples.comparisons["shared_foods"] >= _FEWEST_FOODS)
        examples, folds = examples.take(useful), folds[useful]
        start, by_list = replace(BLANK, by_list={}), shipped_verifier().by_list
        self.verifiers: list[Verifier] = [
            replace(fit_verifier(examples.take(folds != fold), start, PULL), by_list=by_list)
            for fold in range(_FOLDS)
        ]

    def found(self, collection: Collection) -> NDArray[np.bool_]:
        """Whether each pair ends in one case."""
        found, posts = np.zeros(len(collection.pairs), bool), collection.posts
        for fold, verifier in enumerate(self.verifiers):
            options = Options(verifier=verifier)
            cases = detect(collection.analysis, posts, load_dictionary(), options).cases(posts)
            found |= in_one_case(cases, collection.rows) & (_folds(collection) == fold)
        return found


def _folds(collection: Collection) -> NDArray[np.int64]:
    """Each pair's. A family of related recipes is never parted."""
    related = collection.rows[collection.labels != "distinct"]
    families = component_labels(len(collection.records), *related.T)
    return np.random.default_rng(0).integers(_FOLDS, size=len(families))[
        families[collection.rows[:, 0]]
    ]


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


def at_best(values: NDArray[np.float64], labels: NDArray[np.str_]) -> NDArray[np.bool_]:
    """The pairs above the threshold with the best F1."""
    return values >= max(values, key=lambda cut: score(values >= cut, labels).f1 or 0)


def main() -> None:
    collections = labelled.collections()
    study, (english, japanese, _, _, translated, _) = Study(collections), collections
    rows, counts = [], []
    for origin, collection in (("en", english), ("ja", japanese)):
        chosen, found = collection.origins == origin, study.found(collection)
        labels = collection.labels[chosen]
        jaccards, cosines = peers(collection, japanese=origin == "ja")
        methods = {
            "3-gram Jaccard (MinHash)": at_best(jaccards[chosen], labels),
            "TF-IDF cosine": at_best(cosines[chosen], labels),
            "the paper alone: same close cluster": np.equal(
                *collection.clusters[collection.rows[chosen].T]
            ),
            "niban": found[chosen],
        }
        for method, linked in methods.items():
            each = score(linked, labels)
            rows.append([origin, method, each.precision, each.recall, each.f1])
        if len(disguised := found[collection.origins == "disguised"]):
            counts.append(["disguised", len(disguised), int(disguised.sum())])
    translations = study.found(translated)[translated.labels == "copy"]
    counts.append(["translated", len(translations), int(translations.sum())])
    print_table("Labelled pairs", ["pairs", "method", "P", "R", "F1"], rows)
    print_table(
        "Copies that end in one case with their original", ["set", "copies", "found"], counts
    )


if __name__ == "__main__":
    main()
