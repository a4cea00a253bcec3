"""How much of a post is in a language that niban reads, and how much was disguised."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel
from clustering.ragged import Ragged, row
from food_db.text.lexicon import extend_key, find_slot
from food_db.text.tokens import FIRST_KANJI, Kind

LEGIBILITY = np.dtype([("readable", "f4"), ("disguise", "i4")])

# The opening of a field tells its language.
_SAMPLE = 48
# The title and the list weigh as many words of the steps, so they decide for a word or two.
_PRIOR_WORDS = 4


@kernel
def read_legibilities(
    titles: Ragged,
    lists: Ragged,
    directions: Ragged,
    disguises: NDArray[np.int64],
    entries: NDArray[np.void],
) -> Ragged:
    """One LEGIBILITY for each recipe, from a row of tokens for each of its fields."""
    found = np.empty(len(disguises), LEGIBILITY)
    for recipe in range(len(found)):
        title, lines, steps = row(titles, recipe), row(lists, recipe), row(directions, recipe)
        # Chinese has the kanji, but no kana.
        is_japanese = _has_kana(title) or _has_kana(lines) or _has_kana(steps)
        in_title, title_words = _count_known(title, is_japanese, entries)
        in_lines, line_words = _count_known(lines[: _SAMPLE // 2], is_japanese, entries)
        in_steps, step_words = _count_known(steps, is_japanese, entries)
        prior = (in_title + in_lines) / max(title_words + line_words, 1)
        found[recipe]["readable"] = (in_steps + prior * _PRIOR_WORDS) / (step_words + _PRIOR_WORDS)
        found[recipe]["disguise"] = disguises[recipe]
    return Ragged(np.arange(len(found) + 1), found)


@inlined
def _has_kana(tokens: NDArray[np.void]) -> bool:
    kana = 0
    for at in range(min(len(tokens), _SAMPLE)):
        kana += (tokens[at]["kind"] == Kind.JAPANESE) & (tokens[at]["key"] < FIRST_KANJI)
    return kana > 1


@inlined
def _count_known(
    tokens: NDArray[np.void], is_japanese: bool, entries: NDArray[np.void]
) -> tuple[int, int]:
    """How many of the first words are Japanese or begin a known spelling, out of how many."""
    known = words = 0
    for at in range(min(len(tokens), _SAMPLE)):
        if tokens[at]["kind"] == Kind.WORD:
            known += entries[find_slot(entries, extend_key(0, tokens[at]["key"]))]["key"] != 0
        known += is_japanese and tokens[at]["kind"] == Kind.JAPANESE
        words += tokens[at]["kind"] != Kind.NUMBER
    return known, words
