"""How a query was read, in words for the page, the command and the API."""

from typing import Any, NamedTuple

from food_db.makeup import foods_containing
from recipes_site.search.browsing.corrections import corrected_query
from recipes_site.search.browsing.suggestions import popularity_of
from recipes_site.search.hits.exclusions import Exclusion
from recipes_site.search.hits.query import parse_query
from recipes_site.search.index.expressions import EVERYTHING
from recipes_site.search.vocabulary import Vocabulary, site_vocabulary

_EXAMPLES = 3


class Part(NamedTuple):
    text: str
    is_left_out: bool
    is_known: bool  # if not, only this very word was looked for
    also: list[str]  # a few of the foods that are left out with it, since they are made from it
    without_it: str  # the rest of the query


class QueryReading(NamedTuple):
    parts: list[Part]
    correction: str | None

    @property
    def left_out(self) -> list[Part]:
        return [part for part in self.parts if part.is_left_out]

    @property
    def also(self) -> list[str]:
        return list(dict.fromkeys(food for part in self.parts for food in part.also))

    @property
    def unknown(self) -> list[str]:
        """The words that are left out by their spelling alone."""
        return [part.text for part in self.left_out if not part.is_known]

    def summary(self) -> dict[str, Any]:
        return {
            "words": [part.text for part in self.parts if not part.is_left_out],
            "without": [part.text for part in self.left_out],
            "unknown": self.unknown,
            "correction": self.correction,
        }


def query_reading(text: str, language: str) -> QueryReading:
    vocabulary = site_vocabulary()
    query = parse_query(text, vocabulary)
    wanted = [
        Part(word.text, False, word.category is not None, [], query.without(word))
        for word in query.words
    ]
    left_out = [
        Part(e.text, True, e.is_known, _examples(e, vocabulary, language), query.without(e))
        for e in query.exclusions
    ]
    return QueryReading(wanted + left_out, corrected_query(text))


def _examples(exclusion: Exclusion, vocabulary: Vocabulary, language: str) -> list[str]:
    """The commonest on this site, among those made directly from it first."""
    dictionary = vocabulary.dictionary
    named = {dictionary[term].en for term in exclusion.foods}
    is_kind = dictionary.kinds_of(dictionary[term].key for term in exclusion.foods)
    found = sorted(foods_containing(exclusion.foods, dictionary))
    products = [term for term in found if dictionary[term].made_from and not is_kind[term]]
    counts = popularity_of(vocabulary, EVERYTHING, language)
    products.sort(key=lambda term: (named.isdisjoint(dictionary[term].made_from), -counts[term]))
    return [dictionary[term].name(language) for term in products[:_EXAMPLES]]
