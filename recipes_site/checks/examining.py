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
from recipes_site.detection.findings import Flag
from recipes_site.detection.flags.equipment import equipment_needed
from recipes_site.detection.flags.flagging import excuse_stepless, flag_posts, stepless_rows
from recipes_site.detection.options import Options
from recipes_site.detection.pipeline import verify
from recipes_site.moderation.comparing.evidence import Prepared, prepare
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe, Status

# Recipes to examine at once. Each brings up to a few dozen candidates with it.
AT_ONCE = 100


@dataclass(frozen=True)
class Examination:
    """Recipes are known by their rows in `batch`, where the subjects come first."""

    batch: Prepared
    pairs: NDArray[np.int32]  # the recipe with the smaller primary key first, as in a run
    links: NDArray[np.void]  # LINK
    flags: list[Flag]
    equipment: list[list[Concept]]  # of each subject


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
    batch = prepare([*subjects, *published.defer("comments")])
    rows = batch.pairs((a, b) for a, b in sorted(pairs) if a in batch.rows and b in batch.rows)
    portions = batch.profiles.portions
    sketches = sketch(portions, minhash_wordings(batch.analysis.wordings))
    rows = worth_verifying(portions, sketches, rows)

    flags = flag_posts(batch.analysis, batch.profiles, batch.dictionary, options)
    flags = [flag for flag in flags if flag.row < len(subjects)]
    excused = [row for row in stepless_rows(flags) if is_among_stepless(stored_as[row])]
    equipment = equipment_needed(analysis, dictionary, options.equipment)
    return Examination(
        batch,
        rows,
        verify(batch.profiles, batch.posts, rows, options),
        excuse_stepless(flags, excused),
        [[dictionary[term] for term in equipment.row(row)] for row in range(len(subjects))],
    )
