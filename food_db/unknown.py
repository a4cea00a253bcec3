"""The words that a batch of recipes uses and the dictionary lacks."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from clustering.ragged import Ragged
from food_db.analyzer import analyze_ingredients, analyze_titles
from food_db.dictionary import Dictionary
from food_db.text.japanese import unmarked
from food_db.text.lexicon import Field
from food_db.text.mentions import FIRST_WORD, find_mentions, prepare

# The occurrences that decide how a word is spelled.
_VOTES = 15


class UnknownWord(NamedTuple):
    spelling: str
    uses: int
    example: str


def unknown_words(
    texts: Sequence[str], field: Field, dictionary: Dictionary, limit: int
) -> list[UnknownWord]:
    """The commonest words that the analysis of these titles or ingredient lines keeps unread."""
    if field == Field.TITLE:
        terms = analyze_titles(texts, dictionary)
    else:
        foods = analyze_ingredients([[text] for text in texts], dictionary)
        terms = Ragged(foods.offsets, foods.values["term"])
    terms = terms.where(terms.values >= FIRST_WORD)
    rows = terms.row_of_values()
    return [
        _described(
            term,
            uses,
            [texts[row] for row in rows[terms.values == term][:_VOTES]],
            field,
            dictionary,
        )
        for term, uses in Counter(terms.values.tolist()).most_common(limit)
    ]


def _described(
    term: int, uses: int, texts: list[str], field: Field, dictionary: Dictionary
) -> UnknownWord:
    mentions = find_mentions(texts, field, dictionary.lexicon)
    mentions = mentions.where(mentions.values["word"] == term)
    spellings = Counter(
        unmarked(prepare(texts[row], field)[mention["start"] : mention["end"]]).lower()
        for row, mention in zip(mentions.row_of_values(), mentions.values, strict=True)
    )
    return UnknownWord(spellings.most_common(1)[0][0], uses, texts[0])
