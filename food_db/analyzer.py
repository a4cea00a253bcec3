"""Recipes in, analysis out."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged, offsets_of
from clustering.threads import map_threads
from food_db.analysis import Analysis
from food_db.dictionary import Dictionary
from food_db.fields.directions import EVENT, read_flows, read_wordings
from food_db.fields.ingredients import FOOD, read_ingredients, read_list_wordings
from food_db.fields.titles import read_titles
from food_db.text.lexicon import Field, Lexicon
from food_db.text.mentions import find_mentions, match, tokens_of

# Small enough for a chunk's tokens to stay in the processor's cache.
_CHUNK = 500


class RecipeText(Protocol):
    @property
    def title(self) -> str: ...
    @property
    def ingredients(self) -> Sequence[str]: ...
    @property
    def directions(self) -> Sequence[str]: ...


class Reading(NamedTuple):
    """Titles and ingredient lines, split into words. Search indexes these beside the analysis."""

    title_tokens: Ragged
    line_tokens: Ragged
    line_mentions: Ragged
    lists: NDArray[np.int64]  # the offsets of each recipe's lines

    def by_recipe(self, lines: Ragged) -> Ragged:
        """The values of a row for each line, in a row for each recipe."""
        return Ragged(lines.offsets[self.lists], lines.values)


def analyze(recipes: Sequence[RecipeText], dictionary: Dictionary) -> Analysis:
    lexicon = dictionary.lexicon

    def analyze_chunk(start: int) -> Analysis:
        chunk = recipes[start : start + _CHUNK]
        return analyze_read(chunk, read_recipes(chunk, lexicon), dictionary)

    return Analysis.concatenate(map_threads(analyze_chunk, range(0, len(recipes), _CHUNK)))


def read_recipes(recipes: Sequence[RecipeText], lexicon: Lexicon) -> Reading:
    titles = tokens_of([recipe.title for recipe in recipes], Field.TITLE)
    return Reading(titles, *_read_lists([recipe.ingredients for recipe in recipes], lexicon))


def analyze_read(
    recipes: Sequence[RecipeText], reading: Reading, dictionary: Dictionary
) -> Analysis:
    """`analyze` on this thread, for a caller that needs the reading too."""
    texts = ("\n".join(recipe.directions) for recipe in recipes)
    directions = find_mentions(texts, Field.DIRECTION, dictionary.lexicon)
    events = np.empty(len(directions.values), EVENT)
    words = np.empty(2 * len(directions.values), np.uint16)
    list_words = np.empty(len(reading.line_mentions.values), np.uint16)
    return Analysis(
        _titles(reading.title_tokens, dictionary),
        _foods(reading.line_mentions, reading.lists, dictionary),
        _filled(read_flows(directions, events), events),
        _filled(read_wordings(directions, dictionary.traits, words), words),
        _filled(read_list_wordings(reading.line_mentions, reading.lists, list_words), list_words),
    )


def analyze_titles(titles: Iterable[str], dictionary: Dictionary) -> Ragged:
    return _titles(tokens_of(titles, Field.TITLE), dictionary)


def analyze_ingredients(lists: Sequence[Sequence[str]], dictionary: Dictionary) -> Ragged:
    _, mentions, offsets = _read_lists(lists, dictionary.lexicon)
    return _foods(mentions, offsets, dictionary)


def _read_lists(
    lists: Sequence[Sequence[str]], lexicon: Lexicon
) -> tuple[Ragged, Ragged, NDArray[np.int64]]:
    tokens = tokens_of(chain.from_iterable(lists), Field.INGREDIENT)
    return tokens, match(tokens, Field.INGREDIENT, lexicon), offsets_of(list(map(len, lists)))


def _titles(tokens: Ragged, dictionary: Dictionary) -> Ragged:
    mentions = match(tokens, Field.TITLE, dictionary.lexicon)
    terms = np.empty(len(mentions.values), np.int32)
    return _filled(read_titles(mentions, dictionary.traits, terms), terms)


def _foods(mentions: Ragged, lists: NDArray[np.int64], dictionary: Dictionary) -> Ragged:
    foods = np.empty(len(mentions.values), FOOD)
    return _filled(read_ingredients(mentions, lists, dictionary.traits, foods), foods)


def _filled(offsets: NDArray[np.int64], buffer: NDArray[np.generic]) -> Ragged:
    return Ragged(offsets, buffer[: offsets[-1]].copy())
