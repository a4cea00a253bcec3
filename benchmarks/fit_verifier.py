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
from recipes_site.detection.posts import NO_AUTHOR
from recipes_site.detection.profiles.weighing import build_profiles
from recipes_site.detection.verifying.comparison import compare
from recipes_site.detection.verifying.fitting import Examples, fit_verifier
from recipes_site.detection.verifying.verifier import BIAS, SHIPPED, Verifier

ROUTES = {
    "by_wording": (
        *("list kept", "few missing", "unscaled", "list words", "same order", "title"),
        *("words", "words kept", "many own phrases", "not stock phrases"),
    ),
    "by_cooking": (
        *("amounts close", "rare amounts", "few changes", "same varieties", "list order", "swaps"),
        *("title", "flow", "settings", "no other settings", "same length"),
        *("many own phrases", "not stock phrases"),
    ),
    "by_rarity": (
        *("rare combination", "rare amounts near", "few amounts far", "scaled", "unscaled"),
        *("few changes", "few measured changes", "swaps", "same varieties", "title foods"),
        *("flow", "settings", "no other settings", "not stock phrases"),
    ),
    "by_translation": (
        *("list nearly kept", "list order", "same varieties", "rare combination", "amounts close"),
        *("few amounts far", "title", "title foods", "flow", "settings", "no other settings"),
    ),
    "by_list": (
        *("list kept", "few changes", "few replaced", "same varieties", "rare combination"),
        *("rare amounts near", "amounts close", "list order", "list words"),
        *("title", "no other dish"),
    ),
    "by_template": (
        *("list kept", "few changes", "few missing", "few rivals", "same order", "list words"),
        *("amounts close", "rare amounts equal", "unscaled", "title", "no other dish", "words"),
    ),
    "copy": (
        *("few measured changes", "few main changes", "few amounts far", "list kept"),
        *("foods kept", "size", "no other settings"),
    ),
}
BLANK = Verifier(**{route: dict.fromkeys((*names, BIAS), 0.0) for route, names in ROUTES.items()})
PULL = 0.3

# The borderline pairs were drawn where the verifier is least sure, which would skew its threshold.
_WEIGHTS = {
    **{"en": 4.0, "ja": 5.0, "en borderline": 0.5, "ja borderline": 1.0},
    **{"disguised": 3.0, "ja written": 2.5, "demo": 1.0},
    **{"rewritten": 3.0, "padded": 3.0, "translated": 3.0, "maff": 3.0, "serial": 1.0},
    **{"unrelated": 0.5, "two languages": 1.0, "maff alone": 3.0},
}
# A wrong link costs more than a missed one.
_DISTINCT_WEIGHT, _UNMEASURED_WEIGHT = 1.5, 0.05
_LIST_SAMPLE = 30_000


def labelled_examples(collection: Collection) -> tuple[Examples, NDArray[np.int64]]:
    """Each labelled pair as it is and without its amounts, and the pair behind each example."""
    labels, found = collection.labels, []
    weights = np.array([_WEIGHTS[origin] for origin in collection.origins])
    weights[labels == "distinct"] *= _DISTINCT_WEIGHT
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
    bare = stepless(collection.analysis)
    for analysis in (bare, unmeasured(bare)):
        profiles = build_profiles(analysis, dictionary)
        pairs = find_candidates(
            outlines_of(profiles.portions, analysis.wordings),
            collection.posts,
            np.zeros(analysis.n_recipes, np.int32),
        )
        pairs = pairs[(collection.analysis.wordings.lengths()[pairs] > 0).all(axis=1)]
        first, second = collection.posts.authors[pairs.T]
        pairs = pairs[(first != second) | (first == NO_AUTHOR)]
        scores, is_copy = judge.judge(compare(collection.profiles, collection.posts, pairs))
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


def fit(examples: Examples, english: Collection) -> Verifier:
    verifier = fit_verifier(examples, replace(BLANK, by_list={}), PULL)
    lists = fit_verifier(list_examples(english, verifier), replace(BLANK, by_template={}), PULL)
    return replace(verifier, by_list=lists.by_list)


def main() -> None:
    collections = labelled.collections()
    examples = joined([labelled_examples(collection)[0] for collection in collections])
    SHIPPED.write_text(fit(examples, collections[0]).to_json(), "utf-8")
    print(SHIPPED.read_text("utf-8"), end="")


if __name__ == "__main__":
    main()
