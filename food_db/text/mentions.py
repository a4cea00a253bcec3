"""Mentions: the longest known spelling at each place in a text, and the words in between."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel, unsigned
from clustering.ragged import Ragged
from food_db.text.characters import code_points, normalise
from food_db.text.japanese import mark_words
from food_db.text.lexicon import (
    NO_TERM,
    Cue,
    Field,
    Lexicon,
    Measure,
    extend_key,
    find_slot,
    follower_bit,
    is_exact,
)
from food_db.text.tokens import Gap, Kind, alphabet, split_tokens

# A term is a concept's index in the dictionary or, from here on, the hash of an unknown word.
FIRST_WORD = 1 << 15
# A Japanese spelling this long does not occur by chance, whatever MeCab makes of its surroundings.
_UNMISTAKABLE_LENGTH = 4
_SHORT_LINE = 80
# In tokens: how far from an "or" the noun that both sides share may end.
_LONGEST_TAIL = 5
# "Sugar; brown" is one food in an ingredient line; "chicken, stock" is two in a direction.
_WIDEST_GAP = (Gap.DASH.value, Gap.STOP.value, Gap.DASH.value)

MENTION = np.dtype(
    [
        ("word", "i4"),  # the term of the spelling itself
        ("start", "i4"),
        ("end", "i4"),
        ("size", "f4"),  # a number's value, or a unit's size
        ("concept", "i2"),
        ("measure", "u1"),
        ("cue", "u1"),
        ("kind", "u1"),
        ("gap", "u1"),
        ("bracketed", "?"),
        ("noun", "?"),
    ],
    align=True,
)


def prepare(text: str, field: Field) -> str:
    """The text that a mention's start and end point into.

    Directions skip MeCab, which would triple their cost: what they mention is used only where
    the ingredient list confirms it, or is spelled too distinctly to be found by accident.
    """
    return normalise(text) if field == Field.DIRECTION else mark_words(normalise(text))


def find_mentions(texts: Iterable[str], field: Field, lexicon: Lexicon) -> Ragged:
    """One row of MENTION for each text."""
    return match(tokens_of(texts, field), field, lexicon)


def tokens_of(texts: Iterable[str], field: Field) -> Ragged:
    """One row of TOKEN for each text. Titles and ingredient lines are split alike."""
    return split_tokens(characters_of(texts, field), alphabet())


def characters_of(texts: Iterable[str], field: Field) -> Ragged:
    short = _SHORT_LINE if field == Field.INGREDIENT else 0

    def ready(text: str) -> str:
        return _prepare_line(text) if len(text) < short else prepare(text, field)

    return code_points([text if text.isascii() else ready(text) for text in texts])


# A site's recipes are made of the same short lines, over and over.
@lru_cache(maxsize=1 << 16)
def _prepare_line(line: str) -> str:
    return prepare(line, Field.INGREDIENT)


def match(tokens: Ragged, field: Field, lexicon: Lexicon) -> Ragged:
    return match_tokens(tokens, int(field), lexicon.entries)


@inlined
def word_term(key: int) -> int:
    return FIRST_WORD + key % (2**31 - FIRST_WORD)


@kernel
def match_tokens(texts: Ragged, field: int, entries: NDArray[np.void]) -> Ragged:
    tokens, mentions = texts.values, np.empty(len(texts.values), MENTION)
    offsets = np.zeros(len(texts.offsets), np.int64)
    count = 0
    for text in range(len(offsets) - 1):
        at, stop = texts.offsets[text], texts.offsets[text + 1]
        may_start, after_number = True, False
        while at < stop:
            token, mention = tokens[unsigned(at)], mentions[unsigned(count)]
            key, end = extend_key(0, token["key"]), at + 1
            entry = entries[unsigned(find_slot(entries, key))]
            if _stands_alone(tokens, at, stop, entry, field):
                known = _is_spelling(entry, field)
            else:
                may_start = may_start or _starts_word(tokens, at, stop, field)
                end, slot = _longest(tokens, at, stop, entries, field, may_start, after_number)
                known = slot >= 0
                if known:
                    key = entries[slot]["key"]
                else:
                    key, end = _unknown(tokens, at, stop, entries, field)
                    slot = find_slot(entries, 0)  # an empty one
                entry = entries[slot]
            is_number = (token["kind"] == Kind.NUMBER) & (not known)
            size, number = entry["size"], token["number"]
            mention["concept"], mention["cue"] = entry["terms"][unsigned(field)], entry["cue"]
            mention["measure"] = entry["measure"] + Measure.NUMBER.value * is_number
            mention["size"] = size if known else number
            mention["word"] = word_term(key)
            mention["start"], mention["end"] = token["start"], tokens[unsigned(end - 1)]["end"]
            mention["kind"], mention["gap"] = token["kind"], token["gap"]
            mention["bracketed"], mention["noun"] = token["bracketed"], token["noun"]
            if mention["cue"] == Cue.OR and field == Field.INGREDIENT:
                _share_head(tokens, at, end, stop, mentions[offsets[text] : count], entries)
            count += 1
            at, may_start, after_number = end, known, mention["measure"] == Measure.NUMBER
        offsets[text + 1] = count
    return Ragged(offsets, mentions[:count])


@kernel
def _share_head(
    tokens: NDArray[np.void],
    at: int,
    after: int,
    stop: int,
    before: NDArray[np.void],
    entries: NDArray[np.void],
) -> None:
    """Make stocks of the mentions `before` the "or" of "beef, chicken or vegetable stock"."""
    for index in range(len(before) - 1, max(len(before) - 1 - _LONGEST_TAIL, -1), -1):
        mention, end, own = before[index], at, 0
        while at > 0 and end - at < _LONGEST_TAIL and tokens[at]["start"] > mention["start"]:
            at -= 1
        # "Garlic or garlic powder" is garlic.
        if mention["measure"] or after == stop or tokens[at]["key"] == tokens[after]["key"]:
            return
        for place in range(at, end):
            own = extend_key(own, tokens[place]["key"])
        last = after
        while last < min(stop, after + _LONGEST_TAIL) and tokens[last]["kind"] != Kind.NUMBER:
            last += 1
            if last < stop and tokens[last]["gap"] > Gap.DASH:
                break
        for tail in range(last - 1, after, -1):
            key = own
            for place in range(tail, last):
                key = extend_key(key, tokens[place]["key"])
                term = entries[find_slot(entries, key)]["terms"][Field.INGREDIENT.value]
                if term != NO_TERM:
                    mention["concept"] = term
        if mention["gap"] != Gap.COMMA:
            return


@inlined
def _stands_alone(tokens: NDArray[np.void], at: int, stop: int, entry: np.void, field: int) -> bool:
    """Whether the token is a whole word that begins no longer spelling, as most are."""
    following = tokens[unsigned(min(at + 1, stop - 1))]
    if entry["followers"] & follower_bit(following["key"]):
        return False
    return _starts_word(tokens, at, stop, field) and _starts_word(tokens, at + 1, stop, field)


@inlined
def _unknown(
    tokens: NDArray[np.void], at: int, stop: int, entries: NDArray[np.void], field: int
) -> tuple[int, int]:
    """The key and end of a word that the lexicon lacks."""
    key, end = extend_key(0, tokens[at]["key"]), at + 1
    while not _starts_word(tokens, end, stop, field):
        if _longest(tokens, end, stop, entries, field, False, False)[1] >= 0:
            break
        key, end = extend_key(key, tokens[end]["key"]), end + 1
    return key, end


@inlined
def _starts_word(tokens: NDArray[np.void], at: int, stop: int, field: int) -> bool:
    return bool(
        field == Field.DIRECTION
        or at == stop
        or tokens[at]["kind"] != Kind.JAPANESE
        or tokens[at]["gap"] != Gap.NONE
    )


@inlined
def _longest(
    tokens: NDArray[np.void],
    at: int,
    stop: int,
    entries: NDArray[np.void],
    field: int,
    may_start: bool,
    after_number: bool,
) -> tuple[int, int]:
    """The end and slot of the longest spelling at `at`; the slot is -1 when there is none.

    MeCab splits food words badly (なすのみそ is なす/のみ/そ), so a spelling may also end
    where another one begins.
    """
    key, best_end, best_slot, in_unit = 0, at, -1, False
    for end in range(at + 1, stop + 1):
        key = extend_key(key, tokens[end - 1]["key"])
        slot = find_slot(entries, key)
        entry = entries[slot]
        if _is_spelling(entry, field) and (
            end - at >= _UNMISTAKABLE_LENGTH
            or (may_start and _starts_word(tokens, end, stop, field))
            or (may_start and _begins_concept(tokens, end, stop, entries, field, entry["measure"]))
        ):
            # "1 cup noodles" is a cup of noodles.
            if in_unit and not entry["measure"]:
                break
            best_end, best_slot = end, slot
            in_unit = (
                after_number and tokens[at]["kind"] == Kind.WORD and is_exact(entry["measure"])
            )
        if (
            end == stop
            or not entry["followers"] & follower_bit(tokens[end]["key"])
            or tokens[end]["gap"] > _WIDEST_GAP[field]
        ):
            break
    return best_end, best_slot


@inlined
def _is_spelling(entry: np.void, field: int) -> bool:
    return bool((entry["terms"][field] != NO_TERM) | (entry["measure"] | entry["cue"] != 0))


@kernel
def _begins_concept(
    tokens: NDArray[np.void], at: int, stop: int, entries: NDArray[np.void], field: int, after: int
) -> bool:
    """Or, `after` a number or a unit, another of those: MeCab takes 半丁 for one word."""
    key, in_amount = 0, after != Measure.NONE and field == Field.INGREDIENT
    for end in range(at + 1, stop + 1):
        key = extend_key(key, tokens[end - 1]["key"])
        entry = entries[find_slot(entries, key)]
        is_known = entry["terms"][field] != NO_TERM or (in_amount and entry["measure"] != 0)
        if is_known and _starts_word(tokens, end, stop, field):
            return True
        if not entry["followers"]:
            break
    return False
