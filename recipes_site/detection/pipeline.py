"""Detection from start to end."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged
from food_db.analysis import Analysis
from food_db.dictionary import Dictionary
from recipes_site.detection.candidates.neighbours import find_candidates
from recipes_site.detection.candidates.outlines import outlines_of
from recipes_site.detection.cases.building import Case, build_cases, in_queue_order
from recipes_site.detection.clusters import Clustering, cluster_recipes
from recipes_site.detection.context.judging import judge, links_of
from recipes_site.detection.context.matches import match_pairs
from recipes_site.detection.context.surroundings import site_surroundings
from recipes_site.detection.findings import Flag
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
    def flag() -> tuple[list[Flag], Ragged]:
        flags = flag_posts(analysis, profiles.portions, dictionary, options)
        excused = of_stepless_sources(stepless_rows(flags), analysis.n_recipes)
        equipment = equipment_needed(analysis, dictionary, options.equipment)
        return excuse_stepless(flags, excused), equipment

    # Counting and flagging each use one core, so other work goes on beside them.
    with ThreadPoolExecutor(1) as aside:
        clustered = aside.submit(cluster_recipes, analysis, dictionary, options)
        profiles = build_profiles(analysis, dictionary)
        flagged, clustering = aside.submit(flag), clustered.result()
        outlines = outlines_of(profiles.portions, analysis.wordings)
        clusters = clustering.close.clusters
        pairs = find_candidates(outlines, posts, clusters)
    flags, equipment = flagged.result()
    matches = match_pairs(profiles, posts, pairs, options)
    around = site_surroundings(
        posts, profiles.portions, outlines.sketches, analysis.flows, analysis.disguise, clusters
    )
    links, campaigns = judge(matches, around, options)
    return Detection(clustering, profiles, links, flags + campaigns, equipment)


def verify(
    profiles: Profiles, posts: Posts, pairs: NDArray[np.int32], options: Options
) -> NDArray[np.void]:
    """A LINK for each of `pairs` that is a copy or a tweak, judged without any context."""
    return links_of(match_pairs(profiles, posts, pairs, options), 0.0, options)
