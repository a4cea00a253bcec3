"""Two ingredient lists side by side: foods, proportions and order."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel
from clustering.ragged import Ragged, row
from food_db.text.mentions import FIRST_WORD
from recipes_site.detection.comparing.sequences import common_subsequence, new_workspace
from recipes_site.detection.portions import MAX_PORTIONS, Basis

LISTS = np.dtype(
    [
        (name, "f4")
        for name in (
            "first_foods",
            "second_foods",
            "shared_foods",
            "food_rarity",  # summed over the shared foods
            "same_varieties",  # shared foods that are also the same cut or kind
            "rival_varieties",  # shared foods of two different kinds: walnuts and pecans
            "unshared_measured",  # known foods that only one list has, and gives an amount for
            "unshared_rarity",  # summed over all the foods that only one list has
            "in_order",  # shared foods that are listed in the same order
            "measured",  # shared foods whose amounts can be compared
            "agreeing",  # those of them that agree after scaling; a near miss counts in part
            "amount_rarity",  # summed over the agreeing amounts
            "amount_distance",  # summed over the measured ones, in nats, at most 1 each
            "scale",  # the second recipe's amounts over the first's
            "swapped",  # foods that give way to another in the same amount
        )
    ]
)

# In nats. Rounding to metric moves an amount a little, and going by a density or a count more.
_TOLERANCE, _CONVERSION_TOLERANCE = 0.13, 0.3
_SMALLEST_SCALING = 0.15


@kernel
def compare_lists(portions: Ragged, pairs: NDArray[np.int32]) -> NDArray[np.void]:
    found = np.zeros(len(pairs), LISTS)
    partners = np.empty((2, MAX_PORTIONS), np.int16)
    orders, workspace = np.empty((2, MAX_PORTIONS), np.uint16), new_workspace()
    for pair in range(len(pairs)):
        ours, theirs = row(portions, pairs[pair, 0]), row(portions, pairs[pair, 1])
        result = found[pair]
        result["first_foods"], result["second_foods"] = len(ours), len(theirs)
        _match_families(ours, theirs, partners)
        shift = _best_shift(ours, theirs, partners[0])
        result["scale"] = np.exp(shift)
        orders[0, :], orders[1, :] = MAX_PORTIONS, MAX_PORTIONS + 1
        for index in range(len(ours)):
            if partners[0, index] >= 0:
                our, their = ours[index], theirs[partners[0, index]]
                orders[0, our["place"]] = orders[1, their["place"]] = index
                _count_shared(result, our, their, shift)
        result["in_order"] = common_subsequence(
            orders[0, : len(ours)], orders[1, : len(theirs)], workspace
        )
        _count_unshared(result, ours, partners[0])
        _count_unshared(result, theirs, partners[1])
        result["swapped"] = _match_swaps(ours, theirs, partners, shift)
    return found


@inlined
def _count_shared(result: np.void, our: np.void, their: np.void, shift: float) -> None:
    result["shared_foods"] += 1
    result["food_rarity"] += our["rarity"]
    result["same_varieties"] += our["variety"] == their["variety"]
    result["rival_varieties"] += 0 != our["branch"] != their["branch"] != 0
    if _comparable(our, their):
        agreement = _agreement(our, their, shift)
        result["measured"] += 1
        result["agreeing"] += agreement
        result["amount_rarity"] += agreement * min(our["amount_rarity"], their["amount_rarity"])
        result["amount_distance"] += min(abs(their["level"] - our["level"] - shift), 1)


@inlined
def _count_unshared(result: np.void, foods: NDArray[np.void], partners: NDArray[np.int16]) -> None:
    for index in range(len(foods)):
        if partners[index] < 0:
            food = foods[index]
            result["unshared_measured"] += (
                food["basis"] != Basis.NONE and food["family"] < FIRST_WORD
            )
            result["unshared_rarity"] += food["rarity"]


@inlined
def _match_families(
    ours: NDArray[np.void], theirs: NDArray[np.void], partners: NDArray[np.int16]
) -> None:
    """Fill in each portion's index in the other list, or -1."""
    for index in range(len(theirs)):
        partners[1, index] = -1
    at = 0
    for index in range(len(ours)):
        while at < len(theirs) and theirs[at]["family"] < ours[index]["family"]:
            at += 1
        partners[0, index] = -1
        if at < len(theirs) and theirs[at]["family"] == ours[index]["family"]:
            partners[0, index], partners[1, at] = at, index


@inlined
def _match_swaps(
    ours: NDArray[np.void], theirs: NDArray[np.void], partners: NDArray[np.int16], shift: float
) -> int:
    swaps = 0
    for index in range(len(ours)):
        for at in range(len(theirs) if partners[0, index] < 0 else 0):
            our, their = ours[index], theirs[at]
            if (
                partners[1, at] < 0
                and _comparable(our, their)
                and _agreement(our, their, shift) > 0.5
            ):
                partners[0, index], partners[1, at] = at, index
                swaps += 1
                break
    return swaps


@inlined
def _best_shift(
    ours: NDArray[np.void], theirs: NDArray[np.void], partners: NDArray[np.int16]
) -> float:
    """The log of the scale at which most amounts agree."""
    best_shift, best = 0.0, _total_agreement(ours, theirs, partners, 0.0)
    for index in range(len(ours)):
        if partners[index] >= 0 and _comparable(ours[index], theirs[partners[index]]):
            shift = np.float64(theirs[partners[index]]["level"] - ours[index]["level"])
            if abs(shift) > _SMALLEST_SCALING:
                # Any one amount can be made to agree, so it is no evidence of scaling.
                total = _total_agreement(ours, theirs, partners, shift) - 1
                if total > best + 0.01:
                    best_shift, best = shift, total
    return best_shift


@inlined
def _total_agreement(
    ours: NDArray[np.void], theirs: NDArray[np.void], partners: NDArray[np.int16], shift: float
) -> float:
    total = 0.0
    for index in range(len(ours)):
        if partners[index] >= 0 and _comparable(ours[index], theirs[partners[index]]):
            total += _agreement(ours[index], theirs[partners[index]], shift)
    return total


@inlined
def _comparable(our: np.void, their: np.void) -> bool:
    in_grams = max(our["basis"], their["basis"]) < Basis.COUNTED
    return bool(in_grams or our["basis"] == their["basis"] == Basis.COUNTED)


@inlined
def _agreement(our: np.void, their: np.void, shift: float) -> float:
    converted = our["basis"] != their["basis"] or our["basis"] == Basis.MIXED
    error = (their["level"] - our["level"] - shift) / (
        _CONVERSION_TOLERANCE if converted else _TOLERANCE
    )
    return float(max(1 - error * error, 0))


@kernel
def align_portions(ours: NDArray[np.void], theirs: NDArray[np.void]) -> NDArray[np.int16]:
    """Shape (2, len(ours)): each portion's partner or -1, and whether its amount differs."""
    partners = np.empty((2, MAX_PORTIONS), np.int16)
    _match_families(ours, theirs, partners)
    shift = _best_shift(ours, theirs, partners[0])
    _match_swaps(ours, theirs, partners, shift)
    for index in range(len(ours)):
        at = partners[0, index]
        measured = at >= 0 and _comparable(ours[index], theirs[at])
        partners[1, index] = measured and _agreement(ours[index], theirs[at], shift) < 0.5
    return partners[:, : len(ours)]
