"""Two ingredient lists, line against line, as a diff shows them."""

from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from food_db.dictionary import Dictionary
from recipes_site.detection.comparing.lists import align_portions

_LOOKAHEAD = 8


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


class ListedFoods(NamedTuple):
    lines: Sequence[str]
    terms: dict[int, int]  # the food of each line that names one
    families: dict[int, int]  # the same, as its family
    portions: NDArray[np.void]


def listed_foods(
    lines: Sequence[str], foods: NDArray[np.void], portions: NDArray[np.void], families: list[int]
) -> ListedFoods:
    """`families` holds the family of each of the dictionary's concepts."""
    terms = {line: term for term, _, line, _, is_head in reversed(foods.tolist()) if is_head}
    by_family = {at: families[term] if term < len(families) else term for at, term in terms.items()}
    return ListedFoods(lines, terms, by_family, portions)


def align_lines(first: ListedFoods, second: ListedFoods, dictionary: Dictionary) -> list[LinePair]:
    """Every line of both lists once, in the order of the first, with the added lines last."""
    their_families = second.portions["family"].tolist()
    partners: dict[int | str, tuple[int, Change]] = {}
    aligned = align_portions(first.portions, second.portions).tolist()
    for family, at, differs in zip(first.portions["family"].tolist(), *aligned, strict=True):
        if at >= 0:
            partners[family] = their_families[at], Change.AMOUNT if differs else Change.SAME

    waiting: dict[int | str, list[int]] = defaultdict(list)
    for line, text in reversed(list(enumerate(second.lines))):
        waiting[second.families.get(line, text)].append(line)
    pairs = []
    for line, text in enumerate(first.lines):
        name = first.families.get(line, text)
        partner, change = partners.get(name, (name, Change.SAME))
        other = _take(waiting[partner], first.terms.get(line), second.terms)
        if other is None:
            change = Change.REMOVED
        elif text == second.lines[other]:
            change = Change.SAME
        elif _are_rivals(first.terms[line], second.terms[other], dictionary):
            change = Change.SWAPPED
        pairs.append(LinePair(line, other, change))
    added = sorted(line for lines in waiting.values() for line in lines)
    return pairs + [LinePair(None, line, Change.ADDED) for line in added]


def _take(waiting: list[int], term: int | None, terms: dict[int, int]) -> int | None:
    """The next waiting line, or one a little further on that names the very same food."""
    for back in range(1, min(len(waiting), _LOOKAHEAD) + 1):
        if terms.get(waiting[-back]) == term:
            return waiting.pop(-back)
    return waiting.pop() if waiting else None


def _are_rivals(first: int, second: int, dictionary: Dictionary) -> bool:
    """Feta and goat cheese are; butter and unsalted butter are not."""
    return first not in dictionary.lineage(second) and second not in dictionary.lineage(first)
