"""The dish that each hit is listed under."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from food_db.concepts import Category
from food_db.dictionary import Dictionary
from food_db.text.lexicon import NO_TERM
from recipes_site.search.grouping.inference import nearest_dishes
from recipes_site.search.hits.matching import Hits
from recipes_site.search.index.digests import Digests
from recipes_site.search.index.titles import (
    ACCOMPANIMENTS,
    Dishes,
    method_dishes,
    names_flesh,
    refined,
)
from recipes_site.search.vocabulary import Vocabulary

# What is left to go by when the steps alone describe a dish, the most telling first.
_TELLING_METHODS = ("deep-fried", "grilled", "steamed", "baked")

# A narrow dish keeps its own group with this many hits for each square root of all hits. "Potato
# soup" says little more than "soup", so it needs more than minestrone does. A Japanese cook hardly
# thinks of 回鍋肉 as a stir-fry at all.
_COMPOUND_NEED = 0.3
_PROPER_NEED = {"en": 0.12, "ja": 0.05}


def assign_dishes(hits: Hits, asked: list[int], vocabulary: Vocabulary) -> Dishes:
    """Each hit's dish, or NO_TERM. `asked` holds the query's terms."""
    digests, dictionary = hits.digests, vocabulary.dictionary
    dishes = hits.facts["dish"].astype(np.int32)
    [unnamed] = np.nonzero(dishes == NO_TERM)
    rest = digests.take(unnamed)
    examples = _rolled_up(dishes, hits.is_japanese, asked, dictionary)
    sure, likely = nearest_dishes(digests, examples, unnamed, dictionary)

    # Maple salmon has the ingredients of a salmon marinade, but it is the salmon that is eaten.
    accompanies = vocabulary.kinds_of("dish", *ACCOMPANIMENTS)
    is_main_course = names_flesh(rest, vocabulary)
    for guess in (sure, likely):
        guess[is_main_course & accompanies[guess]] = NO_TERM

    guesses = [sure, method_dishes(rest, vocabulary), likely, _by_steps(rest, vocabulary)]
    guessed = np.select([guess != NO_TERM for guess in guesses], guesses, NO_TERM)
    dishes[unnamed] = refined(guessed, rest, vocabulary)
    return _rolled_up(dishes, hits.is_japanese, asked, dictionary)


def _rolled_up(
    dishes: Dishes, is_japanese: NDArray[np.bool_], asked: list[int], dictionary: Dictionary
) -> Dishes:
    """A narrow dish with few hits joins the broader one. Each language is counted by itself."""
    size, broader = len(dictionary), dictionary.traits["broader"]
    # The extra, last entry of each array stands for NO_TERM.
    counts = np.stack(
        [
            np.bincount(dishes[rows] % (size + 1), minlength=size + 1)
            for rows in (~is_japanese, is_japanese)
        ]
    )
    needs = _needs(dictionary) * np.sqrt(counts.sum(axis=1, keepdims=True))
    target = np.append(np.arange(size, dtype=np.int32), np.int32(NO_TERM))
    for level in _levels(dictionary):
        joins = level[(counts[:, level] <= needs[:, level]).all(axis=0) & ~np.isin(level, asked)]
        np.add.at(counts.T, broader[joins], counts.T[joins])
        step = np.arange(size + 1, dtype=np.int32)
        step[joins], step[-1] = broader[joins], NO_TERM
        target = step[target]
    # A dish that would be alone in the broader group is better off under its own name.
    named = np.flatnonzero(np.bincount(dishes + 1)) - 1
    alone = named[np.bincount(target[named] + 1)[target[named] + 1] == 1]
    target[alone] = alone
    return target[dishes]


@lru_cache(maxsize=1)
def _levels(dictionary: Dictionary) -> list[NDArray[np.int64]]:
    """The dishes that have a broader one, by depth, the narrowest first."""
    depths = dictionary.lineages.lengths() * (dictionary.traits["category"] == Category.DISH)
    return [np.flatnonzero(depths == depth) for depth in range(depths.max(), 1, -1)]


@lru_cache(maxsize=1)
def _needs(dictionary: Dictionary) -> NDArray[np.float64]:
    """Shape (2, n_concepts): what each dish needs to keep its group, in English and Japanese."""
    broader = [dictionary[term] for term in dictionary.traits["broader"].tolist()]
    return np.array(
        [
            [
                _COMPOUND_NEED if wider.name(language) in dish.name(language) else need
                for dish, wider in zip(dictionary.concepts, broader, strict=True)
            ]
            for language, need in _PROPER_NEED.items()
        ]
    )


def _by_steps(digests: Digests, vocabulary: Vocabulary) -> Dishes:
    concepts = digests.concepts
    dishes = np.full(concepts.n_rows, NO_TERM, np.int32)
    rows = concepts.row_of_values()
    for method in reversed(vocabulary.terms("method", *_TELLING_METHODS)):
        dishes[rows[concepts.values == method]] = vocabulary.method_dishes[method]
    return dishes
