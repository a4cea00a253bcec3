"""Recipes in, analysis out."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged, offsets_of
from clustering.threads import map_threads
from food_db.analysis import Analysis
from food_db.dictionary import Dictionary
from food_db.fields.directions import EVENT, read_flows, read_wordings
from food_db.fields.ingredients import FOOD, read_ingredients, read_list_wordings
from food_db.fields.titles import read_titles
from food_db.text.lexicon import Field
from food_db.text.mentions import find_mentions

# Small enough for a chunk's tokens to stay in the processor's cache.
_CHUNK = 500


class RecipeText(Protocol):
    @property
    def title(self) -> str: ...
    @property
    def ingredients(self) -> Sequence[str]: ...
    @property
    def directions(self) -> Sequence[str]: ...


def analyze(recipes: Sequence[RecipeText], dictionary: Dictionary) -> Analysis:
    lexicon, traits = dictionary.lexicon, dictionary.traits

    def analyze_chunk(start: int) -> Analysis:
        chunk = recipes[start : start + _CHUNK]
        texts = ("\n".join(recipe.directions) for recipe in chunk)
        directions = find_mentions(texts, Field.DIRECTION, lexicon)
        events = np.empty(len(directions.values), EVENT)
        words = np.empty(2 * len(directions.values), np.uint16)
        foods, list_wordings = _analyze_lists([recipe.ingredients for recipe in chunk], dictionary)
        return Analysis(
            analyze_titles([recipe.title for recipe in chunk], dictionary),
            foods,
            _filled(read_flows(directions, events), events),
            _filled(read_wordings(directions, traits, words), words),
            list_wordings,
        )

    return Analysis.concatenate(map_threads(analyze_chunk, range(0, len(recipes), _CHUNK)))


def analyze_titles(titles: Iterable[str], dictionary: Dictionary) -> Ragged:
    mentions = find_mentions(titles, Field.TITLE, dictionary.lexicon)
    terms = np.empty(len(mentions.values), np.int32)
    return _filled(read_titles(mentions, dictionary.traits, terms), terms)


def analyze_ingredients(lists: Sequence[Sequence[str]], dictionary: Dictionary) -> Ragged:
    return _analyze_lists(lists, dictionary)[0]


def _analyze_lists(lists: Sequence[Sequence[str]], dictionary: Dictionary) -> tuple[Ragged, Ragged]:
    mentions = find_mentions(chain.from_iterable(lists), Field.INGREDIENT, dictionary.lexicon)
    foods = np.empty(len(mentions.values), FOOD)
    recipes = offsets_of(list(map(len, lists)))
    words = np.empty(len(mentions.values), np.uint16)
    return (
        _filled(read_ingredients(mentions, recipes, dictionary.traits, foods), foods),
        _filled(read_list_wordings(mentions, recipes, words), words),
    )


def _filled(offsets: NDArray[np.int64], buffer: NDArray[np.generic]) -> Ragged:
    return Ragged(offsets, buffer[: offsets[-1]].copy())
