"""Stop words and Snowball stemming."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache

import Stemmer
import stop_words
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

LANGUAGES = tuple(sorted(set(Stemmer.algorithms()) & set(stop_words.AVAILABLE_LANGUAGES)))

_ACCENTS = re.compile("[\u0300-\u036f]")
# Stop words are 30% or more of running text; a few foreign-looking words prove nothing.
_MIN_STOP_SHARE = 0.15
# Nor does one word, however common: "car" is a French stop word.
_MIN_STOP_WORDS = 3


@cache
def _stop_words(language: str) -> frozenset[str]:
    if language == "english":
        return frozenset(ENGLISH_STOP_WORDS)
    return frozenset(stop_words.get_stop_words(language))


@cache
def vague_terms(language: str) -> frozenset[str]:
    """Terms that belong in a phrase ("New York", "World War") but are no topic alone.

    They are the long English stop list, which is too greedy to filter text with.
    """
    if language != "english":
        return frozenset()
    return frozenset(Stemmer.Stemmer(language).stemWords(stop_words.get_stop_words(language)))


@cache
def _every_stop_word() -> frozenset[str]:
    return frozenset().union(*map(_stop_words, LANGUAGES))


def guess_language(texts: Iterable[str]) -> str:
    """The language whose stop words are commonest in the texts; English when none stands out."""
    counts = Counter(" ".join(texts).lower().split())
    words = _every_stop_word().intersection(counts)
    uses = {
        language: [counts[word] for word in words & _stop_words(language)]
        for language in ("english", *LANGUAGES)
    }
    best = max(uses, key=lambda language: sum(uses[language]))
    is_common = sum(uses[best]) > _MIN_STOP_SHARE * counts.total()
    return best if is_common and len(uses[best]) >= _MIN_STOP_WORDS else "english"


class Stems(dict[str, str | None]):
    """Maps a word as written to its term, or to "" for a stop word. Use one per thread."""

    def __init__(self, language: str) -> None:
        if language not in LANGUAGES:
            raise ValueError(f"Unknown language {language!r}. Choose from {', '.join(LANGUAGES)}.")
        super().__init__({"": None})  # no word at all: the end of a sentence
        self._stem = Stemmer.Stemmer(language, 0).stemWord
        self._stop_words = _stop_words(language)

    def __missing__(self, word: str) -> str:
        lower = word.lower().replace("’", "'")
        if len(lower) < 2 or lower in self._stop_words or lower.startswith("www."):
            term = ""
        else:
            term = self._stem(lower)
            if not term.isascii():
                term = _ACCENTS.sub("", unicodedata.normalize("NFD", term))
        self[word] = term
        return term
