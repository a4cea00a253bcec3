"""The tokens of the full-text index.

A token is a 32-bit number written in hex, so both databases split and compare them alike and
nothing that a user types reaches their query syntax. It is the hash of a concept in a recipe, of a
concept in its title, of a word or of two Japanese characters.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged
from food_db.analyzer import RecipeText
from food_db.concepts import Category
from food_db.text.lexicon import Field
from food_db.text.mentions import prepare
from food_db.text.tokens import Gap, Kind, tokenize
from recipes_site.search.digests import Digests
from recipes_site.search.rows import union
from recipes_site.search.vocabulary import IN_TITLE, Vocabulary

EVERY_RECIPE = 0
_FIRST_KANJI = 0x3400
_WIDTH = 9  # eight digits and a space


class Words(NamedTuple):
    """Tokens for the plain words of some texts, whatever the dictionary makes of them."""

    whole: Ragged
    # MeCab may split an unknown word differently in a query, so its characters are indexed too.
    pairs: Ragged
    kanji: Ragged


def find_words(texts: Iterable[str]) -> Words:
    tokens = tokenize([text if text.isascii() else prepare(text, Field.TITLE) for text in texts])
    keys, gaps = tokens.values["key"].astype(np.uint64), tokens.values["gap"]
    japanese = tokens.values["kind"] == Kind.JAPANESE
    follows = japanese & np.roll(japanese, 1) & (gaps <= Gap.SPACE)
    follows[tokens.offsets[:-1][tokens.lengths() > 0]] = False

    begins = ~(follows & (gaps == Gap.NONE))
    [starts] = np.nonzero(begins)
    places = np.arange(len(keys)) - starts[np.cumsum(begins) - 1]
    hashes = _scatter(keys + (places.astype(np.uint64) << 16))
    alone = Ragged(tokens.offsets, hashes)
    pairs = Ragged(tokens.offsets, np.roll(keys, 1) << 32 | keys).where(follows)
    kanji = Ragged(tokens.offsets, keys).where(japanese & (keys >= _FIRST_KANJI))
    return Words(
        Ragged(alone.where(begins).offsets, _token(np.add.reduceat(hashes, starts))),
        Ragged(pairs.offsets, _token(_scatter(pairs.values))),
        Ragged(kanji.offsets, _token(_scatter(kanji.values))),
    )


def in_title(words: NDArray[np.int64]) -> NDArray[np.int64]:
    """The tokens for the same words in a title."""
    return _token(_scatter(words.astype(np.uint64)))


def documents(recipes: Sequence[RecipeText], digests: Digests, vocabulary: Vocabulary) -> list[str]:
    """The text to index for each recipe."""
    titles = find_words(recipe.title for recipe in recipes)
    named = vocabulary.with_broader(digests.title)
    concepts = digests.concepts.where(
        vocabulary.categories[digests.concepts.values] != Category.ACTION
    )
    tokens = union(
        Ragged(np.arange(len(recipes) + 1), np.full(len(recipes), EVERY_RECIPE)),
        Ragged(concepts.offsets, vocabulary.tokens[concepts.values]),
        Ragged(named.offsets, vocabulary.tokens[named.values] + IN_TITLE),
        Ragged(titles.whole.offsets, in_title(titles.whole.values)),
        *titles,
        *find_words("\n".join(recipe.ingredients) for recipe in recipes),
    )
    text = tokens.values.astype(">u4").tobytes().hex(" ", 4)
    return [text[start : end - 1] for start, end in pairwise((tokens.offsets * _WIDTH).tolist())]


def _scatter(keys: NDArray[np.uint64]) -> NDArray[np.uint64]:
    keys = keys * np.uint64(0x9E3779B97F4A7C15)
    return (keys ^ keys >> 32) * np.uint64(0xD6E8FEB86659FD93)


def _token(hashes: NDArray[np.uint64]) -> NDArray[np.int64]:
    """Hashes take the upper half of the tokens, clear of the concepts."""
    return (hashes >> 32).astype(np.int64) | 1 << 31
