"""The tokens that an exclusion looks for: every food that a recipe names, exactly as named.

A search for walnuts does not want "1 cup raisins, or try walnuts". One without them must not.
"""

from functools import cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged
from food_db.analyzer import Reading
from food_db.concepts import Category, Concept
from food_db.text.lexicon import NO_TERM, Cue, Field, Lexicon, Measure, build_lexicon
from food_db.text.mentions import find_mentions, match
from food_db.text.tokens import Gap
from recipes_site.search.avoided import Avoided, avoided_groups
from recipes_site.search.index.digests import Digests
from recipes_site.search.rows import is_within, joined
from recipes_site.search.vocabulary import Vocabulary, find_denied

_FIRM_DENIALS = ("no", "without", "free", "なし", "無し", "不使用", "抜き")


def named_tokens(concepts: NDArray[np.int64], free_of: Avoided | None = None) -> NDArray[np.int64]:
    """From concepts' tokens: "names this food" or "names it only as a kind without `free_of`"."""
    return concepts ^ crc32(free_of.en.encode() if free_of else b"named") | 1 << 31


def named_foods(reading: Reading, digests: Digests, vocabulary: Vocabulary) -> list[Ragged]:
    """Parts with a row of tokens for each recipe."""
    mentions = reading.line_mentions
    terms = reading.by_recipe(Ragged(mentions.offsets, mentions.values["concept"].astype(np.int32)))
    is_food = vocabulary.is_food(terms.values) & (mentions.values["measure"] == Measure.NONE)
    is_food &= ~_is_ruled_out(mentions, vocabulary)
    listed = terms.where(is_food)
    # The list says which nuts "banana nut bread" has.
    titled = digests.title.where(vocabulary.is_food(digests.title.values))
    titled = titled.where(~is_within(titled, vocabulary.with_broader(listed)))

    parts: list[tuple[Ragged, Avoided | None]] = [(joined(listed, titled), None)]
    for group, places in _qualified(reading, is_food).items():
        is_cleared = np.isin(np.arange(len(is_food)), places, kind="table")
        cleared, others = terms.where(is_cleared), terms.where(is_food & ~is_cleared)
        parts.append((cleared.where(~is_within(cleared, others)), group))
    return [
        Ragged(foods.offsets, named_tokens(vocabulary.tokens[foods.values], group))
        for foods, group in parts
    ]


def _is_ruled_out(mentions: Ragged, vocabulary: Vocabulary) -> NDArray[np.bool_]:
    """Only a firm denial counts: くるみでも可 may mean walnuts."""
    is_denied, words = find_denied(mentions), mentions.values["word"]
    firm = find_mentions(_FIRM_DENIALS, Field.DIRECTION, vocabulary.dictionary.lexicon).values
    [places] = np.nonzero(is_denied)
    neighbours = words.take([places - 1, places + 1], mode="clip")
    is_denied[places] = np.isin(neighbours, firm["word"]).any(axis=0)
    return is_denied


def _qualified(reading: Reading, is_food: NDArray[np.bool_]) -> dict[Avoided, list[int]]:
    """For each group, the places of the mentions that are said to be free of it: vegan butter."""
    qualifiers, lexicon = _qualifiers()
    found, mentions = match(reading.line_tokens, Field.INGREDIENT, lexicon), reading.line_mentions
    places: dict[Avoided, list[int]] = {}
    for at in np.flatnonzero(found.values["concept"] != NO_TERM).tolist():
        line, qualifier = np.searchsorted(found.offsets, at, "right") - 1, found.values[at]
        for place in range(*mentions.offsets[line : line + 2]):
            mention = mentions.values[place]
            if mention["start"] < qualifier["end"]:
                continue
            if mention["cue"] == Cue.OR or mention["gap"] == Gap.STOP:
                break
            if is_food[place]:
                for group in avoided_groups():
                    if qualifiers[qualifier["concept"]] in group.unless:
                        places.setdefault(group, []).append(place)
                break
    return places


@cache
def _qualifiers() -> tuple[list[str], Lexicon]:
    words = sorted({word for group in avoided_groups() for word in group.unless})
    return words, build_lexicon([Concept(Category.DESCRIPTOR, word, word) for word in words])
