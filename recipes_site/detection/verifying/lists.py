"""Two ingredient lists side by side: foods, proportions and order."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from clustering.jit import count_bits, inlined, kernel, unsigned
from clustering.ragged import Ragged, prefetch_row, row
from food_db.text.mentions import FIRST_WORD
from recipes_site.detection.profiles.portions import MAX_PORTIONS, Basis
from recipes_site.detection.verifying.sequences import UNMATCHED, advance, matched

LISTS = np.dtype(
    [
        (name, "f4")
        for name in (
            "first_foods",
            "second_foods",
            "shared_foods",
            "food_rarity",  # summed over the shared foods
            "surprise",  # the same, with foods that go together counting less
            "shared_main",  # shared foods that are no seasonings
            "shared_in_title",  # shared foods that both titles name; one title counts half
            "same_varieties",  # shared foods that are also the same cut or kind
            "rival_varieties",  # shared foods of two different kinds: walnuts and pecans
            "unshared_measured",  # known foods that only one list has, and gives an amount for
            "missing",  # those of them in the list that has fewer, so additions do not count
            "unshared_main",  # those of them that are no seasonings
            "unshared_in_title",  # foods that only one list has, and that its title names
            "unshared_rarity",  # summed over all the foods that only one list has
            "in_order",  # shared foods that are listed in the same order
            "measured",  # shared foods whose amounts can be compared
            "agreeing",  # those of them that agree after scaling; a near miss counts in part
            "amount_rarity",  # summed over the agreeing amounts
            "equal_rarity",  # summed over the amounts that agree to the gram
            "near",  # like "agreeing", but within what rounding or a disguise would change
            "near_rarity",
            "far",  # the measured foods that are not even near
            "amount_distance",  # summed over the measured ones, in nats, at most 1 each
            "scale",  # the second recipe's amounts over the first's
            "swapped",  # foods that give way to another in the same amount
        )
    ]
)

# In nats. Rounding to metric moves an amount a little, and going by a density or a count more.
_TOLERANCE, _CONVERSION_TOLERANCE = 0.13, 0.3
_NEAR, _CONVERSION_NEAR, _EQUAL = 0.3, 0.45, 0.03
_SMALLEST_SCALING = 0.15


# A shared food whose amounts can be compared.
_MEASURED = np.dtype([(name, "f4") for name in ("shift", "strictness", "nearness", "rarity")])
_NO_PARTNER = -1


@kernel
def compare_lists(portions: Ragged, pairs: NDArray[np.int32]) -> NDArray[np.void]:
    found = np.zeros(len(pairs), LISTS)
    partners, measured = np.empty((2, MAX_PORTIONS), np.int16), np.empty(MAX_PORTIONS, _MEASURED)
    places = np.empty(MAX_PORTIONS, np.int64)
    for pair in range(len(pairs)):
        prefetch_row(portions, pairs[min(pair + 2, len(pairs) - 1), 1])
        ours, theirs = row(portions, pairs[pair, 0]), row(portions, pairs[pair, 1])
        result = found[pair]
        result["first_foods"], result["second_foods"] = len(ours), len(theirs)
        _match_families(ours, theirs, partners)
        _count_foods(result, ours, theirs, partners, places)
        n_measured = _measure(ours, theirs, partners, measured)
        shift = _best_shift(measured, n_measured)
        _count_amounts(result, measured, n_measured, shift)
        result["swapped"] = _match_swaps(ours, theirs, partners, shift)
    return found


@kernel
def align_portions(ours: NDArray[np.void], theirs: NDArray[np.void]) -> NDArray[np.int16]:
    """Shape (2, len(ours)): each portion's partner or -1, and whether its amount differs."""
    partners, measured = np.empty((2, MAX_PORTIONS), np.int16), np.empty(MAX_PORTIONS, _MEASURED)
    _match_families(ours, theirs, partners)
    shift = _best_shift(measured, _measure(ours, theirs, partners, measured))
    _match_swaps(ours, theirs, partners, shift)
    for index in range(len(ours)):
        at = partners[0, index]
        comparable = at != _NO_PARTNER and _comparable(ours[index], theirs[at])
        partners[1, index] = comparable and not _agrees(ours[index], theirs[at], shift)
    return partners[:, : len(ours)]


