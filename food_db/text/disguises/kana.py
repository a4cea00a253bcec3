"""Disguises of Japanese words.

Each function gives the plain text, and counts the words of which it is sure.
"""

from collections.abc import Callable, Sequence
from functools import cache

import regex

from food_db.text.characters import JAPANESE, JAPANESE_RUN
from food_db.text.disguises.known import FEW, Words, japanese, japanese_nouns, units
from food_db.text.disguises.twins import katakana_twins

_LONGEST_WORD = 12
_FILLER = r"[\p{So}\p{Sk} ._*~〜^=·•・/\\|]"
_GAP = regex.compile(rf"(?<=[{JAPANESE}]){_FILLER}{{1,3}}(?=[{JAPANESE}])")
_IS_FILLER = regex.compile(_FILLER).match
_IS_KANA = regex.compile("[ぁ-ゖァ-ヺー]").match
# A twin that can be nothing else. レモン一ケ, 甘口カレー and 圧力ナベ are honest.
_IN_KATAKANA = regex.compile(
    r"[ァ-ヺ](?:[^一二三八千口力-][ァ-ヺー]|.[ッャュョン]|[卜夕工才匕](?!\p{Han})|\W(?![\w\p{Pd}]))"
)
_NEVER_FIRST = "ゃゅょァィゥェォャュョッンー"
_PARTICLES = "をにでのとはがもやて"
# A small kana that follows nothing it could be a part of.
_SHRUNKEN = regex.compile(
    "(?<![ふてでうしちじつゔとどくぐ])[ぁぃぅぇぉ]|(?<![きしちにひみりぎじぢびぴてでふゔ])[ゃゅょ]|(?<=[てで])[ぁぅぇぉ]"
)


def close_gaps(text: str) -> tuple[str, int]:
    """キ ャ ベ ツ, 玉ね🧅ぎ"""
    cuts = {gap.span(): word for gap in _GAP.finditer(text) if (word := _cut_word(text, gap))}
    sure = len({start for start, _ in cuts.values()})
    fillers = {each for start, end in cuts for each in text[start:end]} if sure >= FEW else set()

    def closed(gap: regex.Match[str]) -> str:
        is_filler = fillers and all(each in fillers or each > "\uffff" for each in gap[0])
        return "" if is_filler or gap.span() in cuts else gap[0]

    return (_GAP.sub(closed, text) if cuts else text), sure


def replace_twins(text: str) -> tuple[str, int]:
    """力レ一, 薄カ粉, バタ―, ぇび. Dashes and small kana are no evidence: cooks type them."""
    if not JAPANESE_RUN.search(text):
        return text, 0
    text = _SHRUNKEN.sub(lambda small: chr(ord(small[0]) + 1), text)
    letters, doubtful, words = list(text), [], set()
    for found in _twin_pattern().finditer(text):
        at = found.start()
        word = _word_at(text, at, japanese(), _twins_of, 3)
        is_inside = word and word[0] + len(word[1]) > at + 1
        is_counting = (
            text[at] in "一二三八千" and text[at + 1 : at + 2] in units() and not is_inside
        )
        if is_counting or _word_at(text, at, japanese(), lambda each: each, 2):
            continue
        if word:
            start, spelled = word
            letters[start : start + len(spelled)] = spelled
            words |= {start} if JAPANESE_RUN.match(text[at]) else set()
        elif text[at] in katakana_twins() and _IN_KATAKANA.match(text, max(at - 1, 0)):
            letters[at] = katakana_twins()[text[at]]
            words |= {at} if JAPANESE_RUN.match(text[at]) else set()
        elif text[at] in katakana_twins():
            doubtful.append(at)
    for at in doubtful if len(words) >= FEW else ():
        letters[at] = katakana_twins()[text[at]]
    return "".join(letters), len(words)


def _cut_word(text: str, gap: regex.Match[str]) -> tuple[int, str] | None:
    """The start and spelling of the word that this gap is in, unless words may well part here."""
    before, after = text[gap.start() - 1], text[gap.end()]
    if gap[0] in " ・/" and (before in _PARTICLES or not (_IS_KANA(before) and _IS_KANA(after))):
        return None
    word = _word_at(text, gap.start(), japanese_nouns(), _unless_filler, 3)
    if not word:
        return (gap.start(), "") if after in _NEVER_FIRST and gap[0] not in "~〜" else None
    first = "".join(each for each in text[word[0] : gap.start()] if not _IS_FILLER(each))
    second = word[1][len(first) :]
    is_compound = min(len(first), len(second)) > 1 and first in japanese() and second in japanese()
    return word if second and not is_compound else None


def _word_at(
    text: str, at: int, words: Words, choices: Callable[[str], Sequence[str]], shortest: int
) -> tuple[int, str] | None:
    """The start and spelling of the first and longest of `words` that can be read across `at`."""
    for start in range(max(at - _LONGEST_WORD, 0), at + 1):
        if _IS_FILLER(text[start]):
            continue
        readings = words.readings(map(choices, text[start : start + 2 * _LONGEST_WORD]))
        fitting = [word for length, word in readings if start + length > at]
        if fitting and len(word := max(fitting, key=len)) >= shortest:
            return start, word
    return None


def _unless_filler(character: str) -> tuple[str]:
    return ("",) if _IS_FILLER(character) else (character,)


def _twins_of(character: str) -> str:
    return character + katakana_twins().get(character, "") + _kanji_twins().get(character, "")


@cache
def _kanji_twins() -> dict[str, str]:
    pairs = reversed(katakana_twins().items())
    return {kana: other for other, kana in pairs if JAPANESE_RUN.match(other)}


@cache
def _twin_pattern() -> regex.Pattern[str]:
    """A katakana's twin beside katakana or another twin, and a kanji's twin away from katakana."""
    twins, kana = (regex.escape("".join(each)) for each in (katakana_twins(), _kanji_twins()))
    near = f"[ァ-ヺー{twins}]"
    alone = rf"(?<=(?:^|[^ァ-ヺー])[{kana}]?)[{kana}](?=[{kana}]?\p{{Han}})"
    return regex.compile(rf"(?<={near})[{twins}]|(?=\p{{L}})[{twins}](?={near})|{alone}")
