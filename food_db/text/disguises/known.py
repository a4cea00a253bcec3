"""The words that ship with niban, which confirm a guess at what a disguised word says."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from food_db.concepts import Category, listed_spellings, shipped_concepts
from food_db.text.characters import JAPANESE_RUN, simplified

# This many confirmed guesses show that a text is disguised, and license the unconfirmed ones.
FEW = 3


class Words:
    """A set of words in lower case and hiragana, without accents."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = frozenset(words)
        self._beginnings = {word[:end] for word in self._words for end in range(len(word) + 1)}

    def __contains__(self, word: str) -> bool:
        return simplified(word) in self._words

    def readings(self, choices: Iterable[Sequence[str]]) -> Iterator[tuple[int, str]]:
        """Each word that one of the choices for each of the first places spells, and their number.

        Shorter ones come first, then those of earlier choices.
        """
        begun = {"": ""}
        for length, options in enumerate(choices, 1):
            begun = {
                longer: spelled + option
                for key, spelled in begun.items()
                for option in options
                if (longer := key + simplified(option)) in self._beginnings
            }
            if not begun:
                return
            yield from ((length, spelled) for key, spelled in begun.items() if key in self._words)


@cache
def english() -> Words:
    spellings = [*_spellings(*Category), *listed_spellings("units", "cues", "words", "promotion")]
    words = set(re.findall("[a-z]{2,}", simplified(" ".join(spellings).replace("'", ""))))
    return Words([*words, *(_plural(word) for word in words if len(word) > 2), "a", "i"])


@cache
def japanese() -> Words:
    return _japanese([*_spellings(*Category), *listed_spellings("promotion")])


@cache
def japanese_nouns() -> Words:
    kinds = (Category.DISH, Category.INGREDIENT, Category.SEASONING, Category.EQUIPMENT)
    return _japanese(_spellings(*kinds))


@cache
def units() -> Words:
    spellings = listed_spellings("units")
    return Words(simplified(unit) + ending for unit in spellings for ending in ("", "s"))


def _japanese(spellings: Iterable[str]) -> Words:
    return Words(simplified(" ".join(filter(JAPANESE_RUN.fullmatch, spellings))).split())


def _spellings(*categories: Category) -> list[str]:
    concepts = (concept for concept in shipped_concepts() if concept.category in categories)
    return [each for concept in concepts for each in (concept.en, concept.ja, *concept.spellings)]


def _plural(word: str) -> str:
    if re.search("[^aeou]y$", word):
        return f"{word[:-1]}ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh", "to", "go")) else "s")
