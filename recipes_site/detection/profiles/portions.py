"""A recipe's ingredient list as a cook reads it: each food once, with its total amount."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel
from clustering.ragged import Ragged, row
from food_db.concepts import Category
from food_db.fields.terms import family_of
from food_db.text.lexicon import Measure

# A recipe is compared on its first foods only, which bounds the cost of a pair.
MAX_PORTIONS = 62

PORTION = np.dtype(
    [
        ("family", "i4"),
        ("variety", "i4"),  # the sum of the terms that were merged
        ("branch", "i4"),  # the variety just below the family, as cheddar is below cheese; or 0
        ("level", "f4"),  # log of the amount, so that scaling a recipe shifts every level alike
        ("rarity", "f4"),  # nats: how surprising the food is on this site
        ("surprise", "f4"),  # nats: the same, to one who knows the recipe's rarer foods
        ("amount_rarity", "f4"),  # nats: how surprising this amount of it is
        ("place", "u1"),  # its rank in the ingredient list
        ("basis", "u1"),
        ("is_main", "?"),  # a known food that is no seasoning
        ("in_title", "?"),
    ],
    align=True,
)


class Basis(IntEnum):
    """How the amount was given. The first four are converted to grams."""

    WEIGHED = 0
    POURED = 1
    PIECES = 2
    MIXED = 3
    COUNTED = 4
    NONE = 5


def portions_of(foods: Ragged, traits: NDArray[np.void]) -> Ragged:
    """One row of PORTION for each recipe, ordered by family, and not yet weighed."""
    portions = np.zeros(len(foods.values), PORTION)
    offsets = _merge_foods(foods, traits, portions)
    return Ragged(offsets, portions[: offsets[-1]])


@kernel
def _merge_foods(
    foods: Ragged, traits: NDArray[np.void], portions: NDArray[np.void]
) -> NDArray[np.int64]:
    offsets = np.zeros(len(foods.offsets), np.int64)
    for recipe in range(len(offsets) - 1):
        merged, count = portions[offsets[recipe] :], 0
        for food in row(foods, recipe):
            if food["is_head"] and count < MAX_PORTIONS:
                count = _add(merged, count, food, traits)
        for index in range(count):
            merged[index]["level"] = np.log(max(merged[index]["level"], 1e-3))
        offsets[recipe + 1] = offsets[recipe] + count
    return offsets


@inlined
def _add(merged: NDArray[np.void], count: int, food: np.void, traits: NDArray[np.void]) -> int:
    family, at = family_of(food["term"], traits), 0
    while at < count and merged[at]["family"] < family:
        at += 1
    portion = merged[at]
    if at == count or portion["family"] != family:
        for later in range(count, at, -1):
            merged[later] = merged[later - 1]
        portion["family"], portion["variety"], portion["place"] = family, food["term"], count
        portion["level"], portion["basis"] = 0, Basis.NONE.value
        portion["branch"] = _branch_of(food["term"], family, traits)
        portion["is_main"] = (
            family < len(traits) and traits[family]["category"] == Category.INGREDIENT
        )
        count += 1
    elif portion["variety"] != food["term"]:
        portion["variety"], portion["branch"] = portion["variety"] + food["term"], 0

    amount, basis = _in_grams(food, traits)
    if basis < Basis.COUNTED and portion["basis"] < Basis.COUNTED:
        portion["level"] += amount
        portion["basis"] = basis if basis == portion["basis"] else Basis.MIXED.value
    elif basis == portion["basis"]:
        portion["level"] += amount
    elif basis < portion["basis"]:
        portion["level"], portion["basis"] = amount, basis
    return count


@inlined
def _branch_of(term: int, family: int, traits: NDArray[np.void]) -> int:
    branch = 0
    while term != family:
        branch, term = term, traits[term]["broader"]
    return branch


@inlined
def _in_grams(food: np.void, traits: NDArray[np.void]) -> tuple[float, int]:
    """The food's amount and basis. A volume without a density weighs as much as water."""
    amount, measure, known = food["amount"], food["measure"], food["term"] < len(traits)
    if measure == Measure.NONE:
        return 0.0, Basis.NONE.value
    if measure == Measure.MASS:
        return amount, Basis.WEIGHED.value
    if measure == Measure.VOLUME:
        density = traits[food["term"]]["density"] if known else 0
        return amount * (density if density else 1), Basis.POURED.value
    if measure == Measure.PIECE and known and traits[food["term"]]["piece"]:
        return amount * traits[food["term"]]["piece"], Basis.PIECES.value
    return amount, Basis.COUNTED.value
