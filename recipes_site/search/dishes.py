"""The dish that each hit is listed under."""

from collections import Counter
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged
from food_db.concepts import Category
from food_db.dictionary import Dictionary
from food_db.text.lexicon import NO_TERM
from recipes_site.search.digests import Digests
from recipes_site.search.inference import nearest_dishes
from recipes_site.search.matching import Hits
from recipes_site.search.rows import count_per_row, first_per_row
from recipes_site.search.vocabulary import Vocabulary

Dishes = NDArray[np.int32]

# Dishes that other dishes are served with, or made of.
_MEATLESS = ("sauce", "dressing", "salsa", "relish", "chutney", "jam", "syrup", "drink")
_MEATY = ("pasta sauce", "tomato sauce", "gravy", "demi-glace")
_ACCOMPANIMENTS = (
    *_MEATLESS,
    *("marinade", "dip", "spread", "frosting", "filling", "spice mix", "crouton", "stock"),
    *("pickle", "purée", "sausage", "yogurt", "shio koji", "dried fruit", "dough"),
)
_MEATS = ("pork", "beef", "chicken", "lamb", "ground meat")
# What is left to go by when the steps alone describe a dish, the most telling first.
_TELLING_METHODS = ("deep-fried", "grilled", "steamed", "baked")

# A narrow dish keeps its own group with this many hits for each square root of all hits. "Potato
# soup" says little more than "soup", so it needs more than minestrone does.
_COMPOUND_NEED, _PROPER_NEED = 0.3, 0.06


def assign_dishes(hits: Hits, asked: Collection[int], vocabulary: Vocabulary) -> Dishes:
    """Each hit's dish, or NO_TERM. `asked` holds the query's terms."""
    digests = hits.digests
    dishes = _named(digests, vocabulary)
    dishes = _rolled_up(dishes, hits.is_japanese, asked, vocabulary.dictionary)
    [unnamed] = np.nonzero(dishes == NO_TERM)
    rest = digests.take(unnamed)
    sure, likely = nearest_dishes(digests, dishes, rest, vocabulary.dictionary)
    guesses = [sure, _by_title_method(rest, vocabulary), likely, _by_steps(rest, vocabulary)]
    dishes[unnamed] = np.select([guess != NO_TERM for guess in guesses], guesses, NO_TERM)
    return dishes


def _named(digests: Digests, vocabulary: Vocabulary) -> Dishes:
    """The title's first dish, unless it only accompanies: "cod in tomato sauce", "kimchi pork"."""
    title, dictionary = digests.title, vocabulary.dictionary
    is_dish = dictionary.categories(title.values) == Category.DISH
    is_main = np.isin(np.arange(len(is_dish)), title.offsets, kind="table")[is_dish]
    dishes = title.where(is_dish)
    accompanies = vocabulary.kinds_of("dish", *_ACCOMPANIMENTS)[dishes.values]

    [doubtful] = np.nonzero(accompanies & is_main)
    lists = vocabulary.with_broader(digests.foods.take(dishes.row_of_values()[doubtful]))
    # A recipe that lists kimchi does not make it, and one with pork in it makes more than a sauce.
    namesakes = vocabulary.namesake_foods[dishes.values[doubtful]]
    is_used = count_per_row(lists, lists.values == namesakes[lists.row_of_values()]) > 0
    has_meat = count_per_row(lists, np.isin(lists.values, vocabulary.terms("food", *_MEATS))) > 0
    is_meatless = vocabulary.kinds_of("dish", *_MEATLESS) & ~vocabulary.kinds_of("dish", *_MEATY)
    is_main[doubtful] = ~(is_used | (has_meat & is_meatless[dishes.values[doubtful]]))
    return first_per_row(dishes.where(is_main | ~accompanies), NO_TERM)


def _rolled_up(
    dishes: Dishes, is_japanese: NDArray[np.bool_], asked: Collection[int], dictionary: Dictionary
) -> Dishes:
    """A narrow dish with few hits joins the broader one. Each language is counted by itself."""
    counts = {
        language: Counter(dishes[rows].tolist())
        for language, rows in (("ja", is_japanese), ("en", ~is_japanese))
    }
    roots = {language: count.total() ** 0.5 for language, count in counts.items()}
    present = {t for dish in np.unique(dishes[dishes != NO_TERM]) for t in dictionary.lineage(dish)}

    def stands_alone(dish: int, broader: int, language: str) -> bool:
        is_compound = dictionary[broader].name(language) in dictionary[dish].name(language)
        need = _COMPOUND_NEED if is_compound else _PROPER_NEED
        return counts[language][dish] > need * roots[language]

    # The extra, last entry keeps NO_TERM as it is.
    target = np.append(np.arange(len(dictionary), dtype=np.int32), np.int32(NO_TERM))
    for dish in sorted(present, key=lambda dish: -len(dictionary.lineage(dish))):
        broader = int(dictionary.traits["broader"][dish])
        if broader == NO_TERM or dish in asked:
            continue
        if not any(stands_alone(dish, broader, language) for language in counts):
            target[target == dish] = broader
            for count in counts.values():
                count[broader] += count[dish]
    # A dish that would be alone in the broader group is better off under its own name.
    named = np.unique(dishes)
    alone = named[np.bincount(target[named] + 1)[target[named] + 1] == 1]
    target[alone] = alone
    return target[dishes]


def _by_title_method(digests: Digests, vocabulary: Vocabulary) -> Dishes:
    known = digests.title.where(digests.title.values < len(vocabulary.dictionary))
    dishes = Ragged(known.offsets, vocabulary.method_dishes[known.values])
    return first_per_row(dishes.where(dishes.values != NO_TERM), NO_TERM)


def _by_steps(digests: Digests, vocabulary: Vocabulary) -> Dishes:
    concepts = digests.concepts
    dishes = np.full(concepts.n_rows, NO_TERM, np.int32)
    rows = concepts.row_of_values()
    for method in reversed(vocabulary.terms("method", *_TELLING_METHODS)):
        dishes[rows[concepts.values == method]] = vocabulary.method_dishes[method]
    return dishes
