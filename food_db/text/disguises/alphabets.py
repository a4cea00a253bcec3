"""Disguises of words that are written in an alphabet.

Each function gives the plain text, and counts the words of which it is sure.
"""

from collections import Counter
from functools import lru_cache
from string import ascii_lowercase

import regex

from food_db.text.characters import simplified
from food_db.text.disguises.known import FEW, english, units
from food_db.text.disguises.twins import latin_twins, script_of, twin_in

_SIGNS = {"0": "o", "1": "il", "3": "e", "4": "a", "5": "s", "6": "gb", "7": "t", "8": "b"}
_SIGNS |= {"9": "g", "@": "a", "$": "s", "!": "i", "|": "li", "€": "e", "¢": "c", "I": "Il"}
_LONGEST_WORD = 24
_REMEMBERED = 8192
# Before this come the letters that European languages really use.
_FIRST_ODD_LETTER = "\u0250"

_FOREIGN = r"\p{Cyrillic}\p{Greek}\p{Armenian}\p{Cherokee}\p{Coptic}\p{Lisu}\p{Cans}"
_LETTER = rf"[\p{{Latin}}{_FOREIGN}\U0001f150-\U0001f189\U0001f1e6-\U0001f1ff]"
_PIECE = rf"(?:{_LETTER}|[\d@$€¢])++"
_WORD = regex.compile(rf"{_PIECE}(?:[!|]{_PIECE})*+")
_FILLER = r"[\p{So}\p{Sk}._*~^=+·•・/\\|,:;#-]"
_BROKEN_WORD = regex.compile(rf"{_PIECE}(?:{_FILLER}{{1,3}}+{_PIECE})*+")
_FILLERS = regex.compile(rf"{_FILLER}+")
_EMOJI = regex.compile(r"\p{So}")
_AMOUNT = regex.compile(r"(?:[1-9]\d*|\d+$)(\D*)")
_SINGLE = r"[\p{Latin}\p{Cyrillic}\p{Greek}]"
_SPACED = regex.compile(rf"(?<![\w'’°]){_SINGLE}(?: {{1,3}}{_SINGLE}(?!\w))+")
_FOREIGN_LETTER = regex.compile(f"[{_FOREIGN}]")
_LATIN_LETTER = regex.compile("[A-Za-z]")


def join_broken_words(text: str) -> tuple[str, int]:
    """s.a.l.t, chi🍗cken, t🍅mato"""
    broken = Counter(filter(_is_broken, _found(_BROKEN_WORD, text)))
    plain = {word: known for word in broken if len(known := _known(word)) > 2}
    sure = sum(broken[word] for word in plain)
    if sure >= FEW:
        fillers = {filler for word in plain for filler in _FILLERS.findall(word)}
        for word in broken.keys() - plain.keys():
            if not _LATIN_LETTER.search(word) and not _FOREIGN_LETTER.search(word):
                continue
            if all(each in fillers or _EMOJI.match(each) for each in _FILLERS.findall(word)):
                plain[word] = _FILLERS.sub("", word)
    return _respelled(text, _BROKEN_WORD, plain), sure


def replace_stand_ins(text: str) -> tuple[str, int, int]:
    """Digits, signs and the letters of other scripts. Small capitals are counted apart."""
    words = set(filter(_has_stand_in, _found(_WORD, text)))
    foreign = _FOREIGN_LETTER.findall(text)
    # A third of real Cyrillic, and a fifth of real Greek, looks like nothing in Latin.
    unlike = sum(not latin_twins(letter) for letter in foreign)
    is_latin = len(_LATIN_LETTER.findall(text)) > 4 * unlike if foreign else True
    plain = {word: read for word in words if (read := _surely(word, is_latin))}
    fancy = sum(word.isalpha() and not word.isascii() and _is_latin(word) for word in plain)
    sure = len(plain) - fancy
    if is_latin and len(plain) >= FEW:
        signs = {each for word in plain for each in word if each in _SIGNS}
        has_twins = any(max(word) >= _FIRST_ODD_LETTER for word in plain)
        plain = {word: _probably(word, signs, has_twins) for word in words} | plain
    return _respelled(text, _WORD, plain), sure, fancy


def join_spaced_letters(text: str) -> tuple[str, int]:
    """s m a l l p i e c e s"""
    runs = Counter(_SPACED.findall(text))
    plain = {run: _into_words(run) for run in runs}
    found = {run: sum(len(w) > 3 and w in english() for w in plain[run].split()) for run in runs}
    sure = sum(runs[run] * max(found[run], len(run.split()) > 4) for run in runs)
    if sure < FEW:
        plain = {run: words for run, words in plain.items() if found[run]}
    return _respelled(text, _SPACED, plain), sure


