"""Two ingredient lists, line against line, as a diff shows them."""

from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel
from clustering.ragged import Ragged, offsets_of, row
from food_db.fields.terms import family_of, is_kind_of
from food_db.text.lexicon import NO_TERM
from recipes_site.detection.verifying.lists import align_portions


class Change(StrEnum):
    SAME = "same"  # the same food in the same proportion, however it is written
    AMOUNT = "amount"
    SWAPPED = "swapped"
    REMOVED = "removed"
    ADDED = "added"


class LinePair(NamedTuple):
    """Indices into the two lists; None where a list has no such line."""

    first: int | None
    second: int | None
    change: Change


_LINE = np.dtype([("text", "i8"), ("term", "i4"), ("is_taken", "?")], align=True)
_SAME, _AMOUNT, _SWAPPED, _REMOVED, _ADDED = range(len(Change))
_NO_LINE = -1
# How far from its own place a line's partner may be, which bounds the cost of a long list.
_REACH = 200


def align_lines(
    lists: Sequence[Sequence[str]], foods: Ragged, portions: Ragged, traits: NDArray[np.void]
) -> list[list[LinePair]]:
    """For rows 0 and 1, rows 2 and 3 and so on: every line of both lists once.

    They come in the order of the first list, with the added lines last.
    """
    offsets = offsets_of(list(map(len, lists)))
    lines = np.zeros(offsets[-1], _LINE)
    lines["text"], lines["term"] = list(map(hash, chain.from_iterable(lists))), NO_TERM
    # Foods that were read from the steps, or from a joined line, have no line of their own.
    has_line = foods.values["line"] < np.diff(offsets)[foods.row_of_values()]
    heads = foods.where(foods.values["is_head"] & has_line)
    places, first = np.unique(
        offsets[heads.row_of_values()] + heads.values["line"], return_index=True
    )
    lines["term"][places] = heads.values["term"][first]
    ends, found = _align(Ragged(offsets, lines), portions, traits)
    pairs = list(map(_line_pair, *found.T.tolist()))
    return [pairs[start:stop] for start, stop in pairwise(ends.tolist())]


@lru_cache(maxsize=4096)
def _line_pair(first: int, second: int, change: int) -> LinePair:
    ours, theirs = (None if at == _NO_LINE else at for at in (first, second))
    return LinePair(ours, theirs, [*Change][change])


@kernel
def _align(
    lines: Ragged, portions: Ragged, traits: NDArray[np.void]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    ends = np.zeros(len(lines.offsets) // 2 + 1, np.int64)
    found, count = np.empty((len(lines.values), 3), np.int64), 0
    for pair in range(len(ends) - 1):
        ours, theirs = row(lines, 2 * pair), row(lines, 2 * pair + 1)
        our_foods, their_foods = row(portions, 2 * pair), row(portions, 2 * pair + 1)
        partners = align_portions(our_foods, their_foods)
        for at, line in enumerate(ours):
            family, change = _family(line, traits), _SAME
            for index in range(len(our_foods)):
                if our_foods[index]["family"] == _family(line, traits) and partners[0, index] >= 0:
                    family = their_foods[partners[0, index]]["family"]
                    change = _AMOUNT if partners[1, index] else _SAME
            other = _partner(line, at, family, theirs, traits)
            if other == _NO_LINE:
                change = _REMOVED
            else:
                theirs[other]["is_taken"] = True
                change = _change(line, theirs[other], change, traits)
            found[count, 0], found[count, 1], found[count, 2], count = at, other, change, count + 1
        for at, line in enumerate(theirs):
            if not line["is_taken"]:
                found[count, 0], found[count, 1], found[count, 2] = _NO_LINE, at, _ADDED
                count += 1
        ends[pair + 1] = count
    return ends, found[:count]


@inlined
def _family(line: np.void, traits: NDArray[np.void]) -> int:
    return NO_TERM if line["term"] == NO_TERM else family_of(line["term"], traits)


@inlined
def _partner(
    line: np.void, at: int, family: int, others: NDArray[np.void], traits: NDArray[np.void]
) -> int:
    """The first free line with the very same food, or else with one of `family`.

    A line without a food goes with one that has the same text.
    """
    best = _NO_LINE
    for index in range(max(at - _REACH, 0), min(at + _REACH, len(others))):
        other = others[index]
        if other["is_taken"] or _family(other, traits) != family:
            continue
        if family == NO_TERM and other["text"] != line["text"]:
            continue
        if other["term"] == line["term"]:
            return index
        best = index if best == _NO_LINE else best
    return best


@inlined
def _change(ours: np.void, theirs: np.void, in_amount: int, traits: NDArray[np.void]) -> int:
    """Feta for goat cheese is a swap; unsalted butter for butter is not."""
    if ours["text"] == theirs["text"]:
        return _SAME
    first, second = ours["term"], theirs["term"]
    akin = is_kind_of(first, second, traits) or is_kind_of(second, first, traits)
    return in_amount if akin else _SWAPPED