# The loops below multiply by a condition where they could branch on it: which foods two lists
# share is past the processor's guessing, and a wrong guess costs more than the sum.


@inlined
def _match_families(
    ours: NDArray[np.void], theirs: NDArray[np.void], partners: NDArray[np.int16]
) -> None:
    """Fill in each portion's index in the other list."""
    for at in range(MAX_PORTIONS):
        partners[0, at] = partners[1, at] = _NO_PARTNER
    index = at = 0
    while (index < len(ours)) & (at < len(theirs)):
        our, their = ours[unsigned(index)]["family"], theirs[unsigned(at)]["family"]
        partners[0, unsigned(index)] = (at + 1) * (our == their) - 1
        partners[1, unsigned(at)] = (index + 1) * (our == their) - 1
        index, at = index + (our <= their), at + (their <= our)


@inlined
def _count_foods(
    result: np.void,
    ours: NDArray[np.void],
    theirs: NDArray[np.void],
    partners: NDArray[np.int16],
    places: NDArray[np.int64],
) -> None:
    shared = same = rivals = main = in_titles = 0
    rarity = surprise = np.float32(0)
    for index in range(len(ours) if len(theirs) else 0):
        our, their = ours[index], theirs[max(partners[0, index], 0)]
        both = partners[0, index] != _NO_PARTNER
        shared, rarity = shared + both, rarity + our["rarity"] * np.float32(both)
        surprise += max(our["surprise"], their["surprise"]) * np.float32(both)
        main += both & our["is_main"]
        in_titles += (both & our["in_title"]) + (both & their["in_title"])
        same += both & (our["variety"] == their["variety"])
        branched = (our["branch"] != 0) & (their["branch"] != 0)
        rivals += both & branched & (our["branch"] != their["branch"])
        places[our["place"]] = both << their["place"]
    order = UNMATCHED
    for place in range(len(ours) if len(theirs) else 0):
        order = advance(order, places[place], 0)[0]
    result["shared_foods"], result["food_rarity"] = shared, rarity
    result["same_varieties"], result["rival_varieties"] = same, rivals
    result["in_order"] = matched(order)
    result["surprise"], result["shared_main"] = surprise, main
    result["shared_in_title"] = in_titles / 2
    result["missing"] = min(
        _count_unshared(result, ours, partners, 0), _count_unshared(result, theirs, partners, 1)
    )


@inlined
def _count_unshared(
    result: np.void, foods: NDArray[np.void], partners: NDArray[np.int16], side: int
) -> int:
    measured, main, in_title, rarity = 0, 0, 0, np.float32(0)
    for index in range(len(foods)):
        food, alone = foods[index], partners[side, index] == _NO_PARTNER
        counts = alone & (food["basis"] != Basis.NONE) & (food["family"] < FIRST_WORD)
        measured, main = measured + counts, main + (counts & food["is_main"])
        in_title += alone & food["in_title"]
        rarity += food["rarity"] * np.float32(alone)
    result["unshared_measured"] += measured
    result["unshared_main"] += main
    result["unshared_in_title"] += in_title
    result["unshared_rarity"] += rarity
    return measured


@inlined
def _measure(
    ours: NDArray[np.void],
    theirs: NDArray[np.void],
    partners: NDArray[np.int16],
    measured: NDArray[np.void],
) -> int:
    """Fill `measured`, and return how many it holds."""
    count = 0
    for index in range(len(ours) if len(theirs) else 0):
        our, their = ours[index], theirs[max(partners[0, index], 0)]
        food = measured[unsigned(count)]
        food["shift"], food["strictness"] = their["level"] - our["level"], _strictness(our, their)
        food["nearness"] = 1 / _CONVERSION_NEAR if _converted(our, their) else 1 / _NEAR
        food["rarity"] = min(our["amount_rarity"], their["amount_rarity"])
        count += (partners[0, index] != _NO_PARTNER) & _comparable(our, their)
    return count


