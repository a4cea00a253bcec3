"""Stop words and Snowball stemming."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import chain

import Stemmer
import stop_words
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

LANGUAGES = tuple(sorted(set(Stemmer.algorithms()) & set(stop_words.AVAILABLE_LANGUAGES)))

_ACCENTS = re.compile("[\u0300-\u036f]")
# Stop words are 30% or more of running text; a few foreign-looking words prove nothing.
_MIN_STOP_SHARE = 0.15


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
def _languages_by_stop_word() -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for language in LANGUAGES:
        for word in _stop_words(language):
            index.setdefault(word, []).append(language)
    return index


def guess_language(texts: Iterable[str]) -> str:
    """The language whose stop words are commonest in the texts; English when none stands out."""
    words = " ".join(texts).lower().split()
    hits = Counter(chain.from_iterable(filter(None, map(_languages_by_stop_word().get, words))))
    best = max(("english", *LANGUAGES), key=hits.__getitem__)
    return best if hits[best] > _MIN_STOP_SHARE * len(words) else "english"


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
