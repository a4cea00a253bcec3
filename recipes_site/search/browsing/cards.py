"""What a list shows of each recipe."""

from dataclasses import dataclass, field

from django.urls import reverse
from django.utils.translation import ngettext

from food_db.concepts import Category
from food_db.text.mentions import FIRST_WORD
from recipes_site.db import any_of
from recipes_site.recipes.models import Recipe
from recipes_site.search.hits.matching import hits_for
from recipes_site.search.vocabulary import Vocabulary

_FOODS_SHOWN = 7
_COPIES_SHOWN = 10
_FIELDS = ("title", "url", "ingredients", "directions")


@dataclass
class Card:
    recipe: Recipe
    language: str  # the recipe's own
    foods: list[str]  # in the reader's language, seasonings last
    n_copies: int = 0
    copies: list["Card"] = field(default_factory=list)

    @property
    def url(self) -> str:
        return reverse("search:recipe", args=[self.recipe.pk])

    @property
    def size(self) -> str:
        count = len(self.recipe.ingredients)
        return ngettext("%(count)s ingredient", "%(count)s ingredients", count) % {"count": count}

    @property
    def n_unlisted_copies(self) -> int:
        return self.n_copies - len(self.copies)


def load_cards(
    pks: list[int], copies: dict[int, list[int]], language: str, vocabulary: Vocabulary
) -> dict[int, Card]:
    """A card for each of the recipes that is visible, in two queries."""
    dictionary = vocabulary.dictionary
    listed = {pk: copies.get(pk, [])[:_COPIES_SHOWN] for pk in pks}
    wanted = [*pks, *(copy for some in listed.values() for copy in some)]
    visible = Recipe.objects.visible().filter(pk__in=any_of(wanted))
    recipes = {recipe.pk: recipe for recipe in visible.only(*_FIELDS)}
    hits = hits_for(list(recipes), dictionary)

    cards = {}
    for row, pk in enumerate(hits.pks.tolist()):
        terms = dict.fromkeys(hits.digests.foods.row(row).tolist())
        foods = [dictionary[t] for t in terms if t < FIRST_WORD and t not in vocabulary.staples]
        foods.sort(key=lambda food: food.category == Category.SEASONING)
        names = [food.name(language) for food in foods[:_FOODS_SHOWN]]
        names += ["…"] * (len(foods) > _FOODS_SHOWN)
        cards[pk] = Card(recipes[pk], "ja" if hits.is_japanese[row] else "en", names)
    for pk in cards.keys() & listed.keys():
        cards[pk].n_copies = len(copies.get(pk, []))
        cards[pk].copies = [cards[copy] for copy in listed[pk] if copy in cards]
    return cards
