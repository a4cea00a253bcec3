"""A title into its dishes, methods, foods and unknown nouns, the main dish first."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel
from clustering.ragged import Ragged, row
from food_db.concepts import Category
from food_db.fields.terms import (
    NO_CATEGORY,
    category_of,
    is_denied,
    is_food,
    is_kind_of,
    is_unknown_noun,
)
from food_db.text.lexicon import Cue
from food_db.text.tokens import Gap, Kind

# In words, and in letters.
_LONGEST_PHRASE, _LONGEST_JOINT = 6, 4


@kernel
def read_titles(titles: Ragged, traits: NDArray[np.void]) -> Ragged:
    """One row of terms for each row of mentions."""
    terms = np.empty(len(titles.values), np.int32)
    offsets = np.zeros(len(titles.offsets), np.int64)
    count = 0
    for title in range(len(offsets) - 1):
        mentions = row(titles, title)
        main = _main_dish(mentions, traits)
        if main >= 0:
            terms[count], count = mentions[main]["concept"], count + 1
        first = count
        for at in range(len(mentions)):
            category = category_of(mentions[at], traits)
            if at == main or is_denied(mentions, at):
                continue
            if is_unknown_noun(mentions[at]):
                terms[count], count = mentions[at]["word"], count + 1
            elif category != NO_CATEGORY and category < Category.SIZZLE:
                terms[count], count = mentions[at]["concept"], count + 1
                # A dish in the first place would be taken for the main one.
                if main < 0 and category != Category.DISH and _is_dish(terms[first], traits):
                    terms[first], terms[count - 1] = terms[count - 1], terms[first]
        offsets[title + 1] = count
    return Ragged(offsets, terms[:count].copy())


@inlined
def _main_dish(mentions: NDArray[np.void], traits: NDArray[np.void]) -> int:
    """Both languages put the head last: "taco salad" is a salad, カレーうどん is udon.

    "Pesto chicken" is no pesto, and names no dish.
    A dish in brackets is the main one only when nothing else is. One that is served with or
    beside what came before never is: "cod in mushroom sauce", "pork chops and mashed potatoes".
    """
    main, aside, has_food = -1, False, False
    for at in range(len(mentions)):
        mention = mentions[at]
        category = category_of(mention, traits)
        begins_aside = mention["cue"] == Cue.ASIDE and (has_food or main >= 0)
        aside = begins_aside or (aside and mention["gap"] <= Gap.COMMA)
        has_food = has_food or is_food(category)
        if aside or category != Category.DISH or is_denied(mentions, at):
            continue
        if _describes_a_food(mentions, at, traits):
            continue
        if main < 0 or not (
            _is_side_dish(mentions, main, at)
            or mention["bracketed"] > mentions[main]["bracketed"]
            or is_kind_of(mentions[main]["concept"], mention["concept"], traits)
        ):
            main = at
    return main


@inlined
def _describes_a_food(mentions: NDArray[np.void], at: int, traits: NDArray[np.void]) -> bool:
    """Whether the phrase runs on to a food, as in "chili-citrus chicken" and "cider-braised pork".

    A dish that is a way of cooking still says what is made: "teriyaki salmon", "curry goat".
    """
    needs_method = traits[mentions[at]["concept"]]["is_method"]
    for after in range(at + 1, min(at + _LONGEST_PHRASE, len(mentions))):
        mention = mentions[after]
        category = category_of(mention, traits)
        # Such as those of "salsa de tomatillo" and "risotto con radicchio".
        is_joint = category == NO_CATEGORY and mention["end"] - mention["start"] <= _LONGEST_JOINT
        if mention["kind"] != Kind.WORD or mention["gap"] > Gap.DASH or mention["cue"] or is_joint:
            return False
        if category == Category.METHOD and after == at + 1:
            needs_method = False
        if category == Category.INGREDIENT:
            return not needs_method
    return False


@inlined
def _is_dish(term: int, traits: NDArray[np.void]) -> bool:
    return bool(term < len(traits) and traits[term]["category"] == Category.DISH)


@inlined
def _is_side_dish(mentions: NDArray[np.void], main: int, at: int) -> bool:
    """Whether the title ends with the main dish, "and", and this one."""
    joint = mentions[main + 1]
    is_and = joint["cue"] == Cue.AND and joint["kind"] == Kind.WORD
    return bool(is_and and at == main + 2 and at == len(mentions) - 1)
