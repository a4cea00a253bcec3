"""The dish of each hit."""

from typing import NamedTuple

import numpy as np

from food_db.text.lexicon import NO_TERM
from recipes_site.search.grouping.inference import Guesser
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
_TELLING_METHODS = ("deep-fried", "grilled", "baked", "steamed")


class Guessers(NamedTuple):
    en: Guesser | None
    ja: Guesser | None


def titled_dishes(hits: Hits, vocabulary: Vocabulary) -> Dishes:
    """The dish that each title names or, failing that, the one that its method stands for."""
    dishes = hits.facts["dish"].astype(np.int32)
    [unnamed] = np.nonzero(dishes == NO_TERM)
    rest = hits.digests.take(unnamed)
    dishes[unnamed] = refined(method_dishes(rest, vocabulary), rest, vocabulary)
    return dishes


def guessed_dishes(hits: Hits, guessers: Guessers, vocabulary: Vocabulary) -> Dishes:
    """For hits whose titles say nothing: by the site's other recipes, or else by the steps."""
    digests, likely = hits.digests, np.full(len(hits.pks), NO_TERM, np.int32)
    for language, guesser in guessers._asdict().items():
        [rows] = np.nonzero(hits.in_language(language))
        if guesser and len(rows):
            likely[rows] = guesser.guess(digests.take(rows))
    # Maple salmon has the ingredients of a salmon marinade, but it is the salmon that is eaten.
    accompanies = vocabulary.kinds_of("dish", *ACCOMPANIMENTS)[likely]
    is_doubtful = (likely == NO_TERM) | (accompanies & names_flesh(digests, vocabulary))
    dishes = np.where(is_doubtful, _by_steps(digests, vocabulary), likely)
    return refined(dishes, digests, vocabulary)


def _by_steps(digests: Digests, vocabulary: Vocabulary) -> Dishes:
    concepts = digests.concepts
    dishes = np.full(concepts.n_rows, NO_TERM, np.int32)
    rows = concepts.row_of_values()
    for method in reversed(vocabulary.terms("method", *_TELLING_METHODS)):
        dishes[rows[concepts.values == method]] = vocabulary.method_dishes[method]
    return dishes
