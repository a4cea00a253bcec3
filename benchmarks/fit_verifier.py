"""Fit the verifier to the labelled pairs, and rewrite verifier.json.

python -m benchmarks.fit_verifier
"""

from collections.abc import Sequence
from dataclasses import astuple, replace

import numpy as np
from numpy.typing import NDArray

from benchmarks.data import labelled
from benchmarks.data.labelled import Collection
from clustering.ragged import Ragged
from food_db.analysis import Analysis
from food_db.dictionary import load_dictionary
from food_db.text.lexicon import Measure
from recipes_site.detection.candidates.neighbours import find_candidates
from recipes_site.detection.candidates.outlines import outlines_of
from recipes_site.detection.profiles.weighing import build_profiles
from recipes_site.detection.verifying.comparison import compare
from recipes_site.detection.verifying.fitting import Examples, fit_verifier
from recipes_site.detection.verifying.verifier import BIAS, SHIPPED, Verifier

ROUTES = {
    "by_wording": (
        *("list kept", "few replaced", "unscaled", "list words", "same author"),
        *("words", "words kept", "many own phrases", "not stock phrases"),
    ),
    "by_cooking": (
        *("amounts kept", "amounts close", "rare amounts", "few changes", "same varieties"),
        *("list order", "title", "flow", "settings", "no other settings"),
        *("rare foods", "few replaced", "same length", "many own phrases", "not stock phrases"),
    ),
    "by_list": (
        *("list kept", "few changes", "few replaced", "same varieties", "rare foods"),
        *("amounts kept", "amounts close", "list order", "list words", "title", "same author"),
    ),
    "copy": (
        *("few changes", "few rivals", "few measured changes", "no rare changes"),
        *("list kept", "size", "no other settings"),
    ),
}
BLANK = Verifier(**{route: dict.fromkeys((*names, BIAS), 0.0) for route, names in ROUTES.items()})
PULL = 0.3

# The borderline pairs were drawn where the verifier is least sure, which would skew its threshold.
_WEIGHTS = {"pairs": 2.0, "borderline": 0.5, "disguised": 3.0, "japanese": 2.5, "demo": 1.0}
_UNMEASURED_WEIGHT = 0.05
_LIST_SAMPLE = 30_000


def labelled_examples(collection: Collection) -> tuple[Examples, NDArray[np.int64]]:
    """Each labelled pair as it is and without its amounts, and the pair behind each example."""
    labels, found = collection.labels, []
    weights = np.array([_WEIGHTS[origin] for origin in collection.origins])
    for analysis, share in (
        (collection.analysis, 1),
        (unmeasured(collection.analysis), _UNMEASURED_WEIGHT),
    ):
        profiles = build_profiles(analysis, load_dictionary())
        comparisons = compare(profiles, collection.posts, collection.rows)
        found.append(Examples(comparisons, labels != "distinct", labels == "copy", weights * share))
    return joined(found), np.tile(np.arange(len(labels)), 2)


def list_examples(collection: Collection, judge: Verifier) -> Examples:
    """Candidates stripped of their directions, labelled by what `judge` makes of them whole.

    They come at the rate at which a run meets them, as the labelled pairs do not.
    """
    dictionary, found = load_dictionary(), []
    whole = build_profiles(collection.analysis, dictionary)
    bare = stepless(collection.analysis)
    for analysis in (bare, unmeasured(bare)):
        profiles = build_profiles(analysis, dictionary)
        pairs = find_candidates(
            outlines_of(analysis, dictionary),
            collection.posts,
            np.zeros(analysis.n_recipes, np.int32),
        )
        pairs = pairs[(collection.analysis.wordings.lengths()[pairs] > 0).all(axis=1)]
        scores, is_copy = judge.judge(compare(whole, collection.posts, pairs))
        # Every related pair is kept, and a sample stands for the rest.
        related, rate = scores > 0.5, min(_LIST_SAMPLE / len(pairs), 1)
        kept = related | (np.random.default_rng(0).random(len(pairs)) < rate)
        comparisons = compare(profiles, collection.posts, pairs[kept])
        weights = np.where(related[kept], 1, 1 / rate)
        found.append(Examples(comparisons, related[kept], is_copy[kept], weights))
    return joined(found)


def unmeasured(analysis: Analysis) -> Analysis:
    foods = analysis.foods.values.copy()
    foods["measure"] = Measure.NONE
    return analysis._replace(foods=Ragged(analysis.foods.offsets, foods))


def stepless(analysis: Analysis) -> Analysis:
    def emptied(field: Ragged) -> Ragged:
        return Ragged(np.zeros_like(field.offsets), field.values[:0])

    return analysis._replace(flows=emptied(analysis.flows), wordings=emptied(analysis.wordings))


def joined(parts: Sequence[Examples]) -> Examples:
    return Examples(*map(np.concatenate, zip(*map(astuple, parts), strict=True)))


def main() -> None:
    collections = [labelled.english(), labelled.japanese(), labelled.demo()]
    examples = joined([labelled_examples(collection)[0] for collection in collections])
    verifier = fit_verifier(examples, BLANK, PULL)
    lists = fit_verifier(list_examples(collections[0], verifier), BLANK, PULL)
    SHIPPED.write_text(replace(verifier, by_list=lists.by_list).to_json(), "utf-8")
    print(SHIPPED.read_text("utf-8"), end="")


if __name__ == "__main__":
    main()
