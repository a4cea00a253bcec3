"""The four modes that can divide dish groups into close clusters, on the labelled pairs.

python -m benchmarks.second_stage
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.data import labelled
from benchmarks.harness.measuring import best_time, print_table
from food_db.dictionary import load_dictionary
from recipes_site.detection.candidates.neighbours import find_candidates
from recipes_site.detection.candidates.outlines import outlines_of
from recipes_site.detection.cases.building import build_cases
from recipes_site.detection.clusters import divide_groups, group_recipes
from recipes_site.detection.options import Options, SecondStage
from recipes_site.detection.pipeline import verify
from recipes_site.detection.profiles.weighing import build_profiles
from recipes_site.detection.verifying.evaluation import in_one_case, score

HEADER = (
    "mode",
    "clusters",
    "largest",
    "seconds",
    "related together",
    "distinct together",
    "links",
    "F1 of the cases",
)


def rows(collection: labelled.Collection, origin: str) -> Iterator[list[object]]:
    dictionary, posts = load_dictionary(), collection.posts
    grouping = group_recipes(
        collection.analysis.titles, collection.analysis.foods, dictionary, Options()
    )
    profiles = build_profiles(collection.analysis, dictionary)
    outlines = outlines_of(profiles.portions, profiles.wordings)
    chosen = collection.origins == origin
    pairs, labels = collection.rows[chosen], collection.labels[chosen]
    for mode in SecondStage:
        options = Options(second_stage=mode)
        seconds, close = best_time(
            partial(divide_groups, grouping.weights, grouping.groups, options), repeats=2
        )
        sizes = np.bincount(close.clusters)
        together = np.equal(*close.clusters[pairs.T])
        links = verify(profiles, posts, find_candidates(outlines, posts, close.clusters), options)
        found = in_one_case(build_cases(links, posts), pairs)
        yield [
            mode,
            f"{len(sizes):,}",
            f"{sizes.max():,}",
            seconds,
            float(together[labels != "distinct"].mean()),
            float(together[labels == "distinct"].mean()),
            f"{len(links):,}",
            score(found, labels).f1,
        ]


def main() -> None:
    print_table("English", HEADER, rows(labelled.english(), "en"))
    print_table("Japanese", HEADER, rows(labelled.japanese(), "ja"))


if __name__ == "__main__":
    main()
