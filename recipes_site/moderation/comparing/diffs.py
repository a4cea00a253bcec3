"""Two recipes' texts as HTML, with what differs marked word by word."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from rapidfuzz.distance import Indel

from food_db.text.characters import JAPANESE_RUN, NOUN_MARK, WORD_MARK
from food_db.text.japanese import mark_words
from recipes_site.detection.cases.alignment import Change, LinePair

_RUNS = re.compile(f"({JAPANESE_RUN.pattern})")
_WORDS = re.compile(r"\d+(?:[./]\d+)*|[^\W\d_]+(?:['’][^\W\d_]+)*|\s+|.", re.DOTALL)
_MARKS = re.compile(f"[{NOUN_MARK}{WORD_MARK}]")


class IngredientRow(NamedTuple):
    """A side is empty where its list has no such line."""

    first: str
    second: str
    change: Change


def diff_words(old: str, new: str) -> tuple[SafeString, SafeString]:
    """Both texts, with <del> around the words that only `old` has and <ins> around `new`'s."""
    [first], [second] = diff_steps([old], [new])
    return first, second


def diff_steps(old: Sequence[str], new: Sequence[str]) -> tuple[list[SafeString], list[SafeString]]:
    """`diff_words` across lines, so that steps which were only split or joined do not differ.

    Neither do spacing, letter case and character width.
    """
    sides = [[_words(line) for line in lines] for lines in (old, new)]
    numbers: dict[str, int] = {}
    first, second = (
        [
            numbers.setdefault(unicodedata.normalize("NFKC", word).casefold(), len(numbers))
            for line in side
            for word in line
            if not word.isspace()
        ]
        for side in sides
    )
    edits = Indel.editops(first, second)
    deleted = {edit.src_pos for edit in edits if edit.tag == "delete"}
    inserted = {edit.dest_pos for edit in edits if edit.tag == "insert"}
    return _marked(sides[0], deleted, "del"), _marked(sides[1], inserted, "ins")


def ingredient_rows(
    first: Sequence[str], second: Sequence[str], lines: Iterable[LinePair]
) -> list[IngredientRow]:
    """The two lists side by side, by an Evidence's `lines`."""
    return [
        IngredientRow(
            *diff_words("" if a is None else first[a], "" if b is None else second[b]), change
        )
        for a, b, change in lines
    ]


def _words(text: str) -> list[str]:
    """Pieces that join to make `text`."""
    words: list[str] = []
    for number, run in enumerate(_RUNS.split(text)):
        words += filter(None, _MARKS.split(mark_words(run))) if number % 2 else _WORDS.findall(run)
    return words


def _marked(lines: list[list[str]], changed: set[int], tag: str) -> list[SafeString]:
    html, place = [], 0
    for words in lines:
        flags: list[bool] = []
        for word in words:
            if word.isspace():
                flags.append(any(flags[-1:]) and place in changed)
            else:
                flags.append(place in changed)
                place += 1
        runs = groupby(zip(flags, words, strict=True), key=lambda item: item[0])
        texts = ((flag, "".join(word for _, word in run)) for flag, run in runs)
        pieces = (
            [format_html("<{0}>{1}</{0}>", tag, text) if flag else text] for flag, text in texts
        )
        html.append(format_html_join("", "{}", pieces))
    return html
