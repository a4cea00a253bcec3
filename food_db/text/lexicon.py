"""Every known spelling, in a table that a kernel can search token by token."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.hashing import mix
from clustering.jit import inlined, kernel, unsigned
from clustering.ragged import Ragged
from food_db.concepts import Category, Concept, listed_spellings, read_table, split_spellings
from food_db.text.characters import normalise
from food_db.text.tokens import tokenize

NO_TERM = -1


class Field(IntEnum):
    """The part of a recipe that a text comes from, which decides between a spelling's senses."""

    TITLE = 0
    INGREDIENT = 1
    DIRECTION = 2


class Measure(IntEnum):
    NONE = 0
    MASS = 1
    VOLUME = 2
    PIECE = 3
    PACKAGE = 4
    PINCH = 5
    SPOON = 6
    SIZE = 7
    TIME = 8
    CELSIUS = 9
    FAHRENHEIT = 10
    DEGREES = 11
    NUMBER = 12


class Cue(IntEnum):
    NONE = 0
    AND = 1
    PLUS = 2
    TO = 3
    OR = 4
    ASIDE = 5
    PARTICLE = 6
    NOT_NEXT = 7
    NOT_PREVIOUS = 8
    MINUS = 9
    TIMES = 10
    UNDER = 11
    ABOUT = 12
    EACH = 13
    OF = 14
    ARTICLE = 15


# The classes that each field can mention, the likeliest reading first.
_FOODS = (Category.INGREDIENT, Category.SEASONING)
_IGNORED = (Category.SIZZLE, Category.DESCRIPTOR)
_READINGS = {
    Field.TITLE: (Category.DISH, Category.METHOD, *_FOODS, Category.EQUIPMENT, *_IGNORED),
    Field.INGREDIENT: (*_FOODS, Category.EQUIPMENT, Category.DESCRIPTOR),
    Field.DIRECTION: (Category.PHRASE, Category.ACTION, Category.EQUIPMENT, *_FOODS),
}

ENTRY = np.dtype(
    [
        ("key", "i8"),  # hash of a spelling, or of its first tokens; 0 in an empty slot
        ("followers", "i8"),  # a `follower_bit` for each token that can come next
        ("size", "f4"),
        ("terms", "i2", len(Field)),
        ("measure", "u1"),
        ("cue", "u1"),
    ],
    align=True,
)


class Lexicon(NamedTuple):
    entries: NDArray[np.void]
    # Every (slot, concept) pair, for the senses that no field prefers.
    slots: NDArray[np.int64]
    concepts: NDArray[np.int64]


def build_lexicon(concepts: Sequence[Concept]) -> Lexicon:
    named = [
        (spelling, term)
        for term, concept in enumerate(concepts)
        if concept.category != Category.PROMOTION
        for spelling in (concept.en, concept.ja, *concept.spellings)
    ]
    units = [(s, row) for row in read_table("units") for s in split_spellings(row["spellings"])]
    cues = [(s, row) for row in read_table("cues") for s in split_spellings(row["spellings"])]
    spellings = [spelling for spelling, _ in [*named, *units, *cues]]
    tokens = tokenize(map(normalise, [*spellings, *listed_spellings("words")]))

    entries = np.zeros(1 << (2 * len(tokens.values)).bit_length(), ENTRY)
    entries["terms"] = NO_TERM
    slots, unit_slots, cue_slots, _ = np.split(
        _insert(tokens, entries), np.cumsum([len(named), len(units), len(cues)])
    )
    terms = np.array([term for _, term in named])
    categories = np.array([concept.category for concept in concepts])[terms]
    for field, readings in _READINGS.items():
        # The last write wins: the likeliest class, and within it a site's own concepts.
        for category in reversed(readings):
            chosen = categories == category
            entries["terms"][slots[chosen], field] = terms[chosen]
    entries["measure"][unit_slots] = [Measure[row["measure"].upper()] for _, row in units]
    entries["size"][unit_slots] = [float(row["size"]) for _, row in units]
    entries["cue"][cue_slots] = [Cue[row["cue"].upper().replace(" ", "_")] for _, row in cues]
    return Lexicon(entries, slots, terms)


@inlined
def is_exact(measure: int) -> bool:
    return measure == Measure.MASS or measure == Measure.VOLUME


@inlined
def extend_key(key: int, token_key: int) -> int:
    return mix(key, token_key) | 1


@inlined
def follower_bit(token_key: int) -> int:
    return 1 << (token_key & 63)


@inlined
def find_slot(entries: NDArray[np.void], key: int) -> int:
    """The slot that holds `key`, or the empty one where it would go."""
    slot = (key >> 1) & (len(entries) - 1)
    # One test for "neither empty nor found": the processor cannot guess which of the two it is.
    while min(entries[unsigned(slot)]["key"], entries[unsigned(slot)]["key"] ^ key):
        slot = (slot + 1) & (len(entries) - 1)
    return slot


@kernel
def _insert(spellings: Ragged, entries: NDArray[np.void]) -> NDArray[np.int64]:
    slots = np.empty(len(spellings.offsets) - 1, np.int64)
    for index in range(len(slots)):
        # A spelling of nothing but symbols gets a key that no text can have.
        key, slots[index] = 0, find_slot(entries, 2)
        entries[slots[index]]["key"] = 2
        for at in range(spellings.offsets[index], spellings.offsets[index + 1]):
            entries[slots[index]]["followers"] |= follower_bit(spellings.values[at]["key"])
            key = extend_key(key, spellings.values[at]["key"])
            slots[index] = find_slot(entries, key)
            entries[slots[index]]["key"] = key
    return slots
