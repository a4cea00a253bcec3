"""Characters that look alike, by Unicode's table of confusables (UTS #39) and by their names."""

import re
import unicodedata
from functools import cache

from confusable_homoglyphs.categories import alias
from confusable_homoglyphs.confusables import confusables_data

# Small capitals, letters with hooks or strokes, and letters in squares.
_NAMED_LETTER = re.compile(r"(?:LATIN|REGIONAL INDICATOR) (?:\S+ )*?([A-Z])(?: WITH .*)?$")
# Pairs that Japanese readers confuse, and that the table lacks.
_MORE_KANA = dict(zip("才千三匕丿厶又乂", "オチミヒノムヌメ", strict=True))
KATAKANA = "".join(map(chr, range(ord("ァ"), ord("ヺ") + 1))) + "ー"


def script_of(letter: str) -> str:
    return str(alias(letter))


@cache
def latin_twins(letter: str) -> tuple[str, ...]:
    """The ASCII letters that it passes for, the likeliest first."""
    bare = unicodedata.normalize("NFD", letter)[0]
    if named := _NAMED_LETTER.search(unicodedata.name(bare, "")):
        alike = [named[1], *_confusables(bare)]
    else:
        alike = [*_confusables(bare), *_confusables(bare.swapcase())]
    found = [each.lower() for each in alike if len(each) == 1 and each.isascii() and each.isalpha()]
    # The table files every upright stroke, the capital I too, under l.
    if "l" in found and not named:
        found.insert(0 if letter.isupper() else len(found), "i")
    return tuple(each.upper() if letter.isupper() else each for each in dict.fromkeys(found))


@cache
def twin_in(script: str, letter: str) -> str:
    """The everyday letter of that script that a Latin one passes for, or nothing."""
    alike = [each for each in _confusables(letter) if len(each) == 1 and script_of(each) == script]
    return min((each for each in alike if each.isupper() == letter.isupper()), default="")


@cache
def katakana_twins() -> dict[str, str]:
    """The katakana that each kanji, dash or foreign letter passes for."""
    twins = {
        other: kana
        for kana in KATAKANA
        for other in _confusables(kana)
        if len(other) == 1 and unicodedata.is_normalized("NFKC", other) and other > "\u1000"
        if not "ぁ" <= other <= "ヺ"
    }
    return twins | _MORE_KANA | dict.fromkeys("-‐‒–−", "ー")


def _confusables(character: str) -> list[str]:
    listed = (each["c"].strip("\u200e") for each in confusables_data.get(character, ()))
    return ["".join(part for part in each if not unicodedata.combining(part)) for each in listed]
