"""The dish that a title names, read with the help of the ingredient list."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged
from food_db.concepts import Category
from food_db.text.lexicon import NO_TERM
from food_db.text.mentions import FIRST_WORD
from recipes_site.search.index.digests import Digests
from recipes_site.search.rows import count_per_row, first_per_row, is_within
from recipes_site.search.vocabulary import Vocabulary

Dishes = NDArray[np.int32]

# Whatever is served on these makes a dish of them.
_BEDS = ("pasta", "noodles")
# Dishes that other dishes are served with, or made of.
_MEATLESS = ("sauce", "dressing", "salsa", "relish", "chutney", "jam", "syrup", "drink")
# Those that are often bought, and then give their name to what is cooked with them.
_BOUGHT = ("sauce", "stock", "pickle", "sausage", "shio koji", "dried fruit", "dough")
_TOPPINGS = ("marinade", "dip", "spread", "frosting", "filling", "spice mix", "crouton")
ACCOMPANIMENTS = (*_MEATLESS, *_BOUGHT, *_TOPPINGS, "purée", "yogurt")
_MEAT_SAUCES = ("pasta sauce", "tomato sauce", "gravy", "demi-glace")
_FLESH = ("meat", "seafood")
_MEATS = ("pork", "beef", "chicken", "lamb", "ground meat")
# Any other dish in the title says more: "lasagna rolls", "pizza bites".
_VAGUE = ("appetizer", "dessert", "bento", "bread roll", "bite", "skillet dinner")
# A dish, the foods in its title that make it another, and that other dish.
_REFINEMENTS = (
    ("cake", ("seafood",), "fish cake"),
    ("sauté", ("chicken",), "chicken sauté"),
    ("sauté", ("pork",), "pork sauté"),
    ("sauté", ("fish",), "fish sauté"),
    ("sauté", ("shrimp",), "shrimp sauté"),
    ("skillet dinner", ("chicken",), "chicken sauté"),
    ("baked dish", ("fish",), "baked fish"),
    ("roast", ("fish",), "baked fish"),
    ("grilled dish", ("fish",), "grilled fish"),
    ("grilled dish", ("shrimp",), "grilled shrimp"),
    ("barbecue", ("shrimp",), "grilled shrimp"),
    ("steak", ("seafood",), "fish steak"),
    ("pie", ("meat",), "meat pie"),
    ("bread roll", (*_MEATS, "seafood"), "roll-up"),
    ("stew", ("beef",), "beef stew"),
    ("baked dish", ("chicken",), "baked chicken"),
    ("grilled dish", ("chicken",), "grilled chicken"),
    ("barbecue", ("chicken",), "barbecue chicken"),
    ("roast", ("chicken",), "roast chicken"),
    ("roast", ("turkey",), "roast turkey"),
    ("roast", ("pork",), "roast pork"),
    ("roast", ("beef",), "roast beef"),
    ("roast", ("lamb",), "roast lamb"),
    ("roast", ("potato",), "roast potatoes"),
    ("roast", ("vegetable",), "roasted vegetables"),
    ("grilled dish", ("vegetable",), "grilled vegetables"),
)


def named_dishes(digests: Digests, vocabulary: Vocabulary) -> Dishes:
    """The title's main dish. Where that only accompanies or says little, another of its dishes.

    A title without a main dish names none by what is served beside it: "chicken with truffles".
    """
    title = digests.title
    is_dish = vocabulary.dictionary.categories(title.values) == Category.DISH
    is_main = np.isin(np.arange(len(is_dish)), title.offsets, kind="table")[is_dish]
    dishes = title.where(is_dish)
    has_main = count_per_row(dishes, is_main) > 0
    accompanies = vocabulary.kinds_of("dish", *ACCOMPANIMENTS)[dishes.values]

    [doubtful] = np.nonzero(accompanies & is_main)
    theirs = digests.take(dishes.row_of_values()[doubtful])
    is_main[doubtful] = _is_made(dishes.values[doubtful], theirs, vocabulary)
    is_vague = np.isin(dishes.values, vocabulary.terms("dish", *_VAGUE))
    is_bed = vocabulary.kinds_of("dish", *_BEDS)[dishes.values]
    may_tell = is_main | is_bed | (has_main[dishes.row_of_values()] & ~accompanies)
    telling = first_per_row(dishes.where(~is_vague & may_tell), NO_TERM)
    vague = first_per_row(dishes.where(is_vague & is_main), NO_TERM)
    return np.where(telling == NO_TERM, vague, telling)


def method_dishes(digests: Digests, vocabulary: Vocabulary) -> Dishes:
    """The dish that stands for the title's method: "grilled dish" for "grilled salmon"."""
    known = digests.title.where(digests.title.values < len(vocabulary.dictionary))
    dishes = Ragged(known.offsets, vocabulary.method_dishes[known.values])
    return first_per_row(dishes.where(dishes.values != NO_TERM), NO_TERM)


