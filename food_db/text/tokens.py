"""Tokens: a word, a number or one Japanese character, each with what came before it."""

from collections.abc import Iterable
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.hashing import mix, wrapped
from clustering.jit import inlined, kernel, unsigned, widened
from clustering.ragged import Ragged
from food_db.text.characters import LAST_CODE, Character, character_tables, code_points


class Kind(IntEnum):
    WORD = 0
    JAPANESE = 1
    NUMBER = 2


class Gap(IntEnum):
    """The strongest separator between a token and the one before it."""

    NONE = 0
    SPACE = 1
    DASH = 2
    COMMA = 3
    STOP = 4
    BRACKET = 5


TOKEN = np.dtype(
    [
        ("key", "i8"),  # hash of the folded text
        ("start", "i4"),
        ("end", "i4"),
        ("number", "f4"),
        ("kind", "u1"),
        ("gap", "u1"),
        ("bracketed", "?"),
        ("noun", "?"),  # by MeCab, or by an English plural
    ],
    align=True,
)


# A Japanese token's key is its code point, and the kana come before this.
FIRST_KANJI = 0x3400

_SPACE, _POINT, _COMMA, _SLASH, _ZERO, _CAPITAL_T = map(ord, " .,/0T")
_HASH, _STAR, _JAPANESE_COMMA = map(ord, "#*、")
_E, _H, _I, _O, _S, _X, _Y = map(ord, "ehiosxy")
_MAX_DIGITS = 9
_BASE = 131
# What "&", "1 T", "1#" and "×" are read as, then plurals that mean something else in the singular.
_SPECIAL_WORDS = ("and", "tbsp", "lb", "x", "bitters", "fries", "greens", "sweets")
_OWN_PLURALS = len(_SPECIAL_WORDS) - 4


class Alphabet(NamedTuple):
    classes: NDArray[np.uint8]
    folded: NDArray[np.uint16]
    special_words: Ragged


@cache
def alphabet() -> Alphabet:
    return Alphabet(*character_tables(), code_points(_SPECIAL_WORDS))


def tokenize(texts: Iterable[str]) -> Ragged:
    """One row of TOKEN for each normalised text."""
    return split_tokens(code_points(texts), alphabet())


@kernel
def split_tokens(texts: Ragged, letters: Alphabet) -> Ragged:
    classes, folded, special_words = letters
    special = np.empty(len(special_words.offsets) - 1, np.int64)
    for index in range(len(special)):
        at, stop = special_words.offsets[index], special_words.offsets[index + 1]
        special[index] = _read_word(special_words.values, at, stop, classes, folded)[1]
    and_key, tablespoon_key, pound_key, times_key = special[:4]

    codes, tokens = texts.values, np.empty(len(texts.values), TOKEN)
    offsets = np.zeros(len(texts.offsets), np.int64)
    count = 0
    for text in range(len(offsets) - 1):
        first, stop = texts.offsets[text], texts.offsets[text + 1]
        at, gap, depth, noun, after_number = first, Gap.SPACE.value, 0, False, False
        while at < stop:
            code = _code(codes, at)
            character = classes[code]
            end, key, number, kind = at + 1, 0, 0.0, Kind.WORD.value
            if character == Character.LETTER:
                end, key, plural = _read_word(codes, at, stop, classes, folded)
                # The x of "400gx2" is a word of its own.
                if after_number and _is_digit(codes, end, stop) and codes[end - 1] == _X != code:
                    end, key, plural = _read_word(codes, at, end - 1, classes, folded)
                noun = plural
                for own in range(_OWN_PLURALS):
                    key += plural & (key == special[4 + own])
                # In "1 T" and "1 t", case is all that tells a tablespoon from a teaspoon.
                if after_number and end == at + 1 and code == _CAPITAL_T:
                    key = tablespoon_key
            elif character == Character.JAPANESE:
                key, kind = widened(folded[code]), Kind.JAPANESE.value
            elif character == Character.AMPERSAND:
                key = and_key
            elif character == Character.DIGIT or (
                gap != Gap.NONE and code == _POINT and _is_digit(codes, end, stop)
            ):
                end, number = _read_number(codes, folded, at, stop)
                key, kind = mix(0, int(number * 1000)), Kind.NUMBER.value
            elif code == _HASH and after_number and not _is_digit(codes, end, stop):
                key = pound_key
            elif character == Character.TIMES or (
                code == _STAR and gap == Gap.NONE and not noun and _is_digit(codes, end, stop)
            ):
                key = times_key
            else:
                gap = max(gap, _gap_of(character))
                depth += character == Character.OPEN
                depth -= character == Character.CLOSE and depth > 0
                noun = character == Character.NOUN_MARK
                at += 1
                continue
            token = tokens[unsigned(count)]
            token["key"], token["start"], token["end"] = key, at - first, end - first
            token["number"], token["kind"], token["gap"] = number, kind, gap
            token["bracketed"], token["noun"] = depth > 0, noun
            count += 1
            # Taking the usual space here, without a branch, saves a turn that is hard to predict.
            spaced = _code(codes, min(end, stop - 1)) == _SPACE
            at, gap, after_number = end + spaced, Gap.SPACE.value * spaced, kind == Kind.NUMBER
            noun &= not spaced and kind == Kind.JAPANESE
        offsets[text + 1] = count
    return Ragged(offsets, tokens[:count])


