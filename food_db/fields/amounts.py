"""How much an ingredient line calls for, from all of its quantities."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel
from food_db.fields.quantities import WIDEST_RANGE, has_cue, is_leading_unit, read_quantity
from food_db.text.lexicon import NO_TERM, Cue, Measure, is_exact
from food_db.text.tokens import Gap, Kind

# Grams. Smaller foods, such as garlic, are measured by the spoon too.
_SMALLEST_WHOLE_FOOD = 40
_CUP, _JAPANESE_CUP = 240, 200
# How far apart two ways to give one amount may be: "1 pint (568ml)".
_ROUNDING = 1.35
_NONE = (0.0, Measure.NONE.value, -1)


@kernel
def read_amount(
    mentions: NDArray[np.void], name: int, piece: float, density: float
) -> tuple[float, int]:
    """The amount and measure of a line whose food is named at `name`, and has these TRAITS."""
    is_japanese = name < len(mentions) and mentions[name]["kind"] == Kind.JAPANESE
    is_whole = piece >= _SMALLEST_WHOLE_FOOD
    # Japanese puts the amount last, so the 6 of 6Pチーズ 2個 is part of the name.
    start = name if is_japanese else int(_is_numbered(mentions))
    amount, measure, end = _one_unit(mentions, name)
    if end < 0:
        amount, measure, end = _next_quantity(mentions, start, name, False, is_whole)
    if end < 0 and is_japanese:
        amount, measure, end = _next_quantity(mentions, 0, name, False, is_whole)
    if end < 0:
        amount, measure, end = _next_quantity(mentions, start, name, True, is_whole)
    if end < 0 or measure == Measure.PINCH:
        return 0.0, Measure.NONE.value
    if is_japanese and measure == Measure.VOLUME and mentions[end - 1]["size"] == _CUP:
        amount *= _JAPANESE_CUP / _CUP

    if end < len(mentions) and mentions[end]["cue"] != Cue.TIMES:
        amount, measure, end = _restated(mentions, amount, measure, end, name)
    amount, measure, end = _joined(mentions, amount, measure, end, name)
    if measure != Measure.NONE:
        return amount, measure
    if amount == 0 or _is_unknown_unit(mentions, end, name, density > 0 == piece):
        return 0.0, Measure.NONE.value
    return amount, Measure.PIECE.value


@inlined
def _is_numbered(mentions: NDArray[np.void]) -> bool:
    """Whether the line opens with its place in the list: "2) 3 eggs"."""
    if len(mentions) < 2 or mentions[0]["kind"] != Kind.NUMBER or mentions[0]["bracketed"]:
        return False
    is_closed = mentions[1]["gap"] >= Gap.STOP and not mentions[1]["bracketed"]
    return bool(is_closed and mentions[0]["size"] % 1 == 0)


@kernel
def _next_quantity(
    mentions: NDArray[np.void], at: int, name: int, in_brackets: bool, is_whole: bool
) -> tuple[float, int, int]:
    """The next quantity that can be an amount; its end is -1 when there is none."""
    while at < len(mentions):
        mention = mentions[at]
        if mention["measure"] != Measure.NUMBER or mention["bracketed"] > in_brackets:
            at += 1
            continue
        # After the name, English number words describe: "tomatoes, cut in half".
        describes = at > name and mention["kind"] == Kind.WORD and mention["gap"] < Gap.COMMA
        describes = describes and mentions[at - 1]["cue"] != Cue.OF
        amount, measure, at = read_quantity(mentions, at, is_whole)
        if not measure and _is_unknown(mentions, at) and mentions[at]["kind"] == Kind.JAPANESE:
            continue  # an unknown unit, or part of a name
        if measure < Measure.SIZE and amount > 0 and (is_exact(measure) or not describes):
            return amount, measure, at
    return _NONE


@inlined
def _one_unit(mentions: NDArray[np.void], name: int) -> tuple[float, int, int]:
    """A unit with no number: "a cup of milk", "a heaped teaspoon", "a pint and a half"."""
    if has_cue(mentions, 0, Cue.ARTICLE.value):
        for at in range(1, min(name, 3)):
            if mentions[at]["measure"] == Measure.NUMBER:
                break
            if is_exact(mentions[at]["measure"]) and mentions[at]["kind"] == Kind.WORD:
                is_half_more = has_cue(mentions, at + 1, Cue.AND.value) and at + 2 < name
                count = 1.0 + (mentions[at + 2]["size"] % 1 if is_half_more else 0)
                return count * mentions[at]["size"], int(mentions[at]["measure"]), at + 1
    return _NONE


@inlined
def _restated(
    mentions: NDArray[np.void], amount: float, measure: int, end: int, name: int
) -> tuple[float, int, int]:
    """A second quantity may say exactly how much the first is."""
    more, more_measure, more_end = _next_quantity(mentions, end, name, True, False)
    if not is_exact(more_measure):
        return amount, measure, end
    # "2 cans (14 oz)" gives the size of one; "2 bunches (1 cup)" and "2缶 (140g)" of all.
    if measure == Measure.NONE and more_end <= name and not mentions[end]["cue"]:
        return amount * more, more_measure, more_end
    if measure == Measure.PACKAGE:
        each = mentions[end - 1]["kind"] == Kind.WORD and more_measure == Measure.MASS
        each = each or mentions[end]["cue"] == Cue.EACH
        return amount * more if each else more, more_measure, more_end
    # Pints and cups differ from country to country, and millilitres do not.
    is_metric = more_measure == Measure.VOLUME and mentions[more_end - 1]["size"] == 1
    is_near = more < amount * _ROUNDING and amount < more * _ROUNDING
    if measure == Measure.VOLUME and mentions[end - 1]["size"] != 1 and is_metric and is_near:
        return more, measure, more_end
    return amount, measure, end


@kernel
def _joined(
    mentions: NDArray[np.void], amount: float, measure: int, end: int, name: int
) -> tuple[float, int, int]:
    """With the quantities that are added to it, taken from it, multiply it or end its range."""
    while True:
        joint = end
        while (
            joint < len(mentions) and mentions[joint]["bracketed"] > mentions[end - 1]["bracketed"]
        ):
            joint += 1
        # "1 cup sugar plus 2 tbsp"
        is_late = joint == name and has_cue(mentions, name + 1, Cue.PLUS.value)
        joint += is_late
        if joint >= len(mentions):
            break
        cue, gap = mentions[joint]["cue"], mentions[joint]["gap"]
        more, more_measure, more_end = _quantity_at(mentions, joint + (cue != Cue.NONE))
        if more_end < 0 or (is_late and more_end < len(mentions) and not mentions[more_end]["cue"]):
            break
        is_alike = more_measure == measure or (
            measure == Measure.NONE and more_measure < Measure.SIZE
        )
        if cue == Cue.TIMES and (
            more_measure == Measure.SIZE or (joint < name and not measure and not more_measure)
        ):
            # 5×10cm is a size, but "2 x 20cm cakes" and "2 x 6-bone racks" are two.
            return amount * (joint < name), measure, end
        if cue == Cue.TIMES and not (is_exact(measure) and is_exact(more_measure)):
            amount *= more
            measure = more_measure if is_exact(more_measure) or not measure else measure
        elif is_alike and (cue == Cue.PLUS or cue == Cue.AND):
            amount = amount * (
                1 if measure else mentions[more_end - 1]["size"] if more_measure else 1
            )
            amount, measure = amount + more, more_measure
        elif more_measure != measure or not measure:
            break
        elif cue == Cue.MINUS and more < amount:
            amount -= more
        elif amount < more <= amount * WIDEST_RANGE and (cue == Cue.TO or gap == Gap.DASH):
            # "200g-300g" and "500g-1kg" are ranges, but "200g/8oz" is not.
            is_metric = mentions[more_end - 1]["size"] / mentions[end - 1]["size"] in (1.0, 1000.0)
            if not (cue or is_metric or is_leading_unit(mentions[joint])):
                break
            amount = (amount + more) / 2
        elif not cue and gap == Gap.SPACE and is_exact(measure) and more < 0.95 * amount:
            amount += more  # "1 lb 4 oz"
        else:
            break
        end = more_end
    return amount, measure, end


@inlined
def _quantity_at(mentions: NDArray[np.void], at: int) -> tuple[float, int, int]:
    at += at < len(mentions) and is_leading_unit(mentions[at])
    if at < len(mentions) and mentions[at]["measure"] == Measure.NUMBER:
        return read_quantity(mentions, at, False)
    return _NONE


@inlined
def _is_unknown(mentions: NDArray[np.void], at: int) -> bool:
    if at >= len(mentions) or mentions[at]["gap"] > Gap.SPACE:
        return False
    word = mentions[at]
    return bool(word["concept"] == NO_TERM and not word["measure"] and not word["cue"])


@inlined
def _is_unknown_unit(mentions: NDArray[np.void], at: int, name: int, is_loose: bool) -> bool:
    """Whether the English word after a number is a unit, unlike that of "2 Vidalia onions"."""
    if at == name or not _is_unknown(mentions, at):
        return False
    is_plural, is_last = mentions[at]["noun"], at + 1 == len(mentions)
    return bool(
        is_plural
        or is_last
        or has_cue(mentions, at + 1, Cue.OF.value)
        or (is_loose and at + 1 == name)
    )
