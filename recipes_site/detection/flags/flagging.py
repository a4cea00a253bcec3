"""Every flag that a post can get on its own. A scan, a run, a check and moderation all ask here."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged
from food_db.analysis import Analysis
from food_db.dictionary import Dictionary
from recipes_site.detection.findings import Flag, Kind
from recipes_site.detection.flags.equipment import equipment_needed
from recipes_site.detection.flags.promotion import promotion_flags
from recipes_site.detection.flags.thin import Thin, find_thin
from recipes_site.detection.options import Options

# A source without steps arrives in bulk: this many stepless recipes within this distance in import
# order are a trait of their source, not spam.
_MANY_STEPLESS, STEPLESS_DISTANCE = 20, 100


def flag_posts(
    analysis: Analysis, portions: Ragged, dictionary: Dictionary, options: Options
) -> list[Flag]:
    """In the order of the rows. No flag depends on the other recipes, or on the statistics."""
    thin = find_thin(analysis, portions, dictionary)
    flags = promotion_flags(analysis, dictionary, thin)
    thin[[flag.row for flag in flags]] = Thin.NO  # One case is enough to hide a post.
    flags += thin_flags(thin)
    if options.equipment_cases:
        needed = equipment_needed(analysis, dictionary, options.equipment)
        flags += equipment_flags(needed, dictionary)
    return sorted(flags)


def thin_flags(thin: NDArray[np.uint8]) -> list[Flag]:
    return [Flag(row, Kind.THIN, Thin(thin[row]).name) for row in np.flatnonzero(thin).tolist()]


def equipment_flags(needed: Ragged, dictionary: Dictionary) -> list[Flag]:
    return [
        Flag(row, Kind.EQUIPMENT, "\n".join(dictionary[term].key for term in needed.row(row)))
        for row in np.flatnonzero(needed.lengths()).tolist()
    ]


def stepless_rows(flags: Sequence[Flag]) -> list[int]:
    return [flag.row for flag in flags if _is_stepless(flag)]


def excuse_stepless(flags: Sequence[Flag], excused: Sequence[int]) -> list[Flag]:
    """`flags` without those that blame the rows `excused` for having no steps."""
    rows = set(excused)
    return [flag for flag in flags if not (flag.row in rows and _is_stepless(flag))]


def of_stepless_sources(stepless: Sequence[int], n_recipes: int) -> list[int]:
    """Those of a collection's `stepless` rows, which ascend, whose source has no steps at all."""
    rows = np.array(stepless, np.int64)
    start = np.maximum(rows - STEPLESS_DISTANCE, 0)
    stop = np.minimum(rows + STEPLESS_DISTANCE + 1, n_recipes)
    near = rows.searchsorted(stop) - rows.searchsorted(start)
    return rows[near >= np.minimum(_MANY_STEPLESS, stop - start)].tolist()


def _is_stepless(flag: Flag) -> bool:
    return flag.kind == Kind.THIN and flag.reason == Thin.NO_STEPS.name
