"""The dish that a title names, read with the help of the ingredient list."""

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged
from food_db.concepts import Category
from food_db.text.lexicon import NO_TERM
from recipes_site.search.index.digests import Digests
from recipes_site.search.rows import count_per_row, first_per_row
from recipes_site.search.vocabulary import Vocabulary

Dishes = NDArray[np.int32]

# Dishes that other dishes are served with, or made of.
_MEATLESS = ("sauce", "dressing", "salsa", "relish", "chutney", "jam", "syrup", "drink")
ACCOMPANIMENTS = (
    *_MEATLESS,
    *("marinade", "dip", "spread", "frosting", "filling", "spice mix", "crouton", "stock"),
    *("pickle", "purée", "sausage", "yogurt", "shio koji", "dried fruit", "dough"),
)
_MEAT_SAUCES = ("pasta sauce", "tomato sauce", "gravy", "demi-glace")
_MEATS = ("pork", "beef", "chicken", "lamb", "ground meat")
# Any other dish in the title says more: "lasagna rolls", "pizza bites".
_VAGUE = ("appetizer", "dessert", "bento", "bread roll", "bite", "skillet dinner")
# A dish, the foods in its title that make it another, and that other dish.
_REFINEMENTS = (
    ("cake", ("seafood",), "fish cake"),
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
)


def named_dishes(digests: Digests, vocabulary: Vocabulary) -> Dishes:
    """The title's first dish, unless it only accompanies: "cod in tomato sauce", "kimchi pork"."""
    title = digests.title
    is_dish = vocabulary.dictionary.categories(title.values) == Category.DISH
    is_main = np.isin(np.arange(len(is_dish)), title.offsets, kind="table")[is_dish]
    dishes = title.where(is_dish)
    accompanies = vocabulary.kinds_of("dish", *ACCOMPANIMENTS)[dishes.values]

    [doubtful] = np.nonzero(accompanies & is_main)
    lists = digests.foods.take(dishes.row_of_values()[doubtful])
    is_main[doubtful] = _is_made(dishes.values[doubtful], lists, vocabulary)
    is_vague = np.isin(dishes.values, vocabulary.terms("dish", *_VAGUE))
    telling = first_per_row(dishes.where(~is_vague & (is_main | ~accompanies)), NO_TERM)
    return np.where(telling == NO_TERM, first_per_row(dishes.where(is_vague), NO_TERM), telling)


def method_dishes(digests: Digests, vocabulary: Vocabulary) -> Dishes:
    """The dish that stands for the title's method: "grilled dish" for "grilled salmon"."""
    known = digests.title.where(digests.title.values < len(vocabulary.dictionary))
    dishes = Ragged(known.offsets, vocabulary.method_dishes[known.values])
    return first_per_row(dishes.where(dishes.values != NO_TERM), NO_TERM)


def refined(dishes: Dishes, digests: Digests, vocabulary: Vocabulary) -> Dishes:
    """Halibut cakes are no cake, and herb-roasted lemon chicken is roast chicken."""
    named = vocabulary.with_broader(digests.title)
    rows, dishes = named.row_of_values(), dishes.copy()
    for vague, foods, exact in _REFINEMENTS:
        if len(terms := vocabulary.terms("dish", vague, exact)) == 2 and terms[0] in dishes:
            having = rows[np.isin(named.values, vocabulary.terms("food", *foods))]
            dishes[having[dishes[having] == terms[0]]] = terms[1]
    return dishes


def names_flesh(digests: Digests, vocabulary: Vocabulary) -> NDArray[np.bool_]:
    """Whether each title names meat or seafood."""
    named = vocabulary.with_broader(digests.title)
    return (
        count_per_row(named, np.isin(named.values, vocabulary.terms("food", "meat", "seafood"))) > 0
    )


def _is_made(accompaniments: Dishes, lists: Ragged, vocabulary: Vocabulary) -> NDArray[np.bool_]:
    """A recipe that lists kimchi does not make it, and one with pork makes more than a sauce."""
    lists = vocabulary.with_broader(lists)
    namesakes = vocabulary.namesake_foods[accompaniments]
    is_used = count_per_row(lists, lists.values == namesakes[lists.row_of_values()]) > 0
    has_meat = count_per_row(lists, np.isin(lists.values, vocabulary.terms("food", *_MEATS))) > 0
    meatless = vocabulary.kinds_of("dish", *_MEATLESS) & ~vocabulary.kinds_of("dish", *_MEAT_SAUCES)
    return ~(is_used | (has_meat & meatless[accompaniments]))
