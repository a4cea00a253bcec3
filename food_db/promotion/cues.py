"""The wording of advertisements, and finding it among tokens."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel, unsigned, widened
from clustering.ragged import Ragged, row
from food_db.concepts import Category, Concept, expanded, read_table, split_spellings
from food_db.promotion.signs import Found, Sign
from food_db.text.characters import code_points, normalise
from food_db.text.lexicon import build_lexicon, extend_key, find_slot, follower_bit
from food_db.text.tokens import Gap, Kind, alphabet, split_tokens, tokenize

_NO_CUE = -1
_SLOT = np.dtype([("cue", "i2"), ("is_notable", "?"), ("is_ending", "?")], align=True)
_PHONE_DIGITS = 7
_OPENINGS = 1 << 18
# However light, these may introduce an id or a code.
_INTRODUCING = Sign.MESSENGER | Sign.COUPON
_AT, _UNDERSCORE, _POINT, _SMALL_A, _KANJI_ZERO, _LONG_VOWEL, _SPACE = map(ord, "@_.a〇ー ")

Spelled = tuple[Found, Sequence[str]]  # a cue, and its spellings


class CueTable(NamedTuple):
    entries: NDArray[np.void]  # a lexicon's
    slots: NDArray[np.void]  # a _SLOT beside each entry
    # By `_opening`: whether a notable spelling may begin so. It spares most tokens the lexicon.
    openings: NDArray[np.bool_]


class Cues:
    def __init__(
        self, rows: Sequence[Spelled], hints: Sequence[str] = (), endings: Sequence[str] = ()
    ) -> None:
        """A glance also stops at `hints`, and at `endings` after a dot. The last row wins a tie."""
        self._cues = [cue for cue, _ in rows]
        groups = [hints, endings, *(each for _, each in rows)]
        lexicon = build_lexicon([Concept(Category.PHRASE, "", "", "", tuple(g)) for g in groups])
        hinting, ending, *cues = (lexicon.slots[lexicon.concepts == n] for n in range(len(groups)))
        slots = np.zeros(len(lexicon.entries), _SLOT)
        slots["cue"] = _NO_CUE
        for cue, own in enumerate(cues):
            slots["cue"][own], slots["is_notable"][own] = cue, _is_notable(self._cues[cue])
        slots["is_notable"][hinting] = slots["is_ending"][ending] = True
        notable = [*hints, *(each for cue, own in rows if _is_notable(cue) for each in own)]
        self.table = CueTable(lexicon.entries, slots, _openings(tokenize(map(normalise, notable))))

    def glance(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        codes = code_points(texts)
        return glance(codes, split_tokens(codes, alphabet()), self.table)

    def find(self, texts: Sequence[str]) -> list[list[Found]]:
        """The cues in each normalised text."""
        found: list[list[Found]] = [[] for _ in texts]
        for text, cue, start, end in _find(tokenize(texts), self.table).tolist():
            found[text].append(self._cues[cue]._replace(text=texts[text][start:end]))
        return found


@cache
def shipped_cues() -> list[Spelled]:
    return [
        (
            Found(Sign[cells["sign"].upper()], int(cells["weight"])),
            [each for cell in split_spellings(cells["spellings"]) for each in expanded(cell)],
        )
        for cells in read_table("promotion")
    ]


@cache
def domains(kind: str) -> tuple[str, ...]:
    return next(split_spellings(r["spellings"]) for r in read_table("domains") if r["kind"] == kind)


@cache
def spelled() -> dict[str, tuple[str, ...]]:
    """The words for a dot, an at sign and each digit."""
    return {cells["means"]: split_spellings(cells["spellings"]) for cells in read_table("spelled")}


def spelled_out() -> Iterable[str]:
    """Wording that only shows that there may be a channel."""
    digits = [word for digit in "0123456789" for word in spelled()[digit] if len(word) > 1]
    yield from ("http", "https", "hxxp", "hxxps", "www", "com", "gmail", "ドットコム")
    yield from map(" ".join, product(spelled()["."], domains("ending") + domains("word")))
    yield from map(" ".join, product(digits, digits))


def _is_notable(cue: Found) -> bool:
    return cue.weight > 1 or cue.sign in _INTRODUCING


@inlined
def _opening(first: int, second: int) -> int:
    """Of two tokens' keys. `second` is 0 for a spelling of one token."""
    return unsigned((first ^ (second >> 20)) & (_OPENINGS - 1))


@kernel
def _openings(spellings: Ragged) -> NDArray[np.bool_]:
    openings = np.zeros(_OPENINGS, np.bool_)
    for spelling in range(len(spellings.offsets) - 1):
        words = row(spellings, spelling)
        if len(words):
            openings[_opening(words[0]["key"], words[1]["key"] if len(words) > 1 else 0)] = True
    return openings


