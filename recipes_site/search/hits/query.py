"""What a user typed, as an expression for the index."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from food_db.text.disguises import fold
from recipes_site.errors import UserError
from recipes_site.search.hits.exclusions import Exclusion
from recipes_site.search.hits.negations import read_negations
from recipes_site.search.hits.words import Word
from recipes_site.search.index.expressions import EVERYTHING, Expression, all_of, any_of, but_not
from recipes_site.search.vocabulary import Vocabulary

MAX_QUERY_LENGTH = 300


@dataclass(frozen=True)
class Query:
    words: list[Word]
    exclusions: list[Exclusion]

    @property
    def terms(self) -> list[int]:
        return [term for word in self.words for term in word.terms]

    @property
    def expression(self) -> Expression:
        unwanted = any_of(exclusion.expression for exclusion in self.exclusions)
        wanted = all_of(word.expression for word in self.words)
        return but_not(wanted or (EVERYTHING if unwanted else ""), unwanted)

    def without(self, part: Word | Exclusion) -> str:
        """The text of the same query, but for one of its parts."""
        words = [word.text for word in self.words if word is not part]
        left_out = [each.text for each in self.exclusions if each is not part]
        return " ".join([*words, *(f'-"{t}"' if " " in t else f"-{t}" for t in left_out)])


def parse_query(text: str, vocabulary: Vocabulary) -> Query:
    if len(text) > MAX_QUERY_LENGTH:
        message = _("A search can be at most %(limit)d characters long.")
        raise UserError(message % {"limit": MAX_QUERY_LENGTH})
    words, exclusions = read_negations(fold(text), vocabulary)
    # Words with no terms, such as "with" and の, count only when there are no others.
    if exclusions or any(word.terms for word in words):
        words = [word for word in words if word.terms]
    return Query(words, list({each.expression: each for each in exclusions}.values()))
