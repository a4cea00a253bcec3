"""Posts with no real preparation. A recipe is never thin for being short alone."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from clustering.jit import kernel, unsigned
from clustering.ragged import Ragged, row
from food_db.analysis import Analysis
from food_db.concepts import Category
from food_db.dictionary import Dictionary
from recipes_site.detection.options import SPECIAL_EQUIPMENT
from recipes_site.detection.profiles.flow import settings_of, steps_of


class Thin(IntEnum):
    """Why a post is thin."""

    NO = 0
    NO_STEPS = 1
    NO_COOKING = 2  # the steps do nothing to the food
    EVASIVE = 3  # "follow the packet", "see my blog"
    LEFT_RAW = 4  # "just mix", for foods that must be cooked
    UNRELATED_STEPS = 5  # the steps are about other foods


# In words, or Japanese characters: about "Mix everything and bake", and one full sentence.
_CURT_WORDING, _SHORT_WORDING = 8, 25

# Real directions name a food about this often; a note on how to serve does not.
_WORDS_A_FOOD = 10

_NOT_PREPARING = ("serve", "store", "measure")
_HEATING = (
    "heat",
    "preheat",
    "fry",
    "deep-fry",
    "boil",
    "simmer",
    "bake",
    "grill",
    "steam",
    "microwave",
)
_FROM_COOKED_FOODS = ("salad", "sandwich")
_COOKERS = (SPECIAL_EQUIPMENT, "oven", "microwave", "rice cooker", "toaster")
_NEVER_RAW = (
    "flour",
    "rice",
    "pasta",
    "potato",
    "chicken",
    "pork",
    "beef",
    "ground meat",
    "baking mix",
)
_READY = (
    "cooked rice",
    "sushi rice",
    "cooked chicken",
    "char siu",
    "corned beef",
    "roast beef",
    "pastrami",
    "dried beef",
    "mashed potato",
)
# With one of these, "put it all in and press start" is the whole method.
_MACHINES = ("bread machine", "slow cooker", "rice cooker", "juicer")


def find_thin(analysis: Analysis, portions: Ragged, dictionary: Dictionary) -> NDArray[np.uint8]:
    """One Thin for each recipe."""
    categories = dictionary.traits["category"]
    steps = steps_of(analysis.flows, portions, dictionary.traits)
    events, foods, steps = (
        Ragged(field.offsets, terms.astype(np.int32))
        for field, terms in (
            (analysis.flows, analysis.flows.values["term"]),
            (analysis.foods, analysis.foods.values["term"]),
            (steps, steps.values),
        )
    )

    def kinds(namespace: str, names: tuple[str, ...]) -> NDArray[np.bool_]:
        return dictionary.kinds_of(f"{namespace}:{name}" for name in names)

    is_action = categories == Category.ACTION
    actions = _count(steps, is_action & ~kinds("action", _NOT_PREPARING))
    used, listed = _count(steps, ~is_action), portions.lengths()
    settings, words = settings_of(analysis.flows).lengths(), analysis.wordings.lengths()
    evades = _count(events, kinds("phrase", ("evasion",))) > 0
    uses_all = _count(events, kinds("phrase", ("the ingredients",))) > 0
    heats = _count(events, kinds("action", _HEATING) | kinds("equipment", _COOKERS)) > 0
    must_cook = _count(foods, kinds("food", _NEVER_RAW) & ~kinds("food", _READY)) > 0
    must_cook &= _count(analysis.titles, kinds("dish", _FROM_COOKED_FOODS)) == 0
    others_named = _count(events, categories == Category.INGREDIENT) - used
    # A rub or a marinade is mostly seasonings, and its steps rightly name what it goes on.
    is_dish = (listed >= 3) & (2 * _count(foods, categories == Category.SEASONING) <= listed)

    machines = kinds("equipment", _MACHINES)
    by_machine = _count(events, machines) + _count(analysis.titles, machines) > 0
    by_machine &= _count(events, kinds("phrase", ("see elsewhere",))) == 0
    # "Serve over ice" is all that a drink needs.
    is_served = (_count(events, kinds("action", ("serve",))) > 0) & (words <= _CURT_WORDING)
    is_served &= _count(events, categories == Category.SEASONING) + others_named > 0

    idle = (actions + settings == 0) & ~heats
    vague = (actions <= 2) & (used == 0) & (settings == 0)
    ignores_list = (used == 0) & ~uses_all
    short = words <= np.where(heats, _CURT_WORDING, _SHORT_WORDING)
    about_others = others_named * _WORDS_A_FOOD >= np.maximum(words, 2 * _WORDS_A_FOOD)
    reasons = {
        Thin.NO_STEPS: words == 0,
        Thin.NO: ~analysis.is_readable | by_machine,
        Thin.EVASIVE: evades & (actions <= 2) & (3 * used < np.maximum(listed, 1)),
        Thin.NO_COOKING: idle & (must_cook | (ignores_list & ~is_served) | (listed == 1)),
        Thin.LEFT_RAW: vague & must_cook & short,
        Thin.UNRELATED_STEPS: ignores_list & is_dish & about_others,
    }
    return np.select(list(reasons.values()), list(reasons), Thin.NO).astype(np.uint8)


@kernel
def _count(terms: Ragged, counted: NDArray[np.bool_]) -> NDArray[np.int64]:
    """For each row, how many of its terms are concepts that `counted` marks."""
    counts = np.zeros(len(terms.offsets) - 1, np.int64)
    for index in range(len(counts)):
        count = 0
        for term in row(terms, index):
            # Times, temperatures and unknown words lie outside the table.
            place = min(unsigned(term), unsigned(len(counted) - 1))
            count += counted[place] & (place == unsigned(term))
        counts[index] = count
    return counts
