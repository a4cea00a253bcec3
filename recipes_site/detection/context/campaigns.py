"""Farms, rings and serial copiers: posts that only show what they are together.

Each rule looks at a few neighbouring posts, so the work is linear in an author's posts, and a
check can find a campaign from the posts around its subject.
"""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged, offsets_of
from clustering.union_find import component_labels
from recipes_site.detection.candidates.sketches import resemblances
from recipes_site.detection.context.formulas import SAME_WAVE
from recipes_site.detection.context.matches import by_other_authors
from recipes_site.detection.context.surroundings import DAY, Surroundings
from recipes_site.detection.findings import Flag, Kind
from recipes_site.detection.posts import Posts
from recipes_site.detection.verifying.lists import compare_lists

# A farm is this many variations, each on one of the author's last few posts.
_FEWEST_VARIATIONS, LAST_POSTS = 7, 5
# What a variation may change, and how soon it comes. In the same words, it may change any amount,
# and come later or have no date.
_MOST_CHANGED, _LARGE_BASE, _MOST_AMOUNTS_CHANGED, _LONGEST_PAUSE = 2, 4, 1.5, 3 * DAY
_SAME_WORDS, _LONGEST_PAUSE_IN_SAME_WORDS = 0.4, 10 * DAY
# A ring is this many new accounts, each of which may well have followed another.
FEWEST_IN_RING, _LEAST_RING_CHANCE = 4, 0.2
# Of this many consecutive posts of a serial copier, so many follow other people's, and the
# chances that they do add up to this much.
SERIAL_WINDOW, FEWEST_FOLLOWING, _LEAST_CHANCES = 6, 4, 1.0
_RELATED = 0.5  # the verifier's score


def find_farms(around: Surroundings) -> list[Flag]:
    """Each post of a farm but the first follows the one that it varies."""
    lines = _at_least(around.timelines, _FEWEST_VARIATIONS + 1)
    rows, places = lines.values, np.arange(len(lines.values))
    before, after, is_changed = variations(lines, around)
    run_of = component_labels(len(rows), before, after)
    # Reposts do not count, or a flood of them would be a farm.
    counts = np.bincount(run_of[np.unique(after[is_changed])], minlength=len(rows))
    varied = np.unique(run_of, return_index=True)[1][run_of]
    np.maximum.at(varied, after, before)
    return [
        Flag(int(rows[at]), Kind.FARM, original=int(rows[varied[at]]))
        for at in np.flatnonzero((counts[run_of] >= _FEWEST_VARIATIONS) & (varied < places))
    ]


def variations(
    lines: Ragged, around: Surroundings
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.bool_]]:
    """Posts, and later ones that put another food or two on the same base, or else change none.

    They are given as places in `lines.values`, with whether any food changed.
    """
    rows, line_of = lines.values, lines.row_of_values()
    before = np.arange(len(rows), dtype=np.int32).repeat(LAST_POSTS)
    after = before + np.tile(np.arange(1, LAST_POSTS + 1, dtype=np.int32), len(rows))
    is_own = after < lines.offsets[1:][line_of[before]]
    before, after = before[is_own], after[is_own]
    pairs = np.column_stack([rows[before], rows[after]])
    pause = np.diff(around.posts.times[pairs]).ravel()  # NaN if either is undated
    wording = resemblances(around.sketches, pairs)[1]
    same_words = (wording >= _SAME_WORDS) & ~(pause > _LONGEST_PAUSE_IN_SAME_WORDS)
    [soon] = np.nonzero(same_words | (pause <= _LONGEST_PAUSE))
    pairs, wording, same_words = pairs[soon], wording[soon], same_words[soon]

    lists = compare_lists(around.portions, pairs)
    shared = lists["shared_foods"]
    changed = np.maximum(lists["first_foods"], lists["second_foods"]) - shared
    # Two quick side dishes may share their seasonings, but not what they are made of.
    same_base = np.equal(*_leading_foods(around.portions)[pairs.T]) | (shared >= _LARGE_BASE)
    alike = changed <= np.where(same_base, _MOST_CHANGED, 1)
    # Egg or gin alone is no template, unless the steps read alike too.
    alike &= shared >= np.where(wording >= _SAME_WORDS / 2, 1, np.maximum(changed, 2))
    alike &= same_words | (lists["measured"] - lists["agreeing"] <= _MOST_AMOUNTS_CHANGED)
    return before[soon[alike]], after[soon[alike]], changed[alike] > 0


def _leading_foods(portions: Ragged) -> NDArray[np.int32]:
    leads = np.zeros(portions.n_rows, np.int32)
    leads[portions.lengths() > 0] = portions.values["family"][portions.values["place"] == 0]
    return leads


def find_rings(
    matches: NDArray[np.void], chances: NDArray[np.float64], around: Surroundings, threshold: float
) -> list[Flag]:
    """`chances` says how likely each match's later recipe follows the earlier."""
    posts, earlier, later = around.posts, matches["earlier"], matches["later"]
    within = around.by_new_account[earlier] & around.by_new_account[later]
    within &= (chances >= _LEAST_RING_CHANCE) & by_other_authors(matches, posts)
    within &= abs(posts.times[later] - posts.times[earlier]) <= SAME_WAVE
    ring_of = component_labels(len(posts.times), earlier[within], later[within])
    rows = np.union1d(earlier[within], later[within])
    rows = rows[np.argsort(posts.times[rows], kind="stable")]
    rings = defaultdict(list)
    for row, ring in zip(rows.tolist(), ring_of[rows].tolist(), strict=True):
        rings[ring].append(row)
    inside, flags = _best_matches(matches, chances * within, posts), []
    outside = _best_matches(matches, chances * ~within * (chances >= threshold), posts)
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
    chances = chances * matches["is_ordered"] * ~_had_it_first(matches, around.posts)
    best = _best_matches(matches, chances, around.posts)[lines.values]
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


def _had_it_first(matches: NDArray[np.void], posts: Posts) -> NDArray[np.bool_]:
    """A cook who returns to their own recipe does not follow those who took it in between."""
    own = matches[~by_other_authors(matches, posts) & (matches["score"] >= _RELATED)]
    since = posts.times.copy()
    np.fmin.at(since, own["later"], posts.times[own["earlier"]])
    return since[matches["later"]] < posts.times[matches["earlier"]]


def _best_matches(
    matches: NDArray[np.void], chances: NDArray[np.float64], posts: Posts
) -> NDArray[np.int64]:
    """For each recipe, the match in which it follows another, or -1.

    Of those that are about the likeliest it is the oldest, since the rest may be copies too.
    """
    [possible], n_recipes = np.nonzero(chances), len(posts.times)
    likeliest, later = np.zeros(n_recipes), matches["later"][possible]
    np.maximum.at(likeliest, later, chances[possible])
    likely = possible[chances[possible] >= likeliest[later] / 2]
    earlier = matches["earlier"][likely]
    ranked = likely[np.lexsort((earlier, posts.times[earlier]))]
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
