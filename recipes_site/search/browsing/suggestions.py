"""Words to offer: while a cook types, and on the home page.

They come from the dictionary, and one is offered only if it finds a visible recipe.
"""

import re
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from food_db.concepts import Category, Concept
from food_db.text.characters import normalise, simplified
from recipes_site.search.caching import remembered
from recipes_site.search.hits.matching import find_hits
from recipes_site.search.hits.query import MAX_QUERY_LENGTH, parse_query
from recipes_site.search.index.expressions import EVERYTHING, Expression
from recipes_site.search.index.fulltext import has_visible
from recipes_site.search.vocabulary import FOODS, SEARCHABLE, Vocabulary, site_vocabulary

_SUGGESTIONS = 8
# Each try is one look into the index.
_TRIES = 24
_SAMPLE = 4000
# A mention in a title, against one in a list; and a name that continues the word before.
_TITLE_WEIGHT, _TWO_WORD_WEIGHT = 10, 50
_KANA = re.compile("[ぁ-ヺー]+")
_WORD = re.compile(r"\w+")


class Spelling(NamedTuple):
    folded: str
    term: int
    completion: str
    is_synonym: bool


def completions(text: str) -> list[str]:
    """Whole queries that finish the last word, or the last two, of `text`."""
    vocabulary = site_vocabulary()
    text = normalise(text)
    starts = [word.start() for word in _WORD.finditer(text)][-2:]
    if not starts or len(text) > MAX_QUERY_LENGTH // 2:
        return []
    earlier = parse_query(text[: starts[-1]], vocabulary).expression
    popularity = popularity_of(vocabulary, earlier or EVERYTHING)

    def rank(start: int, entry: Spelling) -> tuple[bool | int, ...]:
        count = int(popularity[entry.term]) * (_TWO_WORD_WEIGHT if start < starts[-1] else 1)
        return not count, entry.is_synonym, -count

    fitting = [
        (start, entry)
        for start, typed in ((start, simplified(text[start:])) for start in starts)
        for entry in _spellings(vocabulary)
        if entry.folded.startswith(typed)
        and entry.folded.split()[0] not in simplified(text[:start]).split()
    ]
    candidates: dict[int, str] = {}
    for start, entry in sorted(fitting, key=lambda found: rank(*found)):
        candidates.setdefault(entry.term, text[:start] + entry.completion)
    queries = list(dict.fromkeys(candidates.values()))[:_TRIES]
    return list(islice((query for query in queries if _finds(query, vocabulary)), _SUGGESTIONS))


def popular(category: Category, count: int, language: str) -> list[Concept]:
    """The dishes or ingredients that the latest recipes use most, in `language` if it has any."""
    vocabulary = site_vocabulary()
    popularity = popularity_of(vocabulary, EVERYTHING, language)
    offered = vocabulary.categories == category
    if category == Category.INGREDIENT:
        offered = vocabulary.is_everyday_food
    terms = np.argsort(-popularity, kind="stable")
    terms = terms[offered[terms] & (popularity[terms] > 0)]
    return [vocabulary.dictionary[term] for term in terms[:count]]


def _finds(text: str, vocabulary: Vocabulary) -> bool:
    return len(text) <= MAX_QUERY_LENGTH and has_visible(parse_query(text, vocabulary).expression)


@remembered
def popularity_of(
    vocabulary: Vocabulary, among: Expression, language: str | None = None
) -> NDArray[np.int64]:
    """How much the latest hits mention each concept, or a kind of it."""
    hits = find_hits(among, vocabulary.dictionary, _SAMPLE)
    if language and hits.in_language(language).any():
        hits = hits.take(np.flatnonzero(hits.in_language(language)))
    terms = vocabulary.with_broader(hits.digests.title).values
    titled, listed = (
        np.bincount(values, minlength=len(vocabulary.dictionary))
        for values in (terms, hits.digests.concepts.values)
    )
    return _TITLE_WEIGHT * titled + listed * np.isin(vocabulary.categories, FOODS)


@lru_cache(maxsize=1)
def _spellings(vocabulary: Vocabulary) -> list[Spelling]:
    def spelling(text: str, term: int, concept: Concept) -> Spelling:
        # Japanese is typed by sound, so たま offers 玉ねぎ.
        is_reading = _KANA.fullmatch(text) and not _KANA.match(concept.ja)
        completion = concept.ja if is_reading else text
        return Spelling(
            simplified(text), term, completion, completion not in (concept.en, concept.ja)
        )

    return [
        spelling(text, term, concept)
        for term, concept in enumerate(vocabulary.dictionary.concepts)
        if concept.category in SEARCHABLE
        and (concept.broader or concept.category != Category.EQUIPMENT)
        for text in (concept.en, concept.ja, *concept.spellings)
    ]
