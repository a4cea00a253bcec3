"""The tokens of the full-text index.

A token is a 32-bit number written in hex, so both databases split and compare them alike and
nothing that a user types reaches their query syntax. It is the hash of a concept in a recipe, of a
concept in its title, of a word or of two Japanese characters.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.hashing import mix
from clustering.jit import inlined, kernel, widened
from clustering.ragged import Ragged
from food_db.analyzer import Reading
from food_db.concepts import Category
from food_db.text.lexicon import Field
from food_db.text.mentions import tokens_of
from food_db.text.tokens import Gap, Kind
from recipes_site.search.index.digests import Digests
from recipes_site.search.index.named_foods import named_foods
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


def text_words(text: str) -> Words:
    return find_words(tokens_of([text], Field.TITLE))


def find_words(texts: Ragged) -> Words:
    """`texts` has a row of the analyzer's TOKEN for each text."""
    offsets = np.zeros((len(Words._fields), len(texts.offsets)), np.int64)
    values = np.empty((len(Words._fields), len(texts.values)), np.uint32)
    _find_words(texts, offsets, values)
    return Words(
        *(Ragged(ends, own[: ends[-1]]) for ends, own in zip(offsets, values, strict=True))
    )


def in_title(words: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """The tokens for the same words in a title."""
    return words ^ np.uint32(IN_TITLE)


def documents(reading: Reading, digests: Digests, vocabulary: Vocabulary) -> list[str]:
    """The text to index for each recipe."""
    titles, named = find_words(reading.title_tokens), vocabulary.with_broader(digests.title)
    is_action = vocabulary.categories[digests.concepts.values] == Category.ACTION
    concepts = digests.concepts.where(~is_action)
    tokens = union(
        Ragged(np.arange(named.n_rows + 1), np.full(named.n_rows, EVERY_RECIPE)),
        Ragged(concepts.offsets, vocabulary.tokens[concepts.values]),
        Ragged(named.offsets, vocabulary.tokens[named.values] + IN_TITLE),
        Ragged(titles.whole.offsets, in_title(titles.whole.values)),
        *titles,
        *named_foods(reading, digests, vocabulary),
        *map(reading.by_recipe, find_words(reading.line_tokens)),
    )
    text = tokens.values.astype(">u4").tobytes().hex(" ", 4)
    return [text[start : end - 1] for start, end in pairwise((tokens.offsets * _WIDTH).tolist())]


@kernel
def _find_words(texts: Ragged, offsets: NDArray[np.int64], values: NDArray[np.uint32]) -> None:
    """Fill in a row of `offsets` and of `values` for each field of Words."""
    n_whole, n_pairs, n_kanji = 0, 0, 0
    for text in range(len(texts.offsets) - 1):
        word, before = 0, 0  # `before` is the last token, if that is a Japanese character
        for at in range(texts.offsets[text], texts.offsets[text + 1]):
            token = texts.values[at]
            key, is_japanese = widened(token["key"]), token["kind"] == Kind.JAPANESE
            follows = is_japanese and before != 0 and token["gap"] <= Gap.SPACE
            if not follows or token["gap"] != Gap.NONE:
                word, n_whole = 0, n_whole + 1
            word = mix(word, key)
            values[0, n_whole - 1] = _token(word)
            if follows:
                values[1, n_pairs] = _token(mix(before << 32, key))
                n_pairs += 1
            if is_japanese and key >= _FIRST_KANJI:
                values[2, n_kanji] = _token(mix(1 << 31, key))
                n_kanji += 1
            before = key if is_japanese else 0
        offsets[0, text + 1], offsets[1, text + 1], offsets[2, text + 1] = n_whole, n_pairs, n_kanji


@inlined
def _token(hashed: int) -> int:
    """Words take the upper half of the tokens, clear of the concepts."""
    return hashed & 0xFFFFFFFF | 1 << 31
