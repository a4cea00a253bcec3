"""A title into its dishes, methods, foods and unknown nouns, the main dish first."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel
from clustering.ragged import Ragged, row
from food_db.concepts import Category
from food_db.fields.terms import NO_CATEGORY, category_of, is_denied, is_kind_of, is_unknown_noun
from food_db.text.lexicon import Cue
from food_db.text.tokens import Gap


@kernel
def read_titles(
    titles: Ragged, traits: NDArray[np.void], terms: NDArray[np.int32]
) -> NDArray[np.int64]:
    """Fill `terms` from the mentions in `titles`, and return the offsets."""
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
            if is_unknown_noun(mentions[at]):
                terms[count], count = mentions[at]["word"], count + 1
            elif category != NO_CATEGORY and category < Category.SIZZLE:
                terms[count], count = mentions[at]["concept"], count + 1
        offsets[title + 1] = count
    return offsets


@inlined
def _main_dish(mentions: NDArray[np.void], traits: NDArray[np.void]) -> int:
    """Both languages put the head last: "taco salad" is a salad, カレーうどん is udon.

    What is in brackets, or follows "with", is the main dish only when nothing else is.
    """
    main, aside = -1, False
    for at in range(len(mentions)):
        mention = mentions[at]
        aside = mention["cue"] == Cue.ASIDE or (aside and mention["gap"] < Gap.COMMA)
        if category_of(mention, traits) != Category.DISH or is_denied(mentions, at):
            continue
        if main < 0 or (
            not aside
            and mention["bracketed"] <= mentions[main]["bracketed"]
            and not is_kind_of(mentions[main]["concept"], mention["concept"], traits)
        ):
            main = at
    return main
