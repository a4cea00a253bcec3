"""Questions about terms and mentions that every field asks."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined
from food_db.concepts import Category
from food_db.text.lexicon import NO_TERM, Cue, Measure
from food_db.text.mentions import FIRST_WORD
from food_db.text.tokens import Gap, Kind

NO_CATEGORY = 255


@inlined
def category_of(mention: np.void, traits: NDArray[np.void]) -> int:
    concept = mention["concept"]
    return NO_CATEGORY if concept == NO_TERM else int(traits[concept]["category"])


@inlined
def is_food(category: int) -> bool:
    return category == Category.INGREDIENT or category == Category.SEASONING


@inlined
def is_unknown_noun(mention: np.void) -> bool:
    """A word that the dictionary lacks, and that may well name a food."""
    if mention["concept"] != NO_TERM or mention["measure"] != Measure.NONE or mention["cue"]:
        return False
    if mention["kind"] == Kind.JAPANESE:
        return bool(mention["noun"])
    # The A of "A 醤油" labels a group of ingredients.
    return bool(mention["end"] - mention["start"] > 2)


@inlined
def family_of(term: int, traits: NDArray[np.void]) -> int:
    return term if term >= FIRST_WORD else int(traits[term]["family"])


@inlined
def is_kind_of(term: int, broader: int, traits: NDArray[np.void]) -> bool:
    while term != broader and term != NO_TERM and term < FIRST_WORD:
        term = traits[term]["broader"]
    return term == broader


@inlined
def is_denied(mentions: NDArray[np.void], at: int) -> bool:
    """Whether the text says "no X", "without a X", "X-free", "Xなし" or "Xは使いません"."""
    for before in range(at - 1, max(at - 3, -1), -1):
        if mentions[before + 1]["gap"] > Gap.DASH:
            break
        if mentions[before]["cue"] == Cue.NOT_NEXT:
            return True
        if mentions[before]["end"] - mentions[before]["start"] > 2:
            break
    after = at + 1 + (at + 1 < len(mentions) and mentions[at + 1]["cue"] == Cue.PARTICLE)
    return bool(
        after < len(mentions)
        and mentions[after]["cue"] == Cue.NOT_PREVIOUS
        and mentions[after]["gap"] <= Gap.DASH
    )
