"""A glance at each text, which spares nearly all honest ones the work of unmasking."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import regex
from numpy.typing import NDArray

from clustering.jit import kernel, unsigned
from clustering.ragged import Ragged
from food_db.text.characters import IGNORABLE, LAST_CODE, code_points
from food_db.text.disguises.twins import katakana_twins

# The kinds of character, each named by one letter. A later kind overrides an earlier one.
_KINDS = {
    "?": "",
    "a": "[a-wyzÀÁÄ-ÖØ-öø-ÿ]",  # x stands in every size of pan, Â in garbled UTF-8
    "A": "[A-HJ-WYZ]",
    "I": "I",
    "1": "[0-9@$!|€¢]",
    " ": "[ \u3000・/]",
    "*": "[._*~^=+·•\\\\#←-⯿]",
    "😀": "\uffff",  # all beyond the table: emoji, and fancy letters
    "-": "[-‐-―−－─━]",
    "я": "[\u0370-\u058f\u13a0-\u167f\u2c80-\u2cff\ua4d0-\ua4ff\uab70-\uabbf]",
    "!": "[\u0250-\u02af\u1d00-\u1dbf\ua722-\ua7ff\u24b6-\u24e9ıłøđħŧƒぁぅぉ]",
    "の": "[あぃいうぇえお-ゖ]",
    "カ": "[ァ-ヺーｦ-ﾟ]",
    "字": "[㐀-鿿]",
    "力": "",  # the twins of katakana
    "_": f"{IGNORABLE}|[\u0300-\u036f\u0483-\u0489\u1ab0-\u1aff\u20d0-\u20f0]",
}
# Each sign of a disguise: the kinds that each of a few characters in a row may have, and a weight.
_SIGNS = {
    ("!",): 4,
    ("aAIяのカ字力", "_"): 4,
    ("aAI", "я"): 4,
    ("я", "aAI"): 4,
    ("aAI", " ", "я"): 2,
    ("a", "I"): 4,
    ("aAI", "1", "aAI"): 4,
    ("aAI", "1", "1", "aAI"): 4,
    ("a", "a", "1", "1", "1"): 2,
    (" ", "1", "a", "a", "a"): 1,
    ("aAIя", "*😀", "aя"): 2,
    ("AI", "*😀", "AI", "*😀", "AI"): 2,
    ("aAI", "*😀", "*😀", "a"): 2,
    ("😀",) * 5: 1,
    (" -?", "aAIя", " -?", "aAIя", " -?"): 2,
    ("のカ字", "*😀", "のカ字"): 2,
    ("のカ", " ", "のカ字", " "): 2,
    ("カ", " ", "カ"): 1,
    ("カ力", "力"): 4,
    ("力", "カ"): 4,
    ("カ", "-"): 4,
    ("字", "カ", "字"): 2,
}
_SUSPICIOUS = 4
_WINDOW, _BITS = 5, 4


def suspects(texts: Sequence[str]) -> list[int]:
    """The places of the texts that may be disguised."""
    weights = _weigh(code_points(texts), *_tables())
    return [int(place) for place in np.flatnonzero(weights >= _SUSPICIOUS)]


@cache
def _tables() -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Each character's kind, and the weight of each window of kinds."""
    names = list(_KINDS)
    kinds = np.zeros(LAST_CODE + 1, np.uint8)
    everything = np.arange(len(kinds), dtype=np.uint32).tobytes().decode("utf-32", "surrogatepass")
    for kind, members in enumerate(_KINDS.values()):
        for run in regex.finditer(f"(?:{members})+", everything) if members else ():
            kinds[run.start() : run.end()] = kind
    kinds[[ord(twin) for twin in katakana_twins() if twin.isalpha()]] = names.index("力")

    weights = np.zeros([1 << _BITS] * _WINDOW, np.uint8)
    for sign, weight in _SIGNS.items():
        places = np.ix_(*([names.index(name) for name in place] for place in sign))
        weights[(Ellipsis, *places)] += weight  # type: ignore[arg-type]
    return kinds, weights.ravel()


@kernel
def _weigh(
    texts: Ragged, kinds: NDArray[np.uint8], weights: NDArray[np.uint8]
) -> NDArray[np.int64]:
    totals = np.zeros(len(texts.offsets) - 1, np.int64)
    for text in range(len(totals)):
        window = total = 0
        for at in range(texts.offsets[text], texts.offsets[text + 1]):
            window = window << _BITS | kinds[unsigned(min(texts.values[unsigned(at)], LAST_CODE))]
            total += weights[unsigned(window & (1 << _BITS * _WINDOW) - 1)]
        totals[text] = total
    return totals
