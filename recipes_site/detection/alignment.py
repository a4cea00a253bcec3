"""Two ingredient lists, line against line, as a diff shows them."""

from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recipes_site.detection.comparing.lists import align_portions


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
    families: dict[int, int]  # the food of each line that names one
    portions: NDArray[np.void]


def align_lines(first: ListedFoods, second: ListedFoods) -> list[LinePair]:
    """Every line of both lists once, in the order of the first, with the added lines last."""
    their_families = second.portions["family"].tolist()
    partners: dict[int | str, tuple[int, Change]] = {}
    aligned = align_portions(first.portions, second.portions).tolist()
    for family, at, differs in zip(first.portions["family"].tolist(), *aligned, strict=True):
        if at >= 0:
            kept = Change.AMOUNT if differs else Change.SAME
            partners[family] = (
                their_families[at],
                kept if family == their_families[at] else Change.SWAPPED,
            )

    waiting: dict[int | str, list[int]] = defaultdict(list)
    for line, text in reversed(list(enumerate(second.lines))):
        waiting[second.families.get(line, text)].append(line)
    pairs = []
    for line, text in enumerate(first.lines):
        name = first.families.get(line, text)
        partner, change = partners.get(name, (name, Change.SAME))
        if waiting[partner]:
            other = waiting[partner].pop()
            pairs.append(
                LinePair(line, other, Change.SAME if text == second.lines[other] else change)
            )
        else:
            pairs.append(LinePair(line, None, Change.REMOVED))
    added = sorted(line for lines in waiting.values() for line in lines)
    return pairs + [LinePair(None, line, Change.ADDED) for line in added]