def _found(pattern: regex.Pattern[str], text: str) -> list[str]:
    """The matches of a pattern for words, but for the plain lower-case ones, which most are."""
    return pattern.findall(" ".join(w for w in text.split() if w.strip(ascii_lowercase)))


def _respelled(text: str, pattern: regex.Pattern[str], plain: dict[str, str]) -> str:
    return pattern.sub(lambda found: plain.get(found[0], found[0]), text) if plain else text


@lru_cache(maxsize=_REMEMBERED)
def _is_broken(word: str) -> bool:
    """Not if it is words in a row, or has only a hyphen or two: "salt/pepper", "re-heat"."""
    if word.isalnum() or len(pieces := _FILLERS.split(word)) == 1:
        return False
    if all(len(piece) == 1 for piece in pieces):
        return sum(map(str.isalpha, pieces)) > 1
    if not _EMOJI.search(word) and any(piece[:1].isdigit() for piece in pieces):
        return False
    if set(_FILLERS.findall(word)) == {"-"} and len(pieces) <= 3:
        return False
    return not all(len(piece) > 1 and piece in english() for piece in pieces)


@lru_cache(maxsize=_REMEMBERED)
def _has_stand_in(word: str) -> bool:
    if word.isascii() and word.isalpha():
        return "I" in word[1:] and not word.isupper() and word not in english()
    if amount := _AMOUNT.fullmatch(word):
        return bool(amount[1]) and amount[1] not in units()
    return not (word.isalpha() and simplified(word).isascii())


def _is_latin(word: str) -> bool:
    return not _FOREIGN_LETTER.search(word)


def _surely(word: str, is_latin: bool) -> str:
    """The word that it must be, or nothing."""
    foreign, latin = _FOREIGN_LETTER.findall(word), _LATIN_LETTER.findall(word)
    if len(word) < 3 or not (latin or is_latin) or sum(map(str.isdigit, word)) > len(word) - 2:
        return ""
    if ((latin and is_latin) or all(map(latin_twins, foreign))) and (known := _known(word)):
        return known
    if not (foreign and latin and word.isalpha()):
        return ""
    if is_latin and all(map(latin_twins, foreign)):
        return _probably(word, set(), True)
    twins = {letter: twin_in(script_of(foreign[0]), letter) for letter in latin}
    return word.translate(str.maketrans(twins)) if all(twins.values()) else ""


def _probably(word: str, signs: set[str], has_twins: bool) -> str:
    """What it says in a text that is known to use these signs, or look-alikes, for letters."""
    odd = {each for each in word if not each.isascii() and each not in _SIGNS}
    if not all(map(latin_twins, odd)) or (odd and not has_twins):
        return word
    word = word.translate({ord(each): latin_twins(each)[0] for each in odd})
    if not signs.issuperset(each for each in word if not each.isalpha()):
        return word
    if known := _known(word):
        return known
    if (amount := _AMOUNT.fullmatch(word)) and amount[1] in english():
        return word
    return word.translate({ord(sign): _SIGNS[sign][0] for sign in signs})


@lru_cache(maxsize=_REMEMBERED)
def _known(word: str) -> str:
    """The English word that these characters can stand for, or nothing."""
    readings = english().readings(map(_choices, word))
    return next((spelled for length, spelled in readings if length == len(word)), "")


def _choices(character: str) -> tuple[str, ...]:
    letters = tuple(_SIGNS.get(character, ""))
    if twins := () if character.isascii() else latin_twins(character):
        return twins
    if _FILLERS.match(character):
        return "", *letters, *("oaeiu" if _EMOJI.match(character) else "")
    if letters or character < _FIRST_ODD_LETTER:
        return letters or (character,)
    return tuple(ascii_lowercase)


def _into_words(run: str) -> str:
    """A gap that is wider than the others parts two words."""
    wider = min(regex.findall(" +", run)) + " "
    return " ".join(_segmented(part.replace(" ", "")) for part in run.split(wider))


def _segmented(letters: str) -> str:
    """Into the fewest words, where an unknown one counts for more the longer it is."""
    best = [(0.0, 0)]  # the cost up to each place, and where its last word starts
    for end in range(1, len(letters) + 1):
        starts = range(max(end - _LONGEST_WORD, 0), end)
        best.append(min((best[start][0] + _cost(letters[start:end]), start) for start in starts))
    words, end = [], len(letters)
    while end:
        words.append(letters[best[end][1] : end])
        end = best[end][1]
    return " ".join(reversed(words))


def _cost(word: str) -> float:
    return 1 + 0.4 * (len(word) < 3) if word in english() else 1.5 + 0.45 * len(word)
