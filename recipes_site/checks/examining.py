"""Judging some recipes, stored or not, against their candidates among the stored ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from food_db.analyzer import analyze
from food_db.concepts import Concept
from recipes_site.checks.signatures import candidates_of, is_among_stepless, signatures_of
from recipes_site.db import any_of
from recipes_site.detection.candidates.neighbours import worth_verifying
from recipes_site.detection.candidates.sketches import minhash_wordings, sketch
from recipes_site.detection.flags.equipment import equipment_needed
from recipes_site.detection.flags.thin import Thin, find_thin
from recipes_site.detection.options import Options
from recipes_site.detection.pipeline import verify
from recipes_site.moderation.comparing.evidence import Prepared, prepare
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe, Status

# Recipes to examine at once. Each brings up to a few dozen candidates with it.
AT_ONCE = 100


@dataclass(frozen=True)
class Examination:
    """`pairs` and `links` hold rows of `batch`. The lists have an item for each subject."""

    batch: Prepared
    pairs: NDArray[np.int32]  # the recipe with the smaller primary key first, as in a run
    links: NDArray[np.void]  # LINK
    thin: list[Thin]
    equipment: list[list[Concept]]


def examine(
    subjects: Sequence[Recipe], stored_as: Sequence[int | None], options: Options
) -> Examination:
    """`stored_as` has the primary key that each subject is stored under, if it is."""
    dictionary = site_dictionary()
    analysis = analyze(subjects, dictionary)
    signatures = signatures_of(analysis, dictionary)
    pairs = {
        (min(other, subject.pk), max(other, subject.pk))
        for row, subject in enumerate(subjects)
        for other in candidates_of(signatures[row], stored_as[row])
    }
    others = {pk for pair in pairs for pk in pair} - {subject.pk for subject in subjects}
    published = Recipe.objects.filter(pk__in=any_of(list(others)), status=Status.PUBLISHED)
    batch = prepare([*subjects, *published.defer("description", "comments")])
    rows = batch.pairs((a, b) for a, b in sorted(pairs) if a in batch.rows and b in batch.rows)
    portions = batch.profiles.portions
    sketches = sketch(portions, minhash_wordings(batch.analysis.wordings))
    rows = worth_verifying(portions, sketches, rows)

    excused = np.zeros(len(batch.recipes), np.bool_)
    for row in np.flatnonzero(signatures["stepless"]).tolist():
        excused[row] = is_among_stepless(stored_as[row])
    thin = find_thin(batch.analysis, batch.profiles, batch.dictionary, excused)
    equipment = equipment_needed(analysis, dictionary, options.equipment)
    return Examination(
        batch,
        rows,
        verify(batch.profiles, batch.posts, rows, options),
        [Thin(reason) for reason in thin[: len(subjects)]],
        [[dictionary[term] for term in equipment.row(row)] for row in range(len(subjects))],
    )
