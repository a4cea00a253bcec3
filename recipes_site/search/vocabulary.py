"""What search asks of the dictionary beyond analysis: every sense of a spelling, and methods."""

import re
from collections import defaultdict
from functools import cached_property, lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from clustering.jit import kernel
from clustering.ragged import Ragged, row
from food_db.concepts import Category, read_table, split_spellings
from food_db.dictionary import Dictionary, load_dictionary
from food_db.edits.compounds import added_spellings
from food_db.fields.terms import is_denied
from food_db.text.characters import simplified
from food_db.text.japanese import readings_of
from food_db.text.lexicon import NO_TERM, Field
from food_db.text.mentions import FIRST_WORD, find_mentions, word_term
from recipes_site.recipes.dictionary import site_dictionary

FOODS = (Category.INGREDIENT, Category.SEASONING)
# Sizzle and descriptors lump many words into one concept, so they are matched as plain words.
SEARCHABLE = (Category.DISH, Category.METHOD, *FOODS, Category.EQUIPMENT)
# A spelling names one food in the dictionary, but typed by itself it may mean others too.
_MORE_SENSES = {"pepper": ("bell pepper", "chili pepper"), "bean": ("green bean",)}
_KANJI = re.compile("[㐀-鿿]")
# Added to a concept's token, for that concept in a title.
IN_TITLE = 1 << 30