def refined(dishes: Dishes, digests: Digests, vocabulary: Vocabulary) -> Dishes:
    """Halibut cakes are no cake, and herb-roasted lemon chicken is roast chicken."""
    vague, foods, exact = _refinements(vocabulary)
    [rows] = np.nonzero(np.isin(dishes, vague))
    digests, dishes = digests.take(rows), dishes.copy()
    title = vocabulary.with_broader(digests.title)
    # Lamb with fennel is no dish of vegetables.
    is_beside = vocabulary.kinds_of("food", "vegetable")[title.values]
    is_beside &= _has(digests.title, vocabulary, *_FLESH)[title.row_of_values()]
    # The list must bear the title out: a blueberry grunt is no fish.
    is_listed = is_within(title, vocabulary.with_broader(digests.foods))
    is_listed |= (digests.foods.lengths() == 0)[title.row_of_values()]
    title = title.where(is_listed & ~is_beside)
    rows = rows[title.row_of_values()]
    fits = (dishes[rows, None] == vague) & (title.values[:, None] == foods)
    # The last write wins: the food that the title names first, by the first rule for it.
    mentions, rules = np.nonzero(fits)
    dishes[rows[mentions][::-1]] = exact[rules][::-1]
    return dishes


@lru_cache(maxsize=1)
def _refinements(vocabulary: Vocabulary) -> Dishes:
    """Shape (3, n_rules): the terms of each dish, food and other dish that the site has."""
    rules = [
        (dishes[0], food, dishes[1])
        for vague, foods, exact in _REFINEMENTS
        if len(dishes := vocabulary.terms("dish", vague, exact)) == 2
        for food in vocabulary.terms("food", *foods)
    ]
    return np.array(rules, np.int32).reshape(-1, 3).T


def names_flesh(digests: Digests, vocabulary: Vocabulary) -> NDArray[np.bool_]:
    """Whether each title names meat or seafood."""
    return _has(digests.title, vocabulary, *_FLESH)


def _has(terms: Ragged, vocabulary: Vocabulary, *foods: str) -> NDArray[np.bool_]:
    """Whether each row has any kind of the foods."""
    is_kind = np.append(vocabulary.kinds_of("food", *foods), False)
    return count_per_row(terms, is_kind.take(terms.values, mode="clip")) > 0


def _is_made(accompaniments: Dishes, digests: Digests, vocabulary: Vocabulary) -> NDArray[np.bool_]:
    """Tofu with bought kimchi does not make kimchi, and a recipe with pork is more than a sauce."""
    lists, title = vocabulary.with_broader(digests.foods), digests.title
    namesakes = vocabulary.namesake_foods[accompaniments]
    is_used = count_per_row(lists, lists.values == namesakes[lists.row_of_values()]) > 0
    is_used &= vocabulary.kinds_of("dish", *_BOUGHT)[accompaniments]
    is_ingredient = vocabulary.dictionary.categories(title.values) == Category.INGREDIENT
    is_used &= count_per_row(title, is_ingredient & (title.values < FIRST_WORD)) > 0
    has_meat = _has(digests.foods, vocabulary, *_MEATS) | names_flesh(digests, vocabulary)
    meatless = vocabulary.kinds_of("dish", *_MEATLESS) & ~vocabulary.kinds_of("dish", *_MEAT_SAUCES)
    return ~(is_used | (has_meat & meatless[accompaniments]))
