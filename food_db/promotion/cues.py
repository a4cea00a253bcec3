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
from food_db.text.characters import code_points
from food_db.text.lexicon import build_lexicon, extend_key, find_slot, follower_bit
from food_db.text.tokens import Gap, Kind, alphabet, split_tokens, tokenize

_NO_CUE = -1
_SLOT = np.dtype([("cue", "i2"), ("is_notable", "?"), ("is_ending", "?")], align=True)
_PHONE_DIGITS = 7
# However light, these may introduce an id or a code.
_INTRODUCING = Sign.MESSENGER | Sign.COUPON
_AT, _UNDERSCORE, _POINT, _SMALL_A, _KANJI_ZERO, _LONG_VOWEL = map(ord, "@_.a〇ー")

Spelled = tuple[Found, Sequence[str]]  # a cue, and its spellings


class CueTable(NamedTuple):
    entries: NDArray[np.void]  # a lexicon's
    slots: NDArray[np.void]  # a _SLOT beside each entry


class Cues:
    def __init__(
        self, rows: Sequence[Spelled], hints: Iterable[str] = (), endings: Iterable[str] = ()
    ) -> None:
        """A glance also stops at `hints`, and at `endings` after a dot. The last row wins a tie."""
        self._cues = [cue for cue, _ in rows]
        groups = [hints, endings, *(each for _, each in rows)]
        lexicon = build_lexicon([Concept(Category.PHRASE, "", "", "", tuple(g)) for g in groups])
        hinting, ending, *cues = (lexicon.slots[lexicon.concepts == n] for n in range(len(groups)))
        slots = np.zeros(len(lexicon.entries), _SLOT)
        slots["cue"] = _NO_CUE
        for cue, own in enumerate(cues):
            sign, weight, _ = self._cues[cue]
            slots["cue"][own], slots["is_notable"][own] = cue, weight > 1 or sign in _INTRODUCING
        slots["is_notable"][hinting] = slots["is_ending"][ending] = True
        self.table = CueTable(lexicon.entries, slots)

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


@kernel
def glance(texts: Ragged, tokens: Ragged, table: CueTable) -> NDArray[np.bool_]:
    """Whether each text is notable: it has a telling cue, or what may be a piece of a channel."""
    notable = np.zeros(len(texts.offsets) - 1, np.bool_)
    for text in range(len(notable)):
        codes, words = row(texts, text), row(tokens, text)
        found, digits = False, 0
        for at in range(len(words)):
            word = words[unsigned(at)]
            start, before = word["start"], codes[unsigned(max(word["start"] - 1, 0))]
            found |= table.slots[unsigned(_longest(words, at, table)[1])]["is_notable"]
            if word["kind"] == Kind.NUMBER:
                digits += word["end"] - start
                last = words[max(at - 1, 0)]
                ends_code = word["gap"] == Gap.NONE and last["end"] - last["start"] > 2
                found |= ends_code and last["kind"] == Kind.WORD and word["end"] - start > 1
                found |= digits >= _PHONE_DIGITS + (0 if word["number"] >= 100 else 3)
                continue
            digits *= codes[unsigned(start)] == _LONG_VOWEL  # Many type it for a dash.
            found |= (word["kind"] == Kind.WORD) & ((before == _AT) | (before == _UNDERSCORE))
            found |= (
                before == _KANJI_ZERO and codes[min(word["end"], len(codes) - 1)] == _KANJI_ZERO
            )
            if word["gap"] >= Gap.STOP and (before == _POINT or codes[start] >= _SMALL_A):
                alone = find_slot(table.entries, extend_key(0, word["key"]))
                found |= table.slots[alone]["is_ending"]
        notable[text] = found
    return notable


@kernel
def _find(texts: Ragged, table: CueTable) -> NDArray[np.int64]:
    """Rows of (text, cue, start, end)."""
    found, count = np.empty((len(texts.values), 4), np.int64), 0
    for text in range(len(texts.offsets) - 1):
        words, at = row(texts, text), widened(0)
        while at < len(words):
            end, slot = _longest(words, at, table)
            cue, first, last = table.slots[slot]["cue"], words[at], words[end - 1]
            if cue != _NO_CUE:
                found[count, 0], found[count, 1] = text, cue
                found[count, 2], found[count, 3] = first["start"], last["end"]
                count += 1
            at = end
    return found[:count]


@inlined
def _longest(words: NDArray[np.void], at: int, table: CueTable) -> tuple[int, int]:
    """The end and slot of the longest spelling at `at`, or else of the token there."""
    key = extend_key(0, words[at]["key"])
    slot = find_slot(table.entries, key)
    best = at + 1, slot
    for end in range(at + 1, len(words)):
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