class Vocabulary:
    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        self.categories: NDArray[np.uint8] = dictionary.traits["category"]
        self._kinds: dict[tuple[str, tuple[str, ...]], NDArray[np.bool_]] = {}

    @cached_property
    def tokens(self) -> NDArray[np.int64]:
        """Each concept's token in the index, from 1. Unlike its term, no upgrade changes it."""
        hashes = np.array([crc32(key.encode()) for key in self.dictionary.terms], np.int64)
        return 1 + hashes % (IN_TITLE - 1)

    @cached_property
    def senses(self) -> dict[int, list[int]]:
        """The searchable concepts of each spelling, by the `word` of its mentions."""
        lexicon = self.dictionary.lexicon
        searchable = np.isin(self.categories[lexicon.concepts], SEARCHABLE)
        words = _word_terms(lexicon.entries["key"][lexicon.slots[searchable]])
        senses = defaultdict(list)
        pairs = zip(words.tolist(), lexicon.concepts[searchable].tolist(), strict=True)
        for word, term in sorted(set(pairs)):
            senses[word].append(term)
        words = find_mentions(_MORE_SENSES, Field.TITLE, lexicon).values["word"]
        for word, names in zip(words.tolist(), _MORE_SENSES.values(), strict=True):
            senses[word] += self.terms("food", *names)
        return dict(senses)

    @cached_property
    def by_reading(self) -> dict[str, str]:
        """The spellings that have kanji, by their reading in hiragana."""
        concepts = (c for c in reversed(self.dictionary.concepts) if c.category in SEARCHABLE)
        spellings = [s for c in concepts for s in (*c.spellings, c.ja) if _KANJI.search(s)]
        return dict(zip(map(simplified, readings_of(spellings)), spellings, strict=True))

    @cached_property
    def added_words(self) -> set[int]:
        """The `word` of each spelling that the site added."""
        spellings = added_spellings(load_dictionary(), self.dictionary)
        mentions = find_mentions(spellings, Field.TITLE, self.dictionary.lexicon)
        return set(mentions.values["word"].tolist())

    @cached_property
    def dish_words(self) -> list[int]:
        dishes = set(np.flatnonzero(self.categories == Category.DISH).tolist())
        return [word for word, terms in self.senses.items() if not dishes.isdisjoint(terms)]

    @cached_property
    def namesake_foods(self) -> NDArray[np.int32]:
        """For each dish, the food of the same name (kimchi, sausage), or NO_TERM."""
        foods = (
            self.dictionary.terms.get(f"food:{c.en}", NO_TERM) for c in self.dictionary.concepts
        )
        return np.fromiter(foods, np.int32)

    @cached_property
    def dish_foods(self) -> NDArray[np.int32]:
        """For each dish, the food that its name begins with (tomato soup), or NO_TERM."""
        keys = (f"food:{concept.en.rpartition(' ')[0]}" for concept in self.dictionary.concepts)
        foods = np.fromiter((self.dictionary.terms.get(key, NO_TERM) for key in keys), np.int32)
        return np.where(
            (self.categories == Category.DISH) & ~np.isin(foods, [*self.staples]), foods, NO_TERM
        )

    @cached_property
    def method_dishes(self) -> NDArray[np.int32]:
        """For each method, the dish that stands for it ("grilled dish"), or NO_TERM."""
        own = {method: dish for dish, method in reversed(self._method_links("dish"))}
        lineages = map(self.dictionary.lineage, range(len(self.dictionary)))
        dishes = [next((own[t] for t in lineage if t in own), NO_TERM) for lineage in lineages]
        return np.array(dishes, np.int32)

    @cached_property
    def implied_methods(self) -> NDArray[np.int32]:
        """For each dish and action, the method that it implies, or NO_TERM."""
        implied = np.full(len(self.dictionary), NO_TERM, np.int32)
        for term, method in [*self._method_links("dish"), *self._method_links("action")]:
            implied[term] = method
        return implied

    @cached_property
    def is_everyday_food(self) -> NDArray[np.bool_]:
        """Ingredients at the level where cooks name them: pork, rather than meat or pork belly."""
        terms = np.arange(len(self.dictionary))
        return (
            (self.categories == Category.INGREDIENT)
            & (self.dictionary.traits["family"] == terms)
            & ~np.isin(terms, [*self.shelves, *self.staples])
        )

    @cached_property
    def shelves(self) -> list[int]:
        """Foods that only file others together, such as "vegetable"."""
        return self.terms("food", *(row["en"] for row in read_table("shelves")))

    @cached_property
    def staples(self) -> frozenset[int]:
        """Foods that say nothing about a recipe."""
        plain = np.flatnonzero(self.kinds_of("food", "water", "ice", "salt", "black pepper"))
        others = ("oil", "vegetable oil", "olive oil", "cooking spray", "sugar", "flour")
        return frozenset([*plain.tolist(), *self.terms("food", *others)])

    def is_food(self, terms: NDArray[np.integer]) -> NDArray[np.bool_]:
        """NO_TERM and unknown words are none."""
        is_known = (terms != NO_TERM) & (terms < FIRST_WORD)
        return is_known & np.isin(self.categories, FOODS).take(terms, mode="clip")

    def among(self, terms: list[int], *categories: Category) -> list[int]:
        return [term for term in terms if term < FIRST_WORD and self.categories[term] in categories]

    def terms(self, namespace: str, *names: str) -> list[int]:
        """The terms of the concepts with these English names, of which a site may lack some."""
        found = (self.dictionary.terms.get(f"{namespace}:{name}") for name in names)
        return [term for term in found if term is not None]

    def kinds_of(self, namespace: str, *names: str) -> NDArray[np.bool_]:
        if (namespace, names) not in self._kinds:
            keys = (self.dictionary[term].key for term in self.terms(namespace, *names))
            self._kinds[namespace, names] = self.dictionary.kinds_of(keys)
        return self._kinds[namespace, names].copy()

    def with_broader(self, terms: Ragged) -> Ragged:
        """Each row's concepts, each followed by its broader ones."""
        known = terms.where(terms.values < len(self.dictionary))
        lineages = self.dictionary.lineages.take(known.values)
        return Ragged(lineages.offsets[known.offsets], lineages.values)

    def _method_links(self, column: str) -> list[tuple[int, int]]:
        return [
            (term, method)
            for row in read_table("methods")
            for method in self.terms("method", row["en"])
            for term in self.terms(column, *split_spellings(row[column]))
        ]


vocabulary_of = lru_cache(maxsize=1)(Vocabulary)


def site_vocabulary() -> Vocabulary:
    return vocabulary_of(site_dictionary())


@kernel
def find_denied(mentions: Ragged) -> NDArray[np.bool_]:
    """For each mention, whether its text says "no X" or "X-free"."""
    denied = np.empty(len(mentions.values), np.bool_)
    for text in range(len(mentions.offsets) - 1):
        own = row(mentions, text)
        for at in range(len(own)):
            denied[mentions.offsets[text] + at] = is_denied(own, at)
    return denied


@kernel
def _word_terms(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    words = np.empty_like(keys)
    for index in range(len(keys)):
        words[index] = word_term(keys[index])
    return words
