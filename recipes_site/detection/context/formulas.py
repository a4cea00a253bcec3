"""Agreement, weighed against the dish: what the recipes around a pair do too is no evidence.

A pair's evidence is the rarity, in nats, of each food, amount and cooking time that its recipes
share. Its peers are the earlier one's close cluster and the later one's other matches. What counts
is the evidence that each of the closest independent peers leaves unexplained.
"""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import count_bits, inlined, kernel, widened
from clustering.ragged import Ragged, offsets_of, row
from clustering.sorting import stable_order
from clustering.threads import map_ranges
from recipes_site.detection.candidates.sketches import wording_resemblance
from recipes_site.detection.context.matches import by_other_authors
from recipes_site.detection.context.surroundings import DAY, Surroundings
from recipes_site.detection.context.weights import context_weights
from recipes_site.detection.posts import NO_AUTHOR
from recipes_site.detection.profiles.portions import MAX_PORTIONS, Basis
from recipes_site.detection.verifying.lists import align_portions

# Below these log odds, a match is of no interest even to a campaign.
WEAKEST = -4.0
# Of a close cluster, and of a recipe's matches, this many are peers.
MOST_PEERS = 32
# New accounts' posts this close in time may be a ring's, and do not show that a formula is common.
SAME_WAVE = 7 * DAY

_CLOSEST_PEERS = 3
_A_STEP = 1.5  # the evidence of a time or a temperature, in nats
_SAME_WORDING = 0.25
_MATCHES_AT_ONCE = 1 << 12


def following_odds(matches: NDArray[np.void], around: Surroundings) -> NDArray[np.float64]:
    """The log odds that the later recipe follows the earlier, or -inf if they are below WEAKEST."""
    weights = context_weights()
    odds = matches["closeness"].astype(np.float64)
    odds += weights.disguise * (
        around.disguise[matches["later"]] > around.disguise[matches["earlier"]]
    )
    odds += weights.unordered * ~matches["is_ordered"]
    odds[~by_other_authors(matches, around.posts)] = -np.inf
    # The search for peers ends as soon as they have explained enough.
    needed = np.expm1(np.minimum((WEAKEST - odds) / weights.rarity, 50))
    odds += weights.rarity * np.log1p(unexplained(matches, around, needed))
    return np.where(odds < WEAKEST, -np.inf, odds)


def unexplained(
    matches: NDArray[np.void], around: Surroundings, needed: NDArray[np.float64]
) -> NDArray[np.float64]:
    """For each match, the evidence that is left. Below `needed`, it may be overstated."""
    others = _matched(matches, len(around.clusters))
    pairs, left = np.column_stack([matches["earlier"], matches["later"]]), np.empty(len(matches))

    def weigh_range(start: int, stop: int) -> None:
        part = slice(start, stop)
        left[part] = _unexplained(pairs[part], needed[part], around, others)

    map_ranges(weigh_range, len(matches), step=_MATCHES_AT_ONCE)
    return left


def _matched(matches: NDArray[np.void], n_recipes: int) -> Ragged:
    """For each recipe, those that it matches, the closest first."""
    ranked = matches[np.argsort(-matches["score"], kind="stable")]
    ends = np.column_stack([ranked["earlier"], ranked["later"]])
    ours, theirs = ends.ravel(), ends[:, ::-1].ravel()
    return Ragged(offsets_of(np.bincount(ours, minlength=n_recipes)), theirs[stable_order(ours)])


@kernel
def _unexplained(
    pairs: NDArray[np.int32],
    needed: NDArray[np.float64],
    around: Surroundings,
    others: Ragged,
) -> NDArray[np.float64]:
    found, portions = np.zeros(len(pairs)), around.portions
    evidence, left = np.empty((2, MAX_PORTIONS)), np.empty(_CLOSEST_PEERS)
    cooks = np.empty(_CLOSEST_PEERS, np.int64)
    for pair in range(len(pairs)):
        earlier, later = pairs[pair, 0], pairs[pair, 1]
        ours = row(portions, earlier)
        for at in range(len(ours)):
            evidence[0, at], evidence[1, at] = ours[at]["rarity"], ours[at]["amount_rarity"]
        steps = around.steps[earlier] & around.steps[later]
        found[pair] = _most_shared(ours, row(portions, later), evidence) + _A_STEP * count_bits(
            steps
        )
        if found[pair] < needed[pair]:
            continue
        total = _shared(ours, row(portions, later), evidence, True)
        left[:], cooks[:] = total + _A_STEP * count_bits(steps), NO_AUTHOR
        for peers in (row(others, later), row(around.cluster_members, around.clusters[earlier])):
            for peer in peers[:MOST_PEERS]:
                if left.mean() < needed[pair]:
                    break
                theirs = row(portions, peer)
                rest = total + _A_STEP * count_bits(steps & ~around.steps[peer])
                if rest - _most_shared(ours, theirs, evidence) < left.max() and _is_independent(
                    peer, earlier, later, around
                ):
                    cook = widened(around.posts.authors[peer] or ~peer)
                    _keep(left, cooks, rest - _shared(ours, theirs, evidence, False), cook)
        found[pair] = max(left.mean(), 0)
    return found


@kernel
def _shared(
    ours: NDArray[np.void], theirs: NDArray[np.void], evidence: NDArray[np.float64], narrow: bool
) -> float:
    """The `evidence` of our foods and amounts that they have too. `narrow` zeroes the rest."""
    aligned, total = align_portions(ours, theirs), 0.0
    for at in range(len(ours)):
        has_food = has_amount = False
        if aligned[0, at] >= 0:
            our, their = ours[at], theirs[aligned[0, at]]
            has_food = our["family"] == their["family"]
            measured = max(our["basis"], their["basis"]) < Basis.NONE
            has_amount = has_food and measured and not aligned[1, at]
        total += evidence[0, at] * has_food + evidence[1, at] * has_amount
        if narrow:
            evidence[0, at] *= has_food
            evidence[1, at] *= has_amount
    return total


@inlined
def _most_shared(
    ours: NDArray[np.void], theirs: NDArray[np.void], evidence: NDArray[np.float64]
) -> float:
    """What `_shared` would give if all amounts agreed, which is much quicker to find."""
    total, index, at = 0.0, 0, 0
    while (index < len(ours)) & (at < len(theirs)):
        our, their = ours[index]["family"], theirs[at]["family"]
        total += (evidence[0, index] + evidence[1, index]) * (our == their)
        index, at = index + (our <= their), at + (their <= our)
    return total


@inlined
def _is_independent(peer: int, earlier: int, later: int, around: Surroundings) -> bool:
    """Another cook's recipe, from another time, in their own words."""
    authors, times = around.posts.authors, around.posts.times
    for own in (earlier, later):
        if peer == own or (authors[peer] == authors[own] and authors[own] != NO_AUTHOR):
            return False
        if wording_resemblance(around.sketches[own], around.sketches.T, peer) >= _SAME_WORDING:
            return False
    return not (around.by_new_account[peer] and abs(times[peer] - times[later]) <= SAME_WAVE)


@inlined
def _keep(left: NDArray[np.float64], cooks: NDArray[np.int64], value: float, cook: int) -> None:
    """Keep the smallest values, and only one for each cook."""
    place = 0
    for at in range(len(left)):
        if cooks[at] == cook:
            place = at
            break
        if left[at] > left[place]:
            place = at
    if value < left[place]:
        left[place], cooks[place] = value, cook
