"""A recipe's cooking flow, reduced to what a paraphrase keeps."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel
from clustering.ragged import Ragged, row
from food_db.concepts import Category
from food_db.fields.terms import is_food


def steps_of(flows: Ragged, portions: Ragged, traits: NDArray[np.void]) -> Ragged:
    """The broad actions and the recipe's own foods, in the order of the directions."""
    steps = np.empty(len(flows.values), np.uint16)
    offsets = _fill_steps(flows, portions, traits, steps)
    return Ragged(offsets, steps[: offsets[-1]])


def settings_of(flows: Ragged) -> Ragged:
    """The times and temperatures."""
    return flows.where(flows.values["term"] < 0)


@kernel
def _fill_steps(
    flows: Ragged, portions: Ragged, traits: NDArray[np.void], steps: NDArray[np.uint16]
) -> NDArray[np.int64]:
    offsets = np.zeros(len(flows.offsets), np.int64)
    count = 0
    for recipe in range(len(offsets) - 1):
        foods = row(portions, recipe)
        for event in row(flows, recipe):
            if event["term"] >= 0:
                category, family = (
                    traits[event["term"]]["category"],
                    traits[event["term"]]["family"],
                )
                if category == Category.ACTION or (is_food(category) and _lists(foods, family)):
                    steps[count], count = family, count + 1
        offsets[recipe + 1] = count
    return offsets


@inlined
def _lists(foods: NDArray[np.void], family: int) -> bool:
    found = False
    for index in range(len(foods)):
        found |= foods[index]["family"] == family
    return found
