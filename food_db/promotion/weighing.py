"""How much the signs of a passage weigh together."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from food_db.promotion.signs import CHANNELS, Found, Sign


def weigh(found: Sequence[Found]) -> tuple[int, int]:
    """The weight and the signs. Without a channel, a passage weighs 1 less."""
    counted = heaviest(found)
    sure = {each.sign for each in found if each.weight > 1 or each.sign < Sign.WORDING}
    signs = sum({e.sign if e.sign in sure else Sign.WORDING for e in counted if e.weight > 0})
    return sum(each.weight for each in counted) - (not signs & CHANNELS), signs


def from_afar(found: Iterable[Found]) -> list[Found]:
    """A sign that is elsewhere in the post counts too, for 1 less."""
    return heaviest(Found(each.sign, each.weight - 1) for each in found if each.weight > 1)


def heaviest(found: Iterable[Found]) -> list[Found]:
    """The heaviest of each sign, and of all the channels. A second spelling adds 1."""
    groups = defaultdict(list)
    for each in found:
        groups[CHANNELS if each.sign in CHANNELS else each.sign].append(each)
    counted = []
    for group in groups.values():
        first = max(group, key=lambda each: abs(each.weight))
        spellings = {each.text.lower() for each in group} - {""}
        extra = len(spellings) > 1 and first.weight > 0
        if first.sign in CHANNELS:
            # A cook may cite two sources. "My shop" beside an address says what the address is.
            extra = len({each.sign == Sign.POINTER for each in group if each.weight > 1}) > 1
        counted.append(Found(first.sign, first.weight + extra))
    return counted