@inlined
def _best_shift(measured: NDArray[np.void], count: int) -> Any:
    """The log of the scale at which most amounts agree."""
    best_shift = np.float32(0)
    best = _total_agreement(measured, count, best_shift)
    for index in range(count):
        shift = measured[index]["shift"]
        # Any one amount can be made to agree, so it is no evidence of scaling.
        total = _total_agreement(measured, count, shift) - np.float32(1)
        if (abs(shift) > _SMALLEST_SCALING) & (total > best + np.float32(0.01)):
            best_shift, best = shift, total
    return best_shift


@inlined
def _total_agreement(measured: NDArray[np.void], count: int, shift: Any) -> Any:
    total = np.float32(0)
    for index in range(count):
        total += _agreement(measured[index]["shift"] - shift, measured[index]["strictness"])
    return total


@inlined
def _count_amounts(result: np.void, measured: NDArray[np.void], count: int, shift: Any) -> None:
    result["measured"], result["scale"] = count, np.exp(shift)
    agreeing = rarity = distance = near = near_rarity = far = equal = np.float32(0)
    for index in range(count):
        error = measured[index]["shift"] - shift
        agreement = _agreement(error, measured[index]["strictness"])
        agreeing, rarity = agreeing + agreement, rarity + agreement * measured[index]["rarity"]
        nearly = _agreement(error, measured[index]["nearness"])
        near, near_rarity = near + nearly, near_rarity + nearly * measured[index]["rarity"]
        equal += np.float32(abs(error) < _EQUAL) * measured[index]["rarity"]
        far += np.float32(nearly == 0)
        distance += min(abs(error), np.float32(1))
    result["agreeing"], result["amount_rarity"] = agreeing, rarity
    result["near"], result["near_rarity"], result["far"] = near, near_rarity, far
    result["amount_distance"], result["equal_rarity"] = distance, equal


@inlined
def _match_swaps(
    ours: NDArray[np.void], theirs: NDArray[np.void], partners: NDArray[np.int16], shift: Any
) -> int:
    """Make partners of leftover foods that have one amount. Returns how many pairs there are."""
    waiting, free, swaps = _leftovers(ours, partners, 0), _leftovers(theirs, partners, 1), 0
    while waiting:
        index, others, waiting = _lowest_bit(waiting), free, waiting & waiting - 1
        while others:
            at, rest = _lowest_bit(others), others & others - 1
            if _comparable(ours[index], theirs[at]) & _agrees(ours[index], theirs[at], shift):
                partners[0, index], free, swaps = at, free & ~(others ^ rest), swaps + 1
                break
            others = rest
    return swaps


@inlined
def _leftovers(foods: NDArray[np.void], partners: NDArray[np.int16], side: int) -> int:
    """A bit for each food that has an amount and no partner."""
    bits = 0
    for index in range(len(foods)):
        bits |= (
            (partners[side, index] == _NO_PARTNER) & (foods[index]["basis"] != Basis.NONE)
        ) << index
    return bits


@inlined
def _lowest_bit(bits: int) -> int:
    return unsigned(count_bits(~bits & bits - 1))


@inlined
def _comparable(our: np.void, their: np.void) -> bool:
    in_grams = max(our["basis"], their["basis"]) < Basis.COUNTED
    return bool(in_grams | (our["basis"] == Basis.COUNTED) & (their["basis"] == Basis.COUNTED))


@inlined
def _converted(our: np.void, their: np.void) -> bool:
    return bool((our["basis"] != their["basis"]) | (our["basis"] == Basis.MIXED))


@inlined
def _strictness(our: np.void, their: np.void) -> Any:
    return np.float32(1 / _CONVERSION_TOLERANCE if _converted(our, their) else 1 / _TOLERANCE)


@inlined
def _agreement(error: float, strictness: float) -> Any:
    """From 1 for equal amounts to 0 for those a tolerance apart."""
    return max(np.float32(1) - (error * strictness) * (error * strictness), np.float32(0))


@inlined
def _agrees(our: np.void, their: np.void, shift: Any) -> bool:
    return bool(_agreement(their["level"] - our["level"] - shift, _strictness(our, their)) > 0.5)
