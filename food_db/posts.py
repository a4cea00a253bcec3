"""The parts of a post that are analysed, with their disguises taken off."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from food_db.text.disguises import unmask
from food_db.text.disguises.screening import suspects

_JOINT = "\0"


class RecipeText(Protocol):
    """It may have a `description`, a `url` and `links` too."""

    @property
    def title(self) -> str: ...
    @property
    def ingredients(self) -> Sequence[str]: ...
    @property
    def directions(self) -> Sequence[str]: ...


class Text(NamedTuple):
    title: str
    ingredients: Sequence[str]
    directions: Sequence[str]
    description: str = ""


def description_read(recipe: RecipeText) -> str:
    """The description, if so much is missing from the post that it may hold the rest."""
    is_lacking = len(recipe.ingredients) <= 1 or not recipe.directions
    return getattr(recipe, "description", "") if is_lacking else ""


def unmasked(recipes: Sequence[RecipeText]) -> tuple[list[RecipeText], NDArray[np.int64]]:
    """Each recipe as a person reads it, and how many of its words were disguised."""
    plain, disguises = list(recipes), np.zeros(len(recipes), np.int64)
    for row in suspects([_JOINT.join(parts_of(recipe)) for recipe in recipes]):
        typed = (part.replace(_JOINT, " ") for part in parts_of(recipes[row]))
        text, disguises[row] = unmask(_JOINT.join(typed))
        title, description, *lines = text.split(_JOINT)
        listed = len(recipes[row].ingredients)
        plain[row] = Text(title, lines[:listed], lines[listed:], description)
    return plain, disguises


def parts_of(recipe: RecipeText) -> list[str]:
    return [recipe.title, description_read(recipe), *recipe.ingredients, *recipe.directions]
