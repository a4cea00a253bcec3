"""Undoing every disguise in turn, and counting the words that wore one."""

import regex

from food_db.text.characters import IGNORABLE, JAPANESE, normalise
from food_db.text.disguises import alphabets, kana
from food_db.text.disguises.known import FEW

# Cooks set a title or a heading in fancy or spaced letters, but not their whole recipe.
_MORE_THAN_A_HEADING = 12

_LETTER = rf"[\p{{Latin}}\p{{Cyrillic}}\p{{Greek}}{JAPANESE}]"
_RUN = regex.compile(rf"(?:{_LETTER}|{IGNORABLE}|\p{{M}})+")
# Typesetters put soft hyphens in words, zero-width spaces between Japanese phrases, and variation
# selectors after kanji. A mark on a Japanese character is no accent.
_HIDDEN = regex.compile(
    rf"(?<={_LETTER})(?![\xad\u200b]|(?<=\p{{Han}})\p{{Variation_Selector}}){IGNORABLE}+{_LETTER}"
    rf"|(?<=\p{{Latin}}|\p{{Cyrillic}}|\p{{Greek}})\u200b+{_LETTER}"
    rf"|(?<=[ァ-ー])\u200b+[ァ-ー]|(?<=[{JAPANESE}])[\xad\u0300-\u036f]"
)
_STRAY_MARKS = regex.compile(rf"(?<=[\p{{Latin}}\d {JAPANESE}])\p{{M}}+")
_FANCY = regex.compile("[Ⓐ-ⓩ\U0001d400-\U0001d7cb\U0001f130-\U0001f149]+")


def fold(text: str) -> str:
    """The text with one form of each character, and its disguised words spelled plainly.

    Letter case and accents stay. Give it a whole post: a doubtful word is respelled only when
    other words show that the text is disguised.
    """
    return unmask(text)[0]


def unmask(text: str) -> tuple[str, int]:
    """`fold`, and how many words at least were disguised. Fewer than FEW are slips, and give 0."""
    hidden = fancy = 0
    if not text.isascii():
        if _HIDDEN.search(text):
            hidden = sum(bool(_HIDDEN.search(run)) for run in set(_RUN.findall(text)))
        fancy = len(_FANCY.findall(text))
        text = _STRAY_MARKS.sub("", normalise(text))
    text, broken = alphabets.join_broken_words(text)
    text, replaced, small_capitals = alphabets.replace_stand_ins(text)
    text, spaced = alphabets.join_spaced_letters(text)
    text, gaps = kana.close_gaps(text)
    text, twins = kana.replace_twins(text)
    deceptive, decorative = max(hidden, replaced, twins), fancy + small_capitals + spaced
    decorative = max(decorative, broken, gaps)
    return text, max(
        deceptive * (deceptive >= FEW), decorative * (decorative >= _MORE_THAN_A_HEADING)
    )
