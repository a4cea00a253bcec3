"""How common each food, amount, word and phrase is on a site. Frozen with each run."""

import io
from functools import partial
from operator import call
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.hashing import HIGHEST, mix
from clustering.jit import inlined, kernel, widened
from clustering.prefetch import prefetch
from clustering.ragged import Ragged, prefetch_row, row
from clustering.sorting import stable_order
from clustering.threads import map_threads
from food_db.fields.directions import SENTENCE_END
from food_db.text.mentions import FIRST_WORD
from recipes_site.detection.profiles.overlaps import hash_phrases, phrase_buffer, phrase_slot
from recipes_site.detection.profiles.portions import Basis

_FOOD_SLOTS = 1 << 20
_WORD_SLOTS = 1 << 16
_FEWEST_PHRASE_SLOTS, _MOST_PHRASE_SLOTS = 1 << 16, 1 << 27
_MOST_PHRASE_USES = 255
_MANY_RECIPES = 1000  # fewer are counted before a thread has started
# Amounts within about 10% of each other are the same amount.
_LEVELS_PER_NAT = 10.0


class Statistics(NamedTuple):
    """Counts of *different* recipes, in hashed tables: a recipe and its reposts count once."""

    foods: NDArray[np.int32]  # slot 0 counts all recipes; also amounts, titles and pairs of foods
    words: NDArray[np.int32]  # slot 0 counts the recipes with directions
    phrases: NDArray[np.uint8]

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, **self._asdict())
        return buffer.getvalue()

    @staticmethod
    def from_bytes(stored: bytes) -> "Statistics":
        return Statistics(**np.load(io.BytesIO(stored)))


def count_statistics(portions: Ragged, titles: Ragged, wordings: Ragged) -> Statistics:
    slots = np.clip(
        1 << len(wordings.values).bit_length(), _FEWEST_PHRASE_SLOTS, _MOST_PHRASE_SLOTS
    )
    reposts = _repost_keys(portions, wordings)
    order = stable_order(reposts)
    # A phrase's count is the low byte and its stamp the high one: each visit misses the cache.
    phrases = np.zeros(slots, np.uint16)
    counts = (
        partial(_count_wordings, wordings, reposts, order, phrases),
        partial(_count_foods, portions, titles, reposts, order),
    )
    words, foods = map_threads(call, counts, None if portions.n_rows > _MANY_RECIPES else 1)
    return Statistics(foods, words, phrases.astype(np.uint8))


@inlined
def food_slot(family: int) -> int:
    return 1 + mix(0, family) % (_FOOD_SLOTS - 1)


@inlined
def title_slot(term: int) -> int:
    return food_slot(~term)


@inlined
def measured_slot(family: int) -> int:
    return food_slot(family + (1 << 32))


@inlined
def together_slot(first: int, second: int) -> int:
    return food_slot((widened(min(first, second)) + 2) << 32 | max(first, second))


@inlined
def amount_slot(portion: np.void) -> int:
    return food_slot(mix(portion["family"], round(portion["level"] * _LEVELS_PER_NAT)))


@kernel
def _repost_keys(portions: Ragged, wordings: Ragged) -> NDArray[np.int64]:
    """A key that a recipe shares with its reposts, and mostly with its tweaks.

    It hashes the four foods that come first in a fixed random order of all foods. A list of
    one line may be a placeholder, so there the words count too.
    """
    keys = np.empty(len(portions.offsets) - 1, np.int64)
    for recipe in range(len(keys)):
        first = second = third = fourth = HIGHEST
        for portion in row(portions, recipe):
            rank = mix(1, portion["family"])
            first, rank = min(first, rank), max(first, rank)
            second, rank = min(second, rank), max(second, rank)
            third, rank = min(third, rank), max(third, rank)
            fourth = min(fourth, rank)
        keys[recipe] = mix(mix(mix(first, second), third), fourth)
        if second == HIGHEST:
            for word in row(wordings, recipe):
                keys[recipe] = mix(keys[recipe], word)
    return keys


@kernel
def _count_foods(
    portions: Ragged, titles: Ragged, reposts: NDArray[np.int64], order: NDArray[np.int64]
) -> NDArray[np.int32]:
    counts, seen = np.zeros(_FOOD_SLOTS, np.int32), np.zeros(_FOOD_SLOTS, np.int32)
    for at, recipe in enumerate(order):
        prefetch_row(portions, order[min(at + 2, len(order) - 1)])
        stamp = reposts[recipe] >> 32 | 1
        _count_once(counts, seen, 0, stamp)
        foods = row(portions, recipe)
        for index, portion in enumerate(foods):
            family = portion["family"]
            _count_once(counts, seen, food_slot(family), stamp)
            for other in foods[: index + 1 if family < FIRST_WORD else 0]:
                _count_once(counts, seen, together_slot(family, other["family"]), stamp)
            if portion["basis"] != Basis.NONE:
                _count_once(counts, seen, measured_slot(portion["family"]), stamp)
                _count_once(counts, seen, amount_slot(portion), stamp)
        for title in row(titles, recipe):
            _count_once(counts, seen, title_slot(title["term"]), stamp)
    return counts


@kernel
def _count_wordings(
    wordings: Ragged,
    reposts: NDArray[np.int64],
    order: NDArray[np.int64],
    table: NDArray[np.uint16],
) -> NDArray[np.int32]:
    counts, seen = np.zeros(_WORD_SLOTS, np.int32), np.zeros(_WORD_SLOTS, np.int32)
    phrases = phrase_buffer()
    for at, recipe in enumerate(order):
        prefetch_row(wordings, order[min(at + 2, len(order) - 1)])
        stamp, words = reposts[recipe] >> 32 | 1, row(wordings, recipe)
        n_phrases, short_stamp = hash_phrases(words, phrases), 1 + stamp % 255
        for index in range(n_phrases):
            prefetch(table, phrase_slot(table, phrases[index]))
        if len(words):
            _count_once(counts, seen, SENTENCE_END, stamp)
        for word in words:
            _count_once(counts, seen, word, stamp)
        for index in range(n_phrases):
            slot = phrase_slot(table, phrases[index])
            uses = table[slot] & _MOST_PHRASE_USES
            uses += (table[slot] >> 8 != short_stamp) & (uses < _MOST_PHRASE_USES)
            table[slot] = short_stamp << 8 | uses
    return counts


@inlined
def _count_once(counts: NDArray[np.int32], seen: NDArray[np.int32], slot: int, stamp: int) -> None:
    counts[slot] += seen[slot] != stamp
    seen[slot] = stamp
