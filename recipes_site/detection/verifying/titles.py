"""How alike two titles are."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel
from clustering.ragged import Ragged, row
from food_db.text.lexicon import NO_TERM

_MAX_TERMS = 32


@kernel
def compare_titles(titles: Ragged, pairs: NDArray[np.int32]) -> NDArray[np.float32]:
    """Shape (2, pairs): their Jaccard similarity, in which rare terms count more, and 1 where
    they name different dishes."""
    found = np.empty((2, len(pairs)), np.float32)
    for pair in range(len(pairs)):
        ours = row(titles, pairs[pair, 0])[:_MAX_TERMS]
        theirs = row(titles, pairs[pair, 1])[:_MAX_TERMS]
        our_shared, our_total = _weigh(ours, theirs)
        their_shared, their_total = _weigh(theirs, ours)
        shared = (our_shared + their_shared) / 2
        found[0, pair] = shared / (1 + our_total + their_total - shared)
        found[1, pair] = _lacks_dish(ours, theirs) and _lacks_dish(theirs, ours)
    return found


@inlined
def _lacks_dish(terms: NDArray[np.void], others: NDArray[np.void]) -> bool:
    """Whether `terms` have a main dish, and the `others` do not name it."""
    lacks = len(terms) > 0 and terms[0]["dish"] != NO_TERM
    for other in others:
        lacks = lacks and other["dish"] != terms[0]["dish"]
    return bool(lacks)


@inlined
def _weigh(terms: NDArray[np.void], others: NDArray[np.void]) -> tuple[float, float]:
    """The rarity of the `terms` that are among the `others`, and of all of them."""
    shared = total = 0.0
    for term in terms:
        in_both = False
        for other in others:
            in_both |= other["term"] == term["term"]
        shared, total = shared + term["rarity"] * in_both, total + term["rarity"]
    return shared, total