@inlined
def _gap_of(character: int) -> int:
    if character == Character.SILENT:
        return Gap.NONE.value
    if character == Character.DASH:
        return Gap.DASH.value
    if character == Character.COMMA:
        return Gap.COMMA.value
    if character == Character.STOP:
        return Gap.STOP.value
    if character == Character.OPEN or character == Character.CLOSE:
        return Gap.BRACKET.value
    return Gap.SPACE.value


@inlined
def _read_word(
    codes: NDArray[np.uint32],
    at: int,
    stop: int,
    classes: NDArray[np.uint8],
    folded: NDArray[np.uint16],
) -> tuple[int, int, bool]:
    """The word's end, a key that its singular and plural share, and whether it is the plural."""
    # The keys so far without their last letters, since an ending may be dropped.
    whole = less_one = less_two = less_three = length = third = second = last = 0
    while at < stop:
        code = _code(codes, at)
        if classes[code] == Character.LETTER:
            third, second, last = second, last, widened(folded[code])
            less_three, less_two, less_one = less_two, less_one, whole
            whole = wrapped(whole, _BASE, last)
            length += 1
        elif classes[code] != Character.SILENT:
            break
        at += 1
    # `&` and `|` leave the processor no branch to guess.
    plural = (length > 3) & (last == _S) & (second != _S)
    if plural:
        length, last, second, less_one, less_two = length - 1, second, third, less_two, less_three
    # tomatoes, cookies, peaches, mixes, glasses
    takes_es = (second == _O) | (second == _I) | (second == _H) | (second == _X) | (second == _S)
    if (length > 3) & (last == _E) & takes_es:
        last, less_one = second, less_two
    if (length > 2) & (last == _Y):
        last = _I
    return at, mix(1, wrapped(less_one, _BASE, last)), plural


@inlined
def _code(codes: NDArray[np.uint32], at: int) -> int:
    return unsigned(min(codes[unsigned(at)], LAST_CODE))


@inlined
def _is_digit(codes: NDArray[np.uint32], at: int, stop: int) -> bool:
    return bool(at < stop and _ZERO <= codes[at] <= _ZERO + 9)


@inlined
def _read_digits(codes: NDArray[np.uint32], at: int, stop: int) -> tuple[int, float]:
    value, limit = 0.0, min(stop, at + _MAX_DIGITS)
    while _is_digit(codes, at, limit):
        value, at = value * 10 + (codes[at] - _ZERO), at + 1
    return at, value


@kernel
def _read_number(
    codes: NDArray[np.uint32], folded: NDArray[np.uint16], at: int, stop: int
) -> tuple[int, float]:
    """Read 12, 1.5, .25, 1,5, 1,000, 1.000, 1/2, 1 / 2, or 1、5 and 2、3."""
    at, whole = _read_digits(codes, at, stop)
    if _is_digit(codes, at + 3, stop) and codes[at + 1] == _SLASH and codes[at + 2] == _SPACE:
        end, part = _read_digits(codes, at + 3, stop)
        if codes[at] == _SPACE and whole < part < 10:
            return end, whole / part
    if not _is_digit(codes, at + 1, stop) or codes[at] >= len(folded):
        return at, whole
    separator = folded[codes[at]]
    end, part = _read_digits(codes, at + 1, stop)
    digits = end - at - 1
    if digits == 3 and whole > 0 and (separator == _COMMA or (separator == _POINT and whole < 10)):
        return end, whole * 1000 + part
    # 2、3個 is two or three, which reads as their middle.
    if separator == _JAPANESE_COMMA and (part == whole + 1 or part == 5):
        return end, whole + 0.5
    if separator in (_POINT, _COMMA):
        return end, whole + part / 10.0**digits
    if separator == _SLASH and part > 0:
        # "11/2" is 1 1/2 with its space lost: nobody measures eleven halves.
        if part < 10 < whole < 100 and 0 < whole % 10 < part:
            return end, whole // 10 + whole % 10 / part
        return end, whole / part
    return at, whole
