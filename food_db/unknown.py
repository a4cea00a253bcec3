"""The words that a batch of recipes uses and the dictionary lacks."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest
from statistics import mode
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged
from food_db.analyzer import analyze_ingredients, analyze_titles
from food_db.dictionary import Dictionary
from food_db.text.japanese import unmarked
from food_db.text.lexicon import NO_TERM, Field
from food_db.text.mentions import FIRST_WORD, find_mentions, prepare
from food_db.text.tokens import Kind

_READ = ["word", "start", "end", "concept", "measure", "cue", "kind", "noun"]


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
    rows = np.flatnonzero(terms.lengths()).tolist()
    mentions = find_mentions([texts[row] for row in rows], field, dictionary.lexicon)

    uses = defaultdict(list)
    for at, row in enumerate(rows):
        prepared, kept = prepare(texts[row], field), set(terms.row(row).tolist())
        for pieces, start, end in _words(mentions.row(at), prepared):
            if kept.intersection(pieces):
                uses[pieces].append((unmarked(prepared[start:end]).lower(), texts[row]))
    return [
        UnknownWord(mode(spelling for spelling, _ in found), len(found), found[0][1])
        for found in nlargest(limit, uses.values(), key=len)
    ]


def _words(mentions: NDArray[np.void], text: str) -> list[tuple[tuple[int, ...], int, int]]:
    """Each word's terms, start and end. MeCab cuts a new noun to pieces, which are joined again."""
    words: list[tuple[tuple[int, ...], int, int]] = []
    follows_piece = False
    for term, start, end, concept, measure, cue, kind, noun in mentions[_READ].tolist():
        is_unknown = kind == Kind.JAPANESE and concept == NO_TERM and not (measure or cue)
        is_piece = is_unknown and (noun or "ァ" <= text[start] <= "ヶ")
        # Only MeCab's mark stands between two pieces.
        if is_piece and follows_piece and start <= words[-1][2] + 1:
            terms, start, _ = words.pop()
            words.append(((*terms, term), start, end))
        else:
            words.append(((term,), start, end))
        follows_piece = is_piece
    return words
