"""Two recipes' texts as HTML, with what differs marked word by word."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, starmap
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
# The words of each line, and the places of those that the other side lacks.
_Side = tuple[list[list[str]], set[int]]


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
    first, second = _differences(old, new)
    return _marked(*first, "del"), _marked(*second, "ins")


def new_passages(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """The runs of words that `diff_steps` marks in `new`, each once."""
    runs = (run for line in _runs(*_differences(old, new)[1]) for run in line)
    return list(dict.fromkeys(text.strip() for is_new, text in runs if is_new))


def _differences(old: Sequence[str], new: Sequence[str]) -> tuple[_Side, _Side]:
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
    return (sides[0], deleted), (sides[1], inserted)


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
    def html(is_changed: bool, text: str) -> list[str]:
        return [format_html("<{0}>{1}</{0}>", tag, text) if is_changed else text]

    return [format_html_join("", "{}", starmap(html, runs)) for runs in _runs(lines, changed)]


def _runs(lines: list[list[str]], changed: set[int]) -> Iterator[list[tuple[bool, str]]]:
    """Each line, cut where it goes from changed to unchanged or back."""
    place = 0
    for words in lines:
        flags: list[bool] = []
        for word in words:
            if word.isspace():
                flags.append(any(flags[-1:]) and place in changed)
            else:
                flags.append(place in changed)
                place += 1
        runs = groupby(zip(flags, words, strict=True), key=lambda item: item[0])
        yield [(flag, "".join(word for _, word in run)) for flag, run in runs]