@kernel
def glance(texts: Ragged, tokens: Ragged, table: CueTable) -> NDArray[np.bool_]:
    """Whether each text is notable: it has a telling cue, or what may be a piece of a channel."""
    notable = np.zeros(len(texts.offsets) - 1, np.bool_)
    codes, words, openings = texts.values, tokens.values, table.openings
    for text in range(len(notable)):
        base, first, stop = texts.offsets[text], tokens.offsets[text], tokens.offsets[text + 1]
        found, digits = False, 0
        for at in range(first, stop):
            word, following = words[unsigned(at)], words[unsigned(min(at + 1, stop - 1))]
            key, start = word["key"], base + word["start"]
            if openings[_opening(key, 0)] | openings[_opening(key, following["key"])]:
                found |= table.slots[_longest(words, at, stop, table)[1]]["is_notable"]
            # Many type ー for a dash.
            is_number, is_dash = word["kind"] == Kind.NUMBER, codes[unsigned(start)] == _LONG_VOWEL
            digits = (digits + (word["end"] - word["start"]) * is_number) * (is_number | is_dash)
            found |= digits >= _PHONE_DIGITS + 3 * (word["number"] < 100)
            before = codes[unsigned(max(start - 1, base))]
            is_small = codes[unsigned(start)] >= _SMALL_A
            if (before != _SPACE) | (is_small & (word["gap"] >= Gap.STOP)):
                found |= _is_in_address(row(texts, text), word, words[max(at - 1, first)], table)
        notable[text] = found
    return notable


@inlined
def _is_in_address(
    codes: NDArray[np.uint32], word: np.void, last: np.void, table: CueTable
) -> bool:
    """Whether a token may be part of a domain, an account's name or a number in kanji."""
    start = word["start"]
    before, after = codes[max(start - 1, 0)], codes[min(word["end"], len(codes) - 1)]
    if word["kind"] == Kind.NUMBER:
        is_named = last["kind"] == Kind.WORD and last["end"] == start > last["start"] + 2
        return is_named and before >= _SMALL_A and word["end"] > start + 1
    if before in (_AT, _UNDERSCORE):
        # _This_ is emphasis.
        is_inside = last["end"] == start - 1 and after != _UNDERSCORE
        return word["kind"] == Kind.WORD and (before == _AT or is_inside)
    if before == _KANJI_ZERO == after:
        return True
    is_parted = word["gap"] == Gap.STOP or _POINT in (
        codes[max(start - 2, 0)],
        codes[max(start - 3, 0)],
    )
    if before == _POINT or (is_parted and codes[start] >= _SMALL_A):
        alone = find_slot(table.entries, extend_key(0, word["key"]))
        return table.slots[alone]["is_ending"]
    return False


@kernel
def _find(texts: Ragged, table: CueTable) -> NDArray[np.int64]:
    """Rows of (text, cue, start, end)."""
    found, count = np.empty((len(texts.values), 4), np.int64), 0
    for text in range(len(texts.offsets) - 1):
        words, at, reached = row(texts, text), widened(0), widened(0)
        while at < len(words):
            end, slot = _longest(words, at, len(words), table)
            cue, first, last = table.slots[slot]["cue"], words[at], words[end - 1]
            if cue != _NO_CUE and end > reached:
                found[count, 0], found[count, 1] = text, cue
                found[count, 2], found[count, 3] = first["start"], last["end"]
                count, reached = count + 1, end
            # "Visit my" and "my shop" are both found, but nothing that begins in a harmless word.
            at = at + 1 if table.slots[slot]["is_notable"] else end
    return found[:count]


@inlined
def _longest(words: NDArray[np.void], at: int, stop: int, table: CueTable) -> tuple[int, int]:
    """The end and slot of the longest spelling at `at`, or else of the token there."""
    key = extend_key(0, words[at]["key"])
    slot = find_slot(table.entries, key)
    best = at + 1, slot
    for end in range(at + 1, stop):
        following = words[end]
        if not table.entries[unsigned(slot)]["followers"] & follower_bit(following["key"]):
            break
        # Japanese is matched across any mark, since 入.金.不.要 is one word in disguise.
        if following["gap"] == Gap.STOP and following["kind"] != Kind.JAPANESE:
            break
        key = extend_key(key, following["key"])
        slot = find_slot(table.entries, key)
        if table.slots[slot]["cue"] != _NO_CUE or table.slots[slot]["is_notable"]:
            best = end + 1, slot
    return best
