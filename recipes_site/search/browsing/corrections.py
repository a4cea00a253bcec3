"""Did you mean: a query with its misspelt words put right, where that finds far more."""

import re
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from food_db.edits.edit import all_spellings
from food_db.text.characters import simplified
from food_db.text.disguises import fold
from recipes_site.search.hits.query import MAX_QUERY_LENGTH, parse_query
from recipes_site.search.hits.words import read_phrase
from recipes_site.search.index.fulltext import count_visible
from recipes_site.search.vocabulary import FOODS, SEARCHABLE, Vocabulary, site_vocabulary

_MOST_TYPOS = 3
_CANDIDATES = 8
# A correction must find this many times as much for each letter that it changes.
_FAR_MORE = 5
_ENOUGH = 2000
_WORD = re.compile(r"[ァ-ヺー]+|[^\W\dァ-ヺー]+")


def corrected_query(typed: str) -> str | None:
    vocabulary = site_vocabulary()
    text, query = fold(typed), parse_query(typed, vocabulary)
    unknown = [each.text for each in query.exclusions if not each.is_known]
    wanted = " ".join(word.text for word in query.words if word.terms)
    doubtful = [w for w in _WORD.findall(text) if w in wanted and not _is_known(w, vocabulary)]
    if len(unknown) + len(doubtful) > _MOST_TYPOS:
        return None
    for typo in unknown:
        foods = (word for word, _ in _near(typo, vocabulary) if _is_food(word, vocabulary))
        text = _replaced(text, typo, next(foods, typo))
    for typo in doubtful:
        # Until they are put right, the other typos would leave every candidate without a hit.
        context = text
        for other in doubtful[doubtful.index(typo) + 1 :]:
            context = _replaced(context, other, "")
        text = _replaced(text, typo, _likeliest(typo, context, vocabulary))
    return text if text != fold(typed) and _count(text, vocabulary) else None


def _likeliest(typo: str, query: str, vocabulary: Vocabulary) -> str:
    """The whole query decides: "caeser salad" is no caper salad, though capers are common."""
    best, most = typo, float(_count(query, vocabulary))
    for word, distance in _near(typo, vocabulary) if most * _FAR_MORE < _ENOUGH else ():
        weight = _count(_replaced(query, typo, word), vocabulary) / _FAR_MORE ** (2 * distance - 1)
        if weight > most:
            best, most = word, weight
    return best


def _near(typo: str, vocabulary: Vocabulary) -> list[tuple[str, int]]:
    """Words of the dictionary and the letters that each changes, the nearest first."""
    words = _words(vocabulary)
    found = process.extract(
        simplified(typo),
        words.keys(),
        scorer=OSA.distance,
        score_cutoff=(len(typo) > 2) + (len(typo) > 5),
        limit=None,
    )
    # The first letter is seldom the wrong one.
    found.sort(key=lambda each: (each[1], each[0][0] != simplified(typo)[0]))
    return [(words[word], int(distance)) for word, distance, _ in found if distance][:_CANDIDATES]


@lru_cache(maxsize=1)
def _words(vocabulary: Vocabulary) -> dict[str, str]:
    """Every word of a spelling and every reading, as it is written, by its simplified form."""
    concepts = [c for c in vocabulary.dictionary.concepts if c.category in SEARCHABLE]
    spellings = [s for c in concepts for s in (c.en, c.ja)]
    spellings += (s for c in concepts for s in all_spellings(c))
    words: dict[str, str] = {}
    for word in (word for spelling in spellings for word in spelling.split()):
        words.setdefault(simplified(word), word)
    return vocabulary.by_reading | words


def _is_known(word: str, vocabulary: Vocabulary) -> bool:
    return all(
        each.category is not None or not each.terms for each in read_phrase(word, vocabulary)
    )


def _is_food(word: str, vocabulary: Vocabulary) -> bool:
    return all(vocabulary.among(each.terms, *FOODS) for each in read_phrase(word, vocabulary))


def _replaced(text: str, old: str, new: str) -> str:
    return re.sub(rf"(?<![A-Za-z]){re.escape(old)}(?![A-Za-z])", lambda _: new, text)


def _count(text: str, vocabulary: Vocabulary) -> int:
    if len(text) > MAX_QUERY_LENGTH:
        return 0
    return count_visible([parse_query(text, vocabulary).expression], _ENOUGH)[0]
