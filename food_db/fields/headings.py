"""Lines that head a part of an ingredient list: "Chicken marinade:", 【鶏肉の下味】."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel
from clustering.ragged import Ragged, row
from food_db.text.lexicon import NO_TERM, Cue, Measure

_COLON = ord(":")
_OPENS, _CLOSES = tuple(map(ord, "【<《〈≪")), tuple(map(ord, "】>》〉≫"))


@kernel
def set_headings_aside(characters: Ragged, lines: Ragged) -> None:
    """A heading calls for no food, so its mentions in `lines` keep only their wording."""
    for line in range(len(lines.offsets) - 1):
        start, end = characters.offsets[line], characters.offsets[line + 1]
        if _looks_like_a_heading(characters.values, start, end):
            mentions = row(lines, line)
            has_amount = False
            for mention in mentions:
                has_amount |= mention["measure"] != Measure.NONE
            for mention in mentions[: 0 if has_amount else len(mentions)]:
                mention["concept"], mention["cue"] = NO_TERM, Cue.ASIDE.value


@inlined
def _looks_like_a_heading(text: NDArray[np.uint32], start: int, end: int) -> bool:
    if start == end or text[end - 1] == _COLON:
        return True
    if text[start] not in _OPENS:
        return False
    for at in range(start, end):
        if text[at] in _CLOSES:
            return at == end - 1
    return False
