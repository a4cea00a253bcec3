"""Leaving a food out, with all that is made from it."""

from typing import NamedTuple

from food_db.makeup import foods_containing
from recipes_site.search.avoided import avoided_groups
from recipes_site.search.index.expressions import Expression, any_of, but_not, token
from recipes_site.search.index.named_foods import named_tokens
from recipes_site.search.vocabulary import Vocabulary


class Exclusion(NamedTuple):
    text: str  # as typed
    expression: Expression  # the recipes to leave out
    foods: list[int]  # those that the text names
    is_known: bool = True  # if not, only recipes with this very word are left out


def recipes_containing(foods: list[int], vocabulary: Vocabulary) -> Expression:
    """Whoever leaves out peanuts wants no peanut butter, but "vegan butter" has no milk in it."""
    dictionary = vocabulary.dictionary
    products = vocabulary.tokens[sorted(foods_containing(foods, dictionary))]
    named = list(map(token, named_tokens(products).tolist()))
    names = {dictionary[term].en for term in foods}
    group = next((g for g in avoided_groups() if g.unless and names <= set(g.foods)), None)
    cleared = list(map(token, named_tokens(products, group).tolist())) if group else []
    # A food's own token also stands for the steps of a recipe that has no list.
    own = but_not(any_of(map(token, vocabulary.tokens[foods].tolist())), any_of(cleared))
    return any_of([own, *(map(but_not, named, cleared) if cleared else named)])
