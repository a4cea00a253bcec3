"""An analysis made ready for comparing: amounts in grams, flows reduced, everything weighed."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.jit import kernel
from clustering.ragged import Ragged, concatenated, row
from clustering.threads import map_ranges
from food_db.analysis import Analysis
from food_db.concepts import Category
from food_db.dictionary import Dictionary
from food_db.text.lexicon import NO_TERM
from food_db.text.mentions import FIRST_WORD
from recipes_site.detection.profiles.flow import settings_of, steps_of
from recipes_site.detection.profiles.overlaps import OVERLAP, overlaps
from recipes_site.detection.profiles.portions import MAX_PORTIONS, portions_of
from recipes_site.detection.profiles.statistics import (
    Statistics,
    amount_slot,
    count_statistics,
    food_slot,
    measured_slot,
    title_slot,
    together_slot,
)

# "dish" is the family of a term that is a dish, and otherwise NO_TERM.
TITLE_TERM = np.dtype([("term", "i4"), ("rarity", "f4"), ("dish", "i4")])

# Imaginary recipes that every count starts from, so that a tiny collection has sensible weights.
_PRIOR_RECIPES, _PRIOR_USES, _PRIOR_SEASONING_USES = 100, 4, 15
_PRIOR_AMOUNTS, _PRIOR_AMOUNT_USES = 10, 1.5
# Until they are counted, foods are taken to go together: each keeps this much of its rarity.
_PRIOR_COMPANIONS, _PRIOR_SURPRISE = 10, 0.6


class Profiles(NamedTuple):
    portions: Ragged  # PORTION
    titles: Ragged  # TITLE_TERM
    steps: Ragged
    settings: Ragged  # EVENT
    wordings: Ragged
    list_wordings: Ragged
    sizes: NDArray[np.void]  # each recipe's OVERLAP with itself
    word_rarities: NDArray[np.float32]
    statistics: Statistics


def build_profiles(
    analysis: Analysis, dictionary: Dictionary, statistics: Statistics | None = None
) -> Profiles:
    """Weighed by a run's frozen `statistics`, or else by those of the batch itself."""
    traits, wordings = dictionary.traits, analysis.wordings
    portions = portions_of(analysis.foods, traits)
    titles = _title_terms(analysis.titles, dictionary)
    statistics = statistics or count_statistics(portions, titles, wordings)
    _weigh(portions.values, titles.values, statistics.foods, traits)
    map_ranges(partial(_weigh_together, portions, titles, statistics.foods), portions.n_rows)
    words = statistics.words
    word_rarities = np.log((words[0] + _PRIOR_RECIPES) / (words + _PRIOR_USES), dtype=np.float32)
    word_rarities[0] = 0

    def measure(start: int, stop: int) -> NDArray[np.void]:
        alone = np.arange(start, stop, dtype=np.int32).repeat(2).reshape(-1, 2)
        return overlaps(wordings, analysis.list_wordings, word_rarities, uses, alone)

    uses = statistics.phrases
    sizes = concatenated([np.empty(0, OVERLAP), *map_ranges(measure, analysis.n_recipes)])
    return Profiles(
        portions,
        titles,
        steps_of(analysis.flows, portions, traits),
        settings_of(analysis.flows),
        wordings,
        analysis.list_wordings,
        sizes,
        word_rarities,
        statistics,
    )


def weighed_portions(foods: Ragged, dictionary: Dictionary, statistics: Statistics) -> Ragged:
    """The portions of `build_profiles` alone."""
    portions = portions_of(foods, dictionary.traits)
    _weigh(portions.values, np.empty(0, TITLE_TERM), statistics.foods, dictionary.traits)
    return portions


def statistics_of(
    titles: Ragged, foods: Ragged, wordings: Ragged, dictionary: Dictionary
) -> Statistics:
    """What `build_profiles` would count, from only the fields of an analysis that it takes."""
    portions = portions_of(foods, dictionary.traits)
    return count_statistics(portions, _title_terms(titles, dictionary), wordings)


def _title_terms(titles: Ragged, dictionary: Dictionary) -> Ragged:
    """Foods count as their family, but two kinds of cake are two dishes."""
    terms, found = titles.values, np.zeros(len(titles.values), TITLE_TERM)
    known = terms < FIRST_WORD
    traits = dictionary.traits[np.where(known, terms, 0)]
    is_dish = known & (traits["category"] == Category.DISH)
    found["term"] = np.where(known & ~is_dish, traits["family"], terms)
    found["dish"] = np.where(is_dish, traits["family"], NO_TERM)
    return Ragged(titles.offsets, found)


@kernel
def _weigh(
    portions: NDArray[np.void],
    titles: NDArray[np.void],
    counts: NDArray[np.int32],
    traits: NDArray[np.void],
) -> None:
    recipes = counts[0] + _PRIOR_RECIPES
    for portion in portions:
        family, prior = portion["family"], _PRIOR_USES
        # A word that the dictionary lacks is as likely to be a stray heading as a rare food.
        if family >= FIRST_WORD:
            prior = recipes // 4
        elif traits[family]["category"] == Category.SEASONING:
            prior = _PRIOR_SEASONING_USES
        uses, amount_uses = counts[food_slot(family)], counts[amount_slot(portion)]
        portion["rarity"] = np.log(max(recipes / (uses + prior), 1))
        portion["amount_rarity"] = np.log(
            max(
                (counts[measured_slot(family)] + _PRIOR_AMOUNTS)
                / (amount_uses + _PRIOR_AMOUNT_USES),
                1,
            )
        )
    for title in titles:
        title["rarity"] = np.log(
            max(recipes / (counts[title_slot(title["term"])] + _PRIOR_USES), 1)
        )


@kernel
def _weigh_together(
    portions: Ragged, titles: Ragged, counts: NDArray[np.int32], start: int, stop: int
) -> None:
    """Flour is no surprise beside baking powder: a food is as likely as a rarer one makes it."""
    uses = np.empty(MAX_PORTIONS, np.int32)
    for recipe in range(start, stop):
        foods = row(portions, recipe)
        for at, food in enumerate(foods):
            uses[at] = counts[together_slot(food["family"], food["family"])]
        for food in foods:
            family, rarity = food["family"], food["rarity"]
            for title in row(titles, recipe):
                food["in_title"] |= title["term"] == family
            if family >= FIRST_WORD:
                continue
            chance, prior = np.exp(-rarity), _PRIOR_COMPANIONS * np.exp(-rarity * _PRIOR_SURPRISE)
            for at, other in enumerate(foods):
                if other["family"] < FIRST_WORD and (other["rarity"], other["family"]) > (
                    rarity,
                    family,
                ):
                    # The two recipes that are being compared do not count.
                    together = min(counts[together_slot(family, other["family"])], uses[at]) - 2
                    chance = max(
                        chance, (max(together, 0) + prior) / (uses[at] + _PRIOR_COMPANIONS)
                    )
            food["surprise"] = -np.log(chance)
