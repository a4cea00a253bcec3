"""A number and its unit: 1 1/2 cups, 2-3 tb, 大さじ1と1/2, 1本半, 350 degrees F."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel
from food_db.text.lexicon import Cue, Measure, is_exact
from food_db.text.tokens import Gap, Kind

# "1-8 oz can" is one can, not a range.
_WIDEST_RANGE = 4.0


@kernel
def read_quantity(mentions: NDArray[np.void], at: int) -> tuple[float, int, int]:
    """Read from the number at `at`: the amount in base units, its measure, and where it ends.

    A range reads as its middle. A number without a unit has the measure NONE.
    """
    number, end = _read_mixed(mentions, at)
    if _is_number(mentions, end) and mentions[end]["gap"] == Gap.DASH:
        upper = end
    elif _has_cue(mentions, end, Cue.TO.value) or _has_cue(mentions, end, Cue.OR.value):
        upper = end + 1
    else:
        upper = len(mentions)
    if _is_number(mentions, upper):
        high, after = _read_mixed(mentions, upper)
        if number < high <= number * _WIDEST_RANGE:
            number, end = (number + high) / 2, after

    unit = _unit_after(mentions, end)
    if unit >= 0:
        end = unit + 1
    elif at > 0 and _is_leading_unit(mentions[at - 1]):
        unit = at - 1
    else:
        return number, Measure.NONE.value, end
    # 大さじ2杯 counts spoons, not 杯.
    if at > 0 and _is_leading_unit(mentions[at - 1]) and is_exact(mentions[at - 1]["measure"]):
        unit = at - 1 if mentions[unit]["measure"] == Measure.PIECE else unit
    if _is_number(mentions, end) and mentions[end]["kind"] == Kind.JAPANESE:
        number, end = number + mentions[end]["size"], end + 1
    return number * mentions[unit]["size"], int(mentions[unit]["measure"]), end


@inlined
def _read_mixed(mentions: NDArray[np.void], at: int) -> tuple[float, int]:
    number = np.float64(mentions[at]["size"])
    part = at + 1 + _has_cue(mentions, at + 1, Cue.AND.value)
    if number >= 1 and _is_number(mentions, part) and mentions[part]["size"] < 1:
        return number + mentions[part]["size"], part + 1
    return number, at + 1


@inlined
def _unit_after(mentions: NDArray[np.void], at: int) -> int:
    # One English word may come between: "2 heaped tsp", "5 more minutes".
    for unit in range(at, min(at + 2, len(mentions))):
        mention = mentions[unit]
        if mention["gap"] > Gap.DASH or mention["measure"] == Measure.NUMBER:
            break
        if mention["measure"] != Measure.NONE and mention["measure"] != Measure.SPOON:
            # "2 chicken strips in brine" has no inches.
            return unit if unit == at or mention["measure"] != Measure.SIZE else -1
        if mention["kind"] != Kind.WORD or mention["cue"]:
            break
    return -1


@inlined
def _is_leading_unit(mention: np.void) -> bool:
    leads = mention["measure"] == Measure.VOLUME or mention["measure"] == Measure.SPOON
    return bool(leads and mention["kind"] == Kind.JAPANESE)


@inlined
def _is_number(mentions: NDArray[np.void], at: int) -> bool:
    return bool(
        at < len(mentions)
        and mentions[at]["measure"] == Measure.NUMBER
        and mentions[at]["gap"] <= Gap.DASH
    )


@inlined
def _has_cue(mentions: NDArray[np.void], at: int, cue: int) -> bool:
    return bool(at < len(mentions) and mentions[at]["cue"] == cue)
