"""Detection from start to end."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged
from clustering.threads import map_ranges
from food_db.analysis import Analysis
from food_db.dictionary import Dictionary
from recipes_site.detection.candidates.neighbours import find_candidates
from recipes_site.detection.candidates.outlines import outlines_of
from recipes_site.detection.cases.building import Case, build_cases, in_queue_order
from recipes_site.detection.clusters import Clustering, cluster_recipes
from recipes_site.detection.findings import LINK, Flag, Suspicion
from recipes_site.detection.flags.equipment import equipment_needed
from recipes_site.detection.flags.flagging import (
    excuse_stepless,
    flag_posts,
    of_stepless_sources,
    stepless_rows,
)
from recipes_site.detection.options import Options
from recipes_site.detection.posts import Posts
from recipes_site.detection.profiles.weighing import Profiles, build_profiles
from recipes_site.detection.verifying.comparison import compare

_PAIRS_AT_ONCE = 1 << 13


@dataclass(frozen=True)
class Detection:
    """Everything that one pass over a collection finds. Recipes are known by their rows."""

    clustering: Clustering
    profiles: Profiles
    links: NDArray[np.void]  # LINK
    flags: list[Flag]
    equipment: Ragged  # terms

    def cases(self, posts: Posts) -> list[Case]:
        """Cases of every kind, the most pressing first."""
        return in_queue_order(build_cases(self.links, posts, self.flags))


def detect(analysis: Analysis, posts: Posts, dictionary: Dictionary, options: Options) -> Detection:
    def weigh() -> tuple[Profiles, list[Flag], Ragged]:
        profiles = build_profiles(analysis, dictionary)
        equipment = equipment_needed(analysis, dictionary, options.equipment)
        flags = flag_posts(analysis, profiles, dictionary, options)
        excused = of_stepless_sources(stepless_rows(flags), analysis.n_recipes)
        return profiles, excuse_stepless(flags, excused), equipment

    # Finding candidates takes no statistics, so the two go side by side.
    with ThreadPoolExecutor(1) as aside:
        weighing = aside.submit(weigh)
        clustering = cluster_recipes(analysis, dictionary, options)
        pairs = find_candidates(outlines_of(analysis, dictionary), posts, clustering.close.clusters)
    profiles, flags, equipment = weighing.result()
    return Detection(
        clustering, profiles, verify(profiles, posts, pairs, options), flags, equipment
    )


def verify(
    profiles: Profiles, posts: Posts, pairs: NDArray[np.int32], options: Options
) -> NDArray[np.void]:
    """A LINK for each of `pairs` that is a copy or a tweak."""

    def verify_range(start: int, stop: int) -> NDArray[np.void]:
        scores, is_copy = options.verifier.judge(compare(profiles, posts, pairs[start:stop]))
        links = np.empty(stop - start, LINK)
        links["first"], links["second"] = pairs[start:stop].T
        links["score"], links["is_copy"], links["suspicion"] = scores, is_copy, Suspicion.ALIKE
        return links[scores >= options.sensitivity.threshold]

    found = map_ranges(verify_range, len(pairs), step=_PAIRS_AT_ONCE)
    return np.concatenate([np.empty(0, LINK), *found])
