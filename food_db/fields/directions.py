"""Directions into the cooking flow, which survives rewording, and into the wording itself."""

import numpy as np
from numpy.typing import NDArray

from clustering.hashing import mix
from clustering.jit import inlined, kernel, widened
from clustering.ragged import Ragged, row
from food_db.fields.quantities import read_quantity
from food_db.fields.terms import category_of, is_denied, is_food
from food_db.text.lexicon import NO_TERM, Measure
from food_db.text.tokens import Gap, Kind

# The flow lists actions, foods, tools, times and temperatures in the order written.
EVENT = np.dtype([("term", "i2"), ("value", "u2")])
MINUTES, CELSIUS = -1, -2
# In the wording, every other value is the hash of a word.
SENTENCE_END = 0

_LARGEST_VALUE = 0xFFFF
# Nobody cooks at 250 °C and leaves the unit out, and 一度 means "once".
_LOWEST_FAHRENHEIT, _LOWEST_CELSIUS = 250, 20


@kernel
def read_flows(directions: Ragged) -> Ragged:
    """One row of EVENT for each row of mentions."""
    events = np.empty(len(directions.values), EVENT)
    offsets = np.zeros(len(directions.offsets), np.int64)
    count = 0
    for recipe in range(len(offsets) - 1):
        mentions, at = row(directions, recipe), 0
        while at < len(mentions):
            mention = mentions[at]
            if mention["measure"] == Measure.NUMBER:
                amount, measure, at = read_quantity(mentions, at, False)
                term, value = _setting(amount, measure)
                # "350 degrees F (175 degrees C)" is one temperature.
                repeated = count > offsets[recipe] and events[count - 1]["term"] == term
                if value > 0 and not (repeated and mention["bracketed"]):
                    events[count]["term"], events[count]["value"] = term, value
                    count += 1
                continue
            if mention["concept"] != NO_TERM and not is_denied(mentions, at):
                events[count]["term"], events[count]["value"] = mention["concept"], 0
                count += 1
            at += 1
        offsets[recipe + 1] = count
    return Ragged(offsets, events[:count].copy())


@inlined
def _setting(amount: float, measure: int) -> tuple[int, int]:
    """A quantity as a time or a temperature; the value is 0 when it is neither."""
    if measure == Measure.TIME:
        return MINUTES, int(min(max(amount + 0.5, 1), _LARGEST_VALUE))
    if measure == Measure.FAHRENHEIT or (
        measure == Measure.DEGREES and amount >= _LOWEST_FAHRENHEIT
    ):
        amount = (amount - 32) / 1.8
    elif measure != Measure.CELSIUS and measure != Measure.DEGREES:
        return CELSIUS, 0
    return CELSIUS, int(min(amount + 0.5, _LARGEST_VALUE)) if amount >= _LOWEST_CELSIUS else 0


@kernel
def read_wordings(directions: Ragged, traits: NDArray[np.void]) -> Ragged:
    """One row of hashed words for each row of mentions.

    A food counts as its concept and every number as the same word, so respelling and scaling
    change nothing. A Japanese character is hashed with the one before it, to weigh like a word.
    """
    words = np.empty(2 * len(directions.values), np.uint16)
    offsets = np.zeros(len(directions.offsets), np.int64)
    count = 0
    for recipe in range(len(offsets) - 1):
        mentions, previous = row(directions, recipe), 0
        for at in range(len(mentions)):
            mention = mentions[at]
            if at > 0 and mention["gap"] == Gap.STOP:
                words[count], count, previous = SENTENCE_END, count + 1, 0
            word = widened(mention["word"])
            if mention["measure"] == Measure.NUMBER:
                word = NO_TERM
            elif is_food(category_of(mention, traits)):
                word = widened(mention["concept"])
            lone = mention["kind"] == Kind.JAPANESE and mention["concept"] == NO_TERM
            words[count] = 1 + mix(previous if lone else 0, word) % _LARGEST_VALUE
            count, previous = count + 1, word << 16
        offsets[recipe + 1] = count
    return Ragged(offsets, words[:count].copy())
