"""Normalising text, and the tables that fold and classify its characters."""

import re
import unicodedata
from collections.abc import Iterable
from enum import IntEnum
from functools import cache, lru_cache

import numpy as np
import regex
from numpy.typing import NDArray

from clustering.ragged import Ragged, offsets_of

JAPANESE = "々ぁ-ゖァ-ヺー㐀-鿿"
# For `regex`: whatever takes no ink. The blank of Braille is the one that Unicode does not list.
IGNORABLE = r"[\p{Default_Ignorable_Code_Point}\u2800]"
# Bounded, because MeCab gives up on a very long text.
JAPANESE_RUN = re.compile(f"[{JAPANESE}]{{1,250}}")
NOUN_MARK, WORD_MARK = "\x01", "\x02"

# NFKC alone would turn 1½ into 11⁄2, ① into a number, ™ into letters and 350ºF into 350oF,
# and would part こ゛ from its mark.
_MISREAD_BY_NFKC = re.compile("[¼-¾⅐-⅞™℠①-⒵⓪-⓿º゛゜]")
_MEANT = {"º": "°", "゛": "\u3099", "゜": "\u309a"}
_ODD_RUN = re.compile("[^\0-~、-】ぁ-ゖァ-ー㐀-鿿]{1,50}")
_IGNORABLE = regex.compile(IGNORABLE)
# These take the room of a letter, so they can stand for a space.
_BLANK = re.compile(f"(?<![{JAPANESE}])[\u115f\u1160\u2800\u3164\uffa0]")
# Vowel signs belong to a word. Thai and its neighbours write no spaces: there, they end a piece.
_VOWEL_SIGNS = regex.compile(r"(?V1)[\p{M}&&[\u0900-\u0dff]]+")
_OPTIONAL_MARKS = regex.compile(r"(?V1)[[\p{M}\u0640]&&[\u0300-\u08ff]]+")
LAST_CODE = 0xFFFF


class Character(IntEnum):
    SPACE = 0
    LETTER = 1
    DIGIT = 2
    JAPANESE = 3
    SILENT = 4
    AMPERSAND = 5
    DASH = 6
    COMMA = 7
    OPEN = 8
    CLOSE = 9
    STOP = 10
    NOUN_MARK = 11
    WORD_MARK = 12
    TIMES = 13


_MEMBERS = {
    Character.DIGIT: "0123456789",
    Character.LETTER: "°%",
    Character.SILENT: "'’‘`",
    Character.AMPERSAND: "&+",
    Character.TIMES: "×✕✖",
    Character.DASH: "-‐‒–—−~〜・/⁄",
    Character.COMMA: ",;:、،؛",
    Character.OPEN: "([{<【「『〈《〔",
    Character.CLOSE: ")]}>】」』〉》〕",
    Character.STOP: ".!?。\n|*♪♫♬★☆♡♥❤◎●○〇◆◇■□※…؟۔।॥։።",
    Character.NOUN_MARK: NOUN_MARK,
    Character.WORD_MARK: WORD_MARK,
}


def normalise(text: str) -> str:
    """Give every character one width and one form, and drop those that cannot be seen."""
    if text.isascii():
        return text
    if _IGNORABLE.search(text):
        text = _IGNORABLE.sub("", _BLANK.sub(" ", text))
    if unicodedata.is_normalized("NFKC", text):
        return text
    # NFKC is slow, so it gets the odd characters first, and seldom has any work left.
    return unicodedata.normalize("NFKC", _ODD_RUN.sub(lambda run: _normalise_run(run[0]), text))


@lru_cache(maxsize=4096)
def _normalise_run(run: str) -> str:
    return unicodedata.normalize("NFKC", _MISREAD_BY_NFKC.sub(_respell, run))


def _respell(found: re.Match[str]) -> str:
    if found[0] in _MEANT:
        return _MEANT[found[0]]
    return f" {found[0]}" if "FRACTION" in unicodedata.name(found[0]) else " "


def simplified(text: str) -> str:
    """In lower case and hiragana, without accents: as tokens are compared."""
    return text.lower() if text.isascii() else text.translate(_simple_forms())


@cache
def _simple_forms() -> dict[int, int]:
    folded = character_tables()[1]
    changed = np.flatnonzero(folded != np.arange(len(folded)))
    return dict(zip(changed.tolist(), folded[changed].tolist(), strict=True))


def language_of(text: str) -> str:
    """The code "ja" for a text with any Japanese word in it, otherwise "en"."""
    return "ja" if JAPANESE_RUN.search(normalise(text)) else "en"


def code_points(texts: Iterable[str]) -> Ragged:
    texts = list(texts)
    encoded = "".join(texts).encode("utf-32-le", "surrogatepass")
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    return Ragged(offsets_of(lengths), np.frombuffer(encoded, np.uint32))


@cache
def character_tables() -> tuple[NDArray[np.uint8], NDArray[np.uint16]]:
    """Each code point's class, and its folded form: lower case, no accent, hiragana."""
    codes = np.arange(LAST_CODE + 1, dtype=np.uint32)
    classes = np.where(np.strings.isalpha(codes.view("U1")), Character.LETTER, Character.SPACE)
    everything = codes[:0xA000].tobytes().decode("utf-32-le")
    for runs, kind in (
        (JAPANESE_RUN.finditer(everything), Character.JAPANESE),
        (_VOWEL_SIGNS.finditer(everything), Character.LETTER),
        (_OPTIONAL_MARKS.finditer(everything), Character.SILENT),
    ):
        for run in runs:
            classes[run.start() : run.end()] = kind
    for kind, members in _MEMBERS.items():
        classes[[ord(member) for member in members]] = kind
    # The last entry stands for everything beyond the table, which is mostly emoji.
    classes[-1] = Character.SPACE

    folded = codes.astype(np.uint16)
    for code in [*range(ord("A"), 0x560), *range(0x1E00, 0x2000)]:
        folded[code] = ord(unicodedata.normalize("NFD", chr(code).lower())[0])
    folded[ord("ァ") : ord("ヶ") + 1] -= ord("ァ") - ord("ぁ")
    folded[[ord("⁄"), ord("ς")]] = ord("/"), ord("σ")
    return classes.astype(np.uint8), folded
