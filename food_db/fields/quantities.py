"""A number and its unit: 1 1/2 cups, two-thirds cup, 2-3 tb, 大さじ2分の1, 1本半, 350 degrees F."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel
from food_db.text.lexicon import Cue, Measure, is_exact
from food_db.text.tokens import Gap, Kind

# "1-8 oz can" is one can, not a range.
WIDEST_RANGE = 4.0


@kernel
def read_quantity(mentions: NDArray[np.void], at: int, is_whole: bool) -> tuple[float, int, int]:
    """Read from the number at `at`: the amount in base units, its measure, and where it ends.

    A range reads as its middle. A number without a unit has the measure NONE. In 醤油 大1, 大 is a
    tablespoon, but for a food that `is_whole`, such as an onion, it only means large.
    """
    number, end = _read_mixed(mentions, at)
    is_ranged = has_cue(mentions, end, Cue.TO.value) or has_cue(mentions, end, Cue.OR.value)
    upper = end + is_ranged
    if is_number(mentions, upper) and (is_ranged or mentions[upper]["gap"] == Gap.DASH):
        high, after = _read_mixed(mentions, upper)
        if number < high <= number * WIDEST_RANGE:
            number, end = (number + high) / 2, after

    unit, leading = _unit_after(mentions, end), _unit_before(mentions, at, is_whole)
    # The 小さじ of 大さじ1 小さじ2 belongs to what follows, and 大さじ2杯 counts spoons.
    if unit >= 0 and not (leading >= 0 and is_leading_unit(mentions[unit])):
        end = unit + 1
        if leading >= 0 and mentions[unit]["measure"] == Measure.PIECE:
            unit = leading if is_exact(mentions[leading]["measure"]) else unit
    elif leading >= 0:
        unit = leading
    else:
        return _without_thousands(number), Measure.NONE.value, end

    # 1本半, "a cup and a half"
    part = end + has_cue(mentions, end, Cue.AND.value)
    if is_number(mentions, part) and mentions[part]["size"] < 1 <= number:
        is_joined = part > end or mentions[part]["kind"] == Kind.JAPANESE
        if is_joined and _unit_after(mentions, part + 1) < 0:
            number, end = number + mentions[part]["size"], part + 1
    size, measure = mentions[unit]["size"], int(mentions[unit]["measure"])
    if size > 1 or measure == Measure.PIECE or measure == Measure.PACKAGE:
        number = _without_thousands(number)
    return number * size, Measure.VOLUME.value if measure == Measure.SPOON else measure, end


@inlined
def _without_thousands(number: float) -> float:
    """1.250 is read as a thousand and more, but only grams and millilitres come in thousands."""
    return number / 1000 if number >= 1000 else number


@kernel
def _read_mixed(mentions: NDArray[np.void], at: int) -> tuple[float, int]:
    """1 1/2, "one and three quarters", "1 1/2 dozen", 1と2分の1"""
    number, end = _read_simple(mentions, at)
    start = end + has_cue(mentions, end, Cue.AND.value)
    if number >= 1 and is_number(mentions, start):
        part, after = _read_simple(mentions, start)
        if part < 1:
            return number + part, after
        if mentions[start]["size"] < 1 and has_cue(mentions, start + 1, Cue.TIMES.value):
            return number * mentions[start + 1]["size"] + part, after
    return number, end


@inlined
def _read_simple(mentions: NDArray[np.void], at: int) -> tuple[float, int]:
    """4分の1, and numbers of several words: "two-thirds", "2 dozen", "twenty-five", 二百五十."""
    number = last = np.float64(mentions[at]["size"])
    end = at + 1
    if has_cue(mentions, end, Cue.UNDER.value) and is_number(mentions, end + 1):
        over = mentions[end + 1]["size"]
        return (over / number, end + 2) if over < number else (number, end)
    while is_number(mentions, end) and mentions[end]["kind"] != Kind.NUMBER:
        size = np.float64(mentions[end]["size"])
        if (size < 1 and mentions[end]["kind"] == Kind.WORD) or (
            size > last and mentions[end]["cue"] == Cue.TIMES
        ):
            number, last = number + last * (size - 1), last * size
        elif 1 <= size < last and last % 10 == 0 and mentions[at]["kind"] != Kind.NUMBER:
            number, last = number + size, size
        else:
            break
        end += 1
    return number, end


@inlined
def _unit_after(mentions: NDArray[np.void], at: int) -> int:
    # One English word may come between, and "of a": "2 heaped tsp", "3/4 of a cup".
    words = 0
    for unit in range(at, min(at + 4, len(mentions))):
        mention = mentions[unit]
        if mention["gap"] > Gap.DASH or mention["measure"] == Measure.NUMBER:
            break
        if mention["measure"] != Measure.NONE and mention["measure"] != Measure.SPOON:
            # "2 chicken strips in brine" has no inches.
            return unit if unit == at or mention["measure"] != Measure.SIZE else -1
        if mention["cue"] == Cue.OF or mention["cue"] == Cue.ARTICLE or mention["cue"] == Cue.TIMES:
            continue
        if mention["kind"] != Kind.WORD or mention["cue"] or words:
            break
        words += 1
    return -1


@inlined
def _unit_before(mentions: NDArray[np.void], at: int, is_whole: bool) -> int:
    """大さじ1, 大さじ山盛り1, 小さじに軽く1"""
    for unit in range(at - 1, max(at - 4, -1), -1):
        if is_leading_unit(mentions[unit]):
            return -1 if is_whole and mentions[unit]["measure"] == Measure.SPOON else unit
        cue = mentions[unit]["cue"]
        if cue != Cue.ABOUT and cue != Cue.EACH and cue != Cue.PARTICLE:
            break
    return -1


@inlined
def is_leading_unit(mention: np.void) -> bool:
    leads = mention["measure"] == Measure.VOLUME or mention["measure"] == Measure.SPOON
    return bool(leads and mention["kind"] == Kind.JAPANESE)


@inlined
def is_number(mentions: NDArray[np.void], at: int) -> bool:
    return bool(
        at < len(mentions)
        and mentions[at]["measure"] == Measure.NUMBER
        and mentions[at]["gap"] <= Gap.DASH
    )


@inlined
def has_cue(mentions: NDArray[np.void], at: int, cue: int) -> bool:
    return bool(at < len(mentions) and mentions[at]["cue"] == cue)
