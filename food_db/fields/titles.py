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
        for at in range(len(mentions)):
            category = category_of(mentions[at], traits)
            if at == main or is_denied(mentions, at):
                continue
            if category == Category.DISH and _describes_a_food(mentions, at, traits):
                continue
            if is_unknown_noun(mentions[at]):
                terms[count], count = mentions[at]["word"], count + 1
            elif category != NO_CATEGORY and category < Category.SIZZLE:
                terms[count], count = mentions[at]["concept"], count + 1
        offsets[title + 1] = count
    return Ragged(offsets, terms[:count].copy())


@inlined
def _main_dish(mentions: NDArray[np.void], traits: NDArray[np.void]) -> int:
    """Both languages put the head last: "taco salad" is a salad, カレーうどん is udon.

    A dish in brackets is the main one only when nothing else is. One that is served with or
    beside what came before never is: "cod in mushroom sauce", "pork chops and mashed potatoes".
    """
    main, aside, has_food = -1, False, False
    for at in range(len(mentions)):
        mention = mentions[at]
        category = category_of(mention, traits)
        begins_aside = mention["cue"] == Cue.ASIDE and (has_food or main >= 0)
        aside = begins_aside or (aside and mention["gap"] < Gap.COMMA)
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
    """The cider of "cider-braised pork" is not what is being made."""
    if at + 2 >= len(mentions) or mentions[at + 1]["kind"] != Kind.WORD:
        return False
    is_method = category_of(mentions[at + 1], traits) == Category.METHOD
    runs_on = max(mentions[at + 1]["gap"], mentions[at + 2]["gap"]) <= Gap.DASH
    return bool(is_method and runs_on and is_food(category_of(mentions[at + 2], traits)))


@inlined
def _is_side_dish(mentions: NDArray[np.void], main: int, at: int) -> bool:
    """Whether the title ends with the main dish, "and", and this one."""
    joint = mentions[main + 1]
    is_and = joint["cue"] == Cue.AND and joint["kind"] == Kind.WORD
    return bool(is_and and at == main + 2 and at == len(mentions) - 1)
