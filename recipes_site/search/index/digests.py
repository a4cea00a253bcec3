"""The part of an analysis that search keeps."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from clustering.jit import kernel
from clustering.ragged import Ragged
from food_db.analysis import Analysis
from food_db.analyzer import Reading
from food_db.concepts import Category
from food_db.text.lexicon import NO_TERM, Cue, Field, Measure
from food_db.text.mentions import match
from food_db.text.tokens import Gap
from recipes_site.search.index.derived_foods import source_foods
from recipes_site.search.rows import is_within, joined, union
from recipes_site.search.vocabulary import FOODS, Vocabulary, find_denied


class Digests(NamedTuple):
    """Each field has one row of terms for each recipe."""

    title: Ragged  # the main dish first
    foods: Ragged  # in the order of the ingredient lines
    concepts: Ragged  # the set of foods, methods, equipment and actions, broader ones included

    def take(self, rows: ArrayLike) -> "Digests":
        return Digests(*(field.take(rows) for field in self))


def digest(reading: Reading, analysis: Analysis, vocabulary: Vocabulary) -> Digests:
    categories = vocabulary.dictionary.categories
    inside_dishes = _foods_in_titles(reading.title_tokens, analysis.titles, vocabulary)
    title = joined(analysis.titles, inside_dishes.where(~is_within(inside_dishes, analysis.titles)))
    foods = Ragged(analysis.foods.offsets, analysis.foods.values["term"].copy())

    steps = Ragged(analysis.flows.offsets, analysis.flows.values["term"].astype(np.int32))
    steps = steps.where(steps.values >= 0)
    # Steps also mention what a dish is served with, so their foods count only without a list.
    has_list = foods.lengths()[steps.row_of_values()] > 0
    steps = steps.where(~(has_list & np.isin(categories(steps.values), FOODS)))

    named = vocabulary.with_broader(joined(title, foods, _also_listed(reading, vocabulary), steps))
    methods = Ragged(named.offsets, vocabulary.implied_methods[named.values])
    concepts = union(
        named.where(categories(named.values) != Category.DISH),
        # Without their broader concepts: garlic powder is garlic, but no vegetable.
        source_foods(reading.by_recipe(reading.line_mentions), vocabulary),
        vocabulary.with_broader(methods.where(methods.values != NO_TERM)),
    )
    return Digests(title, foods, concepts)


def _foods_in_titles(tokens: Ragged, titles: Ragged, vocabulary: Vocabulary) -> Ragged:
    """A title's foods, with those that are part of a dish's name: the potato of "potato soup"."""
    mentions = match(tokens, Field.INGREDIENT, vocabulary.dictionary.lexicon)
    is_dish = np.isin(mentions.values["word"], vocabulary.dish_words)
    foods = _foods(mentions.where(~find_denied(mentions) & ~is_dish), vocabulary)
    # Tomato soup also comes in a can, so its spelling never falls into parts.
    known = titles.where(titles.values < len(vocabulary.dictionary))
    more = Ragged(known.offsets, vocabulary.dish_foods[known.values])
    return joined(foods, more.where((more.values != NO_TERM) & ~is_within(more, foods)))


def _also_listed(reading: Reading, vocabulary: Vocabulary) -> Ragged:
    """What the analysis leaves out of a list: "or margarine", (豚でも可)."""
    mentions = reading.by_recipe(reading.line_mentions)
    is_option = np.roll(mentions.values["cue"] == Cue.OR, 1) | mentions.values["bracketed"]
    is_option |= _is_in_a_list(reading.line_mentions)
    options = mentions.where(is_option & ~find_denied(mentions))
    return _foods(options, vocabulary)


@kernel
def _is_in_a_list(lines: Ragged) -> NDArray[np.bool_]:
    """The later items of "lettuce, tomato, onion" and "2 leeks, 1 carrot".

    After "2 cups broth," or a word such as "for", a line only says more about its first food.
    """
    marked = np.zeros(len(lines.values), np.bool_)
    for line in range(len(lines.offsets) - 1):
        has_amount = is_item = False
        for at in range(lines.offsets[line], lines.offsets[line + 1]):
            mention = lines.values[at]
            if mention["cue"] == Cue.ASIDE:
                break
            is_number = mention["measure"] == Measure.NUMBER
            if mention["gap"] == Gap.COMMA:
                is_item = is_number or not has_amount or mention["cue"] == Cue.AND
            has_amount |= is_number
            marked[at] = is_item
    return marked


def _foods(mentions: Ragged, vocabulary: Vocabulary) -> Ragged:
    terms = mentions.values["concept"].astype(np.int32)
    is_food = vocabulary.is_food(terms)
    is_unit = mentions.values["measure"] != Measure.NONE
    return Ragged(mentions.offsets, terms).where(is_food & ~is_unit)
