"""Farms, rings and serial copiers: posts that only show what they are together.

Each rule looks at a few neighbouring posts, so the work is linear in an author's posts, and a
check can find a campaign from the posts around its subject.
"""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged, offsets_of
from clustering.union_find import component_labels
from recipes_site.detection.context.formulas import SAME_WAVE
from recipes_site.detection.context.matches import by_other_authors
from recipes_site.detection.context.surroundings import DAY, Surroundings
from recipes_site.detection.findings import Flag, Kind
from recipes_site.detection.verifying.lists import compare_lists

# A farm is this many variations, each on one of the author's last few posts of the last few days.
_FEWEST_VARIATIONS, _LAST_POSTS, _LONGEST_PAUSE = 7, 3, 3 * DAY
_MOST_CHANGED, _LARGE_BASE, _MOST_AMOUNTS_CHANGED = 2, 4, 1.5
# A ring is this many new accounts.
FEWEST_IN_RING = 4
# Of this many consecutive posts of a serial copier, so many follow other people's, and the
# chances that they do add up to this much.
SERIAL_WINDOW, FEWEST_FOLLOWING, _LEAST_CHANCES = 6, 4, 1.0


def find_farms(around: Surroundings) -> list[Flag]:
    """Each post of a farm but the first follows the one that it varies."""
    lines = _at_least(around.timelines, _FEWEST_VARIATIONS + 1)
    rows, line_of = lines.values, lines.row_of_values()
    times, varied = around.posts.times[rows], np.arange(len(rows), dtype=np.int32)
    is_changed = np.zeros(len(rows), np.bool_)
    edges = [np.empty((2, 0), np.int32)]
    for back in range(_LAST_POSTS, 0, -1):
        is_recent = times[back:] - times[:-back] <= _LONGEST_PAUSE
        [before] = np.nonzero((line_of[back:] == line_of[:-back]) & is_recent)
        pairs = np.column_stack([rows[before], rows[before + back]])
        is_variation, changed = _variations(around.portions, pairs)
        before = before[is_variation]
        varied[before + back], is_changed[before + back] = before, changed[is_variation] > 0
        edges.append(np.array([before, before + back], np.int32))
    run_of = component_labels(len(rows), *np.hstack(edges))
    # Reposts do not count, or a flood of them would be a farm.
    is_farm = np.bincount(run_of, is_changed)[run_of] >= _FEWEST_VARIATIONS
    firsts = np.unique(run_of, return_index=True)[1][run_of]
    varied = np.where(varied < np.arange(len(rows)), varied, firsts)
    return [
        Flag(int(rows[at]), Kind.FARM, original=int(rows[varied[at]]))
        for at in np.flatnonzero(is_farm & (varied < np.arange(len(rows))))
    ]


def _variations(
    portions: Ragged, pairs: NDArray[np.int32]
) -> tuple[NDArray[np.bool_], NDArray[np.float32]]:
    """Whether each pair is one base with another food or two, and how many foods changed."""
    lists = compare_lists(portions, pairs)
    shared = lists["shared_foods"]
    changed = np.maximum(lists["first_foods"], lists["second_foods"]) - shared
    leading = portions.where(portions.values["place"] == 0)
    leads = np.zeros(portions.n_rows, np.int32)
    leads[leading.lengths() > 0] = leading.values["family"]
    # Two quick side dishes may share their seasonings, but not what they are made of.
    same_base = (leads[pairs[:, 0]] == leads[pairs[:, 1]]) | (shared >= _LARGE_BASE)
    alike = np.where(same_base, changed <= _MOST_CHANGED, changed <= 1) & (shared > 0)
    return alike & (lists["measured"] - lists["agreeing"] <= _MOST_AMOUNTS_CHANGED), changed


def find_rings(
    matches: NDArray[np.void], chances: NDArray[np.float64], around: Surroundings, threshold: float
) -> list[Flag]:
    """`chances` says how likely each match's later recipe follows the earlier."""
    posts, earlier, later = around.posts, matches["earlier"], matches["later"]
    within = around.by_new_account[earlier] & around.by_new_account[later] & (chances > 0)
    within &= by_other_authors(matches, posts)
    within &= abs(posts.times[later] - posts.times[earlier]) <= SAME_WAVE
    ring_of = component_labels(len(posts.times), earlier[within], later[within])
    rows = np.union1d(earlier[within], later[within])
    rows = rows[np.argsort(posts.times[rows], kind="stable")]
    rings = defaultdict(list)
    for row, ring in zip(rows.tolist(), ring_of[rows].tolist(), strict=True):
        rings[ring].append(row)
    inside, flags = _best_matches(matches, chances * within, len(ring_of)), []
    outside = _best_matches(matches, chances * ~within * (chances >= threshold), len(ring_of))
    for first, *others in rings.values():
        if len(set(posts.authors[[first, *others]].tolist())) >= FEWEST_IN_RING:
            # The first may have taken it from someone else. The rest are tied to the first.
            flags.append(_following(Kind.RING, first, outside[first], matches, chances))
            flags += (
                _following(Kind.RING, row, inside[row], matches, chances)._replace(original=first)
                for row in others
            )
    return flags


def find_serial_copiers(
    matches: NDArray[np.void], chances: NDArray[np.float64], around: Surroundings
) -> list[Flag]:
    lines = _at_least(around.timelines, FEWEST_FOLLOWING)
    chances = chances * matches["is_ordered"]
    best = _best_matches(matches, chances, len(around.clusters))[lines.values]
    chance = np.append(chances, 0)[best]
    starts = np.arange(len(best))
    stops = np.minimum(starts + SERIAL_WINDOW, lines.offsets[1:][lines.row_of_values()])
    counts, sums = offsets_of(best >= 0), np.append(0, np.cumsum(chance))
    is_serial = counts[stops] - counts[starts] >= FEWEST_FOLLOWING
    is_serial &= sums[stops] - sums[starts] >= _LEAST_CHANCES
    covered = np.maximum.accumulate(stops * is_serial) > starts
    flagged = covered & (best >= 0)
    return [
        _following(Kind.SERIAL, row, at, matches, chances)
        for row, at in zip(lines.values[flagged].tolist(), best[flagged], strict=True)
    ]


def _best_matches(
    matches: NDArray[np.void], chances: NDArray[np.float64], n_recipes: int
) -> NDArray[np.int64]:
    """For each recipe, the match in which it most likely follows another, or -1."""
    [possible] = np.nonzero(chances)
    ranked = possible[np.lexsort((matches["earlier"][possible], -chances[possible]))]
    rows, places = np.unique(matches["later"][ranked], return_index=True)
    best = np.full(n_recipes, -1)
    best[rows] = ranked[places]
    return best


def _following(
    kind: Kind, row: int, at: int, matches: NDArray[np.void], chances: NDArray[np.float64]
) -> Flag:
    """`at` is the match in which the recipe follows another, or -1."""
    if at < 0:
        return Flag(row, kind)
    match = matches[at]
    score = round(max(float(match["score"]), float(chances[at])), 3)
    return Flag(row, kind, "", int(match["earlier"]), score, bool(match["is_copy"]))


def _at_least(lines: Ragged, length: int) -> Ragged:
    return lines.take(np.flatnonzero(lines.lengths() >= length))
